"""Finds the lines that say a rule, or its opposite, without comparing it with them all."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import Generic, Protocol, TypeVar

from soul.model.rules.likeness.compare import Gist, contradicts, says

MOST_COMPARED = 24  # for each line of a file, so that the time grows with the file and no faster


class Worded(Protocol):
    @property
    def text(self) -> str: ...


class InSetting(Worded, Protocol):
    @property
    def setting(self) -> tuple[str, ...]:
        """The headings and lead-ins above the line that may limit or reverse it."""


Line = TypeVar("Line", bound=Worded)
PlacedLine = TypeVar("PlacedLine", bound=InSetting)


class LineIndex(Generic[Line]):
    def __init__(self, lines: Iterable[Line], gist: Callable[[str], Gist]) -> None:
        self.by_text = {line.text: line for line in lines}
        self._gists = {text: gist(text) for text in self.by_text}
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for text, meaning in self._gists.items():
            for word in index_words(meaning):
                self._by_word[word].append(text)

    @property
    def words(self) -> Iterable[str]:
        return self._by_word.keys()

    def saying(self, rule: Gist) -> Line | None:
        return next(self._matching(rule, says), None)

    def contradicting(self, rule: Gist) -> Line | None:
        return next(self.all_contradicting(rule), None)

    def all_contradicting(self, rule: Gist, among: int | None = None) -> Iterator[Line]:
        """Yield the lines that oppose a rule, comparing only the `among` most alike."""
        return self._matching(rule, contradicts, among, without=self._in_series)

    @cached_property
    def _in_series(self) -> set[str]:
        """Find the lines of a series. Two that differ only in a number disagree; three do not."""
        shapes = {text: re.sub(r"\d+", "0", text) for text in self.by_text}
        counts = Counter(shapes.values())
        return {text for text, shape in shapes.items() if counts[shape] > 2}

    def _matching(
        self,
        rule: Gist,
        test: Callable[[Gist, Gist], bool],
        among: int | None = None,
        without: Container[str] = (),
    ) -> Iterator[Line]:
        related = (text for word in index_words(rule) for text in self._by_word.get(word, ()))
        for text in dict.fromkeys(islice(related, among)):
            if text not in without and test(self._gists[text], rule):
                yield self.by_text[text]


def index_words(gist: Gist) -> list[str]:
    """List the words to index a line by: look-up terms, and plain words for longer lines."""
    return [*gist.lookup_terms, *sorted(term.word for term in gist.core)]


def at_odds(
    lines: Iterable[PlacedLine], others: Iterable[PlacedLine]
) -> Iterator[tuple[PlacedLine, PlacedLine]]:
    """Each of `lines` with each of the `others` that it contradicts."""
    index = LineIndex(others, _cached_gist)
    for line in lines:
        for other in index.all_contradicting(_cached_gist(line.text), MOST_COMPARED):
            narrowed = [one for one in (line, other) if one.setting]
            is_apart = len({one.setting for one in narrowed}) > 1
            if not is_apart and (not narrowed or any(holds_anyway(one.text) for one in narrowed)):
                yield line, other


def holds_anyway(text: str) -> bool:
    """Whether a line means the same under any heading. "Use npm" may stand under "Don'ts"."""
    return _cached_gist(text).bans


_cached_gist = lru_cache(maxsize=4096)(
    Gist.of
)  # a file is checked again after every pause in typing
