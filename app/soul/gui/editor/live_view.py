"""Shows Markdown much as it would be rendered, except on the cursor's line."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from PySide6 import QtGui
from PySide6.QtCore import QPoint, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtWidgets import QPlainTextEdit

from soul.gui.editor.folding import blocks_in, unfold_at
from soul.gui.editor.highlighter import MarkdownHighlighter
from soul.gui.editor.line_layout import LineLayout, hanging_indent, is_arranged, x_of
from soul.gui.editor.ornaments import Ornaments
from soul.gui.editor.syntax import enclosure, is_quoted, run_around
from soul.gui.editor.tables import TableRow, Tables, may_be_a_row
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import qt_length

WIDEST_LINE = 54  # times the size of the text
OVERHANG = 2  # pixels by which a letter or the cursor may reach out of its row


def lines_of(cursor: QtGui.QTextCursor) -> range:
    if cursor.isNull():
        return range(0)
    find = cursor.document().findBlock
    first, last = find(cursor.selectionStart()), find(cursor.selectionEnd())
    return range(first.blockNumber(), last.blockNumber() + 1)


class LiveView(QPlainTextEdit):
    line_changed = Signal()  # the cursor is on another line
    box_clicked = Signal(object)  # the block

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setProperty("role", "markdown")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Its room is always kept, or the bar's coming would re-wrap the lines that called it.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.setEnabled(False)  # the style sheet hides a disabled handle
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        self.hint = ""  # Qt's own placeholder would cover what an input method is composing
        self.line = 0  # the cursor's
        self._theme = theme
        self._surface = ""
        self._is_pressed = False
        self._shows_one_line = False
        self._retyped: tuple[QRect, QRectF] | None = None  # a tail to be drawn, and its line's area
        self._document = document = QtGui.QTextDocument(self)
        self._layout = LineLayout(document)
        document.setDocumentLayout(self._layout)
        document.setDefaultFont(theme.font("editor"))
        self.setDocument(document)
        self._tables = Tables(theme)
        document.contentsChange.connect(self._note_change)  # before the highlighter asks
        self._highlighter = MarkdownHighlighter(document, theme, self._tables)
        self._highlighter.rehighlight()  # or Qt does it later, and skips all changes until then
        self._ornaments = Ornaments(theme)
        self._layout.retyped.connect(self._redraw_typed)
        self._layout.rewrapped.connect(self._redraw_from_typed)
        self.cursorPositionChanged.connect(self._follow_cursor)
        self.selectionChanged.connect(self._follow_cursor)
        theme.changed.connect(self._restyle)

    @property
    def line_in_view(self) -> int:
        """The cursor's line, or the top one if the cursor has been scrolled away."""
        return self.line if self._shows_cursor else self.firstVisibleBlock().blockNumber()

    def paint_surface(self, colour: str) -> None:
        """Fill the background, so that Qt need not draw what lies under it on each key."""
        self._surface = colour
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def area_of(self, block: QtGui.QTextBlock) -> QRectF:
        area = self.blockBoundingGeometry(block).translated(self.contentOffset())
        area.setWidth(self._layout.width)
        return area

    def text_left(self, block: QtGui.QTextBlock) -> float:
        hang = hanging_indent(block.text(), enclosure(block))
        return self.contentOffset().x() + x_of(block.layout().lineAt(0), hang)

    def make_room(self, rooms: Mapping[int, int]) -> None:
        """Keep so many pixels free above these lines, and above no others."""
        old = self._layout.rooms
        blocks = {line: self._document.findBlockByNumber(line) for line in rooms}
        new = [
            (QtGui.QTextCursor(block), rooms[line])
            for line, block in blocks.items()
            if block.isValid()
        ]
        if [(c.blockNumber(), room) for c, room in old] != [
            (c.blockNumber(), room) for c, room in new
        ]:
            self._layout.rooms = new
            for cursor, _ in (*old, *new):
                cursor.block().clearLayout()
            self._arrange([cursor.block() for cursor, _ in (*old, *new)])

    def scroll_to(self, line: int, lines_above: int = 0) -> None:
        block = self._document.findBlockByNumber(line)
        # Scrolling stops where the last page is full, which depends on how high its lines are.
        self._arrange(blocks_in(self._document, range(line, line + self._lines_a_page)))
        self.verticalScrollBar().setValue(block.firstLineNumber() - lines_above)

    def ensureCursorVisible(self) -> None:
        # Qt's own may stop a line short, since it overlooks the room above the top one.
        super().ensureCursorVisible()
        if self.cursorRect().bottom() >= self.viewport().height():
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + 1)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        rect, retyped, self._retyped = event.rect(), self._retyped, None
        with QtGui.QPainter(self.viewport()) as painter:
            if self._surface:
                painter.fillRect(rect, self._theme.colour(self._surface))
            if retyped and retyped[0].contains(rect):
                self._ornaments.paint_band(painter, self._layout.typing.block(), retyped[1])
            else:
                self._paint_behind(painter, rect)
        super().paintEvent(event)

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        spare = self.viewportMargins().right() + self.viewport().width()
        spare = max(spare - WIDEST_LINE * self._theme.size("editor"), 0)
        if spare != self.viewportMargins().right():
            self.setViewportMargins(0, 0, spare, 0)
        self._layout.width = self.viewport().width()
        self._tables.fit(self._layout.width)
        super().resizeEvent(event)

    def focusInEvent(self, event: QtGui.QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() != Qt.FocusReason.MouseFocusReason:
            self._reveal()

    def focusOutEvent(self, event: QtGui.QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._is_pressed = False
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._reveal()

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        block, at = self.cursorForPosition(event.position().toPoint()).block(), event.position()
        area, is_left = self.area_of(block), event.button() == Qt.MouseButton.LeftButton
        if is_left and self._ornaments.pill(block, area).contains(at):
            unfold_at(block)
        elif (
            is_left
            and self._ornaments.box(block, area).contains(at)
            and not self._highlighter.reveals(block)
        ):
            self.box_clicked.emit(block)
        elif is_left and not event.modifiers() and (row := self._table_row(block)):
            cursor, column = QtGui.QTextCursor(block), row.column_at(at.x(), block.text())
            cursor.setPosition(block.position() + qt_length(block.text()[:column]))
            self.setTextCursor(cursor)
        else:
            self._is_pressed = is_left  # marks that appeared now would move the text away
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._is_pressed = False
        self._reveal()

    @property
    def _is_composing(self) -> bool:
        return bool(self.textCursor().block().layout().preeditAreaText())

    @property
    def _shows_cursor(self) -> bool:
        return self.viewport().rect().intersects(self.cursorRect())

    @property
    def _lines_a_page(self) -> int:
        return self.viewport().height() // self._theme.size("editor")

    def _paint_behind(self, painter: QtGui.QPainter, rect: QRect) -> None:
        whole, marks = self.viewport().rect(), self._highlighter
        shown = list(self._blocks_within(rect))
        if not all(is_arranged(block) for block, _ in shown):
            was_in_view = self._shows_cursor
            self._arrange([block for block, _ in self._blocks_within(whole)])
            if was_in_view and not whole.contains(self.cursorRect()):
                QTimer.singleShot(0, self, self.ensureCursorVisible)
            shown = list(self._blocks_within(rect))
        for block, area in shown:
            revealed = marks.reveals(block)
            selected = revealed and marks.revealed.hasSelection()
            self._ornaments.paint(painter, block, area, revealed=revealed, selected=selected)
            if row := self._table_row(block):
                own = area.adjusted(0, area.height() - row.height, 0, 0)  # less a note's room
                row.paint(painter, own, self._theme)
        if self._document.isEmpty() and not self._is_composing:
            painter.setPen(self._theme.colour("muted"))
            painter.drawText(whole.adjusted(6, 4, -4, 0), Qt.TextFlag.TextWordWrap, self.hint)

    def _redraw_typed(self, is_in_tail: bool) -> None:
        block, tail = self._layout.typing.block(), self._layout.tail
        is_in_tail = is_in_tail and self._shows_one_line and not self._highlighter.is_restyled
        if tail and is_in_tail and self._ornaments.has_plain_tail(block):
            area = self.area_of(block)
            row = area.adjusted(tail.left - OVERHANG, tail.top - OVERHANG, 0, OVERHANG).toRect()
            self._retyped = (row, area)
            self.viewport().update(row)
        else:
            self._layout.updateBlock.emit(block)

    def _redraw_from_typed(self) -> None:
        top = int(self.area_of(self._layout.typing.block()).top())
        self.viewport().update(self.viewport().rect().adjusted(0, max(top, 0), 0, 0))

    def _blocks_within(self, rect: QRect) -> Iterator[tuple[QtGui.QTextBlock, QRectF]]:
        block = self.cursorForPosition(QPoint(0, rect.top())).block()
        area, bottom = self.area_of(block), rect.bottom()
        while block.isValid() and area.top() <= bottom:
            if block.isVisible():
                area.setHeight(self.blockBoundingRect(block).height())
                yield block, QRectF(area)
                area.translate(0, area.height())
            block = block.next()

    def _arrange(self, blocks: Iterable[QtGui.QTextBlock]) -> None:
        has_changed = False
        for block in blocks:
            if block.isVisible() and not is_arranged(block):
                self._highlighter.style(block)
                row = self._table_row(block)
                self._layout.arrange(block, row.height if row else None)
                has_changed = True
        if has_changed:
            self._layout.announce()

    def _table_row(self, block: QtGui.QTextBlock) -> TableRow | None:
        return None if self._highlighter.reveals(block) else self._tables.row_at(block)

    def _note_change(self, position: int, _removed: int, added: int) -> None:
        self._tables.forget()
        first, last = self._document.findBlock(position), self._document.findBlock(position + added)
        for edge in (first.previous(), first, last.next()):
            if "|" in (text := edge.text()) or ">" in text:
                QTimer.singleShot(0, self, partial(self._rearrange_around, edge.blockNumber()))

    def _rearrange_around(self, line: int) -> None:
        """Lay a table or a callout out again, as any of its lines may shape the others."""
        edge, bar = self._document.findBlockByNumber(line), self.verticalScrollBar()
        run = (*run_around(edge, may_be_a_row), *run_around(edge, is_quoted))
        others = [b for b in run if is_arranged(b) and not self._highlighter.reveals(b)]
        scroll, was_in_view = bar.value(), self._shows_cursor
        for block in others:
            block.clearLayout()
        self._arrange(others)
        bar.setValue(scroll)
        if others and was_in_view:
            self.ensureCursorVisible()

    def _follow_cursor(self) -> None:
        cursor = self.textCursor()
        line = cursor.blockNumber()
        is_on_one_line = self._shows_one_line and not cursor.hasSelection()
        if is_on_one_line and line == self.line == self._highlighter.revealed.blockNumber():
            return
        if not cursor.block().isVisible():
            unfold_at(cursor.block())
            self.ensureCursorVisible()
        was_in_view = self._shows_cursor
        if not self._is_pressed:
            self._reveal()
            above = range(max(line - self._lines_a_page, 0), line + 2)
            self._arrange(blocks_in(self._document, above))
            if was_in_view:
                self.ensureCursorVisible()
        if line != self.line:
            self.line = line
            self.line_changed.emit()

    def _reveal(self) -> None:
        old, new = self._highlighter.revealed, self.textCursor()
        if not (self.hasFocus() or new.hasSelection()):
            new = QtGui.QTextCursor()
        self._highlighter.revealed = self._layout.typing = new
        self._shows_one_line = not (new.isNull() or new.hasSelection())
        before, after = set(lines_of(old)), set(lines_of(new))
        changed = before ^ after if old.hasSelection() == new.hasSelection() else before | after
        if self._is_composing:
            changed.discard(self.textCursor().blockNumber())
        # The line above is a heading or not by what has been typed under it.
        for line in changed | {line - 1 for line in changed & before if line}:
            self._document.findBlockByNumber(line).clearLayout()
        if changed:
            self._arrange([self.textCursor().block()])
            self.viewport().update()

    def _restyle(self) -> None:
        self._highlighter.forget_styles()
        self._tables.forget()
        self._document.setDefaultFont(self._theme.font("editor"))  # which clears all layouts
