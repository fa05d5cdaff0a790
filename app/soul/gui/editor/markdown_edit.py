"""The text widget: plain Markdown in, exactly the same text out."""

import time

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from soul.gui.editor import lists
from soul.gui.editor.highlighter import MarkdownHighlighter
from soul.gui.editor.qt_text import apply_hunks, end_of_difference, for_qt, from_qt, moved_line
from soul.gui.editor.spacing import hang_indents, line_spacing
from soul.gui.editor.typing_history import TypingHistory
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import ENTER_KEYS, qt_length
from soul.model.base.diffs import hunks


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
        self._history = TypingHistory()
        self._highlighter = MarkdownHighlighter(self.document(), theme)
        self.setUndoRedoEnabled(False)
        self.document().setDefaultFont(theme.font("editor"))
        self.load("")
        self.textChanged.connect(self._report_edit)
        theme.changed.connect(self._indent_all)

    @property
    def text(self) -> str:
        return self._text

    def load(self, text: str) -> None:
        """Show another text, with a fresh undo history."""
        self._is_following = True
        self._history = TypingHistory()
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.setBlockFormat(line_spacing())
        cursor.insertText(for_qt(text))
        self._indent_all()
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self._text, self._is_following = text, False

    def catch_up(self, text: str) -> None:
        """Change only the lines that differ, which keeps the cursor and the scroll position."""
        if text == self._text:
            return
        self._is_following = True
        old, own = for_qt(self._text).split("\n"), self.textCursor()
        place, scroll = (own.blockNumber(), own.positionInBlock()), self.verticalScrollBar().value()
        was_at_end = own.atBlockEnd()
        changes = hunks(old, for_qt(text).split("\n"))
        apply_hunks(self.document(), changes)
        if not own.hasSelection():
            block = self.document().findBlockByNumber(
                min(moved_line(place[0], changes), text.count("\n"))
            )
            end = block.length() - 1
            own.setPosition(block.position() + (end if was_at_end else min(place[1], end)))
            self.setTextCursor(own)
            self.verticalScrollBar().setValue(scroll)
        self._text, self._is_following = text, False

    def undo(self) -> None:
        self._revisit(self._history.undo(self._text))

    def redo(self) -> None:
        self._revisit(self._history.redo(self._text))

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
        if event.matches(QKeySequence.StandardKey.Undo):
            self.undo()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self.redo()
        elif event.key() in ENTER_KEYS and not self.isReadOnly():
            self._break_line(event)
        else:
            super().keyPressEvent(event)

    def _break_line(self, event: QKeyEvent) -> None:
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
        for action, handler in zip(menu.actions(), (self.undo, self.redo), strict=False):
            if action.objectName() in ("edit-undo", "edit-redo"):
                action.setEnabled(True)
                action.triggered.connect(handler)
        menu.addSeparator()
        self.menu_opening.emit(menu)
        menu.popup(event.globalPos())

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(from_qt(self.textCursor().selectedText()))
        return data

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._text and not self.textCursor().block().layout().preeditAreaText():
            with QPainter(self.viewport()) as painter:
                painter.setPen(self._theme.colour("muted"))
                area = self.viewport().rect().adjusted(6, 4, -4, 0)
                painter.drawText(area, Qt.TextFlag.TextWordWrap, self.hint)

    def _report_edit(self) -> None:
        if self._is_following:
            return
        # toPlainText() would turn no-break spaces into spaces.
        text = from_qt(self.document().toRawText())
        if text != self._text:
            self._history.record(self._text, text, time.monotonic())
            here, grown = self.textCursor().position(), max(len(text) - len(self._text), 0)
            self._text = text
            hang_indents(self.document(), max(here - grown, 0), here)
            self.edited.emit(text)

    def _revisit(self, text: str) -> None:
        """Show the text of an undo or redo, with the cursor at the end of what differs."""
        if text != self._text and not self.isReadOnly():
            end = end_of_difference(self._text, text)
            self.catch_up(text)
            cursor = self.textCursor()
            cursor.setPosition(qt_length(text[:end]))
            self.setTextCursor(cursor)
            self.edited.emit(text)

    def _indent_all(self) -> None:
        hang_indents(self.document(), 0, self.document().characterCount())
