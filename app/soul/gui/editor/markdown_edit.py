"""The text widget: plain Markdown in, exactly the same text out."""

import time
from collections.abc import Sequence
from functools import lru_cache

from PySide6 import QtGui
from PySide6.QtCore import QMimeData, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QApplication

from soul.gui.editor import lists, qt_text, tables
from soul.gui.editor.folding import blocks_in, is_folded, set_hidden, step_over_fold, unfold_at
from soul.gui.editor.live_view import LiveView, lines_of
from soul.gui.editor.qt_text import TypingHistory
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import ENTER_KEYS, qt_length
from soul.model.base.merge import hunks
from soul.model.memory.markdown.sections import Section, sections_of

TAB_KEYS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
CHOOSING_KEYS = (*ENTER_KEYS, Qt.Key.Key_Tab, Qt.Key.Key_Escape)


class MarkdownEdit(LiveView):
    """The Markdown editor. A key touches one line; the whole text is joined only on demand."""

    edited = Signal(str)  # by the person, not by `load` or `catch_up`
    composing_changed = Signal(bool)
    menu_opening = Signal(object)  # a QMenu to add to
    link_clicked = Signal()  # with Ctrl; the cursor is on it

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # so that a dropped folder reaches the window, not the text
        self.setUndoRedoEnabled(False)
        # The outline asks on another thread, which spares a command the wait.
        self.sections_of = lru_cache(maxsize=1)(sections_of)
        self._lines = [""]
        self._text: str | None = ""
        self._is_following = False
        self._history = TypingHistory()
        self._document.contentsChange.connect(self._take_change)
        self.blockCountChanged.connect(self._unfold_at_cursor)
        self.box_clicked.connect(self.toggle_task)

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = "\n".join(self._lines)
        return self._text

    @property
    def sections(self) -> Sequence[Section]:
        return self.sections_of(self.text)

    @property
    def selected_lines(self) -> range:
        """The selected lines, or the cursor's. A line with nothing selected is left out."""
        cursor = self.textCursor()
        lines = lines_of(cursor)
        last = self._document.findBlockByNumber(lines[-1])
        return lines[:-1] if len(lines) > 1 and last.position() == cursor.selectionEnd() else lines

    @property
    def before_cursor(self) -> str:
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.movePosition(QtGui.QTextCursor.MoveOperation.StartOfBlock, lists.KEEP)
        return cursor.selectedText()

    def load(self, text: str) -> None:
        self._is_following = True
        self._history = TypingHistory()
        with QSignalBlocker(self):  # half-way, the cursor is on no line
            self.setPlainText(qt_text.for_qt(text))
        self._keep(text)
        self.cursorPositionChanged.emit()

    def catch_up(self, text: str) -> None:
        """Change only the lines that differ, which keeps the cursor and the scroll position."""
        if text == self.text:
            return
        self._history.end_step(self.text)
        self._is_following = True
        old, own = qt_text.for_qt(self.text).split("\n"), self.textCursor()
        place, scroll = (own.blockNumber(), own.positionInBlock()), self.verticalScrollBar().value()
        was_at_end = own.atBlockEnd()
        changes = hunks(old, qt_text.for_qt(text).split("\n"))
        qt_text.apply_hunks(self.document(), changes)
        if not self._document.firstBlock().isVisible():  # it took the place of a folded line
            set_hidden(self._document, range(1), hidden=False)
        if not own.hasSelection():
            block = self.document().findBlockByNumber(
                min(qt_text.moved_line(place[0], changes), text.count("\n"))
            )
            end = block.length() - 1
            own.setPosition(block.position() + (end if was_at_end else min(place[1], end)))
            self.setTextCursor(own)
            self.verticalScrollBar().setValue(scroll)
        self._keep(text)

    def rewrite(self, text: str) -> None:
        """Change the text as one undo step of the person's own typing."""
        if (before := self.text) != text and not self.isReadOnly():
            self.catch_up(text)
            self._history.record(lambda: before, 0, time.monotonic())
            self._report_edit()

    def toggle_task(self, block: QtGui.QTextBlock | None = None) -> None:
        if not self.isReadOnly():
            lists.toggle_task(block or self.textCursor().block())

    def undo(self) -> None:
        self._revisit(self._history.undo(self.text))

    def redo(self) -> None:
        self._revisit(self._history.redo(self.text))

    def span(self, line: int, start: int = 0, end: int | None = None) -> QtGui.QTextCursor:
        """A cursor over part of a line, counted as Python counts."""
        block = self.document().findBlockByNumber(min(line, self.document().blockCount() - 1))
        cursor = QtGui.QTextCursor(block)
        cursor.setPosition(block.position() + qt_length(block.text()[:start]))
        cursor.setPosition(block.position() + qt_length(block.text()[:end]), lists.KEEP)
        return cursor

    def show_line(self, line: int) -> None:
        # One that was out of sight comes to the top, with what follows it below.
        cursor = self.span(line, 0, 0)
        was_in_view = self.viewport().rect().contains(self.cursorRect(cursor))
        self.setTextCursor(cursor)
        if not was_in_view:
            self.scroll_to(cursor.blockNumber(), lines_above=2)

    def go_to_line(self, line: int) -> None:
        self.show_line(line)
        self.setFocus()

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        key = event.key()
        if ord(" ") <= key < ord("Y"):  # Y and Z may redo and undo
            super().keyPressEvent(event)  # most keys, spared the lookups below
        elif key in CHOOSING_KEYS and QApplication.activePopupWidget():
            event.ignore()  # the list of completions passes its keys here first
        elif event.matches(QtGui.QKeySequence.StandardKey.Undo):
            self.undo()
        elif event.matches(QtGui.QKeySequence.StandardKey.Redo):
            self.redo()
        elif key in TAB_KEYS:
            self._shift_or_leave(forward=key == Qt.Key.Key_Tab)
        elif key in ENTER_KEYS and not self.isReadOnly():
            self._break_line(event)
        elif (moved := step_over_fold(self.textCursor(), event)) is not None:
            self.setTextCursor(moved)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        # Tab comes as a key instead, since in a list or a table it may mean something else.
        return False

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.setTextCursor(self.cursorForPosition(event.position().toPoint()))
            self.link_clicked.emit()
        else:
            super().mousePressEvent(event)

    def _shift_or_leave(self, *, forward: bool) -> None:
        cursor = self.textCursor()
        if self.isReadOnly():
            self.window().focusNextPrevChild(forward)
        elif tables.is_in_table(cursor.block()):
            if not tables.to_next_cell(cursor, forward=forward):
                if not forward:
                    self.window().focusNextPrevChild(forward)
                    return
                tables.add_row(cursor)
            self.setTextCursor(cursor)
        elif not lists.shift_item(cursor, deeper=forward):
            self.window().focusNextPrevChild(forward)

    def _break_line(self, event: QtGui.QKeyEvent) -> None:
        cursor = self.textCursor()
        cursor.beginEditBlock()
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            cursor.insertText("\n")  # Qt would insert U+2028
        else:
            lists.break_line(cursor)
        cursor.endEditBlock()
        self.setTextCursor(cursor)

    def inputMethodEvent(self, event: QtGui.QInputMethodEvent) -> None:
        super().inputMethodEvent(event)
        self.composing_changed.emit(bool(event.preeditString()))

    def focusOutEvent(self, event: QtGui.QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.composing_changed.emit(False)

    def contextMenuEvent(self, event: QtGui.QContextMenuEvent) -> None:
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
        data.setText(qt_text.from_qt(self.textCursor().selectedText()))
        return data

    def _keep(self, text: str) -> None:
        self._lines, self._text, self._is_following = text.split("\n"), text, False

    def _take_change(self, position: int, _removed: int, added: int) -> None:
        if self._is_following:
            return
        document = self._document
        block, count = document.findBlock(position), document.blockCount()
        first, new = block.blockNumber(), [qt_text.from_qt(block.text())]
        end = first + 1
        if count != len(self._lines) or not block.contains(position + added):
            end = document.findBlock(position + added).blockNumber() + 1 or count
            new += (
                qt_text.from_qt(block.text())
                for block in blocks_in(document, range(first + 1, end))
            )
        replaced = slice(first, end - count + len(self._lines))
        old = self._lines[replaced]
        if new != old:
            grown = sum(map(len, new)) - sum(map(len, old)) if len(new) == len(old) else 0
            self._history.record(lambda: self.text, grown, time.monotonic())
            self._lines[replaced], self._text = new, None
            self._report_edit()

    def _report_edit(self) -> None:
        self.edited.emit(self.text)

    def _unfold_at_cursor(self) -> None:
        # A line that is added after a folded heading would part it from its text.
        block = self.textCursor().block()
        if is_folded(block) and not self._is_following:
            unfold_at(block)

    def _revisit(self, text: str) -> None:
        # Show the text of an undo or redo, with the cursor at the end of what differs.
        if text != self.text and not self.isReadOnly():
            end = qt_text.end_of_difference(self.text, text)
            self.catch_up(text)
            cursor = self.textCursor()
            cursor.setPosition(qt_length(text[:end]))
            if not cursor.block().isVisible():
                unfold_at(cursor.block())
            self.setTextCursor(cursor)
            self._report_edit()
