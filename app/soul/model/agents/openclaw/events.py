"""OpenClaw's transcript records, which are the same in its files and in its database."""

import re
from typing import Any

import msgspec

from soul.model.agents.logs.calls import Arguments
from soul.model.agents.logs.decoding import Decoder, text_of
from soul.model.agents.logs.transcript import Moment, Transcript
from soul.model.agents.openclaw.typed import typed_text

_AUTOMATED_SESSION = re.compile(r"(?:^|:)(?:cron|hook|subagent|heartbeat|dreaming[^:]*)(?::|$)")
_SHARED_SESSION = re.compile(r":(?:group|channel):")
_NOT_A_PROJECT = re.compile(
    r"/app|.*[/\\](?:\.(?:openclaw|clawdbot|moltbot)[^/\\]*[/\\]workspace[^/\\]*|clawd)"
)
_SILENT_REPLIES = ("HEARTBEAT_OK", "NO_REPLY")
_BOOKKEEPING = re.compile(r"\w+_change|custom\w*|compaction|label|session_info|branch_summary")


class CallArguments(Arguments, gc=False):
    id: Any = None  # `tool_call` runs the tool that this names, with `args`
    args: Arguments | None = None


class Block(msgspec.Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    arguments: CallArguments | None = None


class Details(msgspec.Struct, gc=False):
    status: Any = None
    exitCode: Any = None


class Provenance(msgspec.Struct, gc=False):
    kind: str = ""


class Sender(msgspec.Struct, gc=False):
    senderIsOwner: bool | None = None


class Body(msgspec.Struct, gc=False):
    role: str = ""
    content: msgspec.Raw = msgspec.Raw(b'""')
    timestamp: Moment = None
    model: str = ""
    stopReason: str = ""
    errorMessage: str = ""
    toolCallId: str = ""
    isError: bool = False
    details: Details | None = None
    provenance: Provenance | None = None
    sender: Sender | None = msgspec.field(default=None, name="__openclaw")


class Event(msgspec.Struct, gc=False):
    type: str = ""
    id: str = ""
    cwd: str = ""
    timestamp: Moment = None
    message: Body | None = None


decode_event = Decoder(Event)
_blocks = Decoder(list[Block])


def is_automated(session_key: str) -> bool:
    return _AUTOMATED_SESSION.search(session_key) is not None


def add(event: Event, session: str, session_key: str, transcript: Transcript) -> None:
    cursor, body = transcript.cursor, event.message
    if event.type == "session":
        cursor.session = event.id
        cursor.cwd = "" if _NOT_A_PROJECT.fullmatch(event.cwd) else event.cwd
    elif event.type != "message" or not body:
        cursor.strange |= not _BOOKKEEPING.fullmatch(event.type)
    elif body.role == "user":
        cursor.session = cursor.session or session
        _user(event, body, session_key, transcript)
    elif body.role == "assistant" and body.model not in ("delivery-mirror", "gateway-injected"):
        _assistant(body, transcript)
        transcript.touch(event.timestamp or body.timestamp)
    elif body.role == "toolResult":
        details = body.details or Details()
        failed = body.isError or details.status == "error" or bool(details.exitCode)
        transcript.result(body.toolCallId, body.content, failed=failed)


def _user(event: Event, body: Body, session_key: str, transcript: Transcript) -> None:
    is_owner = (body.sender or Sender()).senderIsOwner
    generated = body.provenance and body.provenance.kind in ("inter_session", "internal_system")
    stranger = is_owner is False or (not is_owner and _SHARED_SESSION.search(session_key))
    text = typed_text(text_of(body.content), from_owner=bool(is_owner))
    # Ids are short, but with the time they are unique, and a fork copies both.
    moment = event.timestamp or body.timestamp
    cursor = transcript.cursor
    key = f"{event.id}:{moment}" if len(event.id) >= 8 else f"{cursor.session}:{cursor.count}"
    if generated or stranger or not text:
        transcript.pass_over(key)
    else:
        transcript.begin(key, moment, text)


def _assistant(body: Body, transcript: Transcript) -> None:
    for block in _blocks(body.content) or [Block("text", text_of(body.content))]:
        if block.type == "text" and block.text.strip() not in _SILENT_REPLIES:
            transcript.reply(block.text.removeprefix("[[reply_to_current]]"))
        elif block.type == "toolCall":
            arguments = block.arguments or CallArguments()
            if block.name == "tool_call" and arguments.id:
                transcript.call(block.id, str(arguments.id), arguments.args or Arguments())
            else:
                transcript.call(block.id, block.name, arguments)
    if body.stopReason == "error":
        transcript.finish(error=body.errorMessage or "error")
    elif body.stopReason in ("stop", "length", "aborted"):
        transcript.finish(interrupted=body.stopReason == "aborted")
