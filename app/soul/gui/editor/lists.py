"""What Enter and Tab do inside a list."""

import re

from PySide6.QtGui import QTextBlock, QTextCursor

from soul.gui.editor.syntax import ITEM, PROSE

Move = QTextCursor.MoveOperation
KEEP = QTextCursor.MoveMode.KeepAnchor


def break_line(cursor: QTextCursor) -> None:
    """Continue the list, or end it on an empty item."""
    cursor.removeSelectedText()
    item = _item_at(cursor)
    if item is None or cursor.positionInBlock() < item.end():
        cursor.insertText("\n")
    elif item.end() == len(item.string):
        cursor.movePosition(Move.StartOfBlock, KEEP)
        cursor.removeSelectedText()
    else:
        indent, bullet, number, dot, gap, task = item.groups()
        marker = bullet or f"{int(number) + 1}{dot}"
        cursor.insertText(f"\n{indent}{marker}{gap}{'[ ] ' if task else ''}")


def shift_item(cursor: QTextCursor, *, deeper: bool) -> bool:
    """Nest or lift an item when the cursor is at its start. Elsewhere Tab moves the focus."""
    item = _item_at(cursor)
    if item is None or cursor.positionInBlock() != item.end() or not (deeper or item[1]):
        return False
    step = item.end(5) - item.end(1)
    if deeper and len(item[1]) >= _content_column_above(cursor):
        return False
    cursor.movePosition(Move.StartOfBlock)
    if deeper:
        # A nested list that does not start at 1 would be read as part of the line above.
        above = ITEM.match(cursor.block().previous().text())
        is_first = item[3] and above and len(above[1]) <= len(item[1])
        cursor.movePosition(Move.Right, KEEP, item.end(3) if is_first else 0)
        cursor.insertText(" " * step + (f"{item[1]}1" if is_first else ""))
    else:
        cursor.movePosition(Move.Right, KEEP, min(step, len(item[1])))
        cursor.removeSelectedText()
    return True


def toggle_task(block: QTextBlock) -> None:
    """Tick or clear a line's box. An item that has none gets one."""
    cursor = QTextCursor(block)
    if item := _item_at(cursor):
        cursor.setPosition(block.position() + item.end(5))
        cursor.setPosition(block.position() + item.end(), KEEP)
        cursor.insertText("[x] " if item[6] == "[ ] " else "[ ] ")


def is_in_item(block: QTextBlock) -> bool:
    """Whether a line belongs to a list item, however that is wrapped."""
    while _continues(block):
        block = block.previous()
    return block.userState() == PROSE and ITEM.match(block.text()) is not None


def _continues(block: QTextBlock) -> bool:
    line = block.text()
    return line[:1] in (" ", "\t") and bool(line.strip()) and not ITEM.match(line)


def _content_column_above(cursor: QTextCursor) -> int:
    above = ITEM.match(cursor.block().previous().text())
    return above.end(5) if above else 0


def _item_at(cursor: QTextCursor) -> re.Match[str] | None:
    block = cursor.block()
    return ITEM.match(block.text()) if block.userState() == PROSE else None
