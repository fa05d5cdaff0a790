"""What fills the window: the three panes, or all projects or the first launch in their place."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from soul.gui.app import App
from soul.gui.overview.page import OverviewPage
from soul.gui.welcome.sheet import WelcomeSheet
from soul.model.agents.registry import AGENT_IDS

Page = TypeVar("Page", OverviewPage, WelcomeSheet)

WELCOMED = "dismissed/welcome"
# An earlier release showed banners instead. Whoever answered one is no newcomer.
ANSWERS = (WELCOMED, "dismissed/privacy", *(f"dismissed/{agent}" for agent in AGENT_IDS))


class Pages(QStackedWidget):
    """The other two are built when first shown, so that they cost a launch nothing."""

    def __init__(
        self,
        app: App,
        panes: QWidget,
        make_overview: Callable[[], OverviewPage],
        make_welcome: Callable[[], WelcomeSheet],
    ) -> None:
        super().__init__()
        self.overview: OverviewPage | None = None
        self.welcome: WelcomeSheet | None = None
        self._app = app
        self._panes = panes
        self._make_overview = make_overview
        self._make_welcome = make_welcome
        self.addWidget(panes)

    @property
    def shows_overview(self) -> bool:
        return isinstance(self.currentWidget(), OverviewPage)

    def show_panes(self) -> None:
        self._turn_to(self._panes)

    def toggle_overview(self) -> None:
        if self.shows_overview:
            self.show_panes()
            return
        self._app.documents.save_all()
        self.overview = self._open(self.overview or self._make_overview())

    def show_welcome(self) -> None:
        self.welcome = self._open(self.welcome or self._make_welcome())

    def welcome_a_newcomer(self) -> None:
        """Judged once, at the start: later the sheet would take the keys from someone typing."""
        agents, state = self._app.agents, self._app.window_state
        if not agents:
            once = Qt.ConnectionType.SingleShotConnection
            self._app.agents_changed.connect(self.welcome_a_newcomer, once)
        elif any(status.wired for status in agents):
            state.setValue(WELCOMED, True)
        elif any(s.state != "not_found" for s in agents) and not any(map(state.contains, ANSWERS)):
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
