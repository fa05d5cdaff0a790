"""What just happened, with Undo, floating over the foot of a window for a moment."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from soul.gui.app import App, Toast
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import tr
from soul.gui.kit.timers import delayed
from soul.gui.kit.widgets import Handler
from soul.model.base.text import shortened

NEWS_MILLISECONDS, READING_MILLISECONDS = 6000, 3000
WIDEST, MARGIN, LONGEST_NEWS = 640, 16, 120


class ToastView(Banner):
    def __init__(self, app: App, window: QWidget, lift: int) -> None:
        super().__init__("toast")
        self.setParent(window)
        self._window = window
        self._lift = lift
        self._fade = delayed(self, NEWS_MILLISECONDS, self.hide)
        self._reading = QTimer(self, singleShot=True, interval=READING_MILLISECONDS)
        window.installEventFilter(self)
        app.toasted.connect(self._present)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False

    def _present(self, toast: Toast) -> None:
        """A warning stays, and news of the writes queued after it does not cover it at once."""
        if not toast.tone and self._reading.isActive() and self.isVisible():
            return
        self._reading.stop()
        if toast.tone and not toast.actions:
            self._reading.start()
        actions = [(title, partial(self._finish, handler)) for title, handler in toast.actions]
        if toast.tone:
            self._fade.stop()
            self.tell(toast.text, [*actions, (tr("OK"), self.hide)], toast.tone)
        else:
            self._fade.start()
            self.tell(shortened(toast.text, LONGEST_NEWS), actions)
        self._place()

    def _finish(self, handler: Handler) -> None:
        self.hide()
        handler()

    def _place(self) -> None:
        room = self._window.size()
        width = min(self.natural_width(), WIDEST, room.width() - 2 * MARGIN)
        height = self.heightForWidth(width)
        self.setGeometry(
            (room.width() - width) // 2, room.height() - height - self._lift, width, height
        )
        self.raise_()
