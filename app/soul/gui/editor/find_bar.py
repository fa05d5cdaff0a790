"""Find in the text, as you type."""

from collections.abc import Callable

from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextEdit, QWidget

from soul.gui.kit.language import tr
from soul.gui.kit.layouts import row
from soul.gui.kit.widgets import add_shortcut, button, field, label, set_tone

MOST_COUNTED = 999


class FindBar(QWidget):
    def __init__(self, target: Callable[[], QTextEdit]) -> None:
        super().__init__()
        self._target = target
        self.query = field(tr("Find"))
        self.count = label(role="note")
        self.setLayout(row((self.query, 1), self.count, button(tr("Done"), self.finish, "quiet")))
        self.hide()
        self.query.textChanged.connect(lambda: self._step(0))
        self.query.returnPressed.connect(lambda: self._step(1))
        add_shortcut(self, "Shift+Return", lambda: self._step(-1))
        add_shortcut(self, "Escape", self.finish)

    def begin(self) -> None:
        if selected := self._target().textCursor().selectedText():
            self.query.setText(selected.partition("\u2029")[0])
        self.show()
        self.query.setFocus()
        self.query.selectAll()

    def finish(self) -> None:
        self._target().setFocus()
        self.hide()

    def _step(self, direction: int) -> None:
        """0 stays on the current match if it still is one."""
        view = self._target()
        matches = _matches(view.document(), self.query.text())
        here = view.textCursor().selectionStart()
        index = sum(match.selectionStart() < here + (direction > 0) for match in matches)
        if matches:
            index = (index - (direction < 0)) % len(matches)
            view.setTextCursor(matches[index])
            self.count.setText(tr("{place} of {count}", place=index + 1, count=len(matches)))
        else:
            self.count.setText(tr("No matches") if self.query.text() else "")
        set_tone(self.count, "" if matches else "warning")


def _matches(document: QTextDocument, query: str) -> list[QTextCursor]:
    found: list[QTextCursor] = []
    cursor = document.find(query, 0)
    while query and not cursor.isNull() and len(found) < MOST_COUNTED:
        found.append(cursor)
        cursor = document.find(query, cursor)
    return found
