"""Adds, replaces and removes single lines of memory, leaving every other line as it is."""

import re
from textwrap import dedent, indent

from soul.model.base.fences import FENCE_MARKS
from soul.model.base.messages import SoulError
from soul.model.base.text import one_line
from soul.model.memory.markdown.headings import fitting_heading, new_heading_title
from soul.model.memory.markdown.outline import Heading, Item, Outline, lines_in

LIST_MARKER = re.compile(r"( *)(?:([-*+])|(\d{1,9})([.)]))( +|\t)")

BLOCK_OPENING = rf"^(\d+(?=[.)] )|(?={FENCE_MARKS}|>|#{{1,6}}(?: |$)|<!--|[-*_ ]+$))"


def clean_line(text: str) -> str:
    """Any text as one line that cannot open a block of its own."""
    line = " ".join(text.split())
    line = re.sub(r"^(?:[-*+] )+", "", line)
    if not line:
        raise SoulError("There is nothing to remember: the text is empty.")
    return re.sub(BLOCK_OPENING, r"\1\\", line)


def heading_for(outline: Outline, line: str) -> str:
    """The title that `insert_line` would put `line` under; empty in a file with no headings."""
    if heading := fitting_heading(outline, line):
        return heading.title
    if len(outline.headings) > 1:
        return new_heading_title(outline)
    return outline.headings[0].title if outline.headings else ""


def has_line(outline: Outline, line: str, title: str | None = None) -> bool:
    """With a `title`, only under that heading: the same words may hold for Go and for Python."""
    headings = (outline.heading_over(i.lines.start) for i in outline.items if i.text == line)
    return any(
        not title or (h and h.title.casefold() == _plain(title).casefold()) for h in headings
    )


def _plain(title: str) -> str:
    return one_line(title).lstrip("# ")


def insert_line(text: str, line: str, title: str | None = None) -> str:
    """Add `line` as a list item under the heading `title`, or one that fits, unless it is there."""
    outline = Outline(text)
    if has_line(outline, line, title):
        return text
    title = heading_for(outline, line) if title is None else _plain(title)
    alike = [found for found in outline.headings if found.title.casefold() == title.casefold()]
    heading = next((found for found in alike if found.title == title), next(iter(alike), None))
    if heading or not title:
        body = outline.body_of(heading) if heading else range(len(outline.lines))
        position, added = _in_section(outline, body, line)
    else:
        position = outline.unclosed_from
        section = [*_heading_lines(outline.headings, title), "", _usual_marker(outline) + line]
        added = _set_apart(outline, position, section)
    return "\n".join([*outline.lines[:position], *added, *outline.lines[position:]]) + (
        "\n" if text.endswith("\n") or position == len(outline.lines) else ""
    )


def replace_line(text: str, old: str, new: str) -> str:
    """Reword the item or paragraph that reads `old`, keeping its marker and nested items."""
    outline = Outline(text)
    own = _own_lines(outline, old)
    marker = LIST_MARKER.match(outline.lines[own.start])
    return _spliced(text, own, [(marker[0] if marker else "") + new])


def remove_line(text: str, line: str) -> str:
    """With what is nested under it, which would otherwise pass to the item above."""
    return _spliced(text, _item(Outline(text), line).lines, [])


def nested_under(text: str, line: str) -> str:
    outline = Outline(text)
    nested = range(_own_lines(outline, line).stop, _item(outline, line).lines.stop)
    return dedent("\n".join(outline.lines[nested.start : nested.stop]))


def nest_under(text: str, line: str, nested: str) -> str:
    outline = Outline(text)
    item = _item(outline, line).lines
    marker = LIST_MARKER.match(outline.lines[item.start])
    added = indent(nested, " " * (marker.end() if marker else 0))
    return _spliced(text, range(item.stop, item.stop), added.split("\n")) if nested else text


def _item(outline: Outline, text: str) -> Item:
    found = next((item for item in outline.items + outline.paragraphs if item.text == text), None)
    if found is None:
        raise SoulError("The line “{line}” is no longer in the file.", line=text)
    return found


def _own_lines(outline: Outline, text: str) -> range:
    found = _item(outline, text)
    for end in range(found.lines.start + 1, found.lines.stop):
        if " ".join(" ".join(outline.lines[found.lines.start : end]).split()).endswith(text):
            return range(found.lines.start, end)
    return found.lines


def _spliced(text: str, lines: range, replacement: list[str]) -> str:
    pieces = text.split("\n")
    pieces[lines.start : lines.stop] = replacement
    return "\n".join(pieces)


def _in_section(outline: Outline, body: range, line: str) -> tuple[int, list[str]]:
    end = min(body.stop, outline.unclosed_from)
    taken = lines_in(block[1:] for block in outline.marked_blocks)
    items = [
        item
        for item in outline.items_in(body)
        if not item.depth and item.lines.stop <= end and item.lines.stop not in taken
    ]
    if items and (marker := LIST_MARKER.match(outline.lines[items[-1].lines.start])):
        last = items[-1].lines
        is_loose = len(items) > 1 and items[-2].lines.stop == last.start - 1
        added = [""] * is_loose + [_next_marker(marker) + line]
        return last.stop, _set_apart(outline, last.stop, added, above=False)
    while end > body.start and _is_padding(outline, end - 1):
        end -= 1
    return end, _set_apart(outline, end, [_usual_marker(outline) + line])


def _is_padding(outline: Outline, number: int) -> bool:
    """A blank line, or a rule that closes the section."""
    line = outline.lines[number].strip()
    is_rule = line in ("---", "***") and not outline.lines[number - 1].strip()
    return outline.is_prose(number) and (not line or is_rule)


def _set_apart(outline: Outline, position: int, added: list[str], above: bool = True) -> list[str]:
    before = above and position > 0 and bool(outline.lines[position - 1].strip())
    after = position < len(outline.lines) and bool(outline.lines[position].strip())
    return [""] * before + added + [""] * after


def _next_marker(marker: re.Match[str]) -> str:
    margin, bullet, number, dot, gap = marker.groups()
    return margin + (bullet or f"{int(number) + 1}{dot}") + gap[:4]


def _usual_marker(outline: Outline) -> str:
    found = (LIST_MARKER.match(outline.lines[i.lines.start]) for i in outline.items if not i.depth)
    bullets = [_next_marker(marker) for marker in found if marker and marker[2]]
    return max(dict.fromkeys(bullets), key=bullets.count, default="- ")


def _heading_lines(headings: list[Heading], title: str) -> list[str]:
    """A heading like the file's other top sections."""
    model = min(headings[1:], key=lambda heading: heading.level, default=None)
    if model and model.underlined:
        return [title, "=-"[model.level - 1] * max(3, len(title))]
    return [f"{'#' * (model.level if model else 2)} {title}"]
