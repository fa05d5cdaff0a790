"""Reads candidates, and changes them a field at a time."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from sqlite3 import Row
from typing import NamedTuple

from msgspec.structs import asdict

from soul.model.base.messages import SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.inbox.candidate import Candidate, Finding, Source, Status, Tier
from soul.model.inbox.store import records
from soul.model.inbox.store.records import CandidateRecord, DecisionRecord, SourceRecord
from soul.model.memory.destinations import Destination, Places, rerooted
from soul.model.storage.database.connection import as_list
from soul.model.storage.storage import Storage

MAYBE_LIFETIME_SECONDS = 30 * 24 * 3600

WITH_LATEST_DECISION = """
    candidates c LEFT JOIN decisions d ON d.candidate = c.id
    AND d.decided_at = (SELECT max(decided_at) FROM decisions WHERE candidate = c.id)
"""
# Undecided, or accepted and said again since.
IS_OPEN = """
    (c.tier = 'suggested' OR c.seen_at > :aged_out) AND (
        coalesce(d.status, 'pending') = 'pending'
        OR d.status = 'accepted' AND c.kind != 'config' AND EXISTS (
            SELECT 1 FROM sources WHERE candidate = c.id AND turn != '' AND NOT headless
            AND said_at > d.decided_at
        )
    )
"""


class Stored(NamedTuple):
    candidate: Candidate
    decision: DecisionRecord  # the latest
    record: CandidateRecord

    def require_unsettled(self) -> None:
        """Refuse one that was accepted and has not been said again since."""
        decision, said_at = self.decision, self.candidate.sources[0].said_at
        if decision.status == "accepted" and said_at <= decision.decided_at:
            raise SoulError("“{line}” has been accepted already.", line=self.candidate.content)


class Position(NamedTuple):
    """How far a reader has followed the changes to candidates."""

    store: int = 0  # a database that was replaced is another store
    serial: int = 0


class CandidateStore:
    """Stores candidates. Rows name a clone by its id; arguments and results, by its folder."""

    def __init__(self, storage: Storage, places: Places) -> None:
        self.places = places
        self.database = storage.database
        self._clock = storage.clock

    @property
    def aged_out(self) -> float:
        """The time before which a Maybe that was last seen then is no longer shown."""
        return self._clock() - MAYBE_LIFETIME_SECONDS

    def get(self, candidate: str) -> Stored | None:
        return next(iter(self._select("c.id = :id", id=candidate)), None)

    def record(self, candidate: str) -> CandidateRecord | None:
        """Load a candidate without its sources, of which there may be thousands."""
        rows = self.database.rows("SELECT * FROM candidates WHERE id = ?", (candidate,))
        return CandidateRecord.from_row(rows[0]) if rows else None

    def status(self, candidate: str) -> Status | None:
        sql = "SELECT status FROM decisions WHERE candidate = ? ORDER BY decided_at DESC LIMIT 1"
        status: Status | None = self.database.value(sql, (candidate,))
        return status

    def open(self, tier: Tier, among: Collection[str] | None = None) -> list[Stored]:
        chosen = "1" if among is None else "c.id IN (SELECT value FROM json_each(:among))"
        return self._select(
            f"{chosen} AND c.tier = :tier AND {IS_OPEN}",
            among=as_list(among or ()),
            tier=tier,
            aged_out=self.aged_out,
        )

    def count_maybe(self, said_in: Path | None = None) -> int:
        """Count the open Maybe cards, without comparing them with memory."""
        clones = self.places.projects.ids_of(said_in) if said_in else ()
        count: int = self.database.value(
            f"SELECT count(*) FROM {WITH_LATEST_DECISION} WHERE c.tier = :tier AND {IS_OPEN} AND "
            "(:clones = '[]' OR EXISTS (SELECT 1 FROM sources WHERE candidate = c.id "
            "AND project IN (SELECT value FROM json_each(:clones))))",
            {"tier": "maybe", "aged_out": self.aged_out, "clones": as_list(clones)},
        )
        return count

    def dismissed(self) -> list[Stored]:
        return self._select(
            "c.id IN (SELECT candidate FROM decisions WHERE status = 'dismissed') "
            "AND d.status = 'dismissed'"
        )

    def of_kind(self, name: str) -> list[Stored]:
        return self._select("c.kind = :kind", kind=name)

    def position(self) -> Position:
        serial = self.database.value("SELECT max(serial) FROM candidate_changes")
        return Position(self.database.fact("identity"), serial or 0)

    def changed_since(self, position: Position, known: Collection[str]) -> set[str]:
        """The candidates that any process has changed, and those of `known` that are gone."""
        sql = "SELECT candidate FROM candidate_changes WHERE serial > ?"
        changed = {row[0] for row in self.database.rows(sql, (position.serial,))}
        if "" in changed:
            sql = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM candidates)"
            changed.update(row[0] for row in self.database.rows(sql, (as_list(known),)))
        return changed - {""}

    def source_record(self, source: Source) -> SourceRecord:
        """A source as it is stored: under its turn's clone, if it has a turn."""
        if source.project is None:
            return SourceRecord.of(source, "")
        clone = self.database.value("SELECT project FROM turns WHERE id = ?", (source.turn,))
        return SourceRecord.of(source, clone or self.places.projects.id_for_storing(source.project))

    def create(self, record: CandidateRecord) -> bool:
        """Store a new candidate. False when it is there already."""
        inserted = self.database.execute(
            "INSERT OR IGNORE INTO candidates VALUES (:id, :content, :destination, :kind, "
            ":kind_data, :score, :tier, :seen_at, :detector, :pinned, :placed, :heading)",
            asdict(record) | records.kind_columns(record.kind),
        )
        return bool(inserted.rowcount)

    def add_source(self, candidate: str, source: SourceRecord) -> bool:
        """Add a source to a candidate. False when it has it already."""
        inserted = self.database.execute(
            "INSERT OR IGNORE INTO sources VALUES "
            "(:candidate, :project, :turn, :agent, :session, :quote, :said_at, :headless)",
            asdict(source) | {"candidate": candidate},
        )
        return bool(inserted.rowcount)

    def touch(self, candidate: str) -> None:
        self._set(candidate, seen_at=self._clock())

    def reword(self, candidate: str, content: str, *, pin: bool = False) -> None:
        """Change a candidate's wording. Once it is pinned, only another pin changes it."""
        self._set(candidate, f"pinned <= {pin:d}", content=content, pinned=pin)

    def set_tier(self, candidate: str, tier: Tier, *, pin: bool = False) -> None:
        self._set(candidate, f"pinned <= {pin:d}", tier=tier, pinned=pin)

    def regrade(self, candidate: str, finding: Finding, detector: int) -> None:
        grade = {"content": finding.content, "score": finding.score, "detector": detector}
        self._set(candidate, "NOT pinned", **grade, **records.kind_columns(finding.kind))

    def suggest_destination(self, candidate: str, destination: Destination) -> None:
        self._set(candidate, "NOT placed", destination=self._key_for(candidate, destination))

    def place(self, candidate: str, destination: Destination, heading: str | None) -> None:
        """Store where the person wants it, which no later sighting changes."""
        key = self._key_for(candidate, destination)
        self._set(candidate, destination=key, heading=heading, placed=True)

    def decide(self, candidate: str, status: Status, change: int, line: str = "") -> None:
        """Store a decision, dated after all that it answers, since clocks differ."""
        sql = "SELECT coalesce(max(said_at), 0) FROM sources WHERE candidate = ?"
        now = max(self._clock(), self.database.value(sql, (candidate,)))
        self.database.execute(
            "INSERT INTO decisions SELECT ?, max(?, coalesce(max(decided_at), 0) + 1e-5), "
            "?, ?, ? FROM decisions WHERE candidate = ?",
            (candidate, now, status, mask_secrets(line), change, candidate),
        )

    def reopen_accepted(self, candidate: str) -> None:
        sql = "DELETE FROM decisions WHERE candidate = ? AND status = 'accepted'"
        self.database.execute(sql, (candidate,))

    def last_said_in(self, candidate: str) -> str | None:
        sql = "SELECT project FROM sources WHERE candidate = ? ORDER BY said_at DESC LIMIT 1"
        clone: str | None = self.database.value(sql, (candidate,))
        return clone

    def _key_for(self, candidate: str, destination: Destination) -> str:
        said_in = self.last_said_in(candidate) if destination.project else None
        return self.places.stored_key(destination, said_in)

    def _set(self, candidate: str, condition: str = "1", **columns: object) -> None:
        assignments = ", ".join(f"{name} = :{name}" for name in columns)
        sql = f"UPDATE candidates SET {assignments} WHERE id = :id AND {condition}"
        self.database.execute(sql, columns | {"id": candidate})

    def _select(self, where: str, **values: object) -> list[Stored]:
        rows = self.database.rows(
            f"SELECT c.*, d.status, d.decided_at, d.line, s.* FROM {WITH_LATEST_DECISION} "
            f"CROSS JOIN sources s ON s.candidate = c.id WHERE {where} ORDER BY s.said_at DESC",
            values,
        )
        grouped = defaultdict(list)
        for row in rows:
            grouped[row["id"]].append(row)
        folder_of = cache(self.places.projects.folder_of)
        return [_stored(group, folder_of) for group in grouped.values()]


def _stored(rows: list[Row], folder_of: Callable[[str], Path]) -> Stored:
    first = rows[0]
    record = CandidateRecord.from_row(first)
    candidate = Candidate(
        id=record.id,
        kind=record.kind,
        content=record.content,
        destination=rerooted(record.destination, folder_of),
        tier=record.tier,
        score=record.score,
        sources=tuple(SourceRecord.from_row(row).source(folder_of) for row in rows),
        heading=record.heading,
        seen_at=record.seen_at,
    )
    decided = (first["status"], first["decided_at"], first["line"]) if first["status"] else ()
    return Stored(candidate, DecisionRecord(*decided), record)
