"""A line of news with its remedies, shown where the person is looking."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame

from soul.gui.kit.layouts import refill, row
from soul.gui.kit.widgets import Handler, button, label, set_tone

Actions = Sequence[tuple[str, Handler]]


class Banner(QFrame):
    def __init__(self, role: str = "banner") -> None:
        super().__init__()
        self.setProperty("role", role)
        self._text = label(wrap=True)
        self._buttons = row(spacing=4)
        self._shown: object = None
        self.setLayout(row((self._text, 1), self._buttons, margins=(12, 7, 8, 7)))
        self.hide()

    @property
    def text(self) -> str:
        return self._text.text()

    def tell(self, text: str, actions: Actions = (), tone: str = "") -> None:
        """Show a text with its buttons. An empty text hides the banner."""
        self._text.setText(text)
        set_tone(self, tone)
        if self._shown != list(actions):
            self._shown = list(actions)
            refill(self._buttons, *(button(title, handler, "link") for title, handler in actions))
        self.setVisible(bool(text))

    def natural_width(self) -> int:
        self.ensurePolished()
        return (
            self._text.fontMetrics().horizontalAdvance(self.text)
            + self._buttons.sizeHint().width()
            + 40
        )
