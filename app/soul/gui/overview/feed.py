"""Looks into one project after another, on a thread of its own, while the overview is open."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from soul.gui.app import App
from soul.gui.kit.workers import Reads, delayed
from soul.model.base.messages import SoulError
from soul.model.briefing.reports import AgentStatus
from soul.model.overview import Listed, Report, SharedLine, SharedLines
from soul.model.projects.project import Project

REST_MILLISECONDS = 150
REPORTS_BETWEEN_COMPARISONS = 50


class OverviewFeed(QObject):
    """Reads the projects' reports in the background, showing old ones until then."""

    listed = Signal()
    reported = Signal(object)  # the project's root
    compared = Signal()

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.projects: dict[Path, Listed] = {}
        self.reports: dict[Path, Report] = {}
        self.shared: list[SharedLine] = []
        self.agents: list[AgentStatus] = []
        self.is_open = self.has_listed = False
        self._app = app
        self._reads = Reads(app.soul.storage.close, self)
        self._lister, self._comparer = QObject(self), QObject(self)  # each has one read at a time
        self._waiting: list[Path] = []
        self._is_looking = False
        self._chosen: Path | None = None
        self._lines: SharedLines | None = None  # while it is open; used on the thread only
        self._states: object = None
        self._rest = delayed(self, REST_MILLISECONDS, self._catch_up)
        self._reads.failed.connect(app.report)
        for signal in (app.store_changed, app.projects_listed):
            signal.connect(self._catch_up_soon)
        app.agents_changed.connect(self._follow_agents)
        app.settings_changed.connect(self.look_again)
        app.documents.stored.connect(self.look_again)
        app.closing.connect(self._stop)

    @property
    def remaining(self) -> int:
        return len(self._waiting) + self._is_looking

    @property
    def busy(self) -> bool:
        return self._reads.busy

    def open(self) -> None:
        self.is_open, self._lines = True, self._app.soul.overview.shared_lines()
        self._list()
        self._follow_agents()
        self.look_again()

    def close(self) -> None:
        self.is_open, self._lines, self._waiting = False, None, []

    def choose(self, root: Path | None) -> None:
        # The project that the person is looking at goes first.
        self._chosen = root
        self.hurry([root] if root else [])

    def hurry(self, roots: Collection[Path]) -> None:
        self._waiting.sort(key=lambda root: root not in roots)

    def look_again(self) -> None:
        if self.is_open:
            self._waiting = []
            self._look_into(list(self.projects))

    def _stop(self) -> None:
        self.close()
        self._reads.stop()

    def _follow_agents(self) -> None:
        states = [(status.agent, status.state) for status in self._app.agents]
        if self.is_open and states != self._states:
            self._states = states
            self.agents = [status for status in self._app.agents if status.wired]
            self.listed.emit()
            self.look_again()

    def _catch_up_soon(self) -> None:
        if self.is_open and not self._rest.isActive():
            self._rest.start()

    def _catch_up(self) -> None:
        """Read the chosen project again, after a change such as a fix."""
        if self.is_open:
            self._list()
            self._look_into([self._chosen] if self._chosen in self.projects else [])

    def _list(self) -> None:
        self._reads.run(self._lister, self._app.soul.overview.projects, self._take_list)

    def _take_list(self, listed: list[Listed]) -> None:
        before, self.projects = self.projects, {item.project.path: item for item in listed}
        if list(before.values()) != listed or not self.has_listed:
            self.has_listed = True
            changed = [
                root
                for root, item in self.projects.items()
                if root not in self.reports or item.is_missing != before.get(root, item).is_missing
            ]
            self._waiting = [root for root in self._waiting if root in self.projects]
            self.listed.emit()  # first, so that the thread does not slow the table's building
            self._look_into(sorted(changed, key=lambda root: root != self._chosen))

    def _look_into(self, roots: list[Path]) -> None:
        if self.is_open:
            self._waiting = list(dict.fromkeys([*roots, *self._waiting]))
            self._go_on()

    def _go_on(self) -> None:
        if self._is_looking or self._lines is None:
            return
        if len(self._waiting) % REPORTS_BETWEEN_COMPARISONS == 0:
            compare = partial(self._lines.among, list(self.projects))
            self._reads.run(self._comparer, compare, self._take_shared)
        if self._waiting:
            root, self._is_looking = self._waiting.pop(0), True
            work = partial(self._report, self.projects[root].project, self.agents, self._lines)
            self._reads.run(self, work, partial(self._take, root), partial(self._give_up, root))

    def _report(self, project: Project, agents: list[AgentStatus], lines: SharedLines) -> Report:
        lines.take(project.path)
        return self._app.soul.overview.report(project, agents)

    def _take(self, root: Path, report: Report) -> None:
        self.reports[root], self._is_looking = report, False
        self._go_on()
        self.reported.emit(root)

    def _give_up(self, root: Path, error: SoulError) -> None:
        self._take(root, Report(failure=error.message))

    def _take_shared(self, shared: list[SharedLine]) -> None:
        self.shared = shared
        self.compared.emit()
