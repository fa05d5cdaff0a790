"""Which project a turn is filed under, and whether it may be stored at all."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from soul.model.agents.logs.transcript import Cursor
from soul.model.base.paths import is_folder, is_storable
from soul.model.history.records import TurnRecord
from soul.model.projects.service import Projects

VISITED = "visited projects"  # among the cursor's notes
SEPARATOR = "\0"


class Unfiled(NamedTuple):
    record: TurnRecord
    visited: Sequence[str]  # the projects that its session has been in so far
    logged_at: float


class Filing:
    """A session that has been in an excluded project knows of it, and so stays unread from then."""

    def __init__(self, projects: Projects) -> None:
        self._projects = projects
        self._follow_once = cache(projects.follow)
        self._start_afresh()

    def _start_afresh(self) -> None:
        projects = self._projects
        self._root_of = cache(self._find_root)
        self._filed_under = cache(projects.filed_under)
        self._is_watched = cache(projects.is_watched)
        self._project = cache(projects.get)

    def visit(self, cursor: Cursor, folder: str) -> list[str]:
        visited = [root for root in cursor.notes.get(VISITED, "").split(SEPARATOR) if root]
        root = self._root_of(folder)
        if root and str(root) not in visited:
            visited.append(str(root))
            cursor.notes[VISITED] = SEPARATOR.join(visited)
        return visited

    def allows(self, visited: Sequence[str], logged_at: float) -> bool:
        roots = filter(None, map(self._root_of, visited))
        return all(
            self._is_watched(root) and self._project(self._filed_under(root, logged_at)).watched
            for root in roots
        )

    def file(self, batch: Sequence[Unfiled]) -> list[TurnRecord]:
        """Folders that exist are met first, since those that are gone may be their worktrees."""
        folders = dict.fromkeys(unfiled.record.turn.cwd for unfiled in batch)
        for exists in (True, False):
            roots = filter(None, map(self._root_of, folders))
            if self._projects.recognise(root for root in roots if is_folder(root) == exists):
                self._start_afresh()
        for record, _, logged_at in batch:
            root = self._root_of(record.turn.cwd)
            record.project = str(self._filed_under(root, logged_at)) if root else None
        return [record for record, visited, logged_at in batch if self.allows(visited, logged_at)]

    def _find_root(self, folder: str) -> Path | None:
        try:
            root = self._projects.root_of(folder)
        except OSError:  # such as a name too long for this system
            return None
        if root and not is_storable(str(root)):  # a link led there
            return self._find_root(str(root.parent))
        if root and root not in self._projects.registrar.clones.keys:
            self._follow_once()  # it may be a clone of a project that has just gained a remote
        return root
