"""Claude Code's logs: one JSON Lines file for each session."""

import os
import re
from collections.abc import Iterable, Iterator

import msgspec

from soul.model.agents.claude import HOME_VARIABLE, SPEC, typed
from soul.model.agents.formats.jsonc import dig, listed
from soul.model.agents.logs import jsonl
from soul.model.agents.logs.calls import Arguments, Todo
from soul.model.agents.logs.decoding import Decoder, text_of
from soul.model.agents.logs.loaded import Loaded, LoadRecord, Row
from soul.model.agents.logs.reader import Log, LogFolder, file_logs, file_name, session_name
from soul.model.agents.logs.transcript import Moment, Transcript
from soul.model.agents.logs.wrappers import own_words
from soul.model.base.locations import Locations

_NOT_SESSIONS = ("agent-", "audit.jsonl", "history.jsonl")
_SUBAGENTS = f"{os.sep}subagents{os.sep}"
_BOOKKEEPING = re.compile(
    r"summary|progress|mode|tag|.*-(?:title|mode|name|color|setting|snapshot|state|link|latch)"
    r"|last-prompt|api-request.*|call-started|tools-used"
)
_TASK_NUMBER = re.compile(r"Task #(\w+) created[^:]*: (.+)")
_UUID_LENGTH = 32
# Memory plugins run their observers in a folder of their own.
_OBSERVER_FOLDER = re.compile(r"[/\\](?:\.[\w-]*-mem(?:ory)?|observer-sessions)(?:[/\\]|$)")


def folders(locations: Locations) -> list[LogFolder]:
    roots = [SPEC.home(locations)]
    if not locations.environment.get(HOME_VARIABLE):
        roots.append(locations.xdg_config / "claude")
    desktop = (
        locations.xdg_config,
        locations.home / "Library" / "Application Support",
        locations.folder("APPDATA", "AppData/Roaming"),
    )
    return [LogFolder(root / "projects", 2) for root in roots] + [
        LogFolder(folder / "Claude" / "local-agent-mode-sessions", 7) for folder in desktop
    ]


def find(paths: Iterable[str]) -> Iterator[Log]:
    return file_logs(
        path
        for path in paths
        if path.endswith(".jsonl")
        and _SUBAGENTS not in path
        and not file_name(path).startswith(_NOT_SESSIONS)
    )


def recognises(path: str, head: bytes) -> bool:
    marks = (b'"parentUuid"', b'"leafUuid"', b'"file-history-snapshot"', b'"queue-operation"')
    names_session = b'"sessionId"' in head and b'"cwd"' in head and b'"session.start"' not in head
    return names_session or any(mark in head for mark in marks)


class Block(msgspec.Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Arguments | None = None
    tool_use_id: str = ""
    is_error: bool | None = None
    content: msgspec.Raw = msgspec.Raw(b'""')


Content = str | list[Block]


class Body(msgspec.Struct, gc=False):
    content: Content = ""
    model: str = ""
    stop_reason: str | None = None


class PromptOrigin(msgspec.Struct, gc=False):
    kind: str = "human"


class Attachment(msgspec.Struct, gc=False):
    type: str = ""
    prompt: Content = ""
    commandMode: str = "prompt"
    origin: PromptOrigin | None = None
    isMeta: bool = False


class LogRecord(msgspec.Struct, gc=False):
    type: str = ""
    subtype: str = ""
    uuid: str = ""
    sessionId: str = ""
    cwd: str = ""
    timestamp: Moment = None
    message: Body | None = None
    isSidechain: bool = False
    isMeta: bool = False
    isCompactSummary: bool = False
    isApiErrorMessage: bool = False
    promptSource: str = ""
    turnOrigin: str = ""
    toolDenialKind: str = ""
    entrypoint: str = ""
    origin: PromptOrigin | None = None
    operation: str = ""
    content: Content = ""
    attachment: Attachment | None = None
    toolUseResult: msgspec.Raw = msgspec.Raw(b"{}")


_record = Decoder(LogRecord)


def read(log: Log, transcript: Transcript) -> None:
    name = session_name(log.path)
    for record in jsonl.records(log.path, _record, transcript):
        if record.isSidechain:
            transcript.cursor.excused = True
        elif record.type == "assistant" and record.message:
            _assistant(record, record.message, transcript)
        elif record.type == "user" and record.message:
            transcript.cursor.session = record.sessionId or name
            _user(record, record.message.content, transcript)
        else:
            _other(record, transcript)


def _texts(content: Content) -> list[str]:
    if isinstance(content, str):
        return [content]
    return [block.text for block in content if block.type == "text"]


def _assistant(record: LogRecord, body: Body, transcript: Transcript) -> None:
    if record.isApiErrorMessage:
        transcript.finish(error=" ".join(_texts(body.content)) or "API error")
    elif body.model == "<synthetic>":
        return
    else:
        for block in (
            [Block("text", body.content)] if isinstance(body.content, str) else body.content
        ):
            if block.type == "text":
                transcript.reply(block.text)
            elif block.type == "tool_use":
                _call(block, block.input or Arguments(), transcript)
        if body.stop_reason in ("end_turn", "stop_sequence", "refusal"):
            transcript.finish()
    transcript.touch(record.timestamp)


def _call(block: Block, arguments: Arguments, transcript: Transcript) -> None:
    transcript.call(block.id, block.name, arguments)
    if block.name == "TaskUpdate" and (turn := transcript.turn):
        todos = [
            Todo(str(arguments.subject or todo.text), str(arguments.status or todo.status), todo.id)
            if todo.id == str(arguments.taskId)
            else todo
            for todo in turn.todos
        ]
        transcript.plan(todos)


def _user(record: LogRecord, content: Content, transcript: Transcript) -> None:
    texts = _texts(content)
    results = [b for b in content if b.type == "tool_result"] if isinstance(content, list) else []
    for block in results:
        _result(record, block, transcript)
    if results and not texts:
        return
    if texts and texts[0].startswith(typed.INTERRUPTED):
        transcript.finish(interrupted=True)
    generated = record.isMeta or record.isCompactSummary or record.promptSource == "system"
    if generated or (record.origin and record.origin.kind != "human"):
        transcript.cursor.excused = True
    elif results:
        for text in texts:
            transcript.say(typed.mid_turn_text([text]))
    elif prompt := typed.prompt_in(texts):
        _begin(record, prompt, transcript)
    elif isinstance(content, list) and any(block.type == "image" for block in content):
        _begin(record, typed.Prompt("", "Image"), transcript)
    elif any(texts):
        transcript.cursor.excused = True
    else:
        transcript.cursor.strange = True


def _begin(record: LogRecord, prompt: typed.Prompt, transcript: Transcript) -> None:
    cursor, previous = transcript.cursor, transcript.turn
    if previous and not previous.finished and previous.typed[1:][-1:] == [own_words(prompt.typed)]:
        previous.typed.pop()  # taken from the queue, then delivered as a prompt of its own
    cursor.cwd = record.cwd or cursor.cwd
    if record.entrypoint.startswith("sdk") and _OBSERVER_FOLDER.search(cursor.cwd):
        cursor.ignored = True
        return
    cursor.headless = _is_scripted(record, prompt)
    # A fork copies records with their uuids into a new session.
    key = record.uuid
    if len(key) < _UUID_LENGTH:
        key = f"{cursor.session}:{key or cursor.offset}"
    transcript.begin(key, record.timestamp, prompt.typed, prompt.trigger)
    if prompt.trigger:
        cursor.excused = True


def _is_scripted(record: LogRecord, prompt: typed.Prompt) -> bool:
    # The editor extension, the desktop app and others use the SDK with a person at the keys.
    if prompt.trigger == typed.SCHEDULED or record.turnOrigin not in ("", "human", "sdk"):
        return True
    if record.promptSource == "sdk" and not record.entrypoint.startswith("claude-"):
        return True
    return record.entrypoint == "sdk-cli" or (
        record.entrypoint.startswith("sdk") and typed.is_briefing(prompt.typed)
    )


def _result(record: LogRecord, block: Block, transcript: Transcript) -> None:
    turn = transcript.turn
    if not turn:
        return
    call = turn.calls.get(block.tool_use_id)
    tool = call.tool if call else ""
    error = text_of(block.content) if block.is_error else ""
    if error and typed.is_refusal(error, tool, record.toolDenialKind):
        transcript.say(typed.rejection_feedback(error))
        turn.calls.pop(block.tool_use_id, None)
        return
    if tool == "AskUserQuestion":
        for answer in typed.typed_answers(record.toolUseResult):
            transcript.say(answer)
    elif tool == "TaskCreate" and (task := _TASK_NUMBER.match(text_of(block.content))):
        transcript.plan([*turn.todos, Todo(task[2], "pending", task[1])])
    transcript.result(
        block.tool_use_id,
        block.content,
        failed=bool(block.is_error),
        refused=bool(record.toolDenialKind),
    )


def _other(record: LogRecord, transcript: Transcript) -> None:
    if record.type == "queue-operation":
        _queue(record, transcript)
    elif record.type == "attachment":
        item = record.attachment or Attachment()
        human = item.commandMode == "prompt" and (item.origin or PromptOrigin()).kind == "human"
        if item.type == "queued_command" and human and not item.isMeta:
            transcript.say(typed.mid_turn_text(_texts(item.prompt)))
    elif record.type == "system":
        ends_turn = record.subtype in ("turn_duration", "stop_hook_summary")
        if ends_turn and transcript.turn:
            transcript.turn.finished = True
    elif not _BOOKKEEPING.fullmatch(record.type):
        transcript.cursor.strange = True


def _queue(record: LogRecord, transcript: Transcript) -> None:
    # A message that is removed, not dequeued, joined the running turn and may have no record.
    if not transcript.turn:
        return
    queue = transcript.turn.queued
    text = typed.mid_turn_text(_texts(record.content))
    if record.operation == "enqueue":
        queue.append(text)
    elif record.operation == "popAll":
        queue.clear()
    elif queue:
        taken = queue.pop(queue.index(text) if record.content and text in queue else 0)
        if record.operation == "remove":
            transcript.say(taken)


def _loaded(rows: list[Row]) -> Loaded | None:
    """Read the `instructions` attachment. Versions that log their prompt omit an empty one."""
    attached = {str(dig(row, "attachment", "type")): row.get("attachment") for row in rows}
    if not {"instructions", "prompt_snapshot"} & attached.keys():
        return None
    files = listed(dig(attached, "instructions", "files"))
    return Loaded("\n".join(str(dig(file, "content") or "") for file in files))


LOAD_RECORD = LoadRecord(lambda row: row.get("type") == "assistant", _loaded)
