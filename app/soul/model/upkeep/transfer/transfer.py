"""Exports everything that Soul has gathered, and merges an export back in."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import replace

from soul.model.agents.logs.decoding import LAST_SECOND
from soul.model.base.messages import Message
from soul.model.base.paths import is_file
from soul.model.base.records import from_json, to_json
from soul.model.base.secrets import mask_json, mask_secrets
from soul.model.base.text import first_id
from soul.model.history.history import History
from soul.model.history.records import TurnRecord
from soul.model.history.store import ROWS_PER_TRANSACTION
from soul.model.inbox.inbox import Inbox
from soul.model.inbox.kinds import TypedRule, WordedKind
from soul.model.inbox.store.erasing import masked_candidate
from soul.model.inbox.store.identity import wording_digest
from soul.model.inbox.store.records import CandidateRecord, DecisionRecord, SourceRecord
from soul.model.memory.memory import Memory
from soul.model.projects.clones import Clone, CloneList, upgraded
from soul.model.projects.project import ProjectList
from soul.model.projects.repositories import Joins
from soul.model.storage.database.connection import Database
from soul.model.upkeep.remasking import Remasking
from soul.model.upkeep.transfer import export_file
from soul.model.upkeep.transfer.export_file import Activity, ExportedCandidate, ExportLine
from soul.model.upkeep.transfer.format_1 import without_rows

IS_TOLD = "line IN (SELECT line FROM line_events WHERE kind != 'found')"


class Transfer:
    def __init__(
        self,
        database: Database,
        memory: Memory,
        history: History,
        inbox: Inbox,
        remasking: Remasking,
    ) -> None:
        self._database = database
        self._projects = memory.projects
        self._stories = memory.stories
        self._history = history
        self._inbox = inbox
        self._remasking = remasking

    def export(self, path: Path) -> None:
        self._remasking.run_if_due()
        self._projects.follow()
        self._database.execute("BEGIN")  # one consistent view, without keeping writers out
        try:
            export_file.write(path, self._lines())
        finally:
            self._database.close()

    def import_(self, path: Path) -> int:
        """Import all or nothing, and count the new records. What is here already wins."""
        # This also finds damage before other writers are made to wait.
        own, foreign, joins = set[str](), CloneList(), Joins()
        for line in _read(path):
            own.update([line.card.candidate.id] if line.card else ())
            foreign = from_json(CloneList, line.clones) if line.clones else foreign
            joins = from_json(Joins, line.joins) if line.joins else joins
        self._inbox.identities.bring_up_to_date()
        self._projects.follow()
        registrar = self._projects.registrar
        adopted = registrar.survey().adopt(foreign)
        id_for = cache(partial(self._id_for, adopted, export_file.names_paths(path)))
        added, lists, lines = 0, [], (export_file.rehomed(line, id_for) for line in _read(path))
        with self._history.scanner.exclusively(), self._database.transaction():
            # Lines that nothing has happened to are found again, or else join an imported story.
            self._database.execute(f"DELETE FROM line_events WHERE NOT {IS_TOLD}")
            while batch := list(islice(lines, ROWS_PER_TRANSACTION)):
                lists += [from_json(ProjectList, line.projects) for line in batch if line.projects]
                added += self._add_turns(path, [line.snapshot for line in batch if line.snapshot])
                added += sum(self._add_candidate(line.card, own) for line in batch if line.card)
                added += sum(map(self._add, batch))
            self._database.execute("DELETE FROM forgotten_turns WHERE id IN (SELECT id FROM turns)")
            self._projects.store.require()
        known = {*self._projects.store.get().by_path, *self._projects.store.get().removed}
        with registrar.surveying() as survey:
            survey.adopt(foreign)
        registrar.joins.update(partial(Joins.merged, other=joins.renaming(id_for)))
        homes = {c.path: adopted[c.id].path for c in map(upgraded, foreign.clones)}
        added += sum(self._add_projects(given, homes, known) for given in lists)
        self._projects.follow()
        return added

    def _id_for(self, adopted: Mapping[str, Clone], names_paths: bool, name: str) -> str:
        """This machine's id for a clone of the export."""
        if clone := adopted.get(first_id(name) if names_paths else name):
            self._projects.activity.note([(clone.id, clone.path, None)])
            return clone.id
        return self._projects.id_for_storing(Path(name)) if names_paths else name

    def _lines(self) -> Iterator[ExportLine]:
        each = self._database.execute
        yield ExportLine(
            projects=mask_json(to_json(self._projects.store.get()), {"path", "removed"})
        )
        yield ExportLine(clones=to_json(self._projects.registrar.exported))
        yield ExportLine(joins=to_json(self._projects.registrar.joins.get()))
        for row in each("SELECT * FROM turns ORDER BY started, serial"):
            yield ExportLine(snapshot=TurnRecord.from_row(row))
        for row in each("SELECT * FROM candidates"):
            yield ExportLine(card=self._exported(CandidateRecord.from_row(row)))
        yield from (ExportLine(line_event=event) for event in self._stories.events(IS_TOLD))
        for row in each("SELECT path, last_used, id FROM clones WHERE last_used NOT NULL"):
            yield ExportLine(activity=Activity(*row))
        yield from (ExportLine(forgotten_turn=r[0]) for r in each("SELECT id FROM forgotten_turns"))
        yield from (ExportLine(offered_file=r[0]) for r in each("SELECT digest FROM offered_files"))

    def _exported(self, record: CandidateRecord) -> ExportedCandidate:
        rows = partial(self._database.rows, parameters=(record.id,))
        sources = map(SourceRecord.from_row, rows("SELECT * FROM sources WHERE candidate = ?"))
        wordings = (row[0] for row in rows("SELECT digest FROM wordings WHERE candidate = ?"))
        return ExportedCandidate(
            record, tuple(sources), self._decisions_on(record.id), tuple(wordings)
        )

    def _decisions_on(self, candidate: str) -> tuple[DecisionRecord, ...]:
        sql = "SELECT status, decided_at, line FROM decisions WHERE candidate = ?"
        return tuple(DecisionRecord(*row) for row in self._database.rows(sql, (candidate,)))

    def _add_turns(self, path: Path, records: list[TurnRecord]) -> int:
        news = []
        for given in records:
            turn = given.turn
            if not (0 <= turn.started <= turn.ended < LAST_SECOND and 0 < turn.number < 2**31):
                cause = Message("turn {id} has an impossible time or number.", id=turn.id)
                raise export_file.damaged(path, cause)
            record = given.rebuilt()
            tokens = self._database.value("SELECT tokens FROM turns WHERE id = ?", (turn.id,))
            if tokens is None or tokens < record.tokens:
                self._database.execute("DELETE FROM forgotten_turns WHERE id = ?", (turn.id,))
                news.append(record)
        return len(self._history.store.save(news))

    def _add(self, line: ExportLine) -> int:
        if line.line_event:
            return self._stories.insert(line.line_event)
        if used := line.activity:
            is_new = used.clone not in self._projects.activity.last_used()
            self._projects.activity.note([(used.clone, Path(used.path), used.last_used)])
            return is_new
        if line.offered_file:
            return self._insert("offered_files", line.offered_file)
        if line.forgotten_turn:
            self._insert("forgotten_turns", line.forgotten_turn)
        return 0

    def _add_candidate(self, card: ExportedCandidate, own: set[str]) -> int:
        """Import a candidate, or add its sources and decisions to its twin here."""
        inbox, record = self._inbox, masked_candidate(card.candidate)
        candidate = self._twin_of(record, own) or record.id
        added = int(candidate == record.id and inbox.store.create(record))
        if added and isinstance(record.kind, WordedKind):
            inbox.identities.index(candidate, record.content)
        for digest in {*card.wordings} | ({record.id} - {candidate}):
            inbox.identities.add_digest(candidate, digest)
        for source in card.sources:
            is_kept = not source.turn or self._history.catalog.has(source.turn)
            quote = mask_secrets(source.quote) if is_kept else ""
            added += inbox.store.add_source(candidate, replace(source, quote=quote))
        return added + sum(self._add_decision(candidate, decision) for decision in card.decisions)

    def _twin_of(self, record: CandidateRecord, own: set[str]) -> str | None:
        """Find the same rule here for the same place, apart from the export's `own` cards."""
        store, identities = self._inbox.store, self._inbox.identities
        if store.record(record.id) or not isinstance(record.kind, WordedKind):
            return None
        alike = chain(
            identities.by_digest(wording_digest(record.content)),
            identities.by_meaning(record.content),
        )
        for known in filter(None, (store.record(other) for other in alike if other not in own)):
            are_typed = isinstance(known.kind, TypedRule) and isinstance(record.kind, TypedRule)
            if are_typed or known.destination == record.destination:
                return known.id
        return None

    def _add_decision(self, candidate: str, decision: DecisionRecord) -> int:
        line = mask_secrets(decision.line)
        return self._insert(
            "decisions", candidate, decision.decided_at, decision.status, line, None
        )

    def _insert(self, table: str, *values: object) -> int:
        sql = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(values))})"
        return self._database.execute(sql, values).rowcount

    def _add_projects(self, given: ProjectList, homes: dict[Path, Path], known: set[Path]) -> int:
        moved = (project.at(homes.get(project.path, project.path)) for project in given.projects)
        new = {project.path: project for project in moved if project.path not in known}
        removed = {homes.get(path, path) for path in given.removed} - known

        def merge(here: ProjectList) -> ProjectList:
            projects = tuple((here.by_path | new).values())
            return ProjectList(projects, (*here.removed, *sorted(removed)))

        self._projects.store.update(merge)
        return len(new)


def _read(path: Path) -> Iterator[ExportLine]:
    lines = without_rows(export_file.read(path), path)
    return (
        export_file.with_stories(lines)
        if is_file(path) and export_file.names_paths(path)
        else lines
    )
