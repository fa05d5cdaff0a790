"""OpenClaw's logs: a JSON Lines file for each session, and later one database for each agent."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from soul.model.agents.logs import jsonl, sqlite
from soul.model.agents.logs.decoding import Decoder
from soul.model.agents.logs.reader import Log, LogError, LogFolder, file_logs, file_name
from soul.model.agents.logs.transcript import Transcript
from soul.model.agents.openclaw import HOME_VARIABLE, SPEC, database, events
from soul.model.base.locations import Locations

DATABASE_NAME = "openclaw-agent.sqlite"
_TRANSCRIPT_NAME = re.compile(
    r"(?!.*\.(?:checkpoint|trajectory)\.).+\.jsonl(?:\.(?:reset|deleted)\..+)?"
)
_HEADER = re.compile(rb'"type": ?"session"')


class _Entry(msgspec.Struct):
    sessionId: str = ""


_session_index = Decoder(dict[str, _Entry])
_in_databases = sqlite.SessionLists(database.sessions)


def folders(locations: Locations) -> list[LogFolder]:
    roots = [SPEC.home(locations)]
    if not locations.environment.get(HOME_VARIABLE):
        profile = locations.environment.get("OPENCLAW_PROFILE")
        others = [".clawdbot", ".moltbot"] + ([f".openclaw-{profile}"] if profile else [])
        roots += [roots[0].with_name(name) for name in others]
    return [
        folder
        for root in roots
        for agent in root.glob("agents/*")
        for folder in (
            LogFolder(agent / "sessions", 1),
            LogFolder(agent / "agent", 1, DATABASE_NAME),
        )
    ]


def find(paths: Iterable[str]) -> Iterator[Log]:
    paths = list(paths)
    yield from _in_databases(path for path in paths if file_name(path) == DATABASE_NAME)
    yield from file_logs(path for path in paths if _TRANSCRIPT_NAME.fullmatch(file_name(path)))


def recognises(path: str, head: bytes) -> bool:
    return file_name(path) == DATABASE_NAME or _HEADER.search(head[:100]) is not None


def read(log: Log, transcript: Transcript) -> None:
    path = Path(log.path)
    if path.name == DATABASE_NAME:
        database.read(log, transcript)
        return
    session = file_name(log.key[0]).partition(".jsonl")[0].partition("-topic-")[0]
    key = _session_key(path.with_name("sessions.json"), session)
    if not events.is_automated(key):
        for event in jsonl.records(log.path, events.decode_event, transcript):
            events.add(event, session, key, transcript)


def _session_key(index: Path, session: str) -> str:
    """Find a session's key, which says whether it is a person's, a group's or a timer's."""
    with suppress(OSError, LogError):
        entries = jsonl.document(index, _session_index) or {}
        return next((key for key, entry in entries.items() if entry.sessionId == session), "")
    return ""
