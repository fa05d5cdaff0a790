"""Rewords a candidate in place."""

from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from soul.gui.kit.banner import Actions
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import CARD_MARGINS, column, row
from soul.gui.kit.widgets import ENTER_KEYS, Handler, button, on_keys

SMALLEST_HEIGHT = 96


class CardEditor(QFrame):
    """Edits a card's wording in a popup, so that the list may change beneath it.

    A click elsewhere closes it and leaves the new wording on the card; Cancel and Esc do not.
    """

    reworded = Signal(str)

    def __init__(self, text: str, offers: Actions, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setProperty("role", "editor")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._original = text
        # Enter takes the last offer, which is never the one that replaces a line.
        self.field = QPlainTextEdit(text, tabChangesFocus=True)
        self.field.setAccessibleName(tr("Edit"))
        self.field.setMinimumHeight(32)
        self.field.moveCursor(QTextCursor.MoveOperation.End)
        on_keys(self.field, ENTER_KEYS, partial(self._finish, offers[-1][1]))
        buttons = row(spacing=6)
        for title, handler in reversed(offers):
            buttons.addWidget(
                button(title, partial(self._finish, handler), "" if buttons.count() else "primary")
            )
        buttons.addWidget(button(tr("Cancel"), self._cancel, "quiet"))
        buttons.addStretch()
        self.setLayout(column((self.field, 1), buttons, spacing=6, margins=CARD_MARGINS))

    def cover(self, corner: QPoint, width: int, height: int) -> None:
        self.setGeometry(QRect(corner.x(), corner.y(), width, max(height, SMALLEST_HEIGHT)))
        self.show()
        self.field.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._cancel()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.reworded.emit(" ".join(self.field.toPlainText().split()) or self._original)

    def _finish(self, handler: Handler) -> None:
        if self.field.toPlainText().strip():
            self.close()
            handler()

    def _cancel(self) -> None:
        self.field.setPlainText(self._original)
        self.close()
