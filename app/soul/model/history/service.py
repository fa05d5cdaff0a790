"""Past turns: reading them from the agents' logs, and finding them again."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from soul.model.base.messages import Message
from soul.model.history.catalog import Catalog
from soul.model.history.ingest.corrections import Corrections
from soul.model.history.ingest.finder import WatchedFolder
from soul.model.history.ingest.scanner import Scanner
from soul.model.history.outputs import GONE, ToolOutput, tool_output
from soul.model.history.queue import TurnQueue
from soul.model.history.recent import TurnSummary, recent_summaries
from soul.model.history.records import own_record
from soul.model.history.store import TurnStore
from soul.model.history.turns import StoredTurn
from soul.model.history.withheld import Withheld
from soul.model.projects.service import Projects
from soul.model.storage.service import Storage


class History:
    def __init__(self, storage: Storage, projects: Projects) -> None:
        self._storage = storage
        self._projects = projects
        self.store = TurnStore(storage.database)
        self.queue = TurnQueue(storage.database)
        self.catalog = Catalog(storage.database, projects)
        self.catalog_for_agents = Catalog(storage.database, projects, self.withheld)
        self.scanner = Scanner(storage, projects)
        self.corrections = Corrections(storage, projects, self.store)

    def log_folders(self) -> list[WatchedFolder]:
        """The folders that exist and are read."""
        return self.scanner.finder.folders()

    def warnings(self) -> list[Message]:
        return self.scanner.warnings()

    def withheld(self) -> Withheld:
        return Withheld(self._storage, self._projects.exclusion())

    def recent(
        self, project: Path | str | None = None, *, session: str | None = None, limit: int = 10
    ) -> list[TurnSummary]:
        """The latest summaries that an agent may be given."""
        clones, folder_of = self.catalog.ids_of(project), cache(self._projects.folder_of)
        turns = recent_summaries(self._storage.database, clones, session, self.withheld(), limit)
        return [t._replace(project=t.project and str(folder_of(t.project))) for t in turns]

    def stored(self, turn_ids: Sequence[str]) -> dict[str, StoredTurn]:
        """Those of these turns that are there and can be read, by id."""
        records, folder_of = self.store.readable(turn_ids), cache(self._projects.folder_of)
        return {turn: record.stored(folder_of) for turn, record in records.items()}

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

        clone = self._projects.id_for_storing(Path(project)) if project else None
        record = own_record(session, clone, self._storage.clock(), task, replies, tools or {})
        if summary:
            record.rewrite(summary, insights)
        self.store.save([record])
        return record.stored(self._projects.folder_of)
