"""Line-by-line differences."""

from collections.abc import Sequence
from typing import NamedTuple

# Past this many changed lines, difflib may ignore very common ones to stay fast.
EXACT_DIFF_LINES = 2000


class Hunk(NamedTuple):
    """Old lines `start` to `end` became `lines`."""

    start: int
    end: int
    lines: Sequence[str]


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:

    from difflib import SequenceMatcher  # noqa: PLC0415 - hooks only read

    shortest = min(len(old), len(new))
    head = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    tail = next((n for n in range(shortest - head) if old[~n] != new[~n]), shortest - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > EXACT_DIFF_LINES)
    return [
        Hunk(head + start, head + end, new[new_start:new_end])
        for tag, start, end, new_start, new_end in matcher.get_opcodes()
        if tag != "equal"
    ]


def unified_diff(old: str, new: str, name: str = "") -> str:
    """The change as `diff -u` shows it; empty when there is none."""

    import difflib  # noqa: PLC0415 - hooks only read

    before, after = (text.removesuffix("\n").split("\n") if text else [] for text in (old, new))
    return "\n".join(difflib.unified_diff(before, after, name, name, lineterm=""))
