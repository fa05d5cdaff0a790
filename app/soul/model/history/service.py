"""Past turns: reading them from the agents' logs, and finding them again."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from soul.model.base.messages import Message
from soul.model.history.catalog import Catalog
from soul.model.history.ingest.corrections import Corrections
from soul.model.history.ingest.finder import WatchedFolder
from soul.model.history.ingest.scanner import Scanner
from soul.model.history.outputs import GONE, ToolOutput, tool_output
from soul.model.history.queue import TurnQueue
from soul.model.history.recent import TurnSummary, recent_summaries, recent_text
from soul.model.history.records import own_record
from soul.model.history.store import TurnStore
from soul.model.history.turns import StoredTurn
from soul.model.projects.service import Projects
from soul.model.storage.service import Storage


class History:
    def __init__(self, storage: Storage, projects: Projects) -> None:
        self._storage = storage
        self.store = TurnStore(storage.database)
        self.queue = TurnQueue(storage.database)
        self.catalog = Catalog(storage.database, projects)
        self.scanner = Scanner(storage, projects)
        self.corrections = Corrections(storage, projects, self.store)

    def log_folders(self) -> list[WatchedFolder]:
        """The folders that exist and are read."""
        return self.scanner.finder.folders()

    def warnings(self) -> list[Message]:
        return self.scanner.warnings()

    def recent(
        self, project: Path | str | None = None, *, session: str | None = None, limit: int = 10
    ) -> list[TurnSummary]:
        project = self.catalog.filed_under(project)
        return recent_summaries(self._storage.database, project, session, limit)

    def recent_text(
        self, project: Path | str | None, *, session: str | None = None, budget: int
    ) -> str:
        """The body of `<recent_turns>`, within `budget` tokens. Empty when there is none."""
        project = self.catalog.filed_under(project)
        return recent_text(self._storage.database, project, session, budget)

    def tool_output(self, turn_id: str) -> list[ToolOutput] | None:
        """Read from the original log. None when that is gone."""

        record = self.store.get(turn_id)
        return tool_output(record) if record else None

    def full_context(self, turn: StoredTurn, *, with_output: bool = False) -> str:
        """A turn as recall gives it, with a note if its tool output can no longer be read."""

        outputs: list[ToolOutput] | None = []
        if with_output:
            outputs = self.tool_output(turn.id)
        elif turn.tools and (record := self.store.get(turn.id)):
            log = record.turn.log[0]
            outputs = None if log and not os.path.exists(log) else []
        notes = [GONE] if outputs is None else [f"Output of {o.call}:\n{o.text}" for o in outputs]
        return "\n\n".join([turn.context, *notes])

    def rewrite_summary(self, turn_id: str, summary: str, insights: Sequence[str] = ()) -> bool:
        """Store a model's summary, which stays unless the turn grows. False for an unknown id."""
        with self._storage.database.transaction():
            record = self.store.get(turn_id)
            if record:
                record.rewrite(summary, insights)
                self.store.save([record])
        return record is not None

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

        project = self.catalog.filed_under(project)
        record = own_record(session, project, self._storage.clock(), task, replies, tools or {})
        if summary:
            record.rewrite(summary, insights)
        self.store.save([record])
        return record.stored()
