"""Candidates, their sources and the decisions on them, in the database."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from sqlite3 import Row
from typing import NamedTuple

from soul.model.base.messages import SoulError
from soul.model.inbox.candidate import Candidate, Finding, Kind, Source, Status, Tier
from soul.model.storage.database.connection import Parameters
from soul.model.storage.service import Storage

MAYBE_LIFETIME_SECONDS = 30 * 24 * 3600
MOST_LOOKALIKES = 12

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


class Decision(NamedTuple):
    status: Status = "pending"
    decided_at: float = 0.0
    line: str = ""


class Stored(NamedTuple):
    candidate: Candidate
    decision: Decision

    def require_unsettled(self) -> None:
        """Refuse one that was accepted and has not been said again since."""
        status, decided_at, _ = self.decision
        if status == "accepted" and self.candidate.sources[0].said_at <= decided_at:
            raise SoulError("“{line}” has been accepted already.", line=self.candidate.content)


class CandidateStore:
    def __init__(self, storage: Storage) -> None:
        self.database = storage.database
        self._clock = storage.clock

    def get(self, candidate: str) -> Stored | None:
        return next(iter(self._select("c.id = :id", id=candidate)), None)

    def open(self, tier: Tier) -> list[Stored]:
        aged_out = self._clock() - MAYBE_LIFETIME_SECONDS
        return self._select(f"c.tier = :tier AND {IS_OPEN}", tier=tier, aged_out=aged_out)

    def count_open(self, tier: Tier, project: Path | None) -> int:
        count: int = self.database.value(
            f"SELECT count(*) FROM {WITH_LATEST_DECISION} WHERE c.tier = :tier AND {IS_OPEN} AND "
            "(:root IS NULL OR c.id IN (SELECT candidate FROM sources WHERE project = :root))",
            {
                "tier": tier,
                "aged_out": self._clock() - MAYBE_LIFETIME_SECONDS,
                "root": _text(project),
            },
        )
        return count

    def dismissed(self) -> list[Stored]:
        return self._select("d.status = 'dismissed'")

    def lookalikes(self, terms: Sequence[str]) -> dict[str, str]:
        """The content, by id, of the candidates that share the most look-up terms."""
        rows = self.database.rows(
            "SELECT id, content FROM candidates JOIN ("
            f"  SELECT candidate FROM candidate_terms WHERE term IN ({', '.join('?' * len(terms))})"
            "   GROUP BY candidate ORDER BY count(*) DESC LIMIT ?"
            ") ON id = candidate",
            (*terms, MOST_LOOKALIKES),
        )
        return {row["id"]: row["content"] for row in rows}

    def count_from_session(self, kind: Kind, session: str) -> int:
        count: int = self.database.value(
            "SELECT count(DISTINCT id) FROM sources JOIN candidates ON id = candidate "
            "WHERE session = ? AND kind = ?",
            (session, kind),
        )
        return count

    def create(self, candidate: str, finding: Finding, terms: Iterable[str]) -> bool:
        """False when it is there already."""
        inserted = self.database.execute(
            "INSERT OR IGNORE INTO candidates "
            "(id, kind, content, project, cue, score, tier, detail, seen_at) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(candidate, finding.kind, finding.content, _text(finding.project), finding.cue),
                *(finding.score, finding.tier, finding.detail, self._clock()),
            ),
        )
        self.database.execute_many(
            "INSERT OR IGNORE INTO candidate_terms VALUES (?, ?)", [(t, candidate) for t in terms]
        )
        return bool(inserted.rowcount)

    def add_source(self, candidate: str, source: Source) -> bool:
        """False when that turn is a source already."""
        inserted = self.database.execute(
            "INSERT OR IGNORE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(candidate, source.turn, source.agent, source.session, _text(source.project)),
                *(source.quote, source.said_at, source.headless),
            ),
        )
        return bool(inserted.rowcount)

    def revise(self, candidate: Candidate, *, pin: bool = False) -> None:
        """Store a new wording and grade. Once pinned, only another pin changes them."""
        self.database.execute(
            "UPDATE candidates SET kind = ?, content = ?, project = ?, cue = ?, score = ?, "
            "tier = ?, seen_at = ?, pinned = ? WHERE id = ? AND pinned <= ?",
            (
                *(candidate.kind, candidate.content, _text(candidate.project), candidate.cue),
                *(candidate.score, candidate.tier, self._clock(), pin, candidate.id, pin),
            ),
        )

    def decide(self, candidate: str, status: Status, change: int, line: str = "") -> None:
        """It is dated after all that it answers, since clocks are coarse and logs' differ."""
        sql = "SELECT coalesce(max(said_at), 0) FROM sources WHERE candidate = ?"
        now = max(self._clock(), self.database.value(sql, (candidate,)))
        self.database.execute(
            "INSERT INTO decisions SELECT ?, max(?, coalesce(max(decided_at), 0) + 1e-5), ?, ?, ? "
            "FROM decisions WHERE candidate = ?",
            (candidate, now, status, line, change, candidate),
        )

    def reopen_accepted(self, candidate: str) -> None:
        sql = "DELETE FROM decisions WHERE candidate = ? AND status = 'accepted'"
        self.database.execute(sql, (candidate,))

    def saving_of(self, line: str) -> tuple[float, str] | None:
        """When Soul first saved this line, and from which candidate, if any."""
        sql = "SELECT decided_at, candidate FROM decisions WHERE line = ? ORDER BY decided_at"
        return next(((row[0], row[1]) for row in self.database.rows(sql, (line,))), None)

    def remove_turns(self, turns: Sequence[str]) -> set[str]:
        """Gives the candidates that lost a source."""
        return self._remove_sources("turn = ?", [(turn,) for turn in turns])

    def remove_project(self, project: str | None) -> None:
        """None removes everything."""
        self._remove_sources(":project IS NULL OR project = :project", [{"project": project}])
        if project is None:
            self.database.execute("DELETE FROM decisions")
            self.database.execute("DELETE FROM changes")

    def _remove_sources(self, where: str, cases: Sequence[Parameters]) -> set[str]:
        sql = f"DELETE FROM sources WHERE {where} RETURNING candidate"
        touched = {row[0] for case in cases for row in self.database.rows(sql, case)}
        orphans = [
            (candidate,)
            for candidate in touched
            if not self.database.value("SELECT 1 FROM sources WHERE candidate = ?", (candidate,))
        ]
        # The undo journal's labels quote the candidate, so they go too.
        its_changes = "(SELECT change FROM decisions WHERE candidate = ?)"
        for statement in (
            f"DELETE FROM changed_files WHERE change IN {its_changes}",
            f"UPDATE changes SET state = 'expired', label = '' WHERE id IN {its_changes}",
            "DELETE FROM decisions WHERE candidate = ?",
            "DELETE FROM candidates WHERE id = ?",
        ):
            self.database.execute_many(statement, orphans)
        return touched

    def _select(self, where: str, **values: object) -> list[Stored]:
        rows = self.database.rows(
            "SELECT c.*, d.status, d.decided_at, d.line, s.turn, s.agent, s.session, s.quote, "
            f"s.project AS said_in, s.said_at, s.headless FROM {WITH_LATEST_DECISION} "
            f"JOIN sources s ON s.candidate = c.id WHERE {where} ORDER BY s.said_at DESC",
            values,
        )
        grouped = defaultdict(list)
        for row in rows:
            grouped[row["id"]].append(row)
        return [_stored(group) for group in grouped.values()]


def _stored(rows: list[Row]) -> Stored:
    sources = tuple(
        Source(
            *(row["agent"], row["quote"], row["said_at"], row["session"], row["turn"]),
            project=_path(row["said_in"]),
            headless=bool(row["headless"]),
        )
        for row in rows
    )
    row = rows[0]
    candidate = Candidate(
        id=row["id"],
        kind=row["kind"],
        content=row["content"],
        project=_path(row["project"]),
        tier=row["tier"],
        score=row["score"],
        cue=row["cue"],
        detail=row["detail"],
        sources=sources,
    )
    decided = row["status"] is not None
    decision = Decision(row["status"], row["decided_at"], row["line"]) if decided else Decision()
    return Stored(candidate, decision)


def _text(path: Path | None) -> str | None:
    return str(path) if path else None


@cache
def _path(text: str | None) -> Path | None:
    return Path(text) if text else None
