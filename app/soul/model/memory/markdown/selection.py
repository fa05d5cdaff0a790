"""Whole lines of a file, on their way to another place."""

from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent

from soul.model.base.messages import SoulError
from soul.model.memory.markdown.carrying import Passage, with_section
from soul.model.memory.markdown.headings import narrowing_headings, narrowing_lead_ins
from soul.model.memory.markdown.insertion import heading_for, item_saying
from soul.model.memory.markdown.outline import Item, Outline, lines_in
from soul.model.memory.markdown.placing import LIST_MARKER, set_apart


@dataclass(frozen=True)
class Selection:
    source: str  # the file's text when they were selected
    lines: range

    @classmethod
    def around(cls, text: str, line: int) -> "Selection":
        """The innermost item, paragraph or code block that has the line."""
        outline = Outline(text)
        blocks = [*(block.lines for block in outline.items + outline.paragraphs), *outline.code]
        return cls(
            text, min((b for b in blocks if line in b), key=len, default=range(line, line + 1))
        )

    @classmethod
    def of_item(cls, text: str, words: str) -> "Selection":
        """The item or paragraph that reads `words`."""
        return cls(text, item_saying(Outline(text), words).lines)

    @cached_property
    def markdown(self) -> str:
        """The lines, below a copy of any lead-in, such as "Never:", that they continue."""
        lines = list[str]()
        for lead in self._lead_ins:
            is_parent = self._first in lead.lines
            marker = is_parent and LIST_MARKER.match(self._outline.lines[lead.lines.start])
            lines += [marker[0] + lead.text] if marker else [lead.text, ""]
        return dedent("\n".join([*lines, *self._own])).strip("\n")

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
        blocks = outline.items + outline.paragraphs
        rest = lines_in(outline.code) | (
            set(range(len(outline.lines))) - lines_in(block.lines for block in blocks)
        )
        texts = [*(outline.lines[line].strip() for line in sorted(rest)), *(b.text for b in blocks)]
        return list(filter(None, texts))

    def removed_from(self, text: str) -> str:
        """Wherever they have moved to. Of the blank lines on both sides, one side's stay."""
        lines, own = text.split("\n"), self._own
        starts = (at for at, line in enumerate(lines) if line == own[0])
        places = [at for at in starts if lines[at : at + len(own)] == own]
        if not places:
            raise SoulError("The line “{line}” is no longer in the file.", line=own[0])
        start = min(places, key=lambda at: abs(at - self.lines.start))
        del lines[start : start + len(own)]
        if start < len(lines) and not lines[start] and not (start and lines[start - 1]):
            del lines[start - 1 if start else 0]
        return "\n".join(lines)

    def added_to(self, text: str, heading: str | None) -> str:
        """Lines that bring their own heading go last, and others under one that fits."""
        outline = Outline(text)
        if heading is None and any(not h.lines.start for h in Outline(self.markdown).headings):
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
        """All of them if one matters, since the inner ones hang on the outer."""
        matters = narrowing_lead_ins(self._outline, self._first)
        return self._outline.lead_ins(self._first) if matters else []

    @property
    def _own(self) -> list[str]:
        return self.source.split("\n")[self.lines.start : self.lines.stop]
