"""Chooses the current project: type to filter, most recently used first."""

from functools import cache
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.kit.banner import Actions
from soul.gui.kit.language import tr
from soul.gui.kit.picker import Picker, matching
from soul.gui.kit.rows import Row
from soul.gui.statuses import status_of

WIDTH, MOST_ROWS = 400, 60


class Switcher(Picker):
    def __init__(self, app: App, actions: Actions, anchor: QWidget) -> None:
        rows = [Row(p.path, p.title, app.short_path(p.path)) for p in app.projects]
        missing = {project.path for project in app.projects if project.missing}

        @cache
        def with_status(row: Row) -> Row:
            status, tone = (
                (tr("Folder missing"), "warning")
                if row.value in missing
                else status_of(app.soul.states.around(row.value), app.soul.storage.clock())
            )
            return replace(row, aside=status, tone=tone)

        def rows_for(query: str) -> list[Row]:
            if Path(query).is_absolute():  # a pasted path, which the rows show shortened
                query = app.short_path(Path(query))
            return [with_status(row) for row in matching(query, rows)[:MOST_ROWS]]

        super().__init__(app.theme, anchor, rows_for, app.select_project, actions)
        self.place(WIDTH)
