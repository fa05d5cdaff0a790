"""Which rows have which terms, whether that is enough to show them, and the stretch to show."""

from collections.abc import Collection, Iterable
from math import fsum, log
from typing import NamedTuple

from soul.model.base.text import one_line
from soul.model.history.search.language import ASKING
from soul.model.history.search.letters import is_mark
from soul.model.history.search.lookup import Lookup
from soul.model.history.search.query import Query, QueryTerm, Ranges
from soul.model.history.turns import StoredTurn

LENGTH, LEAD = 160, 24
# Shares of a keyword's weight. Unless one result is relevant, those that are related stay out too.
RELEVANT_ALONE, RELEVANT_TOGETHER, RELATED = 0.4, 0.3, 0.15
# So that one word which nothing has cannot outweigh the rest, nor a common one count for nothing.
LIGHTEST, HEAVIEST, ONLY_ASKING = 1.0, 3.0, 0.2


class Snippet(NamedTuple):
    text: str  # one line
    ranges: Ranges


def snippet_of(places: Iterable[str], query: Query, otherwise: str = "") -> Snippet:
    """Cut a snippet from the first of the places that has a match."""
    text, start = otherwise, 0
    for place in places:
        if (first := query.first_in(place)) is not None:
            text = place
            is_narrow = place[max(first - LEAD, 0) : first].isascii()
            lead = LEAD if is_narrow else LEAD // 2
            if first > lead * 3 // 2:  # begin with a whole word
                start = max(first - lead, place.find(" ", first - lead, first))
            break
    start, end = _before_letter(text, start), _before_letter(text, start + LENGTH)
    shown = "…" * (start > 0) + one_line(text[start:end]) + "…" * (end < len(text))
    return Snippet(shown, query.ranges_in(shown))


def _before_letter(text: str, at: int) -> int:
    # A cut must not part a letter from its marks.
    while 0 < at < len(text) and is_mark(text[at]):
        at -= 1
    return at


def snippet_of_turn(turn: StoredTurn, query: Query) -> Snippet:
    places = (turn.prompt, *turn.replies, *turn.files_written, *turn.commands, *turn.failures)
    return snippet_of(places, query, turn.summary)


def _rarity(having: int, total: int) -> float:
    return log(1 + (max(total - having, 0) + 0.5) / (having + 0.5))


class Relevance:
    def __init__(
        self, query: Query, lookup: Lookup, total: int, among: set[int] | None = None
    ) -> None:
        self._groups = query.groups
        self.rows = {term: lookup.rows_with(term.expression) for term in query.terms}
        if among is not None:
            self.rows = {term: rows & among for term, rows in self.rows.items()}
        self.weights = {term: _rarity(len(rows), total) for term, rows in self.rows.items()}

    def terms_in(self, rows: Collection[int]) -> frozenset[QueryTerm]:
        return frozenset(term for term, having in self.rows.items() if not having.isdisjoint(rows))

    def weight_of(self, terms: Collection[QueryTerm]) -> float:
        return sum(weight for term, weight in self.weights.items() if term in terms)

    def is_relevant(self, terms: frozenset[QueryTerm]) -> bool:
        return self._share(terms) >= (RELEVANT_TOGETHER if len(terms) > 1 else RELEVANT_ALONE)

    def is_related(self, terms: frozenset[QueryTerm]) -> bool:
        return self._share(terms) >= RELATED

    def _share(self, terms: frozenset[QueryTerm]) -> float:
        """Measure how much the terms make up of the keyword that they answer best."""
        return max(
            fsum(map(self._bounded, terms.intersection(group))) / fsum(map(self._bounded, group))
            for group in self._groups
        )

    def _bounded(self, term: QueryTerm) -> float:
        if term.text.lower() in ASKING:
            return ONLY_ASKING
        return min(max(self.weights[term], LIGHTEST), HEAVIEST)
