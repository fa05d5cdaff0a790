"""The tools that the model may call. Each class is both the schema that it sees and the check."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from soul.model.reflection.replies import Call

Line = Annotated[str, Meta(min_length=1, max_length=500)]


class MistakeError(Exception):
    """A call that cannot be carried out. The text tells the model how to do better."""


class Tool(Struct, frozen=True, rename="camel"):
    pass


class ContinueThinking(Tool, frozen=True):
    """Say what you have found, and whether you need another round before acting."""

    continue_thinking: bool
    reason: str
    next_focus: str = ""


class RecallContext(Tool, frozen=True):
    """Read past turns in full. Ids are exact; numbers repeat from session to session."""

    turn_numbers: tuple[Annotated[int, Meta(ge=0, le=10**9)], ...] = ()
    context_ids: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()


class ProposeMemory(Tool, frozen=True):
    """Put a lasting rule in the inbox. The quote must be the person's exact words in that turn."""

    content: Line
    quote: Line
    context_id: str = ""
    layer: Literal["system", "project"] = "system"
    reason: str = ""


class RewordCandidate(Tool, frozen=True):
    """Make a pending candidate clear on its own, keeping its meaning and its language."""

    candidate_id: str
    content: Line


class DemoteCandidate(Tool, frozen=True):
    """Move a pending candidate that is not a lasting rule to the Maybe group."""

    candidate_id: str


class WriteSummary(Tool, frozen=True):
    """Replace the summary of a turn that you have recalled: what was asked, and what came of it."""

    context_id: str
    summary: Line
    insights: tuple[str, ...] = ()


class Finish(Tool, frozen=True):
    """End with an answer that cites turns by id, and a short summary of this reflection."""

    answer: Annotated[str, Meta(min_length=1)]
    summary: str = ""
    insights: tuple[str, ...] = ()


def name_of(tool: type[Tool]) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"_\1", tool.__name__).lower()


def schema_of(tool: type[Tool]) -> dict[str, Any]:
    """Only names and types are sent: limits and defaults cost tokens, and upset some servers."""
    schema = msgspec.json.schema(tool)["$defs"][tool.__name__]
    parameters = {
        "type": "object",
        "properties": {name: _plain(field) for name, field in schema["properties"].items()},
        "required": schema["required"],
    }
    function = {"name": name_of(tool), "description": tool.__doc__, "parameters": parameters}
    return {"type": "function", "function": function}


def _plain(field: dict[str, Any]) -> dict[str, Any]:
    plain = {"type": field.get("type", "string")}
    if "enum" in field:
        plain["enum"] = field["enum"]
    if "items" in field:
        plain["items"] = _plain(field["items"])
    return plain


def parse_call(call: Call, offered: Sequence[type[Tool]]) -> Tool:
    by_name = {name_of(tool): tool for tool in offered}
    if call.name not in by_name:
        raise MistakeError(f"There is no tool {call.name[:60]} now. Use {', '.join(by_name)}.")
    if call.arguments is None:
        raise MistakeError(f"The arguments of {call.name} are not a JSON object.")
    given = {name: value for name, value in call.arguments.items() if value is not None}
    try:
        return msgspec.convert(given, by_name[call.name], strict=False)
    except msgspec.ValidationError as error:
        raise MistakeError(f"Bad arguments for {call.name}: {error}.") from error
