"""The project's past sessions, whichever agent they were with."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.kit.language import counted, tr
from soul.gui.kit.layouts import column
from soul.gui.kit.rows import Row, RowList
from soul.gui.kit.widgets import add_action, empty_note, popup_menu
from soul.gui.kit.workers import delayed
from soul.model.agents.registry import agent_name
from soul.model.history.catalog import Session
from soul.model.projects.project import Project

RELOAD_MILLISECONDS = 1000
MOST_TURNS = 300


class HistoryTab(QWidget):
    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self._root: Path | None = None
        self._opened: str | None = None  # None: the latest session
        self.list = RowList(app.theme, tr("History"))
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._empty = empty_note(tr("No sessions yet. Work here with any agent, and they show up."))
        self._empty.hide()
        self.setLayout(column((self.list, 1), (self._empty, 1)))
        self._soon = delayed(self, RELOAD_MILLISECONDS, self._load)
        self.list.chosen.connect(self._open)
        self.list.customContextMenuRequested.connect(self._offer_forgetting)
        app.store_changed.connect(self._load_soon)

    def show_project(self, project: Project) -> None:
        if project.path != self._root:
            self._root, self._opened = project.path, None
            self.list.show_rows([])
        self._load()

    def _load_soon(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def _load(self) -> None:
        root, opened = self._root, self._opened
        self._app.reads.run(self, lambda: self._rows(root, opened), self._show)

    def _rows(self, root: Path | None, opened: str | None) -> list[Row]:
        catalog = self._app.soul.history.catalog
        rows: list[Row] = []
        for session in catalog.sessions(root):
            is_open = session.id == opened or (opened is None and not rows)
            size = counted("{count} turn", "{count} turns", session.turns)
            detail = f"{agent_name(session.agent)} · {size}"
            when = self._app.ago(session.last_active)
            rows.append(Row(session, session.title, detail, when, is_heading=True))
            turns = catalog.turns(root, session=session.id, limit=MOST_TURNS) if is_open else []
            rows += [Row(turn.id, f"   {turn.number}  {turn.summary}") for turn in reversed(turns)]
        return rows

    def _show(self, rows: list[Row]) -> None:
        if rows != self.list.rows:
            scroll, current = self.list.verticalScrollBar().value(), self.list.value
            self.list.show_rows(
                rows, next((n for n, r in enumerate(rows) if r.value == current), -1)
            )
            self.list.doItemsLayout()
            self.list.verticalScrollBar().setValue(scroll)
        self.list.setVisible(bool(rows))
        self._empty.setVisible(not rows)

    def _open(self, value: Session | str) -> None:
        if isinstance(value, str):
            self._app.turn_requested.emit(value)
            return
        below = self.list.rows[self.list.currentRow() + 1 :]
        self._opened = "" if below and not below[0].is_heading else value.id
        self._load()

    def _offer_forgetting(self, point: QPoint) -> None:
        session = self.list.value
        if isinstance(session, Session):
            menu = popup_menu(self)
            sure = menu.addMenu(tr("Forget this session"))
            add_action(sure, tr("Erase it for good"), lambda: self._forget(session))
            menu.popup(self.list.viewport().mapToGlobal(point))

    def _forget(self, session: Session) -> None:
        forget = partial(self._app.soul.upkeep.forget, session=session.id)
        self._app.writes.run(self, forget, lambda _: self._load())
