"""What fills the window."""

from typing import TYPE_CHECKING, TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from soul.gui.app import App
from soul.gui.monitor import ChangeMonitor
from soul.gui.overview.feed import OverviewFeed

if TYPE_CHECKING:
    from soul.gui.agents.page import AgentsPage
    from soul.gui.overview.page import OverviewPage
    from soul.gui.welcome.sheet import WelcomeSheet


Page = TypeVar("Page", "AgentsPage", "OverviewPage", "WelcomeSheet")

WELCOMED = "dismissed/welcome"


class PageStack(QStackedWidget):
    """The three panes, or in their place the agents, all projects or the first launch.

    The others are built when first shown, so that they cost a launch nothing.
    """

    def __init__(
        self,
        app: App,
        panes: QWidget,
        monitor: ChangeMonitor,
        projects: OverviewFeed,
    ) -> None:
        super().__init__()
        self.agents: AgentsPage | None = None
        self.overview: OverviewPage | None = None
        self.welcome: WelcomeSheet | None = None
        self._app = app
        self._panes = panes
        self._overview_parts = (app, projects)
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

    def show_agents(self, agent: str = "") -> None:
        from soul.gui.agents.page import AgentsPage  # noqa: PLC0415 - when first shown

        self._app.documents.save_all()
        page = self.agents or AgentsPage(self._app)
        page.choose(agent)
        self.agents = self._open(page)

    def show_welcome(self) -> None:
        from soul.gui.welcome.sheet import WelcomeSheet  # noqa: PLC0415 - when first shown

        self.welcome = self._open(self.welcome or WelcomeSheet(*self._welcome_parts))

    def welcome_a_newcomer(self) -> None:
        # Judged before the window shows: any later, the sheet would take keys meant for the panes.
        if self._app.window_state.contains(WELCOMED):
            return
        agents = self._app.soul.connections.statuses()
        if any(status.wired for status in agents):
            self._app.window_state.setValue(WELCOMED, True)
        elif any(status.state != "not_found" for status in agents):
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
