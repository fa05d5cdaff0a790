"""Compares Markdown line by line, to find the part of a text that an agent does not have yet."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec import Struct

from soul.model.agents.formats.markdown import FRONT_MATTER, without_comments
from soul.model.base.fences import closes_fence, opening_fence
from soul.model.base.hidden_text import remove_hidden
from soul.model.base.text import wording

HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|$)")
UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,}) *")
BOLD_LINE = re.compile(r"(\*\*|__)[^*_\n]+\1[:：]? *")
LIST_MARKER = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])\s+")
RULING = re.compile(r"[-=*_|:\s]*")  # a blank line too
# It says nothing itself, and Soul supplies the file that it names in any case.
MAIN_IMPORT = re.compile(r"@(?:\.\.?/)?(?:\.claude/)?(?:AGENTS|CLAUDE|GEMINI)\.md")
# What cannot continue the line before it, and what ends one.
OPENING = re.compile(r"\s*(?:$|[#|<@]|```|~~~|(?:[-*+]|\d{1,9}[.)])\s)")
FULL_STOPS = (".", "!", "?", ":", "。")
# How far out a chunk stands. Headings have their level, and list items add their indent.
BOLD_RANK, PARAGRAPH_RANK, TABLE_HEAD_RANK, LINE_RANK = 7, 10, 11, 12


class Chunk(NamedTuple):
    """A line, or lines that mean nothing apart: a wrapped one, code, a comment, a table's head."""

    start: int
    text: str

    @property
    def is_silent(self) -> bool:
        bare = self.text.strip()
        return bool(RULING.fullmatch(bare) or MAIN_IMPORT.fullmatch(bare)) or _is_comment(bare)

    @property
    def wording(self) -> str:
        """Its words, without what changes when a line is saved elsewhere or escaped."""
        text = remove_hidden(self.text)
        marker = LIST_MARKER.match(text) or HEADING.match(text)
        text = text[marker.end() :] if marker else text
        text = text.replace("&lt;", "<")
        return " ".join(text.split()) if _is_block(text) else wording(text)

    @property
    def rank(self) -> int:
        return _rank(self.text)

    def introduces(self, other: "Chunk", *, is_next: bool) -> bool:
        """Whether `other` stands under it, and could be misread without it.

        Any paragraph can change what the list after it says, and any item what is nested in it.
        """
        rank, other_rank = self.rank, other.rank
        if rank == TABLE_HEAD_RANK:
            return other.text.startswith("|") and other_rank != rank
        if rank == other_rank == PARAGRAPH_RANK:
            return is_next and self.text.rstrip(" *").endswith((":", "："))
        return rank < other_rank and not _is_block(self.text)


Chain = tuple[Chunk, ...]  # a chunk, preceded by all that it stands under
Place = tuple[str, ...]  # a chain in words: its headings as one, then the rest


class Chained(Struct, frozen=True):
    chain: Chain
    places: set[Place]  # with and, where it is only the document's title, without the first heading
    is_lead_in: bool


class KnownText:
    """The texts that an agent has.

    It has a line only if one of them holds the same words under the same headings and lead-ins.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = {text.strip() for text in texts} - {""}

    def missing_part(self, text: str) -> str:
        """The lines that it lacks, under their headings. All of `text`, if it has none of them."""
        if text.strip() in self.texts:
            return ""
        if not self.texts:
            return text.strip()
        statements = _own_statements(text)
        missing = [statement.chain for statement in statements if not self._has(statement)]
        if missing and len(missing) == len(statements):
            return text.strip()
        return _joined(missing, text)

    def first_gap(self, text: str) -> int | None:
        """The offset of the first character of `text` that it lacks."""
        if text.strip() in self.texts:
            return None
        for statement in _statements(text):
            if not self._has(statement):
                chunk = statement.chain[-1]
                endings = (max(chunks(held)).text for held in self.texts)
                begun = (
                    len(ending)
                    for ending in endings
                    if chunk.text.startswith(ending) and ending != chunk.text
                )
                if (length := max(begun, default=0)) or not statement.is_lead_in:
                    return chunk.start + length
        return None

    def has_line(self, line: str, text: str) -> bool:
        """Whether it has `line` wherever that stands in `text`."""
        if text.strip() in self.texts:
            return True
        parts = [part.strip() for part in line.split("\n") if part.strip()]
        found = [s for s in _statements(text) if any(part in s.chain[-1].text for part in parts)]
        return all(map(self._has, found))

    def overlaps(self, text: str) -> bool:
        """Whether it has the words of some line of `text`, under whatever heading."""
        wordings = {place[-1] for place in self._places}
        return any(one.chain[-1].wording in wordings for one in _own_statements(text))

    def _has(self, statement: Chained) -> bool:
        return not self._places.isdisjoint(statement.places)

    @cached_property
    def _places(self) -> set[Place]:
        statements = (statement for text in self.texts for statement in _statements(text))
        return {place for statement in statements for place in statement.places}


def chunks(text: str) -> Iterator[Chunk]:
    lines, first, start = text.split("\n"), 0, 0
    comments_end = text.count("\n", 0, text.rfind("-->") + 1)
    while first < len(lines):
        last = _last_line(lines, first, comments_end)
        chunk = Chunk(start, "\n".join(lines[first : last + 1]))
        yield chunk
        first, start = last + 1, start + len(chunk.text) + 1


def without_silent_comments(text: str) -> str:
    """Remove the comments on lines of their own, which no preview shows. Code stays."""
    if "<!--" not in text:
        return text
    said = (one.text for one in chunks(text) if not _is_comment(one.text))
    return "\n".join(said).strip()


@lru_cache(maxsize=64)  # a chunk is compared with each one under it
def _rank(text: str) -> int:
    if heading := HEADING.match(text):
        return len(heading[1])
    if text.startswith("|") and "\n" in text:
        return TABLE_HEAD_RANK
    if LIST_MARKER.match(text) or text[:1].isspace() or _is_block(text):
        return LINE_RANK + len(text) - len(text.lstrip())
    if "\n" in text and UNDERLINE.fullmatch(underline := text.rpartition("\n")[2]):
        return 1 if "=" in underline else 2
    return BOLD_RANK if BOLD_LINE.fullmatch(text) else PARAGRAPH_RANK


def _is_block(text: str) -> bool:
    """Whether it is code, part of a table, or front matter."""
    return text.lstrip().startswith(("```", "~~~", "|", "---"))


def _is_comment(text: str) -> bool:
    return "<!--" in text and not without_comments(text).strip()


def _last_line(lines: list[str], first: int, comments_end: int) -> int:
    line, later = lines[first], range(first + 1, len(lines))
    if (
        first == 0
        and line.startswith("---")
        and (front := re.match(FRONT_MATTER, "\n".join(lines)))
    ):
        return front[0].rstrip("\n").count("\n")
    marker = LIST_MARKER.match(line)
    if fence := opening_fence(line[marker.end() :] if marker else line):
        return next((at for at in later if closes_fence(lines[at], fence.marks)), len(lines) - 1)
    if first < comments_end and _opens_comment(line):
        return next(at for at in later if "-->" in lines[at])
    following = lines[first + 1] if later else ""
    if line.startswith("|"):
        return first + ("|" in following and bool(RULING.fullmatch(following)))
    if RULING.fullmatch(line) or HEADING.match(line) or line.lstrip().startswith(("<!--", "@")):
        return first
    if UNDERLINE.fullmatch(following) and not OPENING.match(line):
        return first + 1
    return next(
        (at - 1 for at in later if not _continues(lines[at - 1], lines[at])), len(lines) - 1
    )


def _opens_comment(line: str) -> bool:
    return "<!--" in line and "<!--" in re.sub("`[^`]*`", "", line).rpartition("-->")[2]


def _continues(before: str, line: str) -> bool:
    before = before.rstrip()
    is_mid_sentence = before.endswith(",") or (
        line[:1].islower() and not before.endswith(FULL_STOPS)
    )
    goes_on = is_mid_sentence or line[:1].isspace()
    return goes_on and not OPENING.match(line) and not _opens_comment(line)


def _chains(text: str) -> Iterator[Chain]:
    """Yield the chain of each chunk that says something."""
    chain: Chain = ()
    for chunk in chunks(text):
        if UNDERLINE.fullmatch(chunk.text):  # a rule ends a list, but not a section
            chain = tuple(above for above in chain if above.rank < PARAGRAPH_RANK)
        elif not chunk.is_silent:
            chain = (*_above(chunk, chain), chunk)
            yield chain


def _above(chunk: Chunk, previous: Chain) -> Chain:
    """Find what `chunk` stands under, given the chain of the chunk before it."""
    above = previous
    while above and not above[-1].introduces(chunk, is_next=len(above) == len(previous)):
        above = above[:-1]
    return above


@lru_cache(maxsize=16)  # each file is compared with several others, and for every agent
def _statements(text: str) -> list[Chained]:
    chains = list(_chains(text))
    tops = [chain[0] for chain in chains if len(chain) == 1 and chain[0].rank == 1]
    statements = []
    words: Place = ()
    for chain, following in zip(chains, [*chains[1:], ()], strict=False):
        words = (*words[: len(chain) - 1], chain[-1].wording)
        depth = sum(above.rank < BOLD_RANK for above in chain[:-1])
        firsts = (0, 1) if tops == [chain[0]] and _is_title(chain) else (0,)
        # Bringing in a person's own rules joins nested headings in the same way.
        places = {(": ".join(words[at:depth]).lower(), *words[max(at, depth) :]) for at in firsts}
        statements.append(Chained(chain, places, following[:-1] == chain))
    return statements


def _is_title(chain: Chain) -> bool:
    """Whether a text's only top heading is a mere title: it names a file, or has subheadings."""
    return (len(chain) > 1 and chain[1].rank < BOLD_RANK) or chain[0].wording.endswith(".md")


def _own_statements(text: str) -> list[Chained]:
    """List the statements that nothing stands under. The others come along with those."""
    return [statement for statement in _statements(text) if not statement.is_lead_in]


def _joined(chains: list[Chain], text: str) -> str:
    """Write the chains out, with a rule wherever a line would fall under another's lead-in."""
    parts: list[str] = []
    previous: Chain = ()
    for chain in chains:
        for depth, chunk in enumerate(chain):
            if chunk in previous:
                continue
            if _above(chunk, previous) != chain[:depth]:
                parts.append("\n---")
            has_gap = text.endswith("\n\n", 0, chunk.start) or (
                bool(previous) and _continues(previous[-1].text, chunk.text)
            )
            parts.append(f"\n{chunk.text}" if has_gap else chunk.text)
            previous = chain[: depth + 1]
    return "\n".join(parts).strip("\n")
