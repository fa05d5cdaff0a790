"""Codex's logs: a rollout file for each thread, plain or compressed."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from soul.model.agents.codex import SPEC, calls
from soul.model.agents.codex.records import LogLine, Payload, decode_document, decode_line, texts
from soul.model.agents.formats.jsonc import dig
from soul.model.agents.logs import jsonl
from soul.model.agents.logs.loaded import Loaded, LoadRecord, Row
from soul.model.agents.logs.reader import Log, LogFolder, file_logs, file_name, session_name
from soul.model.agents.logs.transcript import Moment, Transcript, digest
from soul.model.agents.logs.wrappers import Blocks, inside
from soul.model.base.locations import Locations

_GENERATED_BLOCKS = Blocks(
    "user_instructions",
    "environment_context",
    "recommended_plugins",
    "skill",
    "user_shell_command",
    "user_action",
    "turn_aborted",
    "subagent_notification",
    "goal_context",
    "codex_internal_context",
    "hook_prompt",
    "heartbeat",
    "system[-_]instructions?",
)
_GENERATED_OPENINGS = (
    "# AGENTS.md instructions",
    "Another language model started to solve this problem",
    "Generate a file named AGENTS.md that serves as a contributor guide",
    "Warning: apply_patch was requested via",
    "Review the current code changes (staged, unstaged, and untracked files)",
    "Review the code changes against the base branch",
    "Review the code changes introduced by commit",
    "<image",
    "</image>",
)
_PLAN_OPENINGS = ("PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan below")
_AUTOMATION = re.compile(r"Automation: .*\nAutomation ID: ")
_TITLE_REQUEST = "You are a helpful assistant. You will be presented with a user prompt"
_OWN_THREAD = re.compile(r"subagent|internal|memory|guardian|title|ambient|system")
_SCRIPTED = re.compile(r"exec|mcp|automation|schedul|heartbeat|claude", re.IGNORECASE)
_IMPORTED_TURN = "external-import-turn"  # a copy of what another agent's log holds
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_BOOKKEEPING = frozenset(
    {"compacted", "reasoning", "token_count", "world_state", "token_usage_record"}
    | {"thread_settings_applied", "thread_name_updated", "session_configured"}
)


def folders(locations: Locations) -> list[LogFolder]:
    root = SPEC.home(locations)
    return [LogFolder(root / "sessions", 4), LogFolder(root / "archived_sessions", 4)]


def find(paths: Iterable[str]) -> Iterator[Log]:
    return file_logs(
        path
        for path in paths
        if path.endswith(".jsonl")
        or (path.endswith(".jsonl.zst") and not Path(path.removesuffix(".zst")).exists())
        or (path.endswith(".json") and file_name(path).startswith("rollout-"))
    )


def recognises(path: str, head: bytes) -> bool:
    return file_name(path).startswith("rollout-") or b'"session_meta"' in head[:200]


def read(log: Log, transcript: Transcript) -> None:
    rollout = _Rollout(log, transcript)
    if not log.path.endswith(".json"):
        for line in jsonl.records(log.path, decode_line, transcript):
            rollout.add(line)
        return
    transcript.restart()
    document = jsonl.document(log.path, decode_document)
    transcript.cursor.strange = not (document and document.session)
    for line in [document.session or LogLine(), *document.items] if document else []:
        rollout.add(line)


def _typed(parts: list[str]) -> str:
    return _REQUEST.split(_GENERATED_BLOCKS.typed_in(parts, _GENERATED_OPENINGS))[-1].strip()


class _Rollout:
    """Reads one log. Prompts come from events, or from messages in a log that has none."""

    def __init__(self, log: Log, transcript: Transcript) -> None:
        self._log = log
        self._transcript = transcript
        self._moment: Moment = None
        self._unconfirmed = ""

    @property
    def _notes(self) -> dict[str, str]:
        return self._transcript.cursor.notes

    def add(self, line: LogLine) -> None:
        self._moment = line.timestamp or self._notes.get("time")
        payload = line.payload
        if payload is None:
            self._bare(line)
        elif line.type == "event_msg":
            self._event(payload)
        elif line.type == "response_item":
            self._response(payload)
        elif line.type == "session_meta":
            self._header(payload)
        elif line.type == "turn_context":
            self._transcript.cursor.cwd = payload.cwd or self._transcript.cursor.cwd
            self._notes["turn"] = payload.turn_id or self._notes.get("turn", "")
        elif line.type not in _BOOKKEEPING:
            self._transcript.cursor.strange = True

    def _bare(self, line: LogLine) -> None:
        if line.type:
            self._response(line)
            self._confirm()
        elif line.id:
            self._header(line)
            self._notes["time"] = str(line.timestamp)
        elif not line.record_type:
            self._transcript.cursor.strange = True

    def _header(self, header: Payload) -> None:
        cursor = self._transcript.cursor
        self._notes["root"] = header.id or ""  # a fork replays its ancestors' headers after its own
        if cursor.session:
            return
        cursor.session, cursor.cwd = header.id or "", header.cwd or ""
        source, thread = header.source, header.thread_source or ""
        started_by = f"{source if isinstance(source, str) else ''} {header.originator} {thread}"
        cursor.headless = bool(_SCRIPTED.search(started_by))
        kinds = [thread, *source] if isinstance(source, dict) else [thread]
        cursor.ignored = any(map(_OWN_THREAD.search, kinds))
        cursor.ignored |= "openclaw" in header.originator.lower()  # which logs the turn itself

    def _event(self, event: Payload) -> None:
        transcript = self._transcript
        if event.type == "user_message":
            self._prompt_event([str(event.message or "")])
        elif event.type == "agent_message":
            self._reply(str(event.message or ""))
        elif event.type == "item_completed":
            self._item(event)
        elif event.type in ("task_started", "turn_started"):
            self._notes["turn"] = event.turn_id or ""
            if event.turn_attribution and (trigger := event.turn_attribution.turn_trigger):
                transcript.cursor.headless = bool(_SCRIPTED.search(trigger))
        elif event.type in ("task_complete", "turn_complete", "turn_aborted", "error"):
            self._end(event)
        elif event.type == "thread_rolled_back":
            transcript.retract(event.num_turns)
        elif event.type not in _BOOKKEEPING:
            transcript.cursor.strange = True

    def _item(self, event: Payload) -> None:
        if not (item := event.item):
            return
        if item.type == "UserMessage":
            self._notes["turn"] = event.turn_id or self._notes.get("turn", "")
            self._prompt_event(texts(item.content))
        elif item.type in ("AgentMessage", "Plan"):
            self._reply(item.text or "\n".join(texts(item.content)))
        else:
            calls.item(item, self._transcript)

    def _end(self, event: Payload) -> None:
        transcript = self._transcript
        self._confirm()
        turn = transcript.turn
        if not turn or (turn.finished and self._notes.get("turn") != self._notes.get("open")):
            return  # the end of something that was no turn, such as a shell command
        error = event.message if event.type == "error" else event.error
        if isinstance(error, dict):
            error = error.get("message") or "error"
        if not turn.replies:
            transcript.reply(event.last_agent_message or "")
        if error or not turn.failed or event.last_agent_message:
            transcript.finish(error=str(error or ""), interrupted=event.type == "turn_aborted")
        transcript.touch(self._moment)

    def _response(self, item: Payload) -> None:
        if item.type == "message" and item.role == "user":
            self._user_message(texts(item.content))
        elif item.type == "message":
            if item.role == "assistant":
                self._reply("\n".join(texts(item.content)))
        elif item.type in ("function_call", "custom_tool_call", "local_shell_call"):
            self._confirm()
            calls.call(item, self._transcript)
        elif item.type.endswith("_call_output"):
            calls.result(item, self._transcript)
        elif item.type not in _BOOKKEEPING:
            self._transcript.cursor.strange = True

    def _user_message(self, parts: list[str]) -> None:
        cursor = self._transcript.cursor
        for part in parts:
            if part.startswith("<environment_context>") and not cursor.cwd:
                cursor.cwd = inside("cwd", part)
        if "events" not in self._notes:
            self._unconfirmed = _typed(parts) or self._unconfirmed

    def _confirm(self) -> None:
        if self._unconfirmed:
            self._prompt(self._unconfirmed)

    def _prompt_event(self, parts: list[str]) -> None:
        self._notes["events"] = ""
        self._prompt(_typed(parts))

    def _reply(self, text: str) -> None:
        self._confirm()
        self._transcript.reply(text)
        self._transcript.touch(self._moment)

    def _prompt(self, text: str) -> None:
        transcript, notes, trigger = self._transcript, self._notes, ""
        cursor = transcript.cursor
        self._unconfirmed = ""
        cursor.ignored |= not cursor.count and text.startswith(_TITLE_REQUEST)
        if text == "Implement the plan." or text.startswith(_PLAN_OPENINGS):
            text, trigger = "", "Implement the plan"
        turn_id = notes.get("turn", "")
        repeated = bool(turn_id) and turn_id == notes.get("open")
        if repeated and transcript.turn and not transcript.turn.finished:
            transcript.say(text)
            return
        if not cursor.session:
            named = _UUID.search(file_name(self._log.path))
            cursor.session = named[0] if named else session_name(self._log.path)
        root = notes.get("root") or cursor.session
        unique = _UUID.fullmatch(turn_id) and not repeated
        key = turn_id if unique else f"{root}:{cursor.count}:{digest(text)}"
        notes["open"] = turn_id
        if cursor.ignored or turn_id.startswith(_IMPORTED_TURN):
            transcript.pass_over(key)
            cursor.count += 1  # later keys count it
            return
        if _AUTOMATION.match(text):
            cursor.headless = True
            turn = transcript.begin(key, self._moment, trigger=text.partition("\n")[0])
            cursor.headless = False  # what follows without that header is the person's
        else:
            turn = transcript.begin(key, self._moment, text, trigger)
        # Ids are UUIDs that sort by time, so a turn older than its thread was replayed by a fork.
        if turn and unique and root != cursor.session and turn_id < cursor.session:
            turn.session, turn.copied = root, True


def _is_reply(row: Row) -> bool:
    kind = str(dig(row, "payload", "type"))
    return dig(row, "payload", "role") == "assistant" or kind.endswith("_call")


def _loaded(rows: list[Row]) -> Loaded | None:
    states = (dig(row, "payload", "state") for row in rows if row.get("type") == "world_state")
    files = dig(next(states, None), "agents_md")
    if not isinstance(files, dict):
        return None
    return Loaded(str(files.get("text") or "").replace("--- project-doc ---", ""))


LOAD_RECORD = LoadRecord(_is_reply, _loaded)
