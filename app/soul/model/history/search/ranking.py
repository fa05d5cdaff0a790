"""Ranked search over turns, with snippets that show why each one matched."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from msgspec import Struct

from soul.model.base.words import stem
from soul.model.history.recent import scope
from soul.model.history.records import TurnRecord
from soul.model.history.search import index
from soul.model.history.turns import StoredTurn
from soul.model.storage.database.connection import Database

SNIPPET_LENGTH = 160
_LEAD = 40
_RANK = "bm25(turn_index, 3.0, 1.0)"  # what the person asked counts for more
_LONGEST_SUFFIX = 5
_SHORTEST_STEM = 4
_RESORTED = 50
_JOINED = re.compile(r"[^\W_][-./_:]+[^\W_]")


class Hit(Struct, frozen=True):
    turn: StoredTurn
    snippet: str  # one line
    ranges: tuple[tuple[int, int], ...]  # of the matches in the snippet, in code points


class Search:
    def __init__(
        self, database: Database, project: Path | str | None, agent: str | None, session: str | None
    ) -> None:
        self._database = database
        self._condition, self._values = scope(project, agent, session)

    def as_typed(self, query: str, limit: int) -> list[Hit]:
        """Turns with every word. The last word may be unfinished."""
        terms = index.terms_of(query)
        turns = self._first(_narrow_to_wide(terms, unfinished=query[-1:].isalnum()), limit, terms)
        if not turns:
            turns = self._first(_shortened(terms) if query[-1:].isalpha() else [], limit)
        pattern = _pattern(terms)
        return [_hit(turn, pattern) for turn in turns]

    def by_keywords(self, keywords: Sequence[str], limit: int) -> list[StoredTurn]:
        """Turns with all of the keywords first, then turns with any."""
        groups = [terms for keyword in keywords if (terms := index.terms_of(keyword))]
        each = [f"({' '.join(map(index.phrase, terms))})" for terms in groups[: index.MOST_TERMS]]
        if not each:
            return []
        found = self._first(
            dict.fromkeys([" AND ".join(each), " OR ".join(each)]), limit, chain(*groups)
        )
        # A keyword may be a whole question, of which the turn has only some words.
        words = [w for terms in groups for term in terms for w in _words(term)]
        if not found and len(words) > len(groups):
            return self._ranked(" OR ".join(map(index.phrase, words[: index.MOST_TERMS])), limit)
        return found

    def _first(
        self, expressions: Iterable[str], limit: int, terms: Iterable[str] = ()
    ) -> list[StoredTurn]:
        """Try each expression in turn until there are enough matches.

        To the index `a.py` is "a py", so turns that have it as written are moved to the front.
        """
        spelt = [term.casefold() for term in terms if _JOINED.search(term)]

        def misses(turn: StoredTurn) -> int:
            return sum(term not in turn.context.casefold() for term in spelt)

        found: dict[str, StoredTurn] = {}
        for expression in expressions:
            if len(found) < limit:
                ranked = self._ranked(expression, max(limit, _RESORTED) if spelt else limit)
                found |= {turn.id: turn for turn in sorted(ranked, key=misses)}
        return list(found.values())[:limit]

    def _ranked(self, expression: str, limit: int) -> list[StoredTurn]:
        filtered = "CROSS JOIN turns ON serial = turn_index.rowid" if self._values else ""
        sql = f"""
            SELECT turns.* FROM (
                SELECT turn_index.rowid AS hit, {_RANK} AS score FROM turn_index {filtered}
                WHERE turn_index MATCH ? AND {self._condition} ORDER BY score LIMIT ?
            ) CROSS JOIN turns ON serial = hit ORDER BY score, started DESC"""
        rows = self._database.rows(sql, [expression, *self._values, limit])
        return [TurnRecord.from_row(row).stored() for row in rows]


def _words(term: str) -> list[str]:
    return index.character_pairs(term) if len(term) > 4 and not term.isascii() else [term]


def _narrow_to_wide(terms: list[str], *, unfinished: bool) -> Iterator[str]:
    if terms:
        whole = " ".join(map(index.phrase, terms))
        yield whole
        if unfinished and len(terms[-1]) > 1 and not re.match(f"[{index.UNSPACED}]", terms[-1][-1]):
            yield f"{whole}*"


def _shortened(terms: list[str]) -> Iterator[str]:
    """The index holds stems, and the unfinished "migratio" is no prefix of "migrat"."""
    last = terms[-1] if terms and terms[-1].isascii() else ""
    for cut in range(1, min(_LONGEST_SUFFIX, len(last) - _SHORTEST_STEM) + 1):
        if last[-cut - 1 :].isalpha():
            yield " ".join(map(index.phrase, [*terms[:-1], last[:-cut]]))


def _pattern(terms: list[str]) -> re.Pattern[str]:
    """Finds in the text, as nearly as a pattern can, what the index matched."""
    options = []
    for term in sorted(map(str.lower, terms), key=len, reverse=True):
        for form in dict.fromkeys([term, _beginning_of(term)]):
            words = re.findall(r"[^\W_]+(?:\+\+|#)?", form)
            start = "(?<![A-Za-z0-9])" if words[0][0].isascii() else ""
            rest = "" if form == term else "[a-z]*"
            options.append(start + r"[\W_]{0,3}".join(map(re.escape, words)) + rest)
    return re.compile("|".join(options), re.IGNORECASE)


def _beginning_of(term: str) -> str:
    """What all forms of a word begin with: "quer" for query and queries."""
    beginning = stem(term) if term.isascii() else term
    return beginning.removesuffix("y") if len(beginning) > 3 else beginning


def _hit(turn: StoredTurn, pattern: re.Pattern[str]) -> Hit:
    places = (turn.prompt, *turn.replies, *turn.files_written, *turn.commands, *turn.failures)
    text, start = turn.summary, 0
    for place in places:
        if match := pattern.search(place):
            text, start = place, max(0, match.start() - _LEAD)
            if start:  # begin with a whole word
                start = max(start, text.find(" ", start, match.start()))
            break
    end = start + SNIPPET_LENGTH
    snippet = "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))
    return Hit(turn, snippet, tuple(match.span() for match in pattern.finditer(snippet)))
