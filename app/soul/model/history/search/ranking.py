"""Ranks turns by their own words, those of the turns beside them, and those of their session."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from soul.model.history.records import TurnRecord
from soul.model.history.search.index import phrase
from soul.model.history.search.lookup import Lookup
from soul.model.history.search.query import Query
from soul.model.history.search.relevance import Relevance
from soul.model.history.turns import StoredTurn
from soul.model.storage.database.connection import IN_LIST, Database, as_list

CANDIDATES = 150
RANK = "bm25(turn_index, 1.2, 1.0)"  # what the person asked counts for more
SESSION_WEIGHT = 1.5
SATURATION, LENGTH_SHARE = 1.2, 0.5  # BM25's k1 and b, for a session
CLOSE = 6  # words between two terms that are said together
REPEAT = 0.8  # A session's next turn is worth this much of the last, to let others through.
ON_THE_DATE = 1.5  # for a turn of the day or month that the question names
_RESORTED = 50
_JOINED = re.compile(r"[^\W_][-./_:]+[^\W_]")

SessionKey = tuple[str, str]


class _Candidate(NamedTuple):
    serial: int
    session: SessionKey
    score: float
    started: float


class Ranking(Struct, dict=True):
    """Ranks the turns that meet an SQL condition."""

    _database: Database
    _lookup: Lookup
    _folder_of: Callable[[str], Path]
    _condition: str
    _values: Sequence[object]

    def best(self, query: Query, limit: int) -> list[StoredTurn]:
        """Find the best turns. Those that have a name like `a.py` as written move up."""
        spelt = [term.text.casefold() for term in query.terms if _JOINED.search(term.text)]
        serials = self._serials(query, max(limit, CANDIDATES)) if query.terms else []
        turns = self._turns(serials[: max(limit, _RESORTED) if spelt else limit])
        turns.sort(key=lambda turn: sum(text not in turn.context.casefold() for text in spelt))
        return turns[:limit]

    def _serials(self, query: Query, count: int) -> list[int]:
        among = self._among()
        total = self._database.value("SELECT count(*) FROM turns") if among is None else len(among)
        relevance = Relevance(query, self._lookup, total, among)
        candidates = self._candidates(relevance, count, is_filtered=among is not None)
        sessions = self._members({candidate.session for candidate in candidates})
        nearby = {
            c.serial: relevance.terms_in(_around(c.serial, sessions[c.session])) for c in candidates
        }
        if not any(map(relevance.is_relevant, set(nearby.values()))):
            return []
        related = set(filter(relevance.is_related, set(nearby.values())))
        session_scores = _session_scores(sessions, relevance)
        pairs = list(self._pairs(query, relevance))
        scored = [
            _Candidate(
                serial,
                session,
                own_score
                + relevance.weight_of(nearby[serial])
                + sum(weight for rows, weight in pairs if serial in rows)
                + SESSION_WEIGHT * session_scores[session],
                started,
            )
            for serial, session, own_score, started in candidates
            if nearby[serial] in related
        ]
        if named := query.date:
            scored = [
                c._replace(score=c.score * ON_THE_DATE) if named.covers(c.started) else c
                for c in scored
            ]
        return _in_order(scored, relevance)

    def _among(self) -> set[int] | None:
        if not self._values:
            return None
        sql = f"SELECT json_group_array(serial) FROM turns WHERE {self._condition}"
        return set(msgspec.json.decode(self._database.value(sql, self._values)))

    def _candidates(self, relevance: Relevance, count: int, is_filtered: bool) -> list[_Candidate]:
        # Scoring is the cost, so turns that have only the commoner terms may be passed over.
        commonest_first = sorted(relevance.rows.values(), key=len, reverse=True)
        pool = commonest_first[-1].intersection(*commonest_first[:-1])
        while commonest_first and len(pool) < count:
            pool |= commonest_first.pop()
        values: list[object] = [" OR ".join(term.expression for term in relevance.rows)]
        in_pool = ""
        if is_filtered or len(relevance.rows) > 1:
            in_pool = f"WHERE +rowid {IN_LIST}"
            values.append(as_list(pool))
        sql = f"""
            SELECT serial, session, agent, -score, started FROM (
                SELECT rowid AS hit, {RANK} AS score FROM turn_index(?) {in_pool}
                ORDER BY score, rowid DESC LIMIT ?
            ) CROSS JOIN turns ON serial = hit ORDER BY score, started DESC"""
        rows = self._database.rows(sql, [*values, count])
        return [_Candidate(row[0], (row[1], row[2]), row[3], row[4]) for row in rows]

    def _pairs(self, query: Query, relevance: Relevance) -> Iterator[tuple[set[int], float]]:
        """For each term and the next: the turns that have them close together, and its worth."""
        for one, other in pairwise(query.terms):
            together = f"NEAR({phrase(one.text)} {phrase(other.text)}, {CLOSE})"
            weight = min(relevance.weights[one], relevance.weights[other])
            yield self._lookup.rows_with(together), weight

    def _members(self, sessions: set[SessionKey]) -> dict[SessionKey, list[int]]:
        """List the serials of each session's turns, in order."""
        sql = """SELECT (
            SELECT json_group_array(serial) FROM (
                SELECT serial FROM turns WHERE session = json_extract(value, '$[0]')
                AND agent = json_extract(value, '$[1]') ORDER BY number)
            ) FROM json_each(?) ORDER BY key"""
        rows = self._database.rows(sql, [as_list(sessions)])
        return {key: msgspec.json.decode(row[0]) for key, row in zip(sessions, rows, strict=True)}

    def _turns(self, serials: list[int]) -> list[StoredTurn]:
        sql = "SELECT turns.* FROM json_each(?) CROSS JOIN turns ON serial = value ORDER BY key"
        rows = self._database.rows(sql, [as_list(serials)])
        return [TurnRecord.from_row(row).stored(self._folder_of) for row in rows]


def _around(serial: int, members: list[int]) -> list[int]:
    if serial not in members:  # it has just been replaced or forgotten
        return []
    at = members.index(serial)
    return members[max(at - 1, 0) : at + 2]


def _in_order(scored: list[_Candidate], relevance: Relevance) -> list[int]:
    """Sort turns by score, with those that have every term first."""
    seen: Counter[SessionKey] = Counter()
    order = {}
    for serial, session, score, _ in sorted(scored, key=lambda candidate: -candidate.score):
        has_all = all(serial in rows for rows in relevance.rows.values())
        order[serial] = (has_all, score * REPEAT ** seen[session])
        seen[session] += 1
    return sorted(order, key=order.__getitem__, reverse=True)


def _session_scores(
    sessions: dict[SessionKey, list[int]], relevance: Relevance
) -> dict[SessionKey, float]:
    """BM25, with a session as the document and its turns as the words."""
    usual_length = max(sum(map(len, sessions.values())), 1) / max(len(sessions), 1)
    scores = {}
    for key, members in sessions.items():
        half = SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE * len(members) / usual_length)
        counts = {term: len(rows.intersection(members)) for term, rows in relevance.rows.items()}
        scores[key] = sum(
            relevance.weights[term] * count * (SATURATION + 1) / (count + half)
            for term, count in counts.items()
        )
    return scores
