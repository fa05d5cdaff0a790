"""Finds where in a section new list items can go without taking on another meaning.

They go into the list that stands directly under the heading, or start one there. Below a
paragraph they could pass for what it introduces, and in a numbered or task list for a step.
"""

import re

from soul.model.memory.markdown.outline import Item, Outline, is_label, lines_in

LIST_MARKER = re.compile(r"( *)(?:([-*+])|(\d{1,9})([.)]))( +|\t)")
TASK = re.compile(r"\[.\]( |$)")
DIVIDER = "---"  # two lists of a kind are one list unless something stands between them


def with_items(outline: Outline, body: range, items: list[str]) -> list[str]:
    """The file's lines, with the lines `items` added to the section `body`."""
    lines, top = outline.lines, _first_written(outline, body)
    joined = plain_items(outline, body) if _is_bullet(items[0]) else []
    if joined:
        at = joined[-1].lines.stop
        is_loose = len(joined) > 1 and joined[-2].lines.stop == joined[-1].lines.start - 1
        continues = bool(outline.items_in(range(at, at + 1)))
        below = [""] * (_is_written(outline, at) and not continues)
        return [*lines[:at], *[""] * is_loose, *items, *below, *lines[at:]]
    if top is None:
        return set_apart(outline, body.start, items)
    is_list = bool(outline.items_in(range(top, top + 1)))
    merges = lines[top][0] in " \t" or (is_list and _is_bullet(lines[top]) == _is_bullet(items[0]))
    return set_apart(outline, top, [*items, "", DIVIDER] if merges else items)


def plain_items(outline: Outline, body: range) -> list[Item]:
    """The bullets that open a section, up to one that introduces others. None in a task list."""
    taken = lines_in(block[1:] for block in outline.marked_blocks)
    run: list[Item] = []
    for item in (item for item in outline.items_in(body) if not item.depth):
        rest = range(run[-1].lines.stop if run else body.start, body.stop)
        if item.lines.start != _first_written(outline, rest):
            break
        if TASK.match(item.text):
            return []
        is_closed = item.lines.stop <= outline.unclosed_from and item.lines.stop not in taken
        if is_label(item.text) or not (is_closed and _is_bullet(outline.lines[item.lines.start])):
            break
        run.append(item)
    return run


def is_open(outline: Outline, body: range) -> bool:
    """Whether a section is empty or opens with plain bullets."""
    return _first_written(outline, body) is None or bool(plain_items(outline, body))


def bullet_for(outline: Outline, body: range = range(0)) -> str:
    """The marker of the list that a new item joins, or else the file's usual one."""
    items = plain_items(outline, body)[-1:] or [item for item in outline.items if not item.depth]
    found = (LIST_MARKER.match(outline.lines[item.lines.start]) for item in items)
    bullets = [marker[1] + marker[2] + marker[5][:4] for marker in found if marker and marker[2]]
    return max(dict.fromkeys(bullets), key=bullets.count, default="- ")


def set_apart(outline: Outline, at: int, added: list[str]) -> list[str]:
    """The file's lines, with `added` before line `at` and a blank line on either side."""
    above, below = ([""] * _is_written(outline, number) for number in (at - 1, at))
    return [*outline.lines[:at], *above, *added, *below, *outline.lines[at:]]


def _first_written(outline: Outline, lines: range) -> int | None:
    return next((number for number in lines if outline.lines[number].strip()), None)


def _is_written(outline: Outline, number: int) -> bool:
    return 0 <= number < len(outline.lines) and bool(outline.lines[number].strip())


def _is_bullet(line: str) -> bool:
    marker = LIST_MARKER.match(line)
    return bool(marker and marker[2])
