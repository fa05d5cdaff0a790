"""The main window: its pages, and the banner for notices and warnings."""

from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QByteArray, QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QPaintEvent
from PySide6.QtWidgets import QLayout, QMenuBar, QSizePolicy, QSplitter, QStackedWidget, QWidget

from soul.gui.app import App
from soul.gui.dialogs.opener import Dialogs
from soul.gui.editor.panel import EditorPanel
from soul.gui.inbox.feed import InboxFeed
from soul.gui.inbox.pane import InboxPane
from soul.gui.kit.banner import Banner
from soul.gui.kit.folders import accept_drops
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import column, frame, row
from soul.gui.kit.pane import SidePane
from soul.gui.kit.widgets import Handler, bring_forward, button, key_names, label
from soul.gui.monitor import ChangeMonitor
from soul.gui.overview.feed import OverviewFeed
from soul.gui.panes.about_you import AboutYouPane
from soul.gui.panes.project import ProjectPane
from soul.gui.shell.status_bar import StatusBar
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.messages import Message
from soul.model.guards.stops import REFUSED_TOPIC
from soul.model.history.ingest.scanner import ScanFinished
from soul.model.projects.registrar import LOOKALIKE_TOPIC

if TYPE_CHECKING:
    from soul.gui.overview.page import OverviewPage
    from soul.gui.welcome.sheet import WelcomeSheet


Page = TypeVar("Page", "OverviewPage", "WelcomeSheet")

WELCOMED = "dismissed/welcome"
WIDTH, HEIGHT = 1360, 780
PANE_SHARES = (290, 600, 420)


class PageStack(QStackedWidget):
    """What fills the window: the three panes, or all projects or the first launch in their place.

    The other two are built when first shown, so that they cost a launch nothing.
    """

    def __init__(
        self,
        app: App,
        panes: QWidget,
        monitor: ChangeMonitor,
        projects: OverviewFeed,
        dialogs: Dialogs,
    ) -> None:
        super().__init__()
        self.overview: OverviewPage | None = None
        self.welcome: WelcomeSheet | None = None
        self._app = app
        self._panes = panes
        self._overview_parts = (app, projects, dialogs.sees_in)
        self._welcome_parts = (app, monitor)
        self.addWidget(panes)

    @property
    def shows_overview(self) -> bool:
        return self.currentWidget() is self.overview

    def show_panes(self) -> None:
        self._turn_to(self._panes)

    def toggle_overview(self) -> None:
        if self.shows_overview:
            self.show_panes()
            return
        from soul.gui.overview.page import OverviewPage  # noqa: PLC0415 - when first shown

        self._app.documents.save_all()
        self.overview = self._open(self.overview or OverviewPage(*self._overview_parts))

    def show_welcome(self) -> None:
        from soul.gui.welcome.sheet import WelcomeSheet  # noqa: PLC0415 - when first shown

        self.welcome = self._open(self.welcome or WelcomeSheet(*self._welcome_parts))

    def welcome_a_newcomer(self) -> None:
        # Judged once, at the start: later the sheet would take the keys from someone typing.
        agents, state = self._app.agents, self._app.window_state
        if not agents:
            once = Qt.ConnectionType.SingleShotConnection
            self._app.agents_changed.connect(self.welcome_a_newcomer, once)
        elif any(status.wired for status in agents):
            state.setValue(WELCOMED, True)
        elif any(s.state != "not_found" for s in agents) and not state.contains(WELCOMED):
            self.show_welcome()

    def _open(self, page: Page) -> Page:
        if self.indexOf(page) < 0:
            self.addWidget(page)
            page.finished.connect(self.show_panes)
        self._turn_to(page)
        page.take_keys()
        return page

    def _turn_to(self, page: QWidget) -> None:
        if self.currentWidget() is self.welcome and page is not self.welcome:
            self._app.window_state.setValue(WELCOMED, True)
        self.setCurrentWidget(page)


class TroubleBanner(Banner):
    """The banner under the header: notices from other processes, and warnings about logs."""

    def __init__(self, app: App, monitor: ChangeMonitor) -> None:
        super().__init__()
        self._app = app
        self._monitor = monitor
        for signal in (
            app.notices_changed,
            app.agents_changed,
            app.time_passed,
            monitor.scan_changed,
        ):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        notices, scan = self._app.soul.storage.notices, self._monitor.scan
        for guard, question in reversed(self._app.stops.questions().items()):
            answers = [
                (tr("Allow once"), partial(self._app.allow_once, guard)),
                (tr("No"), partial(self._clear, question.topic)),
            ]
            self.tell(reveal_hidden(say(question.message)), answers, "warning")
            return
        troubles: list[tuple[Message, Handler]] = [
            (notice.message, partial(self._clear, notice.topic))
            for notice in notices.all()
            if not notice.topic.startswith((LOOKALIKE_TOPIC, REFUSED_TOPIC))  # asked elsewhere
        ]
        state = self._app.window_state
        for warning in scan.warnings if isinstance(scan, ScanFinished) else ():
            digest = sha256(str(warning).encode(errors="replace")).hexdigest()[:12]
            if not state.contains(key := f"dismissed/warning-{digest}"):
                troubles.append((warning, partial(state.setValue, key, True)))
        if not troubles:
            self.tell("")
            return

        def dismiss(count: int) -> None:
            for _, forget in troubles[:count]:
                forget()
            self.refresh()

        actions = [(tr("OK"), partial(dismiss, 1))]
        if len(troubles) > 1:
            rest = tr("Dismiss all {count}", count=len(troubles))
            actions = [(tr("Next"), partial(dismiss, 1)), (rest, partial(dismiss, len(troubles)))]
        self.tell(say(troubles[0][0]), actions, "warning")

    def _clear(self, topic: str) -> None:
        clear = partial(self._app.soul.storage.notices.clear, topic)
        self._app.writes.run(self, clear, lambda _: self.refresh())


class MainWindow(QWidget):
    painted = Signal()
    closed = Signal()
    quit_requested = Signal()
    quick_requested = Signal()

    def __init__(
        self, app: App, feed: InboxFeed, projects: OverviewFeed, monitor: ChangeMonitor
    ) -> None:
        super().__init__(windowTitle="Soul")
        self.setProperty("role", "window")
        self._app = app
        self.menu_bar = QMenuBar(self)
        self.menu_bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.dialogs = Dialogs(app, self)
        self.about_you = AboutYouPane(app)
        self.project = ProjectPane(app)
        self.inbox = InboxPane(app, feed, self.dialogs.review)
        self.trouble = TroubleBanner(app, monitor)
        self.status = StatusBar(app, monitor, self.dialogs)
        self.toast = self.status.toast
        self._panes = QSplitter(childrenCollapsible=False, handleWidth=12)
        for place, pane in enumerate((self.about_you, self.project, self.inbox)):
            self._panes.addWidget(pane)
            self._panes.setStretchFactor(place, 1)
        panes = frame(row(self.about_you.rail, (self._panes, 1), self.inbox.rail, spacing=12))
        self.pages = PageStack(app, panes, monitor, projects, self.dialogs)
        self._all_projects = button(tr("All projects"), self.pages.toggle_overview)
        self._all_projects.setCheckable(True)
        self.pages.currentChanged.connect(self._mark_page)
        parts = (self._build_header(), self.trouble, (self.pages, 1), self.status)
        self.setLayout(column(*parts, spacing=8, margins=(14, 12, 14, 4)))
        accept_drops(self, tr("Drop to add as a project"), app.add_projects)
        self._restore_geometry()
        # The pane holds the focus for its cards, so that no stray key is typed into a file.
        holder = self.inbox.cards if feed.loaded else self.inbox
        (self.inbox.rail if self.inbox.is_folded else holder).setFocus()
        self.pages.welcome_a_newcomer()

    @property
    def editor(self) -> EditorPanel:
        in_project = self.project.isAncestorOf(self.focusWidget() or self)
        return (self.project if in_project else self.about_you).editor

    def remember_geometry(self) -> None:
        self._app.window_state.setValue("geometry", self.saveGeometry())
        self._app.window_state.setValue("panes", self._panes.saveState())
        for key, pane in self._side_panes.items():
            self._app.window_state.setValue(key, pane.is_folded)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._app.documents.save_all()
        self.remember_geometry()
        self.closed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painted.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._app.refresh_agents()
            self._app.time_passed.emit()

    def _build_header(self) -> QLayout:
        hint = f"{tr('Search memory, sessions and commands')}    {key_names('Ctrl+K')}"
        search = button(hint, self.dialogs.search, "search")
        search.setMinimumWidth(120)
        search.setMaximumWidth(440)
        return row(
            *(label("Soul", "brand"), self.menu_bar, None, (search, 6), None),
            self._all_projects,
            button(tr("Agents"), self.dialogs.agents),
            button(tr("Settings"), self.dialogs.settings, "quiet"),
        )

    def _mark_page(self) -> None:
        self._all_projects.setChecked(self.pages.shows_overview)

    @property
    def _side_panes(self) -> dict[str, SidePane]:
        return {"folded/about-you": self.about_you, "folded/inbox": self.inbox}

    def _restore_geometry(self) -> None:
        for key, pane in self._side_panes.items():
            pane.set_folded(bool(self._app.window_state.value(key, False, bool)))
        room = self.screen().availableSize()
        self.resize(min(WIDTH, room.width()), min(HEIGHT, room.height()))
        self._panes.setSizes(list(PANE_SHARES))
        for key, restore in (
            ("geometry", self.restoreGeometry),
            ("panes", self._panes.restoreState),
        ):
            if isinstance(saved := self._app.window_state.value(key), QByteArray):
                restore(saved)

    def reveal(self, path: Path, line: int) -> None:
        if self.about_you.reveal(path, line) or self.project.reveal(path, line):
            self.pages.show_panes()
            bring_forward(self)
        else:
            self.dialogs.file(path, line)
