"""A three-way line merge that never drops a line either side wrote."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from soul.model.base.diffs import Hunk, hunks


class Merged(NamedTuple):
    text: str
    conflicts: tuple[int, ...] = ()  # lines, from 0, where both sides' wordings now stand


def merge(base: str, ours: str, theirs: str) -> Merged:
    """Combine two edits of `base`.

    Additions at the same place are both kept, theirs first, and are no conflict. Lines that both
    sides changed are kept in both wordings, with no markers: agents read these files.
    """
    if theirs in (base, ours):
        return Merged(ours)
    if ours == base:
        return Merged(theirs)
    old = _split(base)
    merged: list[str] = []
    conflicts = []
    done = 0
    for start, end, sides in _overlaps(hunks(old, _split(ours)), hunks(old, _split(theirs))):
        merged += old[done:start]
        versions = [_apply(old, start, end, side) for side in sides if side]
        if start < end and versions[0] != versions[-1]:
            conflicts.append(len(merged))
        merged += _union(versions[-1], versions[0])
        done = end
    merged += old[done:]
    ending_from = theirs if _is_closed(ours) == _is_closed(base) else ours
    ending = "\n" if _is_closed(ending_from) and merged else ""
    return Merged("\n".join(merged) + ending, tuple(conflicts))


def _is_closed(text: str) -> bool:
    return text.endswith("\n") or not text


def _split(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _overlaps(ours: list[Hunk], theirs: list[Hunk]) -> Iterator[tuple[int, int, list[list[Hunk]]]]:
    """Stretches of the base, each with the hunks of both sides that touch it."""
    waiting = [(hunk, side) for side, found in enumerate((ours, theirs)) for hunk in found]
    waiting.sort(key=lambda entry: entry[0][:2], reverse=True)
    while waiting:
        start, end, _ = waiting[-1][0]
        sides: list[list[Hunk]] = [[], []]
        while waiting and (waiting[-1][0].start < end or waiting[-1][0][:2] == (start, end)):
            hunk, side = waiting.pop()
            sides[side].append(hunk)
            end = max(end, hunk.end)
        yield start, end, sides


def _apply(old: list[str], start: int, end: int, changes: list[Hunk]) -> list[str]:
    lines = old[start:end]
    for hunk in reversed(changes):
        lines[hunk.start - start : hunk.end - start] = hunk.lines
    return lines


def _union(first: Sequence[str], second: Sequence[str]) -> list[str]:
    lines = list(first)
    for hunk in reversed(hunks(first, second)):
        lines[hunk.end : hunk.end] = hunk.lines
    return lines
