"""A line of memory, and which new line an old one has become."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Protocol, TypeVar

from soul.model.base.text import wording
from soul.model.base.words import stem
from soul.model.memory.destinations import Destination
from soul.model.memory.markdown.outline import outline_of

# The share of their words that a line and its rewording have in common. Less is enough
# where one line has gone from a section and one has come.
LIKE, LIKE_IN_ITS_PLACE = 0.55, 0.3
MOST_COMPARISONS = 1_000_000


@dataclass(frozen=True)
class Line:
    """A list item or a paragraph of a memory file."""

    text: str
    file: Path
    destination: Destination
    above: str = ""  # the headings and lead-ins that it stands under, one to a row
    rows: range = field(default=range(0), compare=False)  # its own, without nested items
    id: str = field(default="", compare=False)  # `Stories` gives it, and it lasts


class Placed(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def above(self) -> str: ...


Old = TypeVar("Old", bound=Placed)


@lru_cache(maxsize=32)
def lines_of(text: str, file: Path, destination: Destination) -> Sequence[Line]:
    """Parse a file's text into its lines, which have no ids yet."""
    outline, lines = outline_of(text), []
    for block in filter(lambda block: block.text, outline.blocks):
        first, nested = block.lines.start, outline.items_in(block.lines[1:])
        heading = outline.heading_over(first)
        above = [heading.title for heading in outline.paths[heading]] if heading else []
        above += (lead.text for lead in outline.lead_ins(first))
        rows = range(first, nested[0].lines.start) if nested else block.lines
        lines.append(Line(block.text, file, destination, "\n".join(above), rows))
    return lines


def pair_equals(old: Sequence[Old], new: dict[int, Line]) -> dict[int, Old]:
    """Find the old line that each new one is. Twins are told apart by what they stand under."""
    keys: list[Callable[[Placed], Hashable]] = [
        lambda line: (line.text, line.above),
        lambda line: (wording(line.text), line.above),
        lambda line: wording(line.text),
    ]
    pairs: dict[int, Old] = {}
    for key in keys:
        taken, free = {*map(id, pairs.values())}, defaultdict(list)
        for line in reversed([line for line in old if id(line) not in taken]):
            free[key(line)].append(line)
        pairs |= {n: free[key(new[n])].pop() for n in new if n not in pairs and free[key(new[n])]}
    return pairs


def pair_rewordings(old: Sequence[Old], new: dict[int, Line]) -> dict[int, Old]:
    """Find the old line that each new one rewords, the most alike first."""
    pairs: dict[int, Old] = {}
    if len(old) * len(new) <= MOST_COMPARISONS:
        for _, number, index in sorted(_likenesses(old, new), key=lambda found: -found[0]):
            if number not in pairs and old[index] not in pairs.values():
                pairs[number] = old[index]
    return pairs


def likeness(one: str, other: str) -> float:
    """Measure how alike two texts are, from 0 to 1."""
    ours, theirs = _words(one), _words(other)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def _likenesses(old: Sequence[Placed], new: dict[int, Line]) -> Iterator[tuple[float, int, int]]:
    changed = Counter(line.above for line in (*old, *new.values()))
    for index, before in enumerate(old):
        for number, line in new.items():
            is_in_place = line.above == before.above
            least = LIKE_IN_ITS_PLACE if is_in_place and changed[line.above] == 2 else LIKE
            if (alike := likeness(before.text, line.text)) >= least:
                yield alike + is_in_place / 100, number, index


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    """Its words' stems. Where a script has no spaces, each pair of characters counts as a word."""
    plain = wording(text).casefold()
    pairs = re.findall(r"(?=([\u3040-\u9fff]{2}))", plain)
    return frozenset([*pairs, *map(stem, re.findall(r"[^\W\u3040-\u9fff]+", plain))])
