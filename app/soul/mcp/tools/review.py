"""Tools with which an agent does a review that the person has opened."""

from typing import Annotated

from msgspec import Meta

from soul.mcp.tool import Tool
from soul.model.agents.registry import agent_name
from soul.model.base.arguments import Json, ToolArguments, list_of
from soul.model.caller import Caller
from soul.model.review.messages import REQUEST
from soul.model.review.verdicts import ProposedRule

PROMPT = {
    "name": "review",
    "title": "Review my history",
    "description": "Find the rules in your past messages. Open a review in Soul first.",
}
PROMPT_MESSAGES = [{"role": "user", "content": {"type": "text", "text": str(REQUEST)}}]


class Submitting(ToolArguments, frozen=True):
    batch: Annotated[int, Meta(description="As review_next gave it.")]
    rules: Annotated[tuple[ProposedRule, ...], list_of("Empty if the batch has none.")]


def review_next(caller: Caller, _: ToolArguments) -> Json:
    """Get the next batch of the review that the user opened in Soul. Follow its instructions,
    answer with review_submit, and repeat until it has no messages."""
    return caller.soul.review.next_batch()._asdict()


def review_submit(caller: Caller, arguments: Submitting) -> Json:
    """Hand in the rules found in one batch from review_next. They wait in Soul's inbox for the
    user. Submit the batch again to mend a refused rule."""
    review = caller.soul.review
    receipt = review.submit(arguments.batch, arguments.rules, agent_name(caller.agent))
    remaining = review.status().remaining
    if not receipt.is_read:
        note = "Nothing was taken. Submit this batch again, mended or with no rules."
    elif receipt.refused:
        note = "Submit this batch again with the refused rules mended, then call review_next."
    else:
        note = "Call review_next." if remaining else "The review is done."
    return {
        "taken": [card._asdict() for card in receipt.taken],
        "refused": [refusal._asdict() for refusal in receipt.refused],
        "remaining": remaining,
        "note": note,
    }


TOOLS = (
    Tool(review_next, "Get messages to review", ToolArguments, read_only=True, is_large=True),
    Tool(review_submit, "Submit reviewed rules", Submitting),
)
