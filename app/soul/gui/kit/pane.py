"""What the three panes share: their look, and where the keyboard goes."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QLabel, QTabBar

from soul.gui.kit.widgets import add_shortcut, label, tabs

HEADER_HEIGHT = 30


class Pane(QFrame):
    """A click anywhere in a pane brings the keyboard there, or typing would decide cards."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setProperty("role", "pane")
        self.setAccessibleName(title)
        self.title: QLabel = label(title, "title")
        self.title.setMinimumHeight(HEADER_HEIGHT)

    def take_keys(self) -> None:
        raise NotImplementedError

    def add_tabs(self, *titles: str) -> QTabBar:
        bar = tabs(self.accessibleName(), titles)
        bar.tabBarClicked.connect(lambda: QTimer.singleShot(0, self, self.take_keys))
        for keys, step in (
            ("Ctrl+Tab", 1),
            ("Ctrl+Shift+Tab", -1),
            ("Ctrl+PgDown", 1),
            ("Ctrl+PgUp", -1),
        ):
            add_shortcut(self, keys, partial(self._step_tab, bar, step))
        return bar

    def show_tab(self, bar: QTabBar, index: int) -> None:
        bar.setCurrentIndex(index)
        self.take_keys()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.take_keys()

    def _step_tab(self, bar: QTabBar, step: int) -> None:
        self.show_tab(bar, (bar.currentIndex() + step) % bar.count())
