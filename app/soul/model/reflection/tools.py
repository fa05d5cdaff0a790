"""The tools that the model may call."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from soul.model.base.arguments import Json, ToolArguments, parse_arguments, schema_of
from soul.model.base.messages import SoulError
from soul.model.reflection.replies import ModelCall

Line = Annotated[str, Meta(min_length=1, max_length=500)]


class MistakeError(Exception):
    """A call that cannot be carried out. The text tells the model how to do better."""


class ContinueThinking(ToolArguments, frozen=True):
    """Say what you have found, and whether you need another round before acting."""

    continue_thinking: bool
    reason: str
    next_focus: str = ""


class RecallContext(ToolArguments, frozen=True):
    """Read past turns in full. Ids are exact; numbers repeat from session to session."""

    turn_numbers: tuple[Annotated[int, Meta(ge=0, le=10**9)], ...] = ()
    context_ids: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()


class ProposeMemory(ToolArguments, frozen=True):
    """Put a lasting rule in the inbox. The quote must be the person's exact words in that turn."""

    content: Line
    quote: Line
    context_id: str = ""
    layer: Literal["system", "project"] = "system"
    reason: str = ""


class RewordCandidate(ToolArguments, frozen=True):
    """Make a pending candidate clear on its own, keeping its meaning and its language."""

    candidate_id: str
    content: Line


class DemoteCandidate(ToolArguments, frozen=True):
    """Move a pending candidate that is not a lasting rule to the Maybe group."""

    candidate_id: str


class WriteSummary(ToolArguments, frozen=True):
    """Replace the summary of a turn that you have recalled: what was asked, and what came of it."""

    context_id: str
    summary: Line
    insights: tuple[str, ...] = ()


class Finish(ToolArguments, frozen=True):
    """End with an answer that cites turns by id, and a short summary of this reflection."""

    answer: Annotated[str, Meta(min_length=1)]
    summary: str = ""
    insights: tuple[str, ...] = ()


def name_of(tool: type[ToolArguments]) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"_\1", tool.__name__).lower()


def describe(tool: type[ToolArguments]) -> Json:
    parameters = {"required": [], **schema_of(tool, brief=True)}
    function = {"name": name_of(tool), "description": tool.__doc__, "parameters": parameters}
    return {"type": "function", "function": function}


def parse_call(call: ModelCall, offered: Sequence[type[ToolArguments]]) -> ToolArguments:
    by_name = {name_of(tool): tool for tool in offered}
    if call.name not in by_name:
        raise MistakeError(f"There is no tool {call.name[:60]} now. Use {', '.join(by_name)}.")
    if call.arguments is None:
        raise MistakeError(f"The arguments of {call.name} are not a JSON object.")
    try:
        return parse_arguments(by_name[call.name], call.arguments, lenient=True)
    except SoulError as error:
        raise MistakeError(f"Bad arguments for {call.name}: {error}") from error
