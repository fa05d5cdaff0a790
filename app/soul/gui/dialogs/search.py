"""Search as you type, over memory files and past turns."""

from itertools import chain, islice
from pathlib import Path

from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.rows import FilterField, Row, RowList
from soul.gui.kit.widgets import choice, empty_note
from soul.model.agents.registry import AGENT_IDS, agent_name
from soul.model.history.catalog import Hit
from soul.model.memory.destinations import destinations_for
from soul.model.memory.search import LineHit, search_file

MOST_LINES = 12


class SearchDialog(Dialog):
    def __init__(self, app: App, parent: QWidget) -> None:
        super().__init__(tr("Search"), parent, 780, 520)
        self._app = app
        self._projects = app.projects
        self.results = RowList(app.theme, tr("Results"))
        self.query = FilterField(tr("Search memory and past sessions"), self.results)
        self.query.setProperty("role", "large")
        places = [(project.title, project.path) for project in self._projects]
        self.project = choice(tr("Project"), [(tr("All projects"), None), *places])
        agents = [(agent_name(agent), agent) for agent in AGENT_IDS]
        self.agent = choice(tr("Agent"), [(tr("All agents"), None), *agents])
        self._empty = empty_note()
        top = row((self.query, 1), self.project, self.agent)
        self.setLayout(column(top, (self.results, 1), (self._empty, 1), margins=(14, 14, 14, 14)))
        self.query.textChanged.connect(self._search)
        self.project.activated.connect(self._search)
        self.agent.activated.connect(self._search)
        self.results.chosen.connect(self._open)
        self._show([])

    def _search(self) -> None:
        query, project, agent = (
            self.query.text(),
            self.project.currentData(),
            self.agent.currentData(),
        )
        self._app.reads.run(self, lambda: self._find(query, project, agent), self._show)

    def _find(self, query: str, project: Path | None, agent: str | None) -> list[Row]:
        if not query.strip():
            return []
        lines = [] if agent else self._find_lines(query, project)
        hits = self._app.soul.history.catalog.search(query, project, agent=agent)
        return [*lines, *map(self._turn_row, hits)]

    def _find_lines(self, query: str, project: Path | None) -> list[Row]:
        soul = self._app.soul
        roots = [project] if project else [known.path for known in self._projects]
        places = chain(
            destinations_for(), chain.from_iterable(map(soul.memory.destinations_in, roots))
        )
        rows = (
            Row(hit, hit.snippet, self._app.full_label(place), tr("Memory"), "accent", hit.ranges)
            for place in places
            for hit in search_file(soul.storage.files, soul.memory.file_of(place), query)
        )
        return list(islice(rows, MOST_LINES))

    def _turn_row(self, hit: Hit) -> Row:
        turn = hit.turn
        place = self._app.project_name(Path(turn.project)) if turn.project else ""
        facts = [place, agent_name(turn.agent), tr("Turn {number}", number=turn.number)]
        detail = " · ".join(filter(None, facts))
        return Row(
            turn.id, hit.snippet, detail, self._app.ago(turn.started), matches=tuple(hit.ranges)
        )

    def _show(self, rows: list[Row]) -> None:
        self.results.show_rows(rows)
        self.results.setVisible(bool(rows))
        self._empty.setVisible(not rows)
        hint = tr("Find a line of memory, or a decision made with any agent.")
        self._empty.setText(tr("No matches") if self.query.text().strip() else hint)

    def _open(self, value: LineHit | str) -> None:
        if isinstance(value, str):
            self._app.turn_requested.emit(value)
        else:
            self.accept()
            self._app.file_requested.emit(value.path, value.line)
