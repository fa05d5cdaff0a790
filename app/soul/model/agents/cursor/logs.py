"""Cursor's agent transcripts: one JSON Lines file for each chat, without ids or tool results."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache, partial
from pathlib import Path

import msgspec

from soul.model.agents.cursor import SPEC
from soul.model.agents.cursor.workspaces import POSSIBLE_FOLDERS, possible_folders, sure_folder
from soul.model.agents.logs import jsonl
from soul.model.agents.logs.calls import Arguments, as_arguments
from soul.model.agents.logs.decoding import Decoder
from soul.model.agents.logs.reader import Log, LogFolder, file_logs, session_name
from soul.model.agents.logs.transcript import Transcript
from soul.model.agents.logs.wrappers import inside
from soul.model.base.locations import Locations

_TRANSCRIPTS = f"{os.sep}agent-transcripts{os.sep}"
_QUERY = "<user_query>"
# Cursor words these itself, and files them as the person's.
_GENERATED = re.compile(
    r"(?m)^(?:Briefly inform the user about the task result|Perform any necessary follow-up actions"
    r"|Implement the plan as specified|Execute the selected diff-tab|You are the forked subagent)"
)
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"  # whatever the locale
_TIME = re.compile(
    r"\w+, (\w{3}) (\d\d?), (\d{4}), (\d\d?):(\d\d)\s([AP])M \(UTC(?:([+-]\d\d?)(:\d\d)?)?\)"
)


def folders(locations: Locations) -> list[LogFolder]:
    return [LogFolder(SPEC.home(locations) / "projects", 4, "*.jsonl")]


def find(paths: Iterable[str]) -> Iterator[Log]:
    return file_logs(
        path for path in paths if _TRANSCRIPTS in path and Path(path).parent.name != "subagents"
    )


def recognises(path: str, head: bytes) -> bool:
    return _TRANSCRIPTS in path and path.endswith(".jsonl") and b'"role"' in head


class Block(msgspec.Struct, gc=False):
    type: str = ""
    text: str = ""
    name: str = ""
    input: Arguments | str | None = None


class Body(msgspec.Struct, gc=False):
    content: str | list[Block] = ""


class LogRecord(msgspec.Struct, gc=False):
    role: str = ""
    message: Body | None = None
    type: str = ""
    status: str = ""
    error: str = ""


_record = Decoder(LogRecord)


def read(log: Log, transcript: Transcript) -> None:
    store = Path(log.path.rpartition(_TRANSCRIPTS)[0])
    possible = cache(partial(possible_folders, store, transcript.known_folders))
    for record in jsonl.records(log.path, _record, transcript):
        cursor = transcript.cursor
        content = record.message.content if record.message else ""
        blocks = [Block("text", content)] if isinstance(content, str) else content
        if record.role == "user":
            cursor.session = session_name(log.path)
            cursor.cwd = cursor.cwd or sure_folder(possible())
            cursor.notes[POSSIBLE_FOLDERS] = "" if cursor.cwd else "\0".join(possible())
            _user("\n".join(block.text for block in blocks).strip(), transcript)
        elif record.role == "assistant":
            _assistant(blocks, transcript)
        elif record.type == "turn_ended":
            error = (record.error or "API error") if record.status == "error" else ""
            transcript.finish(error=error, interrupted=record.status == "aborted")
        else:
            cursor.strange = True


def _user(text: str, transcript: Transcript) -> None:
    # The query comes last, after attached files that may hold anything.
    cursor = transcript.cursor
    context, is_wrapped, query = text.rpartition(_QUERY)
    typed = query.partition("</user_query>")[0].strip()
    is_context = text.startswith("<") and not is_wrapped
    if is_context or "<system_notification>" in context or _GENERATED.search(typed):
        cursor.excused = True
    else:
        moment = _seconds(inside("timestamp", context))
        transcript.begin(f"{cursor.session}:{cursor.count}:{typed}", moment, typed)


def _assistant(blocks: list[Block], transcript: Transcript) -> None:
    # With no result to go by, every call counts as done.
    for block in blocks:
        if block.type == "tool_use":
            transcript.call("", block.name, as_arguments(block.input))
            transcript.result("", "")
        elif block.type == "text":
            transcript.reply(block.text.removesuffix("[REDACTED]"))  # its reasoning


def _seconds(written: str) -> float | None:
    """Read a time such as `Sunday, Jul 26, 2026, 1:06 PM (UTC+3)`."""
    if found := _TIME.fullmatch(written):
        month, day, year, hour, minute, half, zone, zone_minutes = found.groups()
        clock = f"{int(hour) % 12 + 12 * (half == 'P'):02}:{minute}"
        offset = f"{(zone or '+0').zfill(3)}{zone_minutes or ':00'}"
        with suppress(ValueError):
            date = f"{year}-{_MONTHS.index(month) // 3 + 1:02}-{day:0>2}"
            return datetime.fromisoformat(f"{date}T{clock}{offset}").timestamp()
    return None
