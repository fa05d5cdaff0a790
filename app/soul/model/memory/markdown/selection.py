"""Whole lines of a file, on their way to another place."""

from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent

from soul.model.base.messages import SoulError
from soul.model.memory.markdown.carrying import Passage, with_section
from soul.model.memory.markdown.headings import narrowing_headings, narrowing_lead_ins
from soul.model.memory.markdown.insertion import heading_for, insert_line, nest_under, nested_under
from soul.model.memory.markdown.outline import Item, Outline, lines_in
from soul.model.memory.markdown.placing import LIST_MARKER, TASK, set_apart


@dataclass(frozen=True)
class Selection:
    source: str  # the file's text when they were selected
    lines: range

    @classmethod
    def around(cls, text: str, line: int) -> "Selection":
        """Select the innermost item, paragraph or code block that has the line."""
        outline = Outline(text)
        blocks = [*(block.lines for block in outline.blocks), *outline.code]
        return cls(
            text, min((b for b in blocks if line in b), key=len, default=range(line, line + 1))
        )

    @cached_property
    def markdown(self) -> str:
        """The lines, below a copy of any lead-in, such as "Never:", that they continue."""
        lines = list[str]()
        for lead in self._lead_ins:
            is_parent = self._first in lead.lines
            marker = is_parent and LIST_MARKER.match(self._outline.lines[lead.lines.start])
            lines += [marker[0] + lead.text] if marker else [lead.text, ""]
        return dedent("\n".join([*lines, *self._titled])).strip("\n")

    @property
    def heading(self) -> str | None:
        """The headings above the lines that may limit or reverse them, as one title."""
        over = self._outline.heading_over(self._first)
        if over and self._first in over.lines:
            return None
        return ": ".join(h.title for h in narrowing_headings(self._outline, over)) or None

    @property
    def is_narrowed(self) -> bool:
        return bool(self._lead_ins or self.heading)

    @property
    def statements(self) -> list[str]:
        """The words of each item and paragraph, and every other line as it is."""
        outline = Outline(self.markdown)
        blocks = outline.blocks
        rest = lines_in(outline.code) | (
            set(range(len(outline.lines))) - lines_in(block.lines for block in blocks)
        )
        texts = [*(outline.lines[line].strip() for line in sorted(rest)), *(b.text for b in blocks)]
        return list(filter(None, texts))

    def rows_in(self, text: str) -> range:
        """Find the lines in a newer text of their file, as near as can be to where they were."""
        lines, own = text.split("\n"), self._own
        starts = (at for at, line in enumerate(lines) if line == own[0])
        places = [at for at in starts if lines[at : at + len(own)] == own]
        if not places:
            raise SoulError("The line “{line}” is no longer in the file.", line=own[0])
        start = min(places, key=lambda at: abs(at - self.lines.start))
        return range(start, start + len(own))

    def removed_from(self, text: str) -> str:
        """Take the lines out. Of the blank lines on both sides, one side's stay."""
        lines, start = text.split("\n"), self.rows_in(text).start
        del lines[start : start + len(self._own)]
        if start < len(lines) and not lines[start] and not (start and lines[start - 1]):
            del lines[start - 1 if start else 0]
        return "\n".join(lines)

    def replaced_in(self, text: str, line: str) -> str:
        """Put one item in the place of the lines, under their heading if they begin with one."""
        lines, rows = text.split("\n"), self.rows_in(text)
        titles = [h.lines for h in Outline("\n".join(self._own)).headings if not h.lines.start]
        kept = [*self._own[: titles[0].stop], ""] if titles else []
        lines[rows.start : rows.stop] = [*kept, f"- {line}"]
        return "\n".join(lines)

    def added_to(self, text: str, heading: str | None) -> str:
        """Add the lines to a text: last if they bring a heading, or else under one that fits."""
        outline, own = Outline(text), Outline(self.markdown)
        if not self.is_narrowed and own.items and len(own.items[0].lines) == len(own.lines):
            words = own.items[0].text  # a single item joins a list in that list's style
            if words and not TASK.match(words):
                nested = nested_under(self.markdown, words)
                return nest_under(insert_line(text, words, heading), words, nested)
        if heading is None and any(not h.lines.start for h in own.headings):
            return "\n".join([*set_apart(outline, outline.unclosed_from, [self.markdown]), ""])
        chosen = self.heading if heading is None else heading
        title = heading_for(outline, self.markdown) if chosen is None else chosen
        passage = Passage(title, self.markdown, "")
        return with_section(outline, title, [passage], is_chosen=chosen is not None)

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self.source)

    @property
    def _first(self) -> int:
        written = (at for at, line in zip(self.lines, self._own, strict=False) if line.strip())
        return next(written, self.lines.start)

    @property
    def _lead_ins(self) -> list[Item]:
        # All of them if one matters, since the inner ones hang on the outer.
        matters = narrowing_lead_ins(self._outline, self._first)
        return self._outline.lead_ins(self._first) if matters else []

    @property
    def _titled(self) -> list[str]:
        """The lines. If they begin with a heading, those above it that may limit it come first."""
        over = self._outline.heading_over(self._first)
        if not (over and over.lines.start == self._first):
            return self._own
        above = (h for h in narrowing_headings(self._outline, over) if h is not over)
        return [*(f"{'#' * h.level} {h.title}\n" for h in above), *self._own]

    @property
    def _own(self) -> list[str]:
        return self.source.split("\n")[self.lines.start : self.lines.stop]
