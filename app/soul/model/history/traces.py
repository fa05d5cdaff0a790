"""What a project's sessions did with files: which they wrote, and which they failed to find."""

import ntpath
import re
import threading
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from soul.model.agents.logs.transcript import Turn
from soul.model.history.recent import scope
from soul.model.history.search.indexing import readable
from soul.model.history.withheld import Withheld
from soul.model.projects.projects import Projects
from soul.model.storage.storage import Storage

MOST_TURNS = 3000
# What systems and the agents' file tools say of a path that is not there.
IS_MISSING = re.compile(
    r"(?i)no such file|does not exist|file not found|ENOENT|cannot find (?:the )?(?:path|file)"
)
PATH = re.compile(r"[\w.~@+-]*(?:/[\w.@+-]+)+|[\w-]*\.[\w.-]*\w")


class Trace(Struct, frozen=True):
    turn: str
    started: float
    written: tuple[str, ...]  # Markdown files only
    not_found: tuple[frozenset[str], ...]  # for each failure, the paths that it names


class Traces:
    """Goes over a project's latest turns once, and after that over the new ones. Any thread."""

    def __init__(self, storage: Storage, projects: Projects) -> None:
        self._storage = storage
        self._projects = projects
        self._lock = threading.Lock()
        self._known: dict[tuple[int, str, int], Trace | None] = {}  # of the last project asked for

    def writers_of(self, project: Path | None) -> dict[str, list[str]]:
        """For each Markdown file that a tool wrote, the turns that did so, newest first."""
        writers: dict[str, list[str]] = {}
        for trace in sorted(self._of(project), key=lambda trace: -trace.started):
            for file in trace.written:
                writers.setdefault(file, []).append(trace.turn)
        return writers

    def failed_lookups(self, project: Path) -> list[tuple[str, frozenset[str]]]:
        """List each call that failed for a missing path: its turn, and the paths that it names."""
        return [(trace.turn, named) for trace in self._of(project) for named in trace.not_found]

    def _of(self, project: Path | None) -> list[Trace]:
        database, clones = self._storage.database, project and self._projects.ids_of(project)
        withheld = Withheld(self._storage, self._projects.exclusion())
        condition, values = scope(clones or None, withheld=withheld)
        sql = (
            f"SELECT serial, id, tokens FROM turns WHERE {condition} ORDER BY started DESC LIMIT ?"
        )
        keys = [(row[0], row[1], row[2]) for row in database.rows(sql, [*values, MOST_TURNS])]
        with self._lock:
            self._known = {
                k: self._known[k] if k in self._known else self._read(k[0]) for k in keys
            }
            return list(filter(None, self._known.values()))

    def _read(self, serial: int) -> Trace | None:
        rows = self._storage.database.rows("SELECT * FROM turns WHERE serial = ?", (serial,))
        if not (record := next(map(readable, rows), None)):
            return None
        turn = record.turn
        written = tuple(file for file in turn.files if file.endswith((".md", ".mdc")))
        return Trace(turn.id, turn.started, written, tuple(_not_found(turn)))


def _not_found(turn: Turn) -> Iterator[frozenset[str]]:
    for failure in turn.failures:
        call, _, error = failure.partition(": ")
        if complaints := [row for row in error.split("\n") if IS_MISSING.search(row)]:
            # A file tool's call is its path, which its error need not repeat.
            call = ntpath.splitdrive(call)[1].replace("\\", "/")
            named = [*complaints, *([call] if PATH.fullmatch(call) else [])]
            yield frozenset(PATH.findall(" ".join(named).replace("\\", "/")))
