"""What just happened, with Undo. It takes room at the foot of a window, and so covers nothing."""

from functools import partial

from PySide6.QtCore import QTimer

from soul.gui.app import App, Toast
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import tr
from soul.gui.kit.timers import delayed
from soul.gui.kit.widgets import Handler
from soul.model.base.text import shortened

NEWS_MILLISECONDS, READING_MILLISECONDS = 6000, 3000
LONGEST_NEWS = 120


class ToastView(Banner):
    def __init__(self, app: App, share: float = 1.0) -> None:
        """`share` is the most that it takes of its window's width."""
        super().__init__("toast")
        self._share = share
        self._fade = delayed(self, NEWS_MILLISECONDS, self.hide)
        self._reading = QTimer(self, singleShot=True, interval=READING_MILLISECONDS)
        app.toasted.connect(self._present)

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
        self.setMaximumWidth(min(self.natural_width(), round(self.window().width() * self._share)))

    def _finish(self, handler: Handler) -> None:
        self.hide()
        handler()
