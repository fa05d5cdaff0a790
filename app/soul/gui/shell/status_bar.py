"""The foot of a window: what just happened, what reaches each agent, and what is watched."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from soul.gui.app import App
from soul.gui.kit.banner import Actions, Banner
from soul.gui.kit.language import counted, tr
from soul.gui.kit.layouts import row
from soul.gui.kit.widgets import in_turn, label
from soul.gui.kit.workers import delayed
from soul.gui.monitor import ChangeMonitor
from soul.gui.shell.dots import Dots
from soul.model.base.text import shortened
from soul.model.history.ingest.scanner import ScanFinished, ScanProgress

HEIGHT = 38  # of a toast with one line, so that it moves nothing
TOAST_SHARE = 0.6
NEWS_MILLISECONDS, READING_MILLISECONDS = 6000, 3000
LONGEST_NEWS = 120


class StatusBar(QWidget):
    def __init__(self, app: App, monitor: ChangeMonitor) -> None:
        super().__init__()
        self._monitor = monitor
        self._sessions = 0
        self.dots = Dots(app)
        self.watching = label(role="note")
        self.watching.setMinimumHeight(24)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(140)
        self.progress.setAccessibleName(tr("Reading logs…"))
        self.toast = ToastView(app, TOAST_SHARE)
        self.setMinimumHeight(HEIGHT)
        self.setLayout(row((self.dots, 1), (self.toast, 100), self.watching, self.progress))
        self.toast.installEventFilter(self)
        monitor.scan_changed.connect(self._show_scan)
        monitor.scan_changed.connect(self._notice_new_sessions)
        self._show_scan()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self.watching.setVisible(self.toast.isHidden())
        return False

    def _notice_new_sessions(self) -> None:
        scan = self._monitor.scan
        if isinstance(scan, ScanFinished) and scan.sessions != self._sessions:
            self._sessions = scan.sessions
            self.dots.find_agents_in_use()

    def _show_scan(self) -> None:
        scan = self._monitor.scan
        self.progress.setVisible(isinstance(scan, ScanProgress))
        if isinstance(scan, ScanProgress):
            self.progress.setValue(100 * scan.done // max(scan.total, 1))
        if self._monitor.paused:
            self.watching.setText(tr("Watching is paused"))
        elif isinstance(scan, ScanFinished):
            self.watching.setText(
                counted("Watching {count} session", "Watching {count} sessions", scan.sessions)
            )
        else:
            self.watching.setText(tr("Reading logs…"))


class ToastView(Banner):
    """Shows what just happened, with Undo. It takes room of its own, and covers nothing."""

    def __init__(self, app: App, share: float = 1.0) -> None:
        # `share` is the most that it takes of its window's width.
        super().__init__("toast")
        self._share = share
        self._fade = delayed(self, NEWS_MILLISECONDS, self.hide)
        self._reading = QTimer(self, singleShot=True, interval=READING_MILLISECONDS)
        app.toasted.connect(self._present)

    def _present(self, text: str, offers: Actions, tone: str) -> None:
        # A warning stays, and news of the writes queued after it does not cover it at once.
        if not tone and self._reading.isActive() and self.isVisible():
            return
        self._reading.stop()
        if tone and not offers:
            self._reading.start()
        actions = [(title, in_turn(self.hide, handler)) for title, handler in offers]
        if tone:
            self._fade.stop()
            self.tell(text, [*actions, (tr("OK"), self.hide)], tone)
        else:
            self._fade.start()
            self.tell(shortened(text, LONGEST_NEWS), actions)
        self.setMaximumWidth(min(self.natural_width(), round(self.window().width() * self._share)))
