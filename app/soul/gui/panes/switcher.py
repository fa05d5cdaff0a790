"""Chooses the current project: type to filter, most recently used first."""

from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QWidget

from soul.gui.app import App
from soul.gui.kit.banner import Actions
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.rows import FilterField, Row, RowList
from soul.gui.kit.widgets import Handler, button
from soul.gui.statuses import status_of
from soul.model.projects.project import Project

MOST_ROWS = 60


class Switcher(QFrame):
    def __init__(self, app: App, actions: Actions, anchor: QWidget) -> None:
        super().__init__(anchor, Qt.WindowType.Popup)
        self.setProperty("role", "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._app = app
        self._projects = app.projects
        self._row_of = cache(self._describe)
        self.list = RowList(app.theme, tr("Projects"))
        self.query = FilterField(tr("Type to filter"), self.list)
        footer = row(spacing=2)
        for title, handler in actions:
            footer.addWidget(button(title, partial(self._leave_for, handler), "quiet"))
        footer.addStretch()
        self.setLayout(column(self.query, (self.list, 1), footer, spacing=6, margins=(8, 8, 8, 6)))
        self.query.textChanged.connect(self._filter)
        self.list.chosen.connect(self._choose)
        self._filter("")
        self.resize(400, 100 + self.list.sizeHintForRow(0) * min(max(len(self._projects), 2), 7))
        self.move(anchor.mapToGlobal(QPoint(0, anchor.height() + 4)))
        self.query.setFocus()

    def _filter(self, query: str) -> None:
        words = query.casefold().split()
        matching = [
            p for p in self._projects if all(w in f"{p.title} {p.path}".casefold() for w in words)
        ]
        matching.sort(key=lambda project: query.casefold() not in project.title.casefold())
        self.list.show_rows(self._row_of(project) for project in matching[:MOST_ROWS])

    def _describe(self, project: Project) -> Row:
        soul = self._app.soul
        status, tone = (
            (tr("Folder missing"), "warning")
            if project.missing
            else status_of(soul.states.around(project.path), soul.storage.clock())
        )
        return Row(project.path, project.title, self._app.short_path(project.path), status, tone)

    def _choose(self, root: Path) -> None:
        self._leave_for(partial(self._app.select_project, root))

    def _leave_for(self, handler: Handler) -> None:
        self.close()
        handler()
