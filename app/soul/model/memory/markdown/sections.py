"""A file as its sections, and rearranging its lines."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from soul.model.base.text import estimate_tokens
from soul.model.memory.markdown.outline import Outline

MARKS = re.compile(r"`|\*\*|\[(?=[^\]]*\]\()|\]\([^)]*\)")


class Section(NamedTuple):
    title: str  # without its marks
    level: int
    depth: int  # how many sections it is in
    lines: range  # its heading, and all up to the next one that is not under it
    body: range  # without its heading, or the blank lines at its end
    tokens: int

    @property
    def anchor(self) -> str:
        """The heading as a link names it."""
        return re.sub(r"[^\w -]", "", self.title.lower()).replace(" ", "-")


class Moved(NamedTuple):
    text: str
    by: int  # lines


def sections_of(text: str) -> Sequence[Section]:
    outline = Outline(text)
    ends = dict.fromkeys(outline.headings, len(outline.lines))
    for before, heading in zip(outline.headings, outline.headings[1:], strict=False):
        ends |= {h: heading.lines.start for h in outline.paths[before] if h.level >= heading.level}
    sections = []
    for heading, stop in ends.items():
        start, last = heading.lines.start, stop
        while last > heading.lines.stop and not outline.lines[last - 1].strip():
            last -= 1
        title, depth = " ".join(MARKS.sub("", heading.title).split()), len(outline.paths[heading])
        tokens = estimate_tokens("\n".join(outline.lines[start:stop]))
        body = range(heading.lines.stop, last)
        sections.append(Section(title, heading.level, depth - 1, range(start, stop), body, tokens))
    return sections


def section_at(sections: Sequence[Section], line: int) -> Section | None:
    """Find the innermost section that has the line."""
    return next((section for section in reversed(sections) if line in section.lines), None)


def move_lines(text: str, lines: range, *, down: bool) -> Moved:
    """Move lines past one line. The break that ends the file stays at its end."""
    line = lines.stop if down else lines.start - 1
    count = text.removesuffix("\n").count("\n") + 1
    if not 0 <= line < count or lines.stop > count:
        return Moved(text, 0)
    return _swapped(text, lines, range(line, line + 1))


def move_section(text: str, sections: Sequence[Section], section: Section, *, down: bool) -> Moved:
    """Move a section past its neighbour of the same level, keeping the gap between."""
    for other in sections:
        upper, lower = (section, other) if down else (other, section)
        if other.level == section.level and upper.lines.stop == lower.lines.start:
            return _swapped(text, *(range(s.lines.start, s.body.stop) for s in (section, other)))
    return Moved(text, 0)


def _swapped(text: str, own: range, other: range) -> Moved:
    lines = text.split("\n")
    upper, lower = sorted((own, other), key=lambda span: span.start)
    lines[upper.start : lower.stop] = [
        *lines[lower.start : lower.stop],
        *lines[upper.stop : lower.start],
        *lines[upper.start : upper.stop],
    ]
    by = other.stop - own.stop if own is upper else other.start - own.start
    return Moved("\n".join(lines), by)
