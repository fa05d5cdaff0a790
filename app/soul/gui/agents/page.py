"""The agents, what the chosen one is given in the current project, and the exact text."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from soul.gui.agents.cost_bar import CostBar
from soul.gui.agents.rows import Given, GivenRows, agent_rows
from soul.gui.app import App
from soul.gui.dialogs.change_preview import ChangePreview
from soul.gui.kit.banner import Banner
from soul.gui.kit.diff_view import CodeView
from soul.gui.kit.folders import pick_folder
from soul.gui.kit.language import counted, say, token_count, tr
from soul.gui.kit.layouts import column, refill, row, scrolling, tab_in_reading_order
from soul.gui.kit.pane import close_link, pane_of
from soul.gui.kit.rows import Row, RowList
from soul.gui.kit.widgets import (
    ElidedLabel,
    PopupButton,
    add_action,
    add_shortcut,
    button,
    label,
    literal,
    menu_button,
)
from soul.gui.kit.workers import delayed
from soul.gui.panes.project import Switcher
from soul.gui.statuses import marked_name, notes_on
from soul.model.agents.registry import untried_note
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.messages import Message
from soul.model.base.text import shortened
from soul.model.briefing.connect.connections import ConnectPlan
from soul.model.briefing.reports import AgentStatus, DeliveryFault, Visibility

REST_MILLISECONDS = 300
SHARES = (26, 52, 52)
TALLEST_PROBLEMS = 190


class Findings(NamedTuple):
    agents: list[Row]
    status: AgentStatus
    seen: Visibility | None = None  # None without a project
    given: Sequence[Row] = ()
    homes: Sequence[Path] = ()


class AgentsPage(QWidget):
    finished = Signal()

    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self._agent = ""
        self._shown: Findings | None = None
        self.agents = RowList(app.theme, tr("Agents"))
        self.name = label(role="title")
        self.project = PopupButton(self._switch_project)
        self.total = ElidedLabel()
        self.given = RowList(app.theme, tr("What the agent is given"))
        self.basis = ElidedLabel()
        self.text = CodeView(app.theme, tr("The exact text"))
        self.homes = menu_button("", self._list_homes, "quiet")
        self._bar = CostBar(app.theme)
        self._problems = column(spacing=6)
        self._problem_area = scrolling(self._problems, snug=True)
        self._connect = button(
            "", partial(self._offer, app.soul.connections.plan_connect), "primary"
        )
        leave = partial(self._offer, app.soul.connections.plan_disconnect)
        self._disconnect = button(tr("Disconnect…"), leave, "link")
        self._open = button(tr("Edit this file"), self._open_file, "link")
        self._arrange()

        self.agents.currentRowChanged.connect(lambda: self.choose(self.agents.value or ""))
        self.given.currentRowChanged.connect(self._show_text)
        self.given.itemDoubleClicked.connect(self._open_file)
        add_shortcut(self.given, "Return", self._open_file, own_focus=True)
        add_shortcut(self, "Esc", self.finished.emit)
        self._rest = delayed(self, REST_MILLISECONDS, self._look)
        for signal in (app.project_changed, app.agents_changed):
            signal.connect(self._look)
        for signal in (app.outdated, app.guards_changed, app.time_passed):
            signal.connect(self._rest.start_if_idle)

    def choose(self, agent: str) -> None:
        if agent and agent != self._agent:
            self._agent = agent
            self._look()

    def take_keys(self) -> None:
        self.agents.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._app.refresh_agents()
        self._look()

    def _arrange(self) -> None:
        self._problem_area.setMaximumHeight(TALLEST_PROBLEMS)
        self._problem_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for widget in (self._problem_area, self._connect, self._disconnect, self._open):
            widget.hide()
        panes = (
            pane_of([label(tr("Agents"), "title")], [(self.agents, 1)], [self.homes, None]),
            pane_of(
                [self.name, self.project, None, self.total],
                [self._bar, self._problem_area, (self.given, 1)],
                [(self.basis, 1), self._disconnect, self._connect],
            ),
            pane_of(
                [label(tr("The exact text"), "title"), None, close_link(self.finished.emit)],
                [(self.text, 1)],
                [None, self._open],
            ),
        )
        self.setLayout(row(*zip(panes, SHARES, strict=True), spacing=12))

    def _look(self) -> None:
        if self.isVisible() and self._app.agents:
            self._app.reads.run(self, partial(self._find, self._agent), self._show)

    def _find(self, agent: str) -> Findings:
        soul, project, statuses = self._app.soul, self._app.project, self._app.agents
        set_up = (s for s in statuses if s.state not in ("not_found", "not_connected"))
        rows = agent_rows(statuses, {s.agent: soul.overview.arrival(s, project) for s in set_up})
        agent = agent or next(one.value for one in rows if one.value)
        status = next(status for status in statuses if status.agent == agent)
        homes = soul.homes.folders(agent)
        if project is None or project.missing:
            return Findings(rows, status, homes=homes)
        seen = soul.forecast.sees(agent, project.path)
        return Findings(
            rows, seen.status, seen, GivenRows(self._app, seen, project.path).all(), homes
        )

    def _show(self, found: Findings) -> None:
        earlier, self._shown, self._agent = self._shown, found, found.status.agent
        if found.agents != self.agents.rows or self.agents.value != self._agent:
            self.agents.show_rows(
                found.agents, [row.value for row in found.agents].index(self._agent)
            )
        if found.given != self.given.rows:
            names = [row.value and row.value.name for row in found.given]
            chosen = self.given.value and self.given.value.name
            self.given.show_rows(
                found.given, names.index(chosen) if chosen and chosen in names else 1
            )
        project = self._app.project
        self.name.setText(marked_name(self._agent))
        self.project.setText(literal(shortened(project.title, 20)) if project else "")
        self.project.setVisible(project is not None)
        self.total.setText(token_count(found.seen.tokens) if found.seen else "")
        self.homes.setText(counted("{count} home", "{count} homes", len(found.homes)))
        self._show_connection(found)
        self._show_text()
        if not earlier or _problems_of(earlier) != _problems_of(found):
            self._show_problems(_problems_of(found))

    def _show_connection(self, found: Findings) -> None:
        status, seen = found.status, found.seen
        detail = status.detail and say(status.detail)
        facts = [note for note in notes_on(self._app, status) if note != detail]
        if seen and not untried_note(status.agent):
            agrees = seen.last_session and not seen.last_session.differences
            checked = tr("Soul was tested with its version {version}", version=seen.version)
            facts.append(tr("Its last session's log agrees") if agrees else checked)
        self.basis.setText(" · ".join(facts))
        titles = {"not_found": tr("Connect anyway…"), "not_connected": tr("Connect…")}
        self._connect.setText(
            tr("Repair…") if status.needs_repair else titles.get(status.state, "")
        )
        self._connect.setVisible(bool(self._connect.text()))
        self._disconnect.setVisible(status.wired)

    def _show_problems(self, problems: Sequence[DeliveryFault]) -> None:
        if self._problem_area.isAncestorOf(self.window().focusWidget() or self):
            self.take_keys()
        banners = [Banner() for _ in problems]
        refill(self._problems, *banners)
        for banner, problem in zip(banners, problems, strict=True):
            fixes = [(tr("Fix…"), partial(self._app.fix_requested.emit, problem.fix))]
            tone = "" if problem.is_made_up_for else "warning"
            banner.tell(say(problem.message), fixes if problem.fix else (), tone)
        self._problem_area.setVisible(bool(problems))
        tab_in_reading_order(self)

    def _show_text(self) -> None:
        given: Given | None = self.given.value
        has_project = bool(self._shown and self._shown.seen)
        nothing = tr("Nothing") if has_project else tr("Choose a project whose folder exists.")
        self.text.setPlaceholderText(nothing)
        if (text := reveal_hidden(given.text) if given else "") != self.text.toPlainText():
            self.text.setPlainText(text)
        self._open.setVisible(bool(given and given.file))
        costs = [row.value.tokens if row.value else 0 for row in self.given.rows]
        self._bar.show_costs(costs, self.given.currentRow())

    def _open_file(self) -> None:
        if (given := self.given.value) and given.file:
            self._app.file_requested.emit(given.file, given.line)

    def _list_homes(self, menu: QMenu) -> None:
        homes, known = self._app.soul.homes, self._shown.homes if self._shown else ()
        for folder in known:
            path = self._app.short_path(folder)
            title = tr("Drop {path}", path=path) if len(known) > 1 else path
            drop = add_action(menu, title, partial(self._change_homes, homes.drop, folder))
            drop.setEnabled(len(known) > 1)
        add = partial(pick_folder, self, tr("Add a home…"), partial(self._change_homes, homes.add))
        add_action(menu, tr("Add a home…"), add)

    def _change_homes(self, change: Callable[[str, Path], Message], folder: Path) -> None:
        self._app.change(partial(change, self._agent, folder), self, self._app.refresh_agents)

    def _switch_project(self) -> None:
        Switcher(self._app, (), self.project).show()

    def _offer(self, make_plan: Callable[[str], ConnectPlan]) -> None:
        def preview(plan: ConnectPlan) -> None:
            apply = partial(self._app.soul.connections.apply, plan)
            ChangePreview(self._app, say(plan.title), plan.changes, apply, self).show()

        self._app.reads.run(self._connect, partial(make_plan, self._agent), preview)


def _problems_of(found: Findings) -> Sequence[DeliveryFault]:
    """List an agent's problems. A lack of connection, which the button mends, is said once."""
    status = found.status
    if status.state == "not_connected":
        advice = Message("Once connected, it gets your memory at the start of every session.")
        return [DeliveryFault(advice, is_made_up_for=True)]
    if status.state == "not_found":
        advice = status.detail or Message("Soul has not found it on this machine.")
        return [DeliveryFault(advice, is_made_up_for=not status.detail)]
    if status.detail and (status.state != "connected" or not found.seen):
        return [DeliveryFault(status.detail)]
    return found.seen.problems if found.seen else ()
