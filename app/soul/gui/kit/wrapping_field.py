"""A field for one line of text that grows downward rather than scroll sideways."""

import math

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTextEdit

from soul.gui.kit.widgets import ENTER_KEYS

MOST_ROWS = 5


class WrappingField(QTextEdit):
    edited = Signal(str)  # by the person

    def __init__(self, name: str) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True, placeholderText=name)
        self.setProperty("role", "field")
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self._is_being_set = False
        self.textChanged.connect(self._report)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def text(self) -> str:
        return self.toPlainText().replace("\n", " ")

    def setText(self, text: str) -> None:
        self._is_being_set = True
        self.setPlainText(text)
        self._is_being_set = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.focusNextChild()
        else:
            super().keyPressEvent(event)

    def _report(self) -> None:
        if not self._is_being_set:
            self.edited.emit(self.text())

    def _fit(self) -> None:
        tallest = (
            MOST_ROWS * self.fontMetrics().lineSpacing() + 2 * self.document().documentMargin()
        )
        height = min(self.document().size().height(), tallest)
        self.setFixedHeight(math.ceil(height) + 2 * self.frameWidth())
