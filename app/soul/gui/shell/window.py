"""The main window."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Signal
from PySide6.QtGui import QCloseEvent, QPaintEvent
from PySide6.QtWidgets import QLayout, QMenuBar, QSizePolicy, QSplitter, QWidget

from soul.gui.app import App
from soul.gui.dialogs.opener import Dialogs
from soul.gui.editor.panel import EditorPanel
from soul.gui.inbox.feed import InboxFeed
from soul.gui.inbox.pane import InboxPane
from soul.gui.kit.folders import accept_drops
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, frame, row
from soul.gui.kit.pane import SidePane
from soul.gui.kit.widgets import bring_forward, button, key_names, label
from soul.gui.monitor import ChangeMonitor
from soul.gui.overview.feed import OverviewFeed
from soul.gui.panes.about_you import AboutYouPane
from soul.gui.panes.project import ProjectPane
from soul.gui.shell.pages import PageStack
from soul.gui.shell.status_bar import StatusBar
from soul.gui.shell.trouble import TroubleBanner

WIDTH, HEIGHT = 1360, 780
FRAME = QSize(16, 48)  # the most that a system draws around a window, unknown until it shows
PANE_SHARES = (262, 676, 370)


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
        self.status = StatusBar(app, monitor)
        self.toast = self.status.toast
        self._panes = QSplitter(childrenCollapsible=False, handleWidth=12)
        for place, pane in enumerate((self.about_you, self.project, self.inbox)):
            self._panes.addWidget(pane)
            self._panes.setStretchFactor(place, 3 if pane is self.project else 1)
        panes = frame(row(self.about_you.rail, (self._panes, 1), self.inbox.rail, spacing=12))
        self.pages = PageStack(app, panes, monitor, projects)
        self._all_projects = button(tr("All projects"), self.pages.toggle_overview)
        self._all_projects.setCheckable(True)
        self.pages.currentChanged.connect(self._mark_page)
        parts = (self._build_header(), (self.pages, 1), self.trouble, self.status)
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
        self._app.window_state.setValue("pane-widths", self._panes.saveState())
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
        room = self.screen().availableSize() - FRAME
        self.resize(min(WIDTH, room.width()), min(HEIGHT, room.height()))
        self._panes.setSizes(list(PANE_SHARES))
        for key, restore in (
            ("geometry", self.restoreGeometry),
            ("pane-widths", self._panes.restoreState),
        ):
            if isinstance(saved := self._app.window_state.value(key), QByteArray):
                restore(saved)

    def reveal(self, path: Path, line: int) -> None:
        self.pages.show_panes()
        if not self.about_you.reveal(path, line):
            self.project.reveal(path, line)
        bring_forward(self)
