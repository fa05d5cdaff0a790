"""Soul's life on the desktop: which windows exist, and when it ends."""

import time
import traceback
from collections.abc import Sequence
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QIcon
from PySide6.QtWidgets import QApplication, QSystemTrayIcon, QWidget

from soul import __version__
from soul.gui.app import App
from soul.gui.documents import Unsaved
from soul.gui.inbox.feed import InboxFeed
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.language import Translators, say, tr
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import Handler, bring_forward, button, in_turn, label
from soul.gui.kit.workers import delayed
from soul.gui.monitor import ChangeMonitor
from soul.gui.overview.feed import OverviewFeed
from soul.gui.shell.instance import Request
from soul.gui.shell.menus import add_commands
from soul.gui.shell.tray import Tray
from soul.gui.shell.window import MainWindow
from soul.model.base.locations import resource
from soul.model.base.macos import IS_MAC
from soul.model.base.messages import SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.core import Soul
from soul.model.storage.notices import ERROR_LOG

if TYPE_CHECKING:
    from soul.gui.shell.quick import QuickWindow

LARGEST_LOG = 1_000_000
# Watching and the inbox follow the window's first paint, or this long if it never comes.
START_PATIENCE_MILLISECONDS = 1500
# At login the tray may come up after Soul does.
TRAY_PATIENCE_MILLISECONDS = 3000


class UnsavedDialog(Dialog):
    """Asks before quitting with typing that could not be saved."""

    def __init__(
        self, unsaved: Sequence[Unsaved], try_again: Handler, quit_anyway: Handler, parent: QWidget
    ) -> None:
        super().__init__(tr("Some typing is not saved"), parent, 560)
        self._text = "\n\n".join(item.text for item in unsaved)
        causes = (label(say(item.cause), wrap=True) for item in unsaved if item.cause)
        stay = button(tr("Keep Soul open"), self.reject, "primary")
        stay.setDefault(True)
        self.arrange(
            *causes,
            buttons=(
                button(tr("Quit anyway"), in_turn(self.reject, quit_anyway), "quiet"),
                None,
                button(tr("Copy text"), self._copy),
                button(tr("Try again"), in_turn(self.reject, try_again)),
                stay,
            ),
            note=tr("Soul tries to keep a draft for next time, but on a full disk it cannot."),
        )
        stay.setFocus()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._text)
        self.banner.tell(tr("Copied. Paste it somewhere before you quit."))


def report_error(
    app: App, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Keep typing as drafts and write a log, after an unexpected error. For `sys.excepthook`.

    Nothing is saved to its file, since Soul may be in a bad state.
    """

    if isinstance(error, SoulError):
        app.report(error)
        return
    for document in app.documents:
        document.model.keep_draft()
    traceback.print_exception(error)
    log = app.soul.storage.locations.data / ERROR_LOG
    try:
        mode = "w" if log.exists() and log.stat().st_size > LARGEST_LOG else "a"
        with log.open(mode, encoding="utf-8", errors="replace") as file:
            print(f"\n{time.strftime('%Y-%m-%d %H:%M:%S')} Soul {__version__}", file=file)
            file.write(mask_secrets("".join(traceback.format_exception(error))))
    except OSError:
        text = tr("Something went wrong, and no log could be written: {error}", error=error)
    else:
        text = tr("Something went wrong. Your typing is kept. Details are in {path}.", path=log)
    app.toast(text, tone="warning")


class Desktop(QObject):
    started = Signal()
    finished = Signal()

    def __init__(self, application: QApplication, soul: Soul) -> None:
        super().__init__()
        application.setWindowIcon(QIcon(str(resource("icons/soul.svg"))))
        self.language = Translators(self)
        self.app = App(soul, Theme(application, self), self)
        self.window: MainWindow | None = None
        self.quick: QuickWindow | None = None
        self.tray: Tray | None = None
        self._take_settings()
        self.feed = InboxFeed(self.app)
        self.overview = OverviewFeed(self.app)
        self.monitor = ChangeMonitor(self.app)
        self.app.settings_changed.connect(self._take_settings)
        self.app.turn_requested.connect(lambda turn: self._host().dialogs.turn(turn))
        self.app.review_requested.connect(lambda tidy: self._host().dialogs.review(tidy=tidy))
        self.app.guard_requested.connect(lambda *about: self._host().dialogs.guard(*about))
        self.app.agent_requested.connect(lambda agent: self._host().pages.show_agents(agent))
        self.app.fix_requested.connect(lambda fix: self._host().dialogs.fix(fix))
        self.app.file_requested.connect(lambda path, line: self._host().reveal(path, line))
        self._start = delayed(self, START_PATIENCE_MILLISECONDS, self._start_working)
        self._tray_check = delayed(self, TRAY_PATIENCE_MILLISECONDS, self._stay_reachable)
        self._start.start()
        application.applicationStateChanged.connect(self._reopen)

    def handle(self, request: Request) -> None:
        if request.quick:
            self.show_quick()
            self._start_now()
        elif request.tray and not request.folders:
            self._start_now()
            self._tray_check.start()
        else:
            self.show_window()
        if request.folders:
            if self.window and self.window.pages.shows_overview:
                self.window.pages.show_panes()
            self.app.add_projects(list(request.folders))

    def show_window(self) -> MainWindow:
        if self.window is None:
            self.window = MainWindow(self.app, self.feed, self.overview, self.monitor)
            add_commands(self.window, self.app)
            self.window.painted.connect(self._start_now)
            self.window.closed.connect(self.feed.note_looked)
            self.window.closed.connect(self._leave_unless_reachable)
            self.window.quit_requested.connect(self.quit)
            self.window.quick_requested.connect(self.show_quick)
        bring_forward(self.window)
        if self.quick:
            self.quick.close()
        self.monitor.hurry()
        return self.window

    def show_quick(self) -> None:

        if self.quick is None:
            from soul.gui.shell.quick import QuickWindow  # noqa: PLC0415 - it brings the cards

            self.quick = QuickWindow(self.app, self.feed)
            self.quick.closed.connect(self._leave_unless_reachable)
            self.quick.main_window_requested.connect(self.show_window)
        self.quick.present()
        self.monitor.hurry()

    def quit(self) -> None:
        """Quit once all typing is saved, or the person has agreed to go without."""
        self.app.documents.save_all()
        if self.app.documents.unsaved():
            self.app.writes.after(self, self._quit_unless_unsaved)
        else:
            self.finished.emit()

    def shut_down(self) -> None:
        self._start.stop()
        self._tray_check.stop()
        if self.tray:
            self.tray.hide()
        self.app.documents.save_all()
        self._discard_windows()  # first, so that none is seen waiting for the last writes
        self.monitor.stop()
        self.app.close()

    def _quit_unless_unsaved(self) -> None:
        failed = [item for item in self.app.documents.unsaved() if item.cause]
        if not failed:
            self.finished.emit()
            return
        host = self._host()
        for earlier in host.findChildren(UnsavedDialog):
            earlier.reject()
        UnsavedDialog(failed, self.quit, self.finished.emit, host).show()

    def _host(self) -> MainWindow:
        # The quick window's cards lead to dialogs too, and those belong to the main window.
        is_in_front = (
            self.window and self.window.isVisible() and not (self.quick and self.quick.isVisible())
        )
        return self.window if self.window and is_in_front else self.show_window()

    def _start_now(self) -> None:
        if self._start.isActive():
            self._start.start(0)

    def _start_working(self) -> None:
        self.app.has_painted.set()
        self.feed.reload()
        self.monitor.start()
        self.tray = Tray(self.app, self.feed, self.monitor, self)
        self.tray.quick_requested.connect(self.show_quick)
        self.tray.window_requested.connect(self.show_window)
        self.tray.quit_requested.connect(self.quit)
        self.tray.show()
        self.started.emit()

    def _reopen(self, state: Qt.ApplicationState) -> None:
        """Show the window after a click in the Dock, for which macOS starts no second Soul."""
        windows = (window for window in (self.window, self.quick) if window)
        is_idle = not (QApplication.activePopupWidget() or any(w.isVisible() for w in windows))
        if IS_MAC and state == Qt.ApplicationState.ApplicationActive and self.tray and is_idle:
            self.show_window()

    def _stay_reachable(self) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self.show_window()

    def _leave_unless_reachable(self) -> None:
        others = (w for w in (self.window, self.quick) if w and w is not self.sender())
        if not QSystemTrayIcon.isSystemTrayAvailable() and not any(w.isVisible() for w in others):
            self.quit()

    def _take_settings(self) -> None:
        settings = self.app.soul.storage.settings.get()
        is_new_language = self.language.use(settings.language)
        self.app.theme.use(settings.theme, self.language.code)
        if is_new_language:
            self._rebuild_windows()

    def _rebuild_windows(self) -> None:
        # Widgets are made in one language; everything that matters lives on the app.
        old = self.window
        was_open = old is not None and old.isVisible()
        in_dialog = old is not None and any(d.isVisible() for d in old.findChildren(Dialog))
        self.app.documents.save_all()
        self._discard_windows()
        if was_open:
            self.show_window()
        if self.window and in_dialog:
            self.window.dialogs.settings()

    def _discard_windows(self) -> None:
        if self.window:
            self.window.remember_geometry()
            if self.window.isVisible():
                self.feed.note_looked()
        for window in (self.window, self.quick):
            if window:
                window.hide()
                window.deleteLater()
        self.window = self.quick = None
        self.app.window_state.sync()
