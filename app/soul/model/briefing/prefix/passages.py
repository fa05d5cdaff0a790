"""Compares Markdown line by line, to find the part of a text that an agent does not have yet."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from soul.model.agents.formats.markdown import without_comments
from soul.model.base.fences import closes_fence, opening_fence
from soul.model.base.hidden_text import remove_hidden

HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|$)")
LIST_MARKER = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])\s+")
RULING = re.compile(r"[-=*_|:\s]*")  # a blank line too
# What cannot continue the line before it, and what ends one.
OPENING = re.compile(r"\s*(?:$|[#|<@]|```|~~~|(?:[-*+]|\d{1,9}[.)])\s)")
FULL_STOPS = (".", "!", "?", ":", "。")
# How far out a passage stands. Headings have their level, and list items add their indent.
LEAD_IN_RANK, TABLE_HEAD_RANK, LINE_RANK = 10, 11, 12


class Passage(NamedTuple):
    """A line, or lines that mean nothing apart: a wrapped one, code, a comment, a table's head."""

    start: int
    text: str

    @property
    def is_silent(self) -> bool:
        bare = self.text.strip()
        return bool(RULING.fullmatch(bare)) or (bare.startswith("<!--") and bare.endswith("-->"))

    @property
    def wording(self) -> str:
        """Without what changes when a line is saved elsewhere, or escaped on its way."""
        is_plain = self.text.isascii() and self.text.isprintable()
        text = self.text if is_plain else remove_hidden(self.text)
        text = text[marker.end() :] if (marker := LIST_MARKER.match(text)) else text
        plain = " ".join(text.replace("`", "").replace("&lt;", "<").split())
        return plain[:1].lower() + plain[1:].rstrip(".。")

    @property
    def line_wordings(self) -> set[str]:
        """What looks like a wrapped line may be several rules."""
        lines = self.text.split("\n")
        is_whole = len(lines) == 1 or self.is_silent or opening_fence(lines[0])
        return {self.wording} if is_whole else {Passage(0, line).wording for line in lines}

    @property
    def rank(self) -> int:
        if heading := HEADING.match(self.text):
            return len(heading[1])
        if self._is_table_head:
            return TABLE_HEAD_RANK
        indent = len(self.text) - len(self.text.lstrip())
        is_lead_in = self._ends_in_colon and not indent and not LIST_MARKER.match(self.text)
        return LEAD_IN_RANK if is_lead_in else LINE_RANK + indent

    def introduces(self, other: "Passage") -> bool:
        """Whether `other` stands under it, and could be misread without it."""
        if self._is_table_head:
            return other.text.startswith("|")
        if self.rank == LEAD_IN_RANK:
            return bool(LIST_MARKER.match(other.text) or opening_fence(other.text.split("\n")[0]))
        return (self.rank < LEAD_IN_RANK or self._ends_in_colon) and self.rank < other.rank

    @property
    def _ends_in_colon(self) -> bool:
        return self.text.rstrip(" *").endswith((":", "："))

    @property
    def _is_table_head(self) -> bool:
        return self.text.startswith("|") and "\n" in self.text


class Held:
    """The texts that an agent has."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = {text.strip() for text in texts} - {""}

    def missing_part(self, text: str) -> str:
        """The lines that it lacks, under their headings. All of `text`, if it has none of them."""
        if text.strip() in self.texts:
            return ""
        if not self.texts:
            return text.strip()
        statements = list(_statements(text))
        missing = [chain for chain in statements if not self._has(chain[-1])]
        if missing and len(missing) == len(statements):
            return text.strip()
        return _joined(sorted({passage for chain in missing for passage in chain}), text)

    def first_gap(self, text: str) -> int | None:
        """The offset of the first character of `text` that it lacks."""
        if text.strip() in self.texts:
            return None
        for *_, passage in _statements(text):
            if not self._has(passage):
                endings = (max(passages(held)).text for held in self.texts)
                begun = (len(ending) for ending in endings if passage.text.startswith(ending))
                return passage.start + max(begun, default=0)
        return None

    def overlaps(self, text: str) -> bool:
        return any(self._has(chain[-1]) for chain in _statements(text))

    def _has(self, passage: Passage) -> bool:
        return passage.wording in self._wordings or passage.line_wordings <= self._wordings

    @cached_property
    def _wordings(self) -> set[str]:
        found = [passage for text in self.texts for passage in passages(text)]
        wrapped = (passage.line_wordings for passage in found if "\n" in passage.text)
        return {passage.wording for passage in found}.union(*wrapped)


def passages(text: str) -> Iterator[Passage]:
    lines, first, start = text.split("\n"), 0, 0
    comments_end = text.count("\n", 0, text.rfind("-->") + 1)
    while first < len(lines):
        last = _last_line(lines, first, comments_end)
        passage = Passage(start, "\n".join(lines[first : last + 1]))
        yield passage
        first, start = last + 1, start + len(passage.text) + 1


def without_silent_comments(text: str) -> str:
    """A comment on lines of its own shows in no preview. One in code stays."""
    if "<!--" not in text:
        return text
    said = (one.text for one in passages(text) if not _is_comment(one.text))
    return "\n".join(said).strip()


def _is_comment(text: str) -> bool:
    return "<!--" in text and not without_comments(text).strip()


def _last_line(lines: list[str], first: int, comments_end: int) -> int:
    line, later = lines[first], range(first + 1, len(lines))
    if fence := opening_fence(line):
        return next((at for at in later if closes_fence(lines[at], fence.marks)), len(lines) - 1)
    if line.lstrip().startswith("<!--") and "-->" not in line and first < comments_end:
        return next(at for at in later if "-->" in lines[at])
    if line.startswith("|"):
        following = lines[first + 1] if later else ""
        return first + ("|" in following and bool(RULING.fullmatch(following)))
    if RULING.fullmatch(line) or HEADING.match(line) or line.lstrip().startswith("<!--"):
        return first
    return next(
        (at - 1 for at in later if not _continues(lines[at - 1], lines[at])), len(lines) - 1
    )


def _continues(before: str, line: str) -> bool:
    is_mid_sentence = line[:1].islower() and not before.rstrip().endswith(FULL_STOPS)
    return (is_mid_sentence or line[:1].isspace()) and not OPENING.match(line)


def _statements(text: str) -> Iterator[tuple[Passage, ...]]:
    """Each passage that says something itself, preceded by those that it stands under."""
    chain: tuple[Passage, ...] = ()
    for passage in passages(text):
        if passage.is_silent:
            continue
        above = chain
        while above and not above[-1].introduces(passage):
            above = above[:-1]
        if above != chain:
            yield chain
        chain = (*above, passage)
    if chain:
        yield chain


def _joined(kept: list[Passage], text: str) -> str:
    """A passage keeps the blank line before it."""
    parts = (
        f"\n{passage.text}" if text.endswith("\n\n", 0, passage.start) else passage.text
        for passage in kept
    )
    return "\n".join(parts).strip("\n")
