"""Differences between texts, and merges that never drop a line either side wrote."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from soul.model.base.fences import closes_fence, opening_fence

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


def union(ours: str, theirs: str) -> str:
    """Join two Markdown texts that have no known base. Each block keeps its own headings."""
    sections = _sections(ours)
    is_changed = False
    for path, blocks in _sections(theirs).items():
        present = {block.strip() for block in sections.get(path, ())}
        new = [block for block in blocks if block.strip() not in present]
        if new:
            is_changed = True
            order = list(sections)
            kin = [at for at, other in enumerate(order) if other[: len(path) - 1] == path[:-1]]
            if path not in sections:
                order.insert(kin[-1] + 1 if kin else len(order), path)
            sections = {key: sections.get(key, []) for key in order}
            sections[path] += new
    text = "".join(block for blocks in sections.values() for block in blocks)
    return text.lstrip("\n") if is_changed else ours


def _sections(text: str) -> dict[tuple[str, ...], list[str]]:
    """The blocks under each chain of headings: a line with what is indented under it, or a fence.

    A block starts with the blank lines before it.
    """
    sections: dict[tuple[str, ...], list[str]] = {(): []}
    path: tuple[str, ...] = ()
    fence, gap = "", ""
    for line in text.removesuffix("\n").split("\n"):
        blocks = sections[path]
        if fence or (blocks and line[:1].isspace() and line.strip()):
            blocks[-1] += f"{gap}{line}\n"
            fence = "" if fence and closes_fence(line, fence) else fence
        elif not line.strip():
            gap += f"{line}\n"
            continue
        elif heading := re.match(r"(#{1,6}) ", line):
            path = (*(h for h in path if h.index(" ") < len(heading[1])), line.rstrip())
            while path in sections:  # a heading that recurs
                path = (*path[:-1], f"{path[-1]} ")
            sections[path] = [f"{gap}{line}\n"]
        else:
            blocks.append(f"{gap}{line}\n")
            fence = opened.marks if (opened := opening_fence(line)) else ""
        gap = ""
    return sections


class Merged(Struct, frozen=True):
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
