"""The fields of a Codex rollout that Soul reads, across its three generations."""

from typing import Any

import msgspec

from soul.model.agents.logs.calls import Arguments
from soul.model.agents.logs.decoding import Decoder
from soul.model.agents.logs.transcript import Moment

_NOTHING = msgspec.Raw(b'""')


class Block(msgspec.Struct, gc=False):
    text: str = ""


class LogItem(msgspec.Struct, gc=False):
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
    item: LogItem | None = None
    name: str = ""
    call_id: str | None = None
    arguments: str = ""
    input: str = ""
    action: Arguments | None = None
    output: msgspec.Raw = _NOTHING
    error: Any = None
    last_agent_message: str | None = None
    num_turns: int = 0


class LogLine(Payload, gc=False):
    """One line of a log. In the first generation it has no envelope, and is its payload."""

    timestamp: Moment = None
    record_type: str = ""
    payload: Payload | None = None


class LogDocument(msgspec.Struct):
    """A whole session in one JSON document, as the TypeScript client wrote it."""

    session: LogLine | None = None
    items: list[LogLine] = []


def texts(content: str | list[Block | str] | None) -> list[str]:
    blocks = content if isinstance(content, list) else [content or ""]
    return [block if isinstance(block, str) else block.text for block in blocks]


decode_line = Decoder(LogLine)
decode_document = Decoder(LogDocument)
