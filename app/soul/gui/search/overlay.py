"""Ctrl+K: one panel over the window, for memory lines, sessions and commands."""

from collections.abc import Collection

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QComboBox, QWidget

from soul.gui.app import App
from soul.gui.kit.dialog import Sheet
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, frame, row
from soul.gui.kit.rows import FilterField, RowList
from soul.gui.kit.widgets import button, choice
from soul.gui.search.detail import Detail
from soul.gui.search.results import Filters, Results, command_rows, find
from soul.model.agents.registry import AGENT_IDS, agent_name
from soul.model.history.search.query import Query
from soul.model.history.turns import StoredTurn
from soul.model.search import FileRow

WIDEST, TALLEST, MARGIN = 1240, 1100, 52
DAY = 86400


class SearchOverlay(Sheet):
    def __init__(self, app: App, window: QWidget) -> None:
        super().__init__(window, QSize(WIDEST, TALLEST), MARGIN)
        self.setAccessibleName(tr("Search"))
        self._app = app
        self._commands = command_rows(window)
        self._terms: Query | None = None
        self._is_searching = self._enter_waits = False
        self.results = RowList(app.theme, tr("Results"))
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the field steers it
        self.query = FilterField(tr("Search memory, sessions and commands"), self.results)
        self.query.setProperty("role", "bare")
        projects = [(project.title, project.path) for project in app.projects]
        self.project = self._filter(tr("Project"), (tr("All projects"), None), *projects)
        self.agent = self._filter(tr("Agent"), (tr("All agents"), None))
        self.agent.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        app.reads.run(self.agent, app.soul.history.catalog.agents, self._offer_agents)
        spans = {tr("Past day"): 1, tr("Past week"): 7, tr("Past month"): 31, tr("Past year"): 365}
        self.days = self._filter(tr("Time"), (tr("Any time"), None), *spans.items())
        self.detail = Detail(app, self.results.choose_current)
        self._build_panel()
        self.query.textChanged.connect(self._search)
        self.results.currentRowChanged.connect(self._show_current)
        self.results.chosen.connect(self._choose)
        self.show()

    def begin(self) -> None:
        self.query.setFocus()
        self.query.selectAll()
        if not self.results.rows:
            self._search()

    def open_turn(self, turn_id: str) -> None:
        # The list is only there to go on from, so none of its rows is the current one.
        self.query.setFocus()
        self._search(select=False)
        self.detail.show_turn(turn_id, None, take_focus=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            box = self.detail.reader.box
            (box.put_away if box.isVisible() else self.reject)()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.panel.geometry().contains(event.position().toPoint()):
            self.reject()

    def _filter(self, name: str, *options: tuple[str, object]) -> QComboBox:
        box = choice(name, options)
        box.currentIndexChanged.connect(lambda _: self._search())
        return box

    def _offer_agents(self, with_turns: Collection[str]) -> None:
        for agent in filter(with_turns.__contains__, AGENT_IDS):
            self.agent.addItem(agent_name(agent), agent)

    def _build_panel(self) -> None:
        leave = button("Esc", self.reject, "status")
        leave.setAccessibleName(tr("Close"))
        leave.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        filters = (self.project, self.agent, self.days)
        head = frame(row((self.query, 1), *filters, leave, margins=(12, 10, 12, 10)), "ruled")
        listing = frame(column(self.results, margins=(10, 8, 6, 10)), "sidebar")
        detail = column(self.detail, margins=(18, 10, 14, 8))
        self.panel.setProperty("role", "pane")
        body = row((listing, 35), (detail, 65), spacing=0)
        self.panel.setLayout(column(head, (body, 1), spacing=0))

    def _search(self, *_: object, select: bool = True) -> None:
        def show(results: Results) -> None:
            self._terms, self._is_searching = results.query, False
            self.results.show_rows(results.rows, 1 if select else -1)  # the first is a caption
            if select and not results.rows:
                self.detail.tell(tr("No matches"))
            if self._enter_waits:
                self._enter_waits = False
                self.results.choose_current()

        app, text, days = self._app, self.query.text(), self.days.currentData()
        since = days and app.soul.storage.clock() - days * DAY
        filters = Filters(self.project.currentData(), self.agent.currentData(), since)
        self._is_searching = True
        app.reads.run(self, lambda: find(app, text, filters, self._commands), show)

    def _show_current(self) -> None:
        match self.results.value:
            case StoredTurn() as turn:
                self.detail.show_turn(turn.id, self._terms)
            case FileRow() as line:
                self.detail.show_line(line, self._terms)
            case QAction():
                title = self.results.rows[self.results.currentRow()].title
                self.detail.tell(tr("Enter runs “{command}”.", command=title))

    def _choose(self, value: object) -> None:
        if self._is_searching:  # the rows are those of fewer letters
            self._enter_waits = True
        elif isinstance(value, StoredTurn):
            self.detail.show_turn(value.id, self._terms, take_focus=True)
        elif isinstance(value, FileRow):
            self.reject()
            self._app.file_requested.emit(value.file, value.number)
        elif isinstance(value, QAction):
            self.reject()
            value.trigger()
