"""Which clone a turn is filed under, and whether it may be stored at all."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from soul.model.agents.logs.transcript import Cursor
from soul.model.base.paths import is_folder, is_storable
from soul.model.history.records import TurnRecord
from soul.model.projects.clones import Clone
from soul.model.projects.service import Projects
from soul.model.storage.database.connection import Database

VISITED = "visited projects"  # among the cursor's notes
SEPARATOR = "\0"


class Unfiled(NamedTuple):
    record: TurnRecord
    visited: Sequence[str]  # the projects that its session has been in so far
    possible: Sequence[str]  # the folders that it may be in, if its log names none
    logged_at: float


class Filing:
    """A session that has been in an excluded project knows of it, and so stays unread from then."""

    def __init__(self, database: Database, projects: Projects) -> None:
        self._database = database
        self._projects = projects
        self._follow_once = cache(projects.follow)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._known = self._projects.registrar.clones
        self._root_of = cache(self._find_root)
        self._clone_at = cache(self._projects.clone_at)

    def visit(self, cursor: Cursor, folder: str) -> list[str]:
        """Add the folder's project to those that the session has been in, and give them all."""
        visited, root = noted_folders(cursor, VISITED), self._root_of(folder)
        if root and str(root) not in visited:
            visited.append(str(root))
            cursor.notes[VISITED] = SEPARATOR.join(visited)
        return visited

    def file(self, batch: Sequence[Unfiled]) -> list[TurnRecord]:
        """Give each turn its clone. Returns those that may be stored."""
        folders = {f for u in batch for f in (u.record.turn.cwd, *u.visited, *u.possible)}
        for exists in (True, False):  # those that are gone may be worktrees of the others
            roots = filter(None, map(self._root_of, sorted(folders)))
            self._projects.recognise([root for root in roots if is_folder(root) == exists])
            if self._projects.registrar.clones is not self._known:
                self._start_afresh()
        covers, allowed = cache(self._projects.exclusion().covers), []
        lifted = self._projects.past_exclusions()
        for record, visited, possible, logged_at in batch:
            own = self._clones([record.turn.cwd], logged_at)
            met = [*own, *self._clones([*visited, *possible], logged_at)]
            then = [past for start, end, past in lifted if start <= record.turn.started < end]
            if not any(covers(c.path) or any(past.covers(c.path) for past in then) for c in met):
                record.project = own[0].id if own else None
                allowed.append(Unfiled(record, visited, possible, logged_at))
        self._note_doubts(allowed)
        return [unfiled.record for unfiled in allowed]

    def note_use(self, stored: Iterable[TurnRecord]) -> None:
        """Mark the clones of these turns as used."""
        now, clones = self._database.clock(), self._projects.registrar.clones.by_id
        by_time = sorted(stored, key=lambda record: record.turn.ended)
        last_used = {r.project: min(r.turn.ended, now) for r in by_time if r.project in clones}
        self._projects.activity.note((i, clones[i].path, at) for i, at in last_used.items() if i)

    def _note_doubts(self, batch: Sequence[Unfiled]) -> None:
        """Store where a session may have been, for an exclusion that comes later."""
        rows = {
            (record.turn.session, record.agent, clone.id)
            for record, _, possible, logged_at in batch
            for clone in self._clones(possible, logged_at)
        }
        self._database.execute_many("INSERT OR IGNORE INTO possible_clones VALUES (?, ?, ?)", rows)

    def _clones(self, folders: Iterable[str], logged_at: float) -> list[Clone]:
        roots = filter(None, map(self._root_of, folders))
        return [self._known.ousted_since(root, logged_at) or self._clone_at(root) for root in roots]

    def _find_root(self, folder: str) -> Path | None:
        try:
            root = self._projects.root_of(folder)
        except OSError:  # such as a name too long for this system
            return None
        if root and not is_storable(str(root)):  # a link led there
            return self._find_root(str(root.parent))
        if root and root not in self._projects.registrar.clones.by_path:
            self._follow_once()  # it may be a clone of a project that has just gained a remote
        return root


def noted_folders(cursor: Cursor, name: str) -> list[str]:
    return [folder for folder in cursor.notes.get(name, "").split(SEPARATOR) if folder]
