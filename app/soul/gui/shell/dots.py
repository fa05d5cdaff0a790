"""A dot for each agent in use: green only if all of the open project's memory reaches it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from soul.gui.app import App
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import refill, row, widgets_in
from soul.gui.kit.widgets import button, literal, set_tip
from soul.gui.kit.workers import delayed
from soul.gui.statuses import headline_of, marked_name, notes_on
from soul.model.base.messages import SoulError
from soul.model.briefing.reports import AgentStatus, Arrival

DOT, REST_MILLISECONDS = 10, 300


class Dots(QWidget):
    def __init__(self, app: App) -> None:
        super().__init__()
        self.arrivals: list[Arrival] | None = None
        self._app = app
        self._in_use: list[AgentStatus] | None = None
        self._shown: object = None
        self._use_reader = QObject(self)  # an owner has one read at a time
        self._wordings: list[tuple[QPushButton, str, str]] = []  # in full, and the names alone
        self._row = row(spacing=0)
        self.setLayout(self._row)
        self._rest = delayed(self, REST_MILLISECONDS, self._judge)
        app.agents_changed.connect(self.find_agents_in_use)
        app.project_changed.connect(self._judge)
        for signal in (app.outdated, app.guards_changed, app.time_passed):
            signal.connect(self._rest.start_if_idle)
        app.theme.changed.connect(self._show)
        self.find_agents_in_use()

    def find_agents_in_use(self) -> None:
        if self._app.agents:
            find = partial(self._app.soul.overview.agents_in_use, self._app.agents)
            self._app.reads.run(self._use_reader, find, self._take_agents, self._take_found)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _take_agents(self, agents: list[AgentStatus]) -> None:
        self._in_use, self._shown = agents, None
        self._judge()

    def _take_found(self, _: SoulError) -> None:
        # Without the database, every agent that is there counts as in use.
        self._take_agents([s for s in self._app.agents if s.state != "not_found"])

    def _judge(self) -> None:
        if self._in_use is not None:
            arrival = partial(self._app.soul.overview.arrival, project=self._app.project)
            agents = self._in_use
            self._app.reads.run(self, lambda: list(map(arrival, agents)), self._take)

    def _take(self, arrivals: list[Arrival]) -> None:
        self.arrivals = arrivals
        shown = (self._app.project, [(arrival.agent, arrival.misses) for arrival in arrivals])
        if shown != self._shown:  # or a focused dot would lose the keys
            self._shown = shown
            self._show()

    def _show(self) -> None:
        # Agents that miss the same share one entry, or they would not fit.
        if self.arrivals is None:
            return
        self._wordings = []
        troubled: dict[str, list[Arrival]] = {}
        entries: list[QWidget] = []
        for arrival in self.arrivals:
            if arrival.arrives:
                name = marked_name(arrival.agent)
                entries.append(self._dot([arrival], name, "good"))
            else:
                troubled.setdefault(str(arrival.misses[0].label), []).append(arrival)
        for group in troubled.values():
            headline = headline_of([arrival.agent for arrival in group], group[0].misses[0])
            fix = button(tr("Fix"), partial(self._fix, group), "link")
            fix.setAccessibleDescription(headline)
            entries += [self._dot(group, headline, "amber"), fix]
        refill(self._row, *(entries or [self._no_agents()]), None)
        self._fit()

    def _no_agents(self) -> QWidget:
        are_found = any(status.state != "not_found" for status in self._app.agents)
        text = tr("No agent is connected") if are_found else tr("No agents found")
        return button(text, partial(self._app.agent_requested.emit, ""), "status")

    def _dot(self, group: Sequence[Arrival], text: str, tone: str) -> QWidget:
        agents = [arrival.agent for arrival in group]
        dot = button(text, partial(self._app.agent_requested.emit, agents[0]), "status")
        dot.setIcon(_icon(self._app.theme.colour(tone)))
        dot.setIconSize(QSize(DOT + 3, DOT))
        reasons = [say(miss.message) for arrival in group for miss in arrival.misses]
        summary = text if reasons else f"{text}: {tr('Everything arrives')}"
        statuses = (status for status in self._app.agents if status.agent in agents)
        notes = [note for status in statuses for note in notes_on(self._app, status)]
        dot.setAccessibleName(summary)
        set_tip(dot, "\n".join(dict.fromkeys([summary, *reasons, *notes])))
        self._wordings.append((dot, text, ", ".join(map(marked_name, agents))))
        return dot

    def _fit(self) -> None:
        # From the right, entries give up their words and keep their names, until all fit.
        for dot, full, _ in self._wordings:
            dot.setText(literal(full))
        for dot, _, names in reversed(self._wordings):
            if sum(entry.sizeHint().width() for entry in widgets_in(self._row)) > self.width():
                dot.setText(literal(names))

    def _fix(self, group: Sequence[Arrival]) -> None:
        # What Soul cannot do itself, such as trusting a hook, is told on the agent's page.
        if len(group) == 1 and (fix := group[0].misses[0].fix):
            self._app.fix_requested.emit(fix)
        else:
            self._app.agent_requested.emit(group[0].agent)


def _icon(colour: QColor) -> QIcon:
    scale = 4  # drawn large, so that it is sharp on any screen
    pixmap = QPixmap((DOT + 3) * scale, DOT * scale)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(scale // 2, scale // 2, (DOT - 1) * scale, (DOT - 1) * scale)
    return QIcon(pixmap)
