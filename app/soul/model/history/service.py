"""Past turns: reading them from the agents' logs, and finding them again.

The session-start hook comes through here, so each part is imported when it is first used.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from soul.model.history.recent import TurnSummary, recent_summaries, recent_text

if TYPE_CHECKING:
    from pathlib import Path

    from soul.model.base.messages import Message
    from soul.model.history.catalog import Catalog
    from soul.model.history.ingest.finder import WatchedFolder
    from soul.model.history.ingest.scanner import ScanEvent, ScanFinished, Scanner, ScanProgress
    from soul.model.history.outputs import ToolOutput
    from soul.model.history.store import TurnStore
    from soul.model.history.turns import StoredTurn, TurnListener
    from soul.model.projects.service import Projects
    from soul.model.storage.service import Storage
    from soul.model.upkeep.watcher import Watcher


class History:
    def __init__(self, storage: Storage, projects: Projects, listener: TurnListener) -> None:
        self._storage = storage
        self._projects = projects
        self._listener = listener

    def scan(self, on_progress: Callable[[ScanProgress], None] = lambda _: None) -> ScanFinished:
        """Read whatever is new in the logs, once."""
        return self._scanner.scan(on_progress)

    def watcher(self, on_event: Callable[[ScanEvent], None]) -> Watcher:
        from soul.model.upkeep.watcher import Watcher

        return Watcher(self._storage, self._scanner, on_event)

    def log_folders(self) -> list[WatchedFolder]:
        """The folders that exist and are read."""
        return self._scanner.finder.folders()

    def warnings(self) -> list[Message]:
        return self._scanner.warnings()

    @cached_property
    def catalog(self) -> Catalog:
        from soul.model.history.catalog import Catalog

        return Catalog(self._storage.database)

    def recent(
        self, project: Path | str | None = None, *, session: str | None = None, limit: int = 10
    ) -> list[TurnSummary]:
        return recent_summaries(self._storage.database, project, session, limit)

    def recent_text(
        self, project: Path | str | None, *, session: str | None = None, budget: int
    ) -> str:
        """The body of `<recent_turns>`, within `budget` tokens. Empty when there is none."""
        return recent_text(self._storage.database, project, session, budget)

    def tool_output(self, turn_id: str) -> list[ToolOutput] | None:
        """Read from the original log. None when that is gone."""
        from soul.model.history.outputs import tool_output

        snapshot = self._store.get(turn_id)
        return tool_output(snapshot) if snapshot else None

    def full_context(self, turn: StoredTurn, *, with_output: bool = False) -> str:
        """A turn as recall gives it, with a note if its tool output can no longer be read."""
        from soul.model.history.outputs import GONE

        outputs: list[ToolOutput] | None = []
        if with_output:
            outputs = self.tool_output(turn.id)
        elif turn.tools and (snapshot := self._store.get(turn.id)):
            log = snapshot.turn.log[0]
            outputs = None if log and not os.path.exists(log) else []
        notes = [GONE] if outputs is None else [f"Output of {o.call}:\n{o.text}" for o in outputs]
        return "\n\n".join([turn.context, *notes])

    def rewrite_summary(self, turn_id: str, summary: str, insights: Sequence[str] = ()) -> bool:
        """Store a model's summary, which stays unless the turn grows. False for an unknown id."""
        with self._storage.database.transaction():
            snapshot = self._store.get(turn_id)
            if snapshot:
                snapshot.rewrite(summary, insights)
                self._store.save([snapshot])
        return snapshot is not None

    def add_own_turn(
        self,
        session: str,
        project: Path | str | None,
        *,
        task: str,
        replies: Sequence[str],
        tools: Mapping[str, int] | None = None,
        summary: str = "",
        insights: Sequence[str] = (),
    ) -> StoredTurn:
        """Store a turn of Soul's own reflection. It is searchable, and yields no candidates."""
        from soul.model.history.records import own_snapshot

        snapshot = own_snapshot(session, project, self._storage.clock(), task, replies, tools or {})
        if summary:
            snapshot.rewrite(summary, insights)
        self._store.save([snapshot])
        return snapshot.stored()

    def export(self, path: Path) -> None:
        from soul.model.upkeep.transfer.service import Transfer

        Transfer(self._storage.database, self._projects).export(path)

    def import_(self, path: Path) -> int:
        """Merge in an export, all or nothing, and say how many records were new."""
        from soul.model.upkeep.transfer.service import Transfer

        with self._scanner.exclusively():
            return Transfer(self._storage.database, self._projects).import_(path)

    def forget(
        self,
        *,
        session: str | None = None,
        project: Path | str | None = None,
        everything: bool = False,
    ) -> int:
        """Erase turns for good, and say how many. Turns that are logged later are still read."""
        from soul.model.history.forgetting import forget

        if everything == (session is not None or project is not None):
            raise ValueError("Name a session or a project, or else everything.")
        self.scan()  # or turns that are logged but not yet read would turn up afterwards
        with self._scanner.exclusively():
            return forget(self._storage, self._listener, project, session)

    @cached_property
    def _store(self) -> TurnStore:
        from soul.model.history.store import TurnStore

        return TurnStore(self._storage.database)

    @cached_property
    def _scanner(self) -> Scanner:
        from soul.model.history.ingest.scanner import Scanner

        return Scanner(self._storage, self._projects, self._listener)
