"""What Enter and Tab do inside a list."""

import re

from PySide6.QtGui import QTextCursor

from soul.gui.editor.highlighter import PROSE

ITEM = re.compile(r"([ \t]*)(?:([-*+])|(\d{1,9})([.)]))( +)(\[[ xX]\] )?")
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
        cursor.insertText(" " * step)
    else:
        cursor.movePosition(Move.Right, KEEP, min(step, len(item[1])))
        cursor.removeSelectedText()
    return True


def item_text(line: str) -> str:
    """A list line without its marker; empty for any other line."""
    item = ITEM.match(line)
    return " ".join(line[item.end(5) :].split()) if item else ""


def _content_column_above(cursor: QTextCursor) -> int:
    above = ITEM.match(cursor.block().previous().text())
    return above.end(5) if above else 0


def _item_at(cursor: QTextCursor) -> re.Match[str] | None:
    block = cursor.block()
    return ITEM.match(block.text()) if block.userState() == PROSE else None
