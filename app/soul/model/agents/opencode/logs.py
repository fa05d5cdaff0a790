"""OpenCode's logs: a SQLite database, and before it two layouts of JSON files."""

import glob
from collections.abc import Iterable, Iterator
from pathlib import Path

from soul.model.agents.logs import sqlite
from soul.model.agents.logs.reader import Log, LogFolder, file_name
from soul.model.agents.logs.transcript import Transcript
from soul.model.agents.opencode import data_folder, database, tree
from soul.model.base.locations import Locations

_in_databases = sqlite.SessionLists(database.sessions)


def folders(locations: Locations) -> list[LogFolder]:
    root = data_folder(locations)
    found = [LogFolder(root, 1, "opencode*.db"), LogFolder(root / "storage" / "session", 2)]
    found += [LogFolder(info, 1) for info in root.glob("project/*/storage/session/info")]
    if named := locations.environment.get("OPENCODE_DB", "").strip():
        chosen = locations.expand(named) if named.startswith("~") else root / named
        found.append(LogFolder(chosen.parent, 1, glob.escape(chosen.name)))
    return found


def find(paths: Iterable[str]) -> Iterator[Log]:
    paths = list(paths)
    files = [path for path in paths if tree.is_session_file(path)]
    databases = {path for path in paths if not (tree.holds(path) or path.endswith(".json"))}
    yield from _in_databases(sorted(databases))
    # Migration leaves the old files behind, frozen.
    roots = {parent for path in files for parent in Path(path).parents if parent.name == "opencode"}
    databases.update(str(path) for root in roots for path in root.glob("opencode*.db"))
    migrated = {log.part for log in _in_databases(databases)} if files else set()
    yield from tree.sessions(path for path in files if Path(path).stem not in migrated)


def recognises(path: str, head: bytes) -> bool:
    is_database = head.startswith(sqlite.MAGIC) and file_name(path).startswith("opencode")
    return is_database or tree.is_session_file(path)


def read(log: Log, transcript: Transcript) -> None:
    (tree if tree.is_session_file(log.path) else database).read(log, transcript)
