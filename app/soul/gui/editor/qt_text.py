"""Moves text into and out of a Qt document without changing a character of it."""

from PySide6.QtGui import QTextCursor, QTextDocument

from soul.model.base.diffs import Hunk

# Qt starts a new block at each of these. They are shown as characters that no text uses.
BLOCK_BREAKS, STAND_INS = "\u2029\ufdd0\ufdd1", "\ufded\ufdee\ufdef"


def apply_hunks(document: QTextDocument, changes: list[Hunk]) -> None:
    def end_of(line: int) -> int:
        block = document.findBlockByNumber(line)
        return block.position() + block.length() - 1

    cursor = QTextCursor(document)
    cursor.beginEditBlock()
    for start, end, lines in reversed(changes):
        if start:  # a line goes with the break before it, but the first line has none
            first, last = end_of(start - 1), end_of(end - 1)
            new = "".join(f"\n{line}" for line in lines)
        elif end < document.blockCount():
            first, last = 0, document.findBlockByNumber(end).position()
            new = "".join(f"{line}\n" for line in lines)
        else:
            first, last, new = 0, end_of(end - 1), "\n".join(lines)
        cursor.setPosition(first)
        cursor.setPosition(last, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(new)
    cursor.endEditBlock()


def end_of_difference(old: str, new: str) -> int:
    """The offset in `new` after which it reads as `old` does."""
    start = _shared_start(old, new)
    return len(new) - _shared_start(old[start:][::-1], new[start:][::-1])


def moved_line(line: int, changes: list[Hunk]) -> int:
    """Where a line is after the changes. One that was rewritten keeps its place among them."""
    shift = 0
    for start, end, lines in changes:
        if start <= line < end:
            return start + shift + min(line - start, max(len(lines) - 1, 0))
        if end <= line:
            shift += len(lines) - (end - start)
    return line + shift


def _shared_start(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))


def for_qt(text: str) -> str:
    for character, stand_in in zip(BLOCK_BREAKS, STAND_INS, strict=True):
        text = text.replace(character, stand_in)
    return text


def from_qt(text: str) -> str:
    if text.isascii():
        return text
    text = text.replace("\u2029", "\n")
    for character, stand_in in zip(BLOCK_BREAKS, STAND_INS, strict=True):
        text = text.replace(stand_in, character)
    return text
