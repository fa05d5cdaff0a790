"""Rewords a candidate in place."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from soul.gui.kit.language import tr
from soul.gui.kit.layouts import CARD_MARGINS, column, row
from soul.gui.kit.widgets import ENTER_KEYS, button

SMALLEST_HEIGHT = 140


class CardEditor(QFrame):
    """A popup over the card, so the list may change beneath it and the keys are its own."""

    def __init__(
        self, text: str, verb: str, on_accept: Callable[[str], None], parent: QWidget
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setProperty("role", "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._on_accept = on_accept
        self.field = _OneLine(text, self._accept)
        accept = button(verb, self._accept, "primary")
        buttons = row(accept, button(tr("Cancel"), self.close), None)
        self.setLayout(column((self.field, 1), buttons, margins=CARD_MARGINS))

    def cover(self, corner: QPoint, width: int, height: int) -> None:
        self.setGeometry(QRect(corner.x(), corner.y(), width, max(height, SMALLEST_HEIGHT)))
        self.show()
        self.field.setFocus()

    def _accept(self) -> None:
        if text := self.field.toPlainText().strip():
            self.close()
            self._on_accept(text)


class _OneLine(QPlainTextEdit):
    def __init__(self, text: str, on_enter: Callable[[], None]) -> None:
        super().__init__(text, tabChangesFocus=True)
        self.setAccessibleName(tr("Edit"))
        self.moveCursor(QTextCursor.MoveOperation.End)
        self._on_enter = on_enter

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._on_enter()
        else:
            super().keyPressEvent(event)
