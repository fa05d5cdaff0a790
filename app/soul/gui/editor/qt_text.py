"""Moves text into and out of a Qt document unchanged, and undoes only what the person typed."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QTextCursor, QTextDocument

from soul.model.base.merge import Hunk, merge

DEPTH = 200
PAUSE_SECONDS = 1.0
# Qt starts a new block at each of these. They are shown as characters that no text uses.
BLOCK_BREAKS, STAND_INS = "\u2029\ufdd0\ufdd1", "\ufded\ufdee\ufdef"


class TextChange(NamedTuple):
    before: str
    after: str


class TypingHistory:
    """Undo for typing alone. Qt's own would also take back what an agent wrote meanwhile."""

    def __init__(self) -> None:
        self._done: deque[TextChange] = deque(maxlen=DEPTH)
        self._undone: deque[TextChange] = deque(maxlen=DEPTH)
        self._burst: tuple[float, int] | None = None  # its last key, and what that added
        self._before: str | None = None  # the step that is under way

    def record(self, before: Callable[[], str], added: int, now: float) -> None:
        """Note a key. Keys in a row are one step, until a pause or a turn to deleting.

        `added` is 1 or -1 for a single key. The text is asked for only when a step begins.
        """
        is_key = abs(added) == 1
        if not (self._burst and now - self._burst[0] < PAUSE_SECONDS and self._burst[1] == added):
            self.end_step(text := before())
            self._before = text
            self._undone.clear()
        self._burst = (now, added) if is_key else None

    def end_step(self, text: str) -> None:
        """Close the current undo step, before anything but typing changes the text."""
        if self._before is not None:
            self._done.append(TextChange(self._before, text))
        self._before = self._burst = None

    def undo(self, text: str) -> str:
        return self._travel(text, self._done, self._undone)

    def redo(self, text: str) -> str:
        return self._travel(text, self._undone, self._done)

    def _travel(self, text: str, source: deque[TextChange], target: deque[TextChange]) -> str:
        # A step whose lines someone else has changed since is passed over.
        self.end_step(text)
        while source:
            step = source.pop()
            merged = merge(step.after, step.before, text)
            if not merged.conflicts and merged.text != text:
                target.append(TextChange(text, merged.text))
                return merged.text
        return text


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
