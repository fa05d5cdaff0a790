"""Adds, replaces and removes single lines of memory, leaving every other line as it is."""

import re
from textwrap import dedent, indent

from soul.model.base.fences import FENCE_MARKS
from soul.model.base.messages import SoulError
from soul.model.base.text import one_line, wording
from soul.model.memory.markdown import headings, placing
from soul.model.memory.markdown.outline import Heading, Item, Outline

BLOCK_OPENING = rf"^(\d+(?=[.)] )|(?={FENCE_MARKS}|>|#{{1,6}}(?: |$)|<!--|[-*_ ]+$))"


def clean_line(text: str) -> str:
    """Make any text one line that cannot open a block of its own."""
    line = " ".join(text.split())
    line = re.sub(r"^(?:[-*+] )+", "", line)
    if not line:
        raise SoulError("There is nothing to remember: the text is empty.")
    return re.sub(BLOCK_OPENING, r"\1\\", line)


def heading_for(outline: Outline, line: str) -> str:
    """The title that `insert_line` would put `line` under; empty if it needs none."""
    if heading := headings.fitting_heading(outline, line):
        return heading.title
    has_sections = any(heading is not outline.title for heading in outline.headings)
    if has_sections or not placing.is_open(outline, top_of(outline)):
        return headings.new_heading_title(outline)
    return outline.title.title if outline.title else ""


def top_of(outline: Outline) -> range:
    """The lines above all sections: those under the file's title, if it opens with one."""
    first = next(iter(outline.headings), None)
    if first and first is outline.title:
        return outline.body_of(first)
    return range(outline.front_matter.stop, first.lines.start if first else len(outline.lines))


def heading_named(outline: Outline, title: str, *, is_chosen: bool = True) -> Heading | None:
    """Find the least narrowed heading of this name. Only a person may pick a narrow one."""
    alike = [found for found in outline.headings if found.title.casefold() == title.casefold()]
    allowed = [
        found for found in alike if is_chosen or not headings.narrowing_headings(outline, found)
    ]
    return min(
        allowed,
        key=lambda found: (found.title != title, len(headings.narrowing_headings(outline, found))),
        default=None,
    )


def has_line(outline: Outline, line: str, title: str | None = None) -> bool:
    """Whether an item says `line`. The same words after "Never:" do not.

    With a `title`, only under that heading: the same words may hold for Go and for Python.
    """
    starts = (item.lines.start for item in outline.items if wording(item.text) == wording(line))
    namesakes = (
        outline.heading_over(at) for at in starts if not headings.narrowing_lead_ins(outline, at)
    )
    return any(
        not title or (h and h.title.casefold() == _plain(title).casefold()) for h in namesakes
    )


def _plain(title: str) -> str:
    return one_line(title).lstrip("# ")


def insert_line(text: str, line: str, title: str | None = None) -> str:
    """Add `line` as a list item under the heading `title`, or one that fits, unless it is there."""
    outline = Outline(text)
    if has_line(outline, line, title):
        return text
    name = heading_for(outline, line) if title is None else _plain(title)
    heading = heading_named(outline, name, is_chosen=title is not None)
    if heading or not name:
        body = outline.body_of(heading) if heading else top_of(outline)
        lines = placing.with_items(outline, body, [placing.bullet_for(outline, body) + line])
    else:
        section = [*heading_lines(outline, name), "", placing.bullet_for(outline) + line]
        lines = placing.set_apart(outline, outline.unclosed_from, section)
    ends_as_before = lines[-1:] == outline.lines[-1:]
    return "\n".join(lines) + ("" if ends_as_before and not text.endswith("\n") else "\n")


def supersede_line(text: str, old: str, new: str) -> str:
    """Put another rule in the place of `old`, or elsewhere if that place would change it."""
    outline = Outline(text)
    if old == new or not headings.setting_of(outline, item_saying(outline, old).lines.start):
        return replace_line(text, old, new)
    return nest_under(insert_line(remove_line(text, old), new), new, nested_under(text, old))


def replace_line(text: str, old: str, new: str) -> str:
    """Reword the item or paragraph that reads `old`, keeping its marker and nested items."""
    outline = Outline(text)
    own = _own_lines(outline, old)
    marker = placing.LIST_MARKER.match(outline.lines[own.start])
    return _spliced(text, own, [(marker[0] if marker else "") + new])


def remove_line(text: str, line: str) -> str:
    """Remove a line with what is nested under it, which would pass to the item above."""
    return _spliced(text, item_saying(Outline(text), line).lines, [])


def nested_under(text: str, line: str) -> str:
    outline = Outline(text)
    nested = range(_own_lines(outline, line).stop, item_saying(outline, line).lines.stop)
    return dedent("\n".join(outline.lines[nested.start : nested.stop]))


def nest_under(text: str, line: str, nested: str) -> str:
    outline = Outline(text)
    item = item_saying(outline, line).lines
    marker = placing.LIST_MARKER.match(outline.lines[item.start])
    added = indent(nested, " " * (marker.end() if marker else 0))
    return _spliced(text, range(item.stop, item.stop), added.split("\n")) if nested else text


def item_saying(outline: Outline, text: str) -> Item:
    """The item or paragraph with these words; of several, one that no lead-in narrows."""
    alike = (item for item in outline.blocks if wording(item.text) == wording(text))
    found = min(
        alike,
        key=lambda item: (
            item.text != text,
            bool(headings.narrowing_lead_ins(outline, item.lines.start)),
        ),
        default=None,
    )
    if found is None:
        raise SoulError("The line “{line}” is no longer in the file.", line=text)
    return found


def _own_lines(outline: Outline, text: str) -> range:
    return outline.own_lines(item_saying(outline, text))


def _spliced(text: str, lines: range, replacement: list[str]) -> str:
    pieces = text.split("\n")
    pieces[lines.start : lines.stop] = replacement
    return "\n".join(pieces)


def heading_lines(outline: Outline, title: str) -> list[str]:
    """Write a heading like the file's other top sections, so that it is under none."""
    sections = (heading for heading in outline.headings if heading is not outline.title)
    model = min(sections, key=lambda heading: heading.level, default=None)
    if model and model.underlined:
        return [title, "=-"[model.level - 1] * max(3, len(title))]
    return [f"{'#' * (model.level if model else 2)} {title}"]
