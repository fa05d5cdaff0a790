"""The text widget: plain Markdown in, exactly the same text out."""

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QInputMethodEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from soul.gui.editor import lists
from soul.gui.editor.highlighter import MarkdownHighlighter
from soul.gui.kit.positions import qt_length
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import ENTER_KEYS
from soul.model.storage.lines import hunks

LINE_GAP = 5
# Qt starts a new block at each of these. They are shown as characters that no text uses.
BLOCK_BREAKS, STAND_INS = "\u2029\ufdd0\ufdd1", "\ufded\ufdee\ufdef"


class MarkdownEdit(QTextEdit):
    edited = Signal(str)  # by the person, not by `load` or `catch_up`
    composing_changed = Signal(bool)
    menu_opening = Signal(object)  # a QMenu to add to

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # so that a dropped folder reaches the window, not the text
        self.hint = ""  # Qt's own placeholder does not wrap
        self._theme = theme
        self._text = ""
        self._is_following = False
        self._highlighter = MarkdownHighlighter(self.document(), theme)
        self.load("")
        self.textChanged.connect(self._report_edit)

    @property
    def text(self) -> str:
        return self._text

    def load(self, text: str) -> None:
        """Show another text, with a fresh undo history."""
        self._is_following = True
        self.setUndoRedoEnabled(False)
        self.clear()
        spacing = QTextBlockFormat()
        spacing.setLineHeight(LINE_GAP, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        cursor = QTextCursor(self.document())
        cursor.setBlockFormat(spacing)
        cursor.insertText(_for_qt(text))
        self.setUndoRedoEnabled(True)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self._text, self._is_following = text, False

    def catch_up(self, text: str) -> None:
        """Change only the lines that differ, which keeps the cursor, the scroll and undo."""
        if text == self._text:
            return
        self._is_following = True
        old = _for_qt(self._text).split("\n")
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for start, end, lines in reversed(hunks(old, _for_qt(text).split("\n"))):
            # A line owns the break before it, so a cursor at its end stays put; line 0 has none.
            if start:
                first = self._end_of_line(start - 1)
                last, new = self._end_of_line(end - 1), "".join(f"\n{line}" for line in lines)
            elif end < len(old):
                first, last = 0, self.document().findBlockByNumber(end).position()
                new = "".join(f"{line}\n" for line in lines)
            else:
                first, last, new = 0, self._end_of_line(end - 1), "\n".join(lines)
            self._replace(cursor, first, last, new)
        cursor.endEditBlock()
        self._text, self._is_following = text, False

    def span(self, line: int, start: int = 0, end: int | None = None) -> QTextCursor:
        """A cursor over part of a line, counted as Python counts."""
        block = self.document().findBlockByNumber(min(line, self.document().blockCount() - 1))
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + qt_length(block.text()[:start]))
        cursor.setPosition(block.position() + qt_length(block.text()[:end]), lists.KEEP)
        return cursor

    def go_to_line(self, line: int) -> None:
        self.setTextCursor(self.span(line, 0, 0))
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            is_tab = event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab) and not self.isReadOnly()
            if is_tab and lists.shift_item(self.textCursor(), deeper=event.key() == Qt.Key.Key_Tab):
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER_KEYS or self.isReadOnly():
            super().keyPressEvent(event)
            return
        cursor = self.textCursor()
        cursor.beginEditBlock()
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            cursor.insertText("\n")  # Qt would insert U+2028
        else:
            lists.break_line(cursor)
        cursor.endEditBlock()
        self.setTextCursor(cursor)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        super().inputMethodEvent(event)
        self.composing_changed.emit(bool(event.preeditString()))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.composing_changed.emit(False)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.textCursor().hasSelection() and event.reason() == event.Reason.Mouse:
            self.setTextCursor(self.cursorForPosition(event.pos()))
        menu = self.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addSeparator()
        self.menu_opening.emit(menu)
        menu.popup(event.globalPos())

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(_from_qt(self.textCursor().selectedText()))
        return data

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._text and not self.textCursor().block().layout().preeditAreaText():
            with QPainter(self.viewport()) as painter:
                painter.setPen(self._theme.colour("muted"))
                area = self.viewport().rect().adjusted(6, 4, -4, 0)
                painter.drawText(area, Qt.TextFlag.TextWordWrap, self.hint)

    def _end_of_line(self, line: int) -> int:
        block = self.document().findBlockByNumber(line)
        return block.position() + block.length() - 1

    def _replace(self, cursor: QTextCursor, first: int, last: int, new: str) -> None:
        own = self.textCursor()
        stays = own.position() == first and not own.hasSelection()
        cursor.setPosition(first)
        cursor.setPosition(last, lists.KEEP)
        cursor.insertText(new)
        if stays:
            scroll = self.verticalScrollBar().value()
            own.setPosition(first)
            self.setTextCursor(own)
            self.verticalScrollBar().setValue(scroll)

    def _report_edit(self) -> None:
        if self._is_following:
            return
        # toPlainText() would turn no-break spaces into spaces.
        text = _from_qt(self.document().toRawText())
        if text != self._text:
            self._text = text
            self.edited.emit(text)


def _for_qt(text: str) -> str:
    for character, stand_in in zip(BLOCK_BREAKS, STAND_INS, strict=True):
        text = text.replace(character, stand_in)
    return text


def _from_qt(text: str) -> str:
    text = text.replace("\u2029", "\n")
    for character, stand_in in zip(BLOCK_BREAKS, STAND_INS, strict=True):
        text = text.replace(stand_in, character)
    return text
