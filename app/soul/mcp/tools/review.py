"""Tools with which an agent reviews the person's messages, or tidies memory files."""

from typing import Annotated

from msgspec import Meta

from soul.mcp.tool import Tool
from soul.model.agents.registry import SPECS, agent_name
from soul.model.agents.spec import USUAL_RESULT_CAP
from soul.model.base.arguments import Json, ToolArguments, list_of
from soul.model.caller import Caller
from soul.model.review.tidy.proposals import ProposedEdit
from soul.model.review.verdicts import ProposedRule

PROMPT = {
    "name": "review",
    "title": "Review my history",
    "description": "Find the rules in your past messages.",
}
ASKING = (
    "Review this project with Soul: call its review_start tool, then review_next, answer with "
    "review_submit, and repeat until no messages are left."
)
PROMPT_MESSAGES = [{"role": "user", "content": {"type": "text", "text": ASKING}}]


class Submitting(ToolArguments, frozen=True):
    batch: Annotated[int, Meta(description="As review_next gave it.")]
    rules: Annotated[tuple[ProposedRule, ...], list_of("When reading messages.")] = ()
    edits: Annotated[tuple[ProposedEdit, ...], list_of("When tidying.")] = ()


class Starting(ToolArguments, frozen=True):
    tidy: Annotated[bool, Meta(description="Tidy the memory files, and read no messages.")] = False


def review_start(caller: Caller, arguments: Starting) -> Json:
    """When the user asks to review this project, or to tidy its memory, with Soul: open that
    review. Then call review_next. The user decides on all that you propose."""
    root = caller.project.path
    notes = caller.catch_up()
    status = caller.soul.review.start_for_agent(root, tidy=arguments.tidy)
    notes += ["Call review_next." if status.remaining else "There are no new messages to review."]
    return {
        "project": str(status.scope.project or root),
        "remaining": status.remaining,
        "note": " ".join(notes),
    }


def review_next(caller: Caller, _: ToolArguments) -> Json:
    """Get the next batch of the open review. Follow its instructions, answer with review_submit,
    and repeat until it has no messages or files."""
    caller.soul.review.require_access(caller.root)
    room = SPECS[caller.agent].result_cap if caller.agent in SPECS else USUAL_RESULT_CAP
    return caller.soul.review.next_batch(room).to_json()


def review_submit(caller: Caller, arguments: Submitting) -> Json:
    """Hand in the rules or edits for one batch from review_next. They wait in Soul's inbox for the
    user. Submit the batch again to mend a refused one."""
    review, batch, reviewer = caller.soul.review, arguments.batch, agent_name(caller.agent)
    review.require_access(caller.root)
    is_tidying = bool(arguments.edits) or (review.status().is_tidying and not arguments.rules)
    if is_tidying:
        receipt = review.submit_edits(batch, arguments.edits, reviewer)
    else:
        receipt = review.submit(batch, arguments.rules, reviewer)
    name = "edit" if is_tidying else "rule"
    remaining = review.status().remaining
    if not receipt.is_read:
        note = f"Nothing was taken. Submit this batch again, mended or with no {name}s."
    elif receipt.refused:
        note = (
            f"Submit this batch again with only the refused {name}s, mended. Then call review_next."
        )
    else:
        note = "Call review_next." if remaining else "The review is done."
    return {
        "taken": [{"id": card, name: text, "tier": tier} for card, text, tier in receipt.taken],
        "refused": [{name: text, "reason": reason} for text, reason in receipt.refused],
        "remaining": remaining,
        "note": note,
    }


TOOLS = (
    Tool(review_start, "Start a review", Starting),
    Tool(review_next, "Get a batch to review", ToolArguments, read_only=True, is_large=True),
    Tool(review_submit, "Submit rules or edits", Submitting),
)
