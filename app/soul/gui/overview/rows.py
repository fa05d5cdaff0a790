"""The overview's table as data: what each cell says, and how it sorts."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt

from soul.gui.app import App
from soul.gui.kit.language import counted, number, roughly_ago, say, tr
from soul.gui.kit.rows import Index
from soul.gui.kit.widgets import as_tooltip
from soul.gui.overview.feed import OverviewFeed
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.overview import Listed, Report

Role = Qt.ItemDataRole
ROOT_ROLE, ORDER_ROLE, FILTER_ROLE = (Role.UserRole + offset for offset in range(3))
TOP = QModelIndex()
MANY_TOKENS = 8000  # about where Codex stops reading


class Cell(Struct, frozen=True):
    text: str = ""
    order: str | float = -1
    look: Literal["text", "name", "pill", "tick"] = "text"
    tone: str = "text"
    note: str = ""
    link: str = ""
    tip: str = ""


class ProjectRows(QAbstractTableModel):
    def __init__(self, app: App, feed: OverviewFeed, parent: QObject) -> None:
        super().__init__(parent)
        self.titles: list[str] = []
        self.cells: list[list[Cell]] = []
        self.places: dict[Path, int] = {}
        self._roots: list[Path] = []
        self._agents: list[str] = []
        self._app = app
        self._feed = feed
        feed.listed.connect(self._list)
        feed.reported.connect(self._update)
        self._list()

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.cells)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> str | None:
        is_title = orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return self.titles[section] if is_title else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = self.cells[index.row()][index.column()]
        if role == ORDER_ROLE:
            return cell.order if isinstance(cell.order, str) else float(cell.order)
        if role == Role.DisplayRole:
            return f"{cell.text} {cell.note}".strip()
        if role == FILTER_ROLE:
            return f"{cell.text} {cell.tip}"
        if role == ROOT_ROLE:
            return self._roots[index.row()]
        return as_tooltip(cell.tip) if role == Role.ToolTipRole else None

    def _list(self) -> None:
        self.beginResetModel()
        self._roots, self._agents = list(self._feed.projects), [s.agent for s in self._feed.agents]
        self.places = {root: place for place, root in enumerate(self._roots)}
        self.titles = [
            *(tr("Project"), tr("Tokens"), *map(agent_name, self._agents)),
            *(tr("Problems"), tr("Pending"), tr("Last used")),
        ]
        self.cells = list(map(self._row, self._roots))
        self.endResetModel()

    def _update(self, root: Path) -> None:
        if (place := self.places.get(root)) is not None:
            self.cells[place] = self._row(root)
            self.dataChanged.emit(self.index(place, 0), self.index(place, len(self.titles) - 1))

    def _row(self, root: Path) -> list[Cell]:
        listed, report = self._feed.projects[root], self._feed.reports.get(root)
        used, pending = listed.last_used, listed.pending
        facts = [Cell()] * (len(self._agents) + 2)
        if report and not (report.failure or listed.is_missing):
            arrivals = (_arrival(report, agent) for agent in self._agents)
            problems = Cell(number(report.problems) if report.problems else "", report.problems)
            facts = [_tokens(report), *arrivals, problems]
        now = self._app.soul.storage.clock()
        return [
            self._name(listed, report),
            *facts,
            Cell(number(pending) if pending else "", pending, "pill", "accent"),
            Cell(roughly_ago(used, now), used, tone="muted") if used else Cell(),
        ]

    def _name(self, listed: Listed, report: Report | None) -> Cell:
        title = reveal_hidden(listed.project.title)
        return Cell(
            title,
            title.casefold(),
            "name",
            note=tr("folder is missing") if listed.is_missing else _files(report),
            link=tr("Locate") if listed.is_missing else "",
            tip=self._app.short_path(listed.project.path),
        )


def _files(report: Report | None) -> str:
    if report is None:
        return "…"
    if report.failure:
        return tr("cannot be read")
    if len(report.files) > 1:
        return counted("{count} file", "{count} files", len(report.files))
    return say(report.files[0]) if report.files else tr("no memory yet")


def _tokens(report: Report) -> Cell:
    tone = "warning" if report.tokens > MANY_TOKENS else "text"
    tip = tr("The most that an agent starts a session with, About You included")
    return Cell(number(report.tokens), report.tokens, tone=tone, tip=tip)


def _arrival(report: Report, agent: str) -> Cell:
    arrival = next((found for found in report.arrivals if found.agent == agent), None)
    if arrival is None:
        return Cell()
    if arrival.arrives:
        return Cell(tr("Everything arrives"), 0, "tick", "good")
    tip = "\n".join(say(miss.message) for miss in arrival.misses)
    if arrival.misses[0].is_everywhere:  # which its dot says, once
        return Cell("–", 0, tone="muted", tip=tip)
    return Cell(say(arrival.misses[0].label), len(arrival.misses), "pill", "warning", tip=tip)
