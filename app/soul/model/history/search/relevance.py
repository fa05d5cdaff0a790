"""Which rows have which terms, and whether that is enough to be worth showing."""

from collections.abc import Collection
from math import fsum, log

from soul.model.history.search.language import ASKING
from soul.model.history.search.lookup import Lookup
from soul.model.history.search.query import Query, Term

# Shares of a keyword's weight. Unless one result is relevant, those that are related stay out too.
RELEVANT_ALONE, RELEVANT_TOGETHER, RELATED = 0.4, 0.3, 0.15
# So that one word which nothing has cannot outweigh the rest, nor a common one count for nothing.
LIGHTEST, HEAVIEST, ONLY_ASKING = 1.0, 3.0, 0.2


def _rarity(having: int, total: int) -> float:
    """BM25's inverse document frequency."""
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

    def terms_in(self, rows: Collection[int]) -> frozenset[Term]:
        return frozenset(term for term, having in self.rows.items() if not having.isdisjoint(rows))

    def weight_of(self, terms: Collection[Term]) -> float:
        return sum(weight for term, weight in self.weights.items() if term in terms)

    def is_relevant(self, terms: frozenset[Term]) -> bool:
        return self._share(terms) >= (RELEVANT_TOGETHER if len(terms) > 1 else RELEVANT_ALONE)

    def is_related(self, terms: frozenset[Term]) -> bool:
        return self._share(terms) >= RELATED

    def _share(self, terms: frozenset[Term]) -> float:
        """How much they make up of the keyword that they answer best."""
        return max(
            fsum(map(self._bounded, terms.intersection(group))) / fsum(map(self._bounded, group))
            for group in self._groups
        )

    def _bounded(self, term: Term) -> float:
        if term.text.lower() in ASKING:
            return ONLY_ASKING
        return min(max(self.weights[term], LIGHTEST), HEAVIEST)
