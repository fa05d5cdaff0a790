"""Sheets, which lie over the window in place of windows of their own, and the dialogs' frame."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QDialog, QFrame, QMenuBar, QWidget
from shiboken6 import isValid

from soul.gui.kit.banner import Banner
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import Part, column, row, tab_stops
from soul.gui.kit.widgets import button, label
from soul.model.base.messages import SoulError


class Sheet(QDialog):
    """A panel in the middle of the dimmed window. It is deleted when it closes.

    One shows at a time: a sheet that is opened from another takes its place until it closes.
    """

    def __init__(self, parent: QWidget, size: QSize, margin: int = 12) -> None:
        super().__init__(parent.window())
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setProperty("role", "scrim")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.panel = QFrame(self)
        self._size = size
        self._margin = QSize(2 * margin, 2 * margin)
        self._earlier_focus: QWidget | None = self.window().focusWidget()
        self._covered: list[Sheet] = []
        self.window().installEventFilter(self)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_focus)

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()
        self.raise_()
        if not self.isAncestorOf(self.window().focusWidget() or self.window()):
            self.focusNextPrevChild(True)
        for other in self.window().findChildren(Sheet):
            if other is not self and other.isVisible():
                self._covered.append(other)
                other.hide()

    def done(self, result: int) -> None:
        super().done(result)
        for sheet in filter(isValid, self._covered):
            sheet.show()
        if self._earlier_focus and isValid(self._earlier_focus):
            self._earlier_focus.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def focusNextPrevChild(self, forward: bool) -> bool:
        if not self.isVisible():
            return False
        stops = [stop for stop in tab_stops(self.panel) if stop.isVisible() and stop.isEnabled()]
        focused = self.window().focusWidget()
        place = stops.index(focused) + (1 if forward else -1) if focused in stops else 0
        (stops[place % len(stops)] if stops else self).setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def _fit(self) -> None:
        self.setGeometry(room := self.window().rect())
        needed = max(self.panel.heightForWidth(self._size.width()), 0)
        size = self._size.expandedTo(QSize(0, needed)).expandedTo(self.panel.minimumSizeHint())
        self.panel.resize(size.boundedTo(room.size() - self._margin))
        self.panel.move(room.center() - self.panel.rect().center())

    def _follow_focus(self, _: QWidget | None, now: QWidget | None) -> None:
        # A command has sent the keys to a pane, which must not be typed into unseen.
        if now and self.isVisible() and now.window() is self.window():
            in_sheets = (s is now or s.isAncestorOf(now) for s in now.window().findChildren(Sheet))
            if not (isinstance(now, QMenuBar) or any(in_sheets)):
                self._leave_all()

    def _leave_all(self) -> None:
        covered, self._covered, self._earlier_focus = self._covered, [], None
        self.reject()
        for sheet in filter(isValid, covered):
            sheet._leave_all()


class Dialog(Sheet):
    def __init__(self, title: str, parent: QWidget, width: int, height: int = 0) -> None:
        super().__init__(parent, QSize(width, height))
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.panel.setProperty("role", "sheet")
        self.banner = Banner()

    def arrange(self, *parts: Part, buttons: tuple[Part, ...] = (), note: str = "") -> None:
        """Lay out the title, `note`, the parts and the buttons: by default only Close."""
        heading = column(label(self.windowTitle(), "brand"), spacing=4)
        if note:
            heading.addWidget(label(note, "empty", wrap=True))
        footer = row(*(buttons or (None, self.close_button())))
        self.panel.setLayout(
            column(heading, *parts, self.banner, footer, spacing=12, margins=(20, 18, 20, 16))
        )

    def close_button(self) -> QWidget:
        return button(tr("Close"), self.reject)

    def report(self, error: SoulError) -> None:
        self.banner.tell(say(error.message), tone="warning")
