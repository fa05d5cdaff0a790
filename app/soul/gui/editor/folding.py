"""Folded lines are blocks that Qt hides. Nothing else remembers a fold, so none can go stale."""

from collections.abc import Iterator

from PySide6.QtGui import QKeyEvent, QKeySequence, QTextBlock, QTextCursor, QTextDocument

Key, Move = QKeySequence.StandardKey, QTextCursor.MoveOperation
# Each move that follows the direction of its line, with the keys that move and that select.
SIDEWAYS = {
    Move.Right: (Key.MoveToNextChar, Key.SelectNextChar),
    Move.Left: (Key.MoveToPreviousChar, Key.SelectPreviousChar),
    Move.WordRight: (Key.MoveToNextWord, Key.SelectNextWord),
    Move.WordLeft: (Key.MoveToPreviousWord, Key.SelectPreviousWord),
}


def is_folded(block: QTextBlock) -> bool:
    """Whether the lines after this one are hidden."""
    return not block.next().isVisible()


def hidden_after(block: QTextBlock) -> range:
    first = block.blockNumber() + 1
    while is_folded(block):
        block = block.next()
    return range(first, block.blockNumber() + 1)


def unfold_at(block: QTextBlock) -> None:
    """Open the fold that hides a line, or that follows it."""
    while not block.isVisible():
        block = block.previous()
    set_hidden(block.document(), hidden_after(block), hidden=False)


def step_over_fold(cursor: QTextCursor, event: QKeyEvent) -> QTextCursor | None:
    """Where a sideways key leads if it enters a fold; None for any other key or place.

    Qt would repeat the move until it is out. Right goes backwards in a right-to-left line, so
    between lines of both directions it never is.
    """
    pressed = ((move, key) for move, keys in SIDEWAYS.items() for key in keys if event.matches(key))
    move, key = next(pressed, (None, None))
    if move is None:
        return None
    mode = cursor.MoveMode.KeepAnchor if key == SIDEWAYS[move][1] else cursor.MoveMode.MoveAnchor
    moved = QTextCursor(cursor)
    moved.movePosition(move, mode)
    above = moved.block()
    if above.isVisible():
        return None
    while not above.isVisible():
        above = above.previous()
    below = above.document().findBlockByNumber(hidden_after(above).stop)
    is_onward = moved.position() > cursor.position() and below.isValid()
    moved.setPosition(
        below.position() if is_onward else above.position() + above.length() - 1, mode
    )
    return moved


def set_hidden(document: QTextDocument, lines: range, *, hidden: bool) -> None:
    if blocks := list(blocks_in(document, lines)):
        for block in blocks:
            block.setVisible(not hidden)
            block.setLineCount(0 if hidden else 1)
        start = max(blocks[0].position() - 1, 0)  # with the line that bears the pill
        document.markContentsDirty(start, blocks[-1].position() + blocks[-1].length() - start)


def blocks_in(document: QTextDocument, lines: range) -> Iterator[QTextBlock]:
    block = document.findBlockByNumber(lines.start)
    for _ in range(lines.start, min(lines.stop, document.blockCount())):
        yield block
        block = block.next()
