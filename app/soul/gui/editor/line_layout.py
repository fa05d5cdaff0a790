"""Room between lines, and list items that wrap under their text rather than their marker.

Qt's rich text layout can do both, but walks the whole document on each key. The plain one does
neither, so the lines on screen are laid out again here, and it takes their size from that.
"""

from typing import NamedTuple

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument, QTextLine
from PySide6.QtWidgets import QPlainTextDocumentLayout

from soul.gui.editor import syntax

LINE_GAP, HEADING_GAP, CODE_PADDING = 5, 9, 10
NARROWEST_LINE, HIDDEN_HEIGHT = 60, 2


def is_arranged(block: QTextBlock) -> bool:
    # Qt puts a first line at the very top.
    layout = block.layout()
    return layout.lineCount() > 0 and layout.lineAt(0).y() > 0


def x_of(line: QTextLine, position: int) -> float:
    x: float = line.cursorToX(position)[0]  # type: ignore[index]  # PySide's stub is wrong
    return x


def hanging_indent(text: str, state: int) -> int:
    """Find where a line's words begin, so that its wrapped rows can start there."""
    lead = syntax.ITEM.match(text) or syntax.QUOTE.match(text)
    return lead.end() if lead and state == syntax.PROSE else len(text) - len(text.lstrip())


class Tail(NamedTuple):
    """The last row of a line, without a list's marker. Most keys change nothing else."""

    text_before: str
    left: float
    top: float
    ascent: float


class LineLayout(QPlainTextDocumentLayout):
    retyped = Signal(bool)  # at the same height; true if its tail begins as it did
    rewrapped = Signal()  # it has another height, and the lines above it are as they were

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.width = 0
        self.typing = QTextCursor()  # its line is arranged as it changes
        self.tail: Tail | None = None  # of that line, unless an input method is composing in it
        self.rooms: list[tuple[QTextCursor, int]] = []  # kept free above these lines
        self._document = document
        self._count = document.blockCount()
        self._last_typed = (-1, 0.0)  # the line, and its height

    def arrange(self, block: QTextBlock, drawn_height: int | None = None) -> None:
        """Lay a line out. One whose text is hidden may be given the height of what is drawn."""
        text, state, layout = block.text(), syntax.enclosure(block), block.layout()
        inset = CODE_PADDING if syntax.is_code(state) else 0
        left = self._document.documentMargin() + inset
        right = self.width - left
        hang = hanging_indent(text, state)
        gap = HEADING_GAP if not hang and syntax.heading_level(block) else LINE_GAP
        y, text_start = float(gap if text or inset else 1), hang
        if drawn_height is not None:
            y = max(drawn_height - HIDDEN_HEIGHT, 0.1)
        y += sum(room for cursor, room in self.rooms if cursor.block() == block)
        layout.setTextOption(self._document.defaultTextOption())
        layout.setCacheEnabled(True)  # or each question about a position shapes the text again
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(max(right - left, NARROWEST_LINE))
            line.setPosition(QPointF(left, y))
            y += round(line.height()) + LINE_GAP - 1
            if hang:
                left, hang = min(x_of(line, hang), right / 2), 0
        layout.endLayout()
        block.setLineCount(layout.lineCount())
        if block == self.typing.block():
            self._last_typed = (block.blockNumber(), y)
            row = layout.lineAt(layout.lineCount() - 1)
            start = max(row.textStart(), text_start)
            tail = Tail(text[:start], x_of(row, start), row.y(), row.ascent())
            self.tail = None if layout.preeditAreaText() else tail

    def announce(self) -> None:
        self.documentSizeChanged.emit(self.documentSize())
        self.requestUpdate()

    def documentChanged(self, position: int, removed: int, added: int) -> None:
        block, count, before = self.typing.block(), self._document.blockCount(), self._last_typed
        is_within = block.contains(position) and block.contains(position + max(added - 1, 0))
        if count == self._count and is_within and block.isVisible():
            tail = self.tail
            self.arrange(block)
            if self._last_typed == before:
                self.retyped.emit(self.tail == tail)
            elif self._last_typed[0] == before[0]:
                self.documentSizeChanged.emit(self.documentSize())
                self.rewrapped.emit()
            else:
                self.announce()
        else:
            start = block.position()
            if count != self._count or position - block.length() < start < position + added:
                self._count, self._last_typed = count, (-1, 0.0)
            super().documentChanged(position, removed, added)
