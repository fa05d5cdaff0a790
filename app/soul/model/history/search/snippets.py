"""The stretch of a text that shows why it matched."""

from collections.abc import Iterable
from typing import NamedTuple

from soul.model.base.text import one_line
from soul.model.history.search.letters import is_mark
from soul.model.history.search.query import Query, Ranges
from soul.model.history.turns import StoredTurn

LENGTH, LEAD = 160, 24


class Snippet(NamedTuple):
    text: str  # one line
    ranges: Ranges


def snippet_of(places: Iterable[str], query: Query, otherwise: str = "") -> Snippet:
    """From the first of the places that has a match."""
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
    """A cut must not part a letter from its marks."""
    while 0 < at < len(text) and is_mark(text[at]):
        at -= 1
    return at


def snippet_of_turn(turn: StoredTurn, query: Query) -> Snippet:
    places = (turn.prompt, *turn.replies, *turn.files_written, *turn.commands, *turn.failures)
    return snippet_of(places, query, turn.summary)
