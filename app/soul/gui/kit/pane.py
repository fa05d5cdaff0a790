"""What the three panes share: their look, and where the keyboard goes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QSizePolicy, QTabBar

from soul.gui.kit.language import tr
from soul.gui.kit.layouts import PANE_MARGINS, Part, column, frame, row
from soul.gui.kit.widgets import Handler, add_shortcut, button, key_names, label, tabs

HEADER_HEIGHT, FOOTER_HEIGHT, RAIL_WIDTH = 30, 28, 30


def pane_of(header: Sequence[Part], body: Sequence[Part], footer: Sequence[Part]) -> QFrame:
    """Frame a page's parts as the three panes are framed."""
    top, bottom = row(*header, spacing=12), row(*footer)
    top.addStrut(HEADER_HEIGHT)
    bottom.addStrut(FOOTER_HEIGHT)
    pane = frame(column(top, *body, bottom, margins=PANE_MARGINS), "pane")
    pane.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return pane


def close_link(close: Handler) -> QHBoxLayout:
    return row(button(tr("Close"), close, "quiet"), label(key_names("Esc"), "key"), spacing=0)


class Pane(QFrame):
    """One of the window's panes. A click anywhere in it brings the keyboard there."""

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


class SidePane(Pane):
    """A pane that can fold away, leaving its `rail` behind. Its owner places both."""

    def __init__(self, title: str, inward: str, outward: str) -> None:
        # The last two are the arrows that point to the window's middle and to its edge.
        super().__init__(title)
        self.folder = button(outward, self.toggle_folded, "quiet")
        self.folder.setProperty("arrow", True)
        self.folder.setAccessibleName(tr("Hide {pane}", pane=title))
        self.rail = _Rail(title, inward)
        self.rail.setAccessibleName(tr("Show {pane}", pane=title))
        for control in (self.folder, self.rail):
            control.setToolTip(control.accessibleName())
        self.rail.clicked.connect(self.toggle_folded)
        self.rail.hide()
        self.is_folded = False

    def set_folded(self, is_folded: bool) -> None:
        if is_folded != self.is_folded:
            self.is_folded = is_folded
            self.rail.setVisible(is_folded)
            if is_folded and self.isAncestorOf(self.window().focusWidget() or self.rail):
                self.rail.setFocus()  # or the next key would be typed into a file
            self.setVisible(not is_folded)

    def toggle_folded(self) -> None:
        if self.is_folded:
            self.take_keys()
        else:
            self.set_folded(True)

    def take_keys(self) -> None:
        self.set_folded(False)


class _Rail(QPushButton):
    def __init__(self, title: str, arrow: str) -> None:
        super().__init__(autoDefault=False)
        self.setProperty("role", "rail")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedWidth(RAIL_WIDTH)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self._title = title
        self._arrow = arrow
        self._count = ""

    def set_count(self, count: str) -> None:
        self._count = count
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        top = PANE_MARGINS[1] + HEADER_HEIGHT
        with QPainter(self) as painter:
            painter.drawText(
                QRect(0, PANE_MARGINS[1], RAIL_WIDTH, HEADER_HEIGHT),
                Qt.AlignmentFlag.AlignCenter,
                self._arrow,
            )
            painter.rotate(90)
            line = QRect(top + 4, -RAIL_WIDTH, self.height() - top, RAIL_WIDTH)
            painter.drawText(
                line,
                Qt.AlignmentFlag.AlignVCenter,
                " · ".join(filter(None, (self._title, self._count))),
            )
