"""Gemini CLI's logs: once a JSON document for each session, now a journal of changes to one."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path

import msgspec

from soul.model.agents.formats.jsonc import dig, listed
from soul.model.agents.gemini import SPEC
from soul.model.agents.gemini.chat import Chat, LogRecord
from soul.model.agents.logs import jsonl, reader
from soul.model.agents.logs.decoding import Decoder
from soul.model.agents.logs.loaded import Loaded, LoadRecord, Row
from soul.model.agents.logs.reader import Log, LogError, LogFolder
from soul.model.agents.logs.transcript import Transcript
from soul.model.base.git_files import small_text
from soul.model.base.locations import Locations

_LONGEST_HEADER = 500


class _Registry(msgspec.Struct):
    projects: dict[str, str] = {}


_record = Decoder(LogRecord)
_registry = Decoder(_Registry)


def folders(locations: Locations) -> list[LogFolder]:
    return [LogFolder(SPEC.home(locations) / "tmp", 3)]


def find(paths: Iterable[str]) -> Iterator[Log]:
    return reader.file_logs(
        path
        for path in paths
        if reader.file_name(path).startswith("session-")
        # Resuming a document copies it into a journal.
        and (path.endswith(".jsonl") or (path.endswith(".json") and not os.path.exists(f"{path}l")))
    )


def recognises(path: str, head: bytes) -> bool:
    return b'"projectHash"' in head


def read(log: Log, transcript: Transcript) -> None:
    path = Path(log.path)
    store = path.parent.parent
    folder = _project_folder(store, transcript)
    hides_stop_hook = cache(partial(_hides_stop_hook, store, folder))
    chat = Chat(transcript, reader.session_name(log.path), folder, hides_stop_hook)
    if path.suffix == ".jsonl":
        for record in jsonl.records(log.path, _record, transcript):
            chat.add(record)
    elif document := jsonl.document(path, _record):
        transcript.restart()
        chat.add(document)
        transcript.cursor.strange |= not document.messages and log.size > _LONGEST_HEADER
    else:
        raise LogError("it is not valid JSON")


def _hides_stop_hook(store: Path, folder: str, session: str) -> bool:
    """Whether a stop hook is set up, and the list of terminal input lacks the session."""
    homes = (store.parent.parent, *([Path(folder, ".gemini")] if folder else []))
    has_hook = any('"AfterAgent"' in small_text(home / "settings.json") for home in homes)
    return has_hook and session not in small_text(store / "logs.json")


def _project_folder(store: Path, transcript: Transcript) -> str:
    """Work out the project's folder, which no record names. Old versions give its hash."""
    with suppress(OSError):
        return (store / ".project_root").read_text(encoding="utf-8-sig", errors="replace").strip()
    names: dict[str, str] = {}
    with suppress(OSError, LogError):
        registry = jsonl.document(store.parent.parent / "projects.json", _registry)
        names = registry.projects if registry else {}
    if not re.fullmatch("[0-9a-f]{64}", store.name):
        return next((folder for folder, name in names.items() if name == store.name), "")
    known = {*names, *transcript.known_folders()}
    hashed = {sha256(folder.encode("utf-8", "replace")).hexdigest(): folder for folder in known}
    return hashed.get(store.name, "")


def _loaded(rows: list[Row]) -> Loaded | None:
    """Read the project's files from the first message, where older versions do not put them."""
    first = next((row for row in rows if row.get("type") == "user"), {})
    text = "".join(str(dig(part, "text")) for part in listed(first.get("content")))
    files = re.findall(r"(?ms)^--- Context from: [^\n]*\n(.*?)^--- End of Context from: ", text)
    return Loaded("\n".join(files), has_global_files=False) if files else None


LOAD_RECORD = LoadRecord(lambda row: row.get("type") == "gemini", _loaded)
