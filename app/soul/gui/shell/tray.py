"""The tray icon: a count, a menu, and batched notifications."""

from functools import partial

from PySide6.QtCore import QObject, QRect, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from soul.gui.app import App
from soul.gui.inbox.feed import InboxFeed
from soul.gui.kit.language import counted, tr
from soul.gui.kit.theme import Theme, load_colours
from soul.gui.kit.widgets import add_action, live_menu
from soul.gui.kit.workers import delayed
from soul.gui.monitor import ChangeMonitor
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.locations import resource
from soul.model.base.macos import IS_MAC
from soul.model.base.text import shortened
from soul.model.projects.project import Project

BATCH_MILLISECONDS = 60_000
ICON_SIZE, RECENT_PROJECTS, LARGEST_COUNT = 64, 5, 99
BADGE_HEIGHT = 34
LONGEST_CALL = 40


class Tray(QSystemTrayIcon):
    quick_requested = Signal()
    window_requested = Signal()
    quit_requested = Signal()

    def __init__(self, app: App, feed: InboxFeed, monitor: ChangeMonitor, parent: QObject) -> None:
        super().__init__(parent)
        self.count = -1
        self._app = app
        self._feed = feed
        self._monitor = monitor
        self._told: set[str] | None = None  # None until the first listing, which is no news
        self.batch = delayed(self, BATCH_MILLISECONDS, self._notify)
        self._menu = live_menu(self._fill_menu, None)
        self._fill_menu(self._menu)  # some trays ignore a menu that starts empty
        self.setContextMenu(self._menu)
        self.activated.connect(self._take_click)
        self.messageClicked.connect(self.window_requested)
        feed.changed.connect(self._take_listing)
        self._asked_at = app.soul.storage.clock()
        app.notices_changed.connect(self._take_refusals)
        self._take_listing()

    def _fill_menu(self, menu: QMenu) -> None:
        for guard, question in self._app.stops.questions().items():
            call = shortened(reveal_hidden(str(question.message.values["call"])), LONGEST_CALL)
            add_action(
                menu, tr("Allow once: {call}", call=call), partial(self._app.allow_once, guard)
            )
        menu.addSeparator()
        add_action(menu, tr("Open Soul"), self.window_requested.emit)
        add_action(menu, tr("Quick edit"), self.quick_requested.emit)
        menu.addSeparator()
        for project in [p for p in self._app.projects if not p.missing][:RECENT_PROJECTS]:
            add_action(menu, project.title, partial(self._open_project, project))
        menu.addSeparator()
        paused = self._monitor.paused
        title = tr("Resume watching") if paused else tr("Pause watching")
        add_action(menu, title, partial(self._monitor.pause, not paused))
        add_action(menu, tr("Quit"), self.quit_requested.emit)

    def _open_project(self, project: Project) -> None:
        self._app.select_project(project.path)
        self.window_requested.emit()

    def _take_click(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS any click opens the menu, and quick edit is in that.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and not IS_MAC:
            self.quick_requested.emit()

    def _take_listing(self) -> None:
        waiting = {entry.id for entry in self._feed.listing.waiting}
        if len(waiting) != self.count:
            self.count = len(waiting)
            theme = self._app.theme
            self.setIcon(
                _template_icon(self.count) if IS_MAC else _icon_with_count(theme, self.count)
            )
        self.setToolTip(f"Soul · {tr('Pending Candidates')}: {self.count}")
        if self._feed.loaded and (self._told is None or QApplication.activeWindow()):
            self._told = waiting
        if self._told is not None and waiting - self._told and not self.batch.isActive():
            self.batch.start()

    def _take_refusals(self) -> None:
        questions = self._app.stops.questions().values()
        new = [question for question in questions if question.posted_at > self._asked_at]
        for question in new[-1:]:
            self._asked_at = question.posted_at
            if self._app.soul.storage.settings.get().notifications:
                # A click opens the question. It is no yes, since people click to dismiss a notice.
                text = tr(
                    "{agent} needs your yes for a guarded call. Click to decide.",
                    agent=question.message.values["agent"],
                )
                self.showMessage("Soul", text)

    def _notify(self) -> None:
        waiting = {entry.id for entry in self._feed.listing.waiting}
        new, self._told = waiting - (self._told or set()), waiting
        if new and self._app.soul.storage.settings.get().notifications:
            # No candidate's text: notifications render markup, and show on a locked screen.
            changes = len(new & {change.id for change in self._feed.listing.changes})
            cards = len(new) - changes
            news = [
                changes
                and counted("{count} change to memory", "{count} changes to memory", changes),
                cards
                and counted(
                    "{count} new thing to remember", "{count} new things to remember", cards
                ),
            ]
            self.showMessage("Soul", " · ".join(text for text in news if text))


def _template_icon(count: int) -> QIcon:
    """Give the icon for macOS's menu bar, which takes only its shape. It is filled for news."""
    icon = QIcon(str(resource(f"icons/template{'-news' if count else ''}.svg")))
    icon.setIsMask(True)
    return icon


def _icon_with_count(theme: Theme, count: int) -> QIcon:
    pixmap = QApplication.windowIcon().pixmap(ICON_SIZE, ICON_SIZE)
    pixmap.setDevicePixelRatio(pixmap.width() / ICON_SIZE)
    if count:
        text, colours = str(min(count, LARGEST_COUNT)), load_colours("dark")
        width = 20 + 14 * len(text)
        badge = QRect(ICON_SIZE - width, ICON_SIZE - BADGE_HEIGHT, width, BADGE_HEIGHT)
        font = theme.font(strong=True)
        font.setPixelSize(BADGE_HEIGHT - 6)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours["warning"]))
            painter.drawRoundedRect(badge, BADGE_HEIGHT / 2, BADGE_HEIGHT / 2)
            painter.setPen(QColor(colours["on_accent"]))
            painter.setFont(font)
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)
    return QIcon(pixmap)
