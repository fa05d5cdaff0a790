"""Find in the text as you type, and replace."""

from collections.abc import Callable, Iterator
from itertools import islice

from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, frame, row
from soul.gui.kit.widgets import add_shortcut, button, field, label, set_tone

MOST_COUNTED = 999


class FindBar(QWidget):
    def __init__(self, target: Callable[[], QTextEdit | QPlainTextEdit]) -> None:
        super().__init__()
        self._target = target
        self.query = field(tr("Find"))
        self.count = label(role="note")
        self.replacement = field(tr("Replace with"))
        one = button(tr("Replace"), self.replace, "quiet")
        every = button(tr("All"), self.replace_all, "quiet")
        self._replacing = frame(row((self.replacement, 1), one, every, spacing=2))
        finding = row((self.query, 1), self.count, button(tr("Done"), self.finish, "quiet"))
        self.setLayout(column(finding, self._replacing, spacing=4))
        self.setTabOrder(self.query, self.replacement)
        self.replacement.returnPressed.connect(self.replace)
        self.hide()
        self.query.textChanged.connect(lambda: self._step(0))
        self.query.returnPressed.connect(lambda: self._step(1))
        add_shortcut(self, "Shift+Return", lambda: self._step(-1))
        add_shortcut(self, "Escape", self.finish)

    def begin(self, *, replacing: bool = False) -> None:
        self._replacing.setVisible(replacing and not self._target().isReadOnly())
        if selected := self._target().textCursor().selectedText():
            self.query.setText(selected.partition("\u2029")[0])
        self.show()
        self.query.setFocus()
        self.query.selectAll()
        self._step(0)

    def finish(self) -> None:
        self._target().setFocus()
        self.hide()

    def replace(self) -> None:
        """Replace the selected match, and go on to the next."""
        view = self._target()
        cursor = view.textCursor()
        is_match = cursor.selectedText().casefold() == self.query.text().casefold()
        if is_match and cursor.hasSelection() and not view.isReadOnly():
            cursor.insertText(self.replacement.text())
            view.setTextCursor(cursor)
        self._step(0)

    def replace_all(self) -> None:
        view, count = self._target(), 0
        if view.isReadOnly():
            return
        step = view.textCursor()
        step.beginEditBlock()
        for match in _matches(view.document(), self.query.text()):
            match.insertText(self.replacement.text())
            count += 1
        step.endEditBlock()
        self.count.setText(tr("Replaced {count}", count=count))

    def _step(self, direction: int) -> None:
        # 0 stays on the current match if it still is one.
        view = self._target()
        matches = list(islice(_matches(view.document(), self.query.text()), MOST_COUNTED))
        here = view.textCursor().selectionStart()
        index = sum(match.selectionStart() < here + (direction > 0) for match in matches)
        if matches:
            index = (index - (direction < 0)) % len(matches)
            view.setTextCursor(matches[index])
            self.count.setText(tr("{place} of {count}", place=index + 1, count=len(matches)))
        else:
            self.count.setText(tr("No matches") if self.query.text() else "")
        set_tone(self.count, "" if matches else "warning")


def _matches(document: QTextDocument, query: str) -> Iterator[QTextCursor]:
    cursor = document.find(query, 0)
    while query and not cursor.isNull():
        yield cursor
        cursor = document.find(query, cursor.position())
