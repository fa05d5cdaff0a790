"""The fields of a Codex rollout that Soul reads, across its three generations."""

from typing import Any

import msgspec

from soul.model.agents.logs.calls import Arguments
from soul.model.agents.logs.decoding import Decoder
from soul.model.agents.logs.transcript import Moment

_NOTHING = msgspec.Raw(b'""')


class Block(msgspec.Struct, gc=False):
    text: str = ""


class Item(msgspec.Struct, gc=False):
    type: str = ""
    id: str = ""
    text: str = ""
    content: str | list[Block | str] = ""
    status: str = ""
    changes: dict[str, msgspec.Raw] = {}
    command: Any = None
    source: Any = None
    exit_code: int | None = None
    aggregated_output: msgspec.Raw = _NOTHING


class Attribution(msgspec.Struct, gc=False):
    turn_trigger: str | None = None


class Payload(msgspec.Struct, gc=False):
    type: str = ""
    id: str | None = None
    cwd: str | None = None
    source: Any = None
    originator: str = ""
    thread_source: str | None = None
    turn_id: str | None = None
    turn_attribution: Attribution | None = None
    role: str = ""
    content: str | list[Block | str] | None = None
    message: Any = None
    item: Item | None = None
    name: str = ""
    call_id: str | None = None
    arguments: str = ""
    input: str = ""
    action: Arguments | None = None
    output: msgspec.Raw = _NOTHING
    error: Any = None
    last_agent_message: str | None = None
    num_turns: int = 0


class Line(Payload, gc=False):
    """The first generation has no envelope: there the line is its own payload."""

    timestamp: Moment = None
    record_type: str = ""
    payload: Payload | None = None


class Document(msgspec.Struct):
    """The TypeScript client wrote one of these for each session."""

    session: Line | None = None
    items: list[Line] = []


def texts(content: str | list[Block | str] | None) -> list[str]:
    blocks = content if isinstance(content, list) else [content or ""]
    return [block if isinstance(block, str) else block.text for block in blocks]


decode_line = Decoder(Line)
decode_document = Decoder(Document)
