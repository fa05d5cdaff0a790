"""What the finders have in common."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Literal, NamedTuple

MASK = "[redacted]"

Kind = Literal["private-key", "api-key", "token", "password"]
LazyPattern = Callable[[], re.Pattern[str]]


class Sighting(NamedTuple):
    start: int
    end: int
    kind: Kind
    is_sure: bool = True  # enough to raise an alarm


def lazy(pattern: str) -> LazyPattern:
    """A verbose ASCII pattern, compiled on first use: a hook needs few of them, if any."""
    return cache(partial(re.compile, pattern, re.VERBOSE | re.ASCII))


def occurrences(cues: Iterable[str], text: str) -> list[tuple[int, str]]:
    """In the order of the text. This is many times quicker than a pattern of alternatives."""
    found = []
    for cue in cues:
        if cue in text:
            at = -1
            while (at := text.find(cue, at + 1)) >= 0:
                found.append((at, cue))
    found.sort()
    return found
