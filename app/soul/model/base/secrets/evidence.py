"""What the finders have in common."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from soul.model.base.words import lazy

MASK = "[redacted]"
ALNUM = "".join(filter(str.isalnum, map(chr, range(128))))  # `string` is slow to load

Kind = Literal["private-key", "api-key", "token", "password"]


class Sighting(NamedTuple):
    start: int
    end: int
    kind: Kind
    is_sure: bool = True  # enough to raise an alarm


def verbose(pattern: str) -> re.Pattern[str]:
    return lazy(pattern, re.VERBOSE | re.ASCII)


def occurrences(cues: Iterable[str], text: str) -> list[tuple[int, str]]:
    """Find the cues in the order of the text, far faster than a pattern of alternatives."""
    found = []
    for cue in cues:
        if cue in text:
            at = -1
            while (at := text.find(cue, at + 1)) >= 0:
                found.append((at, cue))
    found.sort()
    return found
