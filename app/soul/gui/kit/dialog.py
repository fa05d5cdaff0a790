"""The frame that all dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from soul.gui.kit.banner import Banner
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import Part, column, row
from soul.gui.kit.widgets import button, label
from soul.model.base.messages import SoulError


class Dialog(QDialog):
    """A dialog that is never modal: the panes stay usable behind it."""

    def __init__(self, title: str, parent: QWidget, width: int, height: int = 0) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.banner = Banner()
        screen = self.screen().availableSize()
        self.resize(min(width, screen.width()), min(height, screen.height() - 40))

    def arrange(self, *parts: Part, buttons: tuple[Part, ...] = (), note: str = "") -> None:
        """Lay out the title, `note`, the parts and the buttons: by default only Close."""
        heading = column(label(self.windowTitle(), "brand"), spacing=4)
        if note:
            heading.addWidget(label(note, "empty", wrap=True))
        footer = row(*(buttons or (None, self.close_button())))
        margins = (20, 18, 20, 16)
        self.setLayout(column(heading, *parts, self.banner, footer, spacing=12, margins=margins))

    def close_button(self) -> QWidget:
        return button(tr("Close"), self.reject)

    def report(self, error: SoulError) -> None:
        self.banner.tell(say(error.message), tone="warning")
