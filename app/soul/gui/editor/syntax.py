"""What a line of Markdown is, as far as that shows from the line and its neighbours."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from PySide6.QtGui import QTextBlock

from soul.model.base.fences import closes_fence, opening_fence

# The state after a block is one of these, or the open fence as `state_after` packs it.
PROSE, FRONT_MATTER, COMMENT = -1, 1, 2

ITEM = re.compile(r"([ \t]*)(?:([-*+])|(\d{1,9})([.)]))( +)(\[[ xX]\] )?")
HEADING = re.compile(r" {0,3}(#{1,6})(?:\s+|$)")
UNDERLINE = re.compile(r"(?:={3,}|-{3,}) *")
RULE = re.compile(r"\s*([-=*_])(?:\s*\1){2,}\s*")
QUOTE = re.compile(r"\s*(?:>\s?)+")
CALLOUT = re.compile(r"\s*> ?(\[!)(\w+)(\][-+]?)")
CALLOUT_TONES = {"tip": "good", "warning": "warning", "caution": "warning", "danger": "bad"}
LONGEST_RUN = 300  # lines that are looked through, for the start of a table, callout or code block


def state_after(line: str, state: int, *, is_first: bool) -> int:
    if state == FRONT_MATTER:
        return PROSE if line.rstrip() in ("---", "...") else state
    if state == COMMENT:
        return PROSE if "-->" in line else state
    if state != PROSE:
        return PROSE if closes_fence(line, "`~"[state % 2] * (state // 2)) else state
    if is_first and line.rstrip() == "---":
        return FRONT_MATTER
    line = line.lstrip()
    if line.startswith("<!--") and "-->" not in line:
        return COMMENT
    if line.startswith(("`", "~")) and (fence := opening_fence(line)):
        return len(fence.marks) * 2 + (fence.marks[0] == "~")
    return PROSE


def enclosure(block: QTextBlock) -> int:
    """The state that a line is in. Those that open and close a fence count as inside it."""
    return max(block.userState(), block.previous().userState())


def is_code(state: int) -> bool:
    return state > COMMENT


def heading_level(block: QTextBlock) -> int:
    line = block.text()
    if not line[:1].strip() or ITEM.match(line) or enclosure(block) != PROSE:
        return 0
    if marks := HEADING.match(line):
        return len(marks[1])
    below = block.next().text()
    return "=-".index(below[0]) + 1 if UNDERLINE.fullmatch(below) else 0


def run_around(block: QTextBlock, belongs: Callable[[QTextBlock], object]) -> list[QTextBlock]:
    """List the lines next to each other that belong together with this one, if it belongs."""

    def walk(at: QTextBlock, step: Callable[[QTextBlock], QTextBlock]) -> Iterator[QTextBlock]:
        while at.isValid() and belongs(at):
            yield at
            at = step(at)

    above = list(islice(walk(block, QTextBlock.previous), LONGEST_RUN))
    return above and [*reversed(above), *islice(walk(block.next(), QTextBlock.next), LONGEST_RUN)]


def is_quoted(block: QTextBlock) -> bool:
    return bool(QUOTE.match(block.text())) and enclosure(block) == PROSE


def callout_tone(block: QTextBlock) -> str:
    """The colour of the callout that a line is in, which is a quote that opens with `[!NOTE]`."""
    lines = run_around(block, is_quoted)
    head = CALLOUT.match(lines[0].text()) if lines else None
    return CALLOUT_TONES.get(head[2].lower(), "accent") if head else ""
