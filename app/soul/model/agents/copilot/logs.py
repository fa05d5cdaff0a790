"""Copilot CLI's logs: a JSON Lines file for each session, which newer versions put in a folder."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from soul.model.agents.copilot import LOG_FILE, SESSIONS, SPEC
from soul.model.agents.formats.jsonc import dig
from soul.model.agents.logs import jsonl
from soul.model.agents.logs.calls import Arguments, as_arguments
from soul.model.agents.logs.decoding import Decoder
from soul.model.agents.logs.loaded import Loaded, LoadRecord, Row
from soul.model.agents.logs.reader import Log, LogFolder, file_logs, session_name
from soul.model.agents.logs.transcript import Moment, Transcript, digest
from soul.model.base.locations import Locations
from soul.model.base.paths import is_file

_COMMAND = re.compile(r"(/[\w:-]+)(?:\s+|\Z)")
_HEADLESS = re.compile(r".*running in non-interactive mode")  # in the system prompt's first line
# Older logs name their folder nowhere else.
_TRUSTED_FOLDER = re.compile(r"Folder (.+) has been added to trusted folders")


def folders(locations: Locations) -> list[LogFolder]:
    return [LogFolder(SPEC.home(locations) / SESSIONS, 2, "*.jsonl")]


def find(paths: Iterable[str]) -> Iterator[Log]:
    return file_logs(path for path in paths if _is_log(Path(path)))


def _is_log(path: Path) -> bool:
    # A session's folder holds working files too, and replaces the older file of its name.
    if path.name == LOG_FILE:
        return True
    return path.parent.parent.name != SESSIONS and not is_file(path.with_suffix("") / LOG_FILE)


def recognises(path: str, head: bytes) -> bool:
    return b'"session.start"' in head and b'"copilotVersion"' in head


class Context(msgspec.Struct, gc=False):
    cwd: str = ""


class Result(msgspec.Struct, gc=False):
    content: msgspec.Raw = msgspec.Raw(b'""')
    kind: str = ""  # of an answer to a request for permission
    feedback: str = ""


class Error(msgspec.Struct, gc=False):
    message: str = ""
    code: str = ""


class Shell(msgspec.Struct, gc=False):
    exitCode: int | None = None


class Response(msgspec.Struct, gc=False):
    responseKind: str = ""
    content: dict[str, Any] = {}
    requestedSchema: Any = None


class Data(msgspec.Struct, gc=False):
    sessionId: str = ""
    context: Context | None = None
    cwd: str = ""
    content: str = ""
    source: str = "user"
    delivery: str = ""
    isAutopilotContinuation: bool = False
    toolRequests: list[msgspec.Raw] = []
    toolCallId: str = ""
    toolName: str = ""
    arguments: Arguments | str | None = None
    success: bool = True
    result: Result | None = None
    error: Error | str | None = None
    shellExecution: Shell | None = None
    response: Response | None = None
    message: str = ""
    hookType: str = ""
    output: Any = None  # of a hook


class Event(msgspec.Struct, gc=False):
    type: str = ""
    id: str = ""
    agentId: str | None = None  # of a subagent
    timestamp: Moment = None
    data: Data | None = None


_event = Decoder(Event)


def read(log: Log, transcript: Transcript) -> None:
    path = Path(log.path)
    name = session_name(str(path.parent if path.name == LOG_FILE else path))
    for event in jsonl.records(log.path, _event, transcript):
        cursor = transcript.cursor
        cursor.session = cursor.session or name
        if event.data is None:
            cursor.strange = True
        elif event.agentId:
            continue
        elif event.data.hookType == "agentStop" and (reason := dig(event.data.output, "reason")):
            cursor.notes[_stop_note(str(reason))] = ""
        elif event.type.startswith(("session.", "system.")):
            _session(event.type, event.data, transcript)
        else:
            _turn(event, event.data, transcript)


def _session(kind: str, data: Data, transcript: Transcript) -> None:
    cursor = transcript.cursor
    match kind:
        case "session.start" | "session.resume" | "session.context_changed":
            cursor.session = data.sessionId or cursor.session
            cursor.cwd = (data.context or data).cwd or cursor.cwd
        case "system.message":  # which follows the prompt
            cursor.headless = bool(_HEADLESS.match(data.content))
            if (turn := transcript.turn) and not turn.answered:
                turn.headless = cursor.headless
        case "session.info" if trusted := _TRUSTED_FOLDER.match(data.message):
            cursor.cwd = cursor.cwd or trusted[1]
        case "session.task_complete":
            transcript.finish()
        case "session.error":
            transcript.finish(error=data.message or "API error")


def _turn(event: Event, data: Data, transcript: Transcript) -> None:
    match event.type:
        case "user.message":
            _prompt(event, data, transcript)
        case "assistant.message":
            transcript.reply(data.content)
            transcript.touch(event.timestamp)
            if not data.toolRequests:
                transcript.finish()
        case "tool.execution_start":
            transcript.call(data.toolCallId, data.toolName, as_arguments(data.arguments))
        case "tool.execution_complete":
            _result(data, transcript)
        case "permission.completed" if data.result:
            _permission(data.toolCallId, data.result, transcript)
        case "human_response.recorded" if data.response:
            for answer in _typed_answers(data.response):
                transcript.say(answer)
        case "abort":
            transcript.finish(interrupted=True)


def _prompt(event: Event, data: Data, transcript: Transcript) -> None:
    # `content` is what was typed. What the model got for it is logged apart.
    cursor = transcript.cursor
    key = event.id or f"{cursor.session}:{cursor.offset}"
    if cursor.notes.pop(_stop_note(data.content), None) is not None:
        transcript.disown(key)
    elif data.source != "user" or data.isAutopilotContinuation:
        cursor.excused = True
    elif data.delivery == "steering" and transcript.turn:
        transcript.say(data.content)
    else:
        command = _COMMAND.match(data.content)
        typed, trigger = (
            (data.content[command.end() :], command[1]) if command else (data.content, "")
        )
        transcript.begin(key, event.timestamp, typed, trigger)


def _stop_note(reason: str) -> str:
    """Name the note that a stop hook gave this reason, which is then logged as a user message."""
    return f"stop {digest(reason.strip())}"


def _result(data: Data, transcript: Transcript) -> None:
    # A command that fails is a tool call that succeeds.
    error = data.error if isinstance(data.error, Error) else Error()
    output = error.message or (data.result or Result()).content
    failed = not data.success or bool(data.shellExecution and data.shellExecution.exitCode)
    transcript.result(data.toolCallId, output, failed=failed, refused=error.code == "denied")


def _permission(call_id: str, answer: Result, transcript: Transcript) -> None:
    if answer.kind == "denied-interactively-by-user" and (turn := transcript.turn):
        transcript.say(answer.feedback)
        turn.calls.pop(call_id, None)


def _typed_answers(response: Response) -> Iterator[str]:
    """Yield what the person typed, less the choices that the model wrote for them."""
    for name, answer in response.content.items() if response.responseKind == "ask_user" else ():
        offered = msgspec.json.encode(dig(response.requestedSchema, "properties", name))
        if isinstance(answer, str) and msgspec.json.encode(answer) not in offered:
            yield answer


def _loaded(rows: list[Row]) -> Loaded | None:
    """Take the whole system prompt, since rule files stand in it with no mark."""
    prompts = [dig(row, "data", "content") for row in rows if row.get("type") == "system.message"]
    return Loaded("\n".join(map(str, prompts))) if prompts else None


LOAD_RECORD = LoadRecord(lambda row: row.get("type") == "assistant.message", _loaded)
