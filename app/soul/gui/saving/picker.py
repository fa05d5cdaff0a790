"""Every place that a line can go: each project, file and heading."""

from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.kit.language import tr
from soul.gui.kit.picker import Picker, matching
from soul.gui.kit.rows import Row
from soul.model.base.text import one_line
from soul.model.memory.destinations import Destination, ProjectMemory, destinations_for

WIDTH, MOST_ROWS = 440, 200
PROJECTS_PER_READ = 8

Headings = dict[Destination, list[str]]


class DestinationPicker(Picker):
    """Chooses a file and a heading. Those that take a search to find are added later."""

    def __init__(
        self,
        app: App,
        anchor: QWidget,
        current: Destination,
        choose: Callable[[Destination, str | None], object],
        *,
        likely: Iterable[Path] = (),
        corner: QPoint | None = None,
    ) -> None:
        opened = app.project.path if app.project else None
        present = [project.path for project in app.projects if not project.missing]
        nearest = [current.project, *(p for p in likely if p in present), opened]
        self._app = app
        self._current = current
        self._groups: dict[Path | None, list[Row]] = {
            root: self._rows_of(
                {place: [] for place in destinations_for(root) if place.project == root}
            )
            for root in dict.fromkeys([nearest[0], None, *nearest, *present])
        }
        self._unread = list(self._groups)
        super().__init__(
            app.theme,
            anchor,
            self._rows_for_query,
            lambda place: choose(*place),
            name=tr("Save in"),
        )
        self.query.setPlaceholderText(tr("Find a project, file or heading"))
        self.list.select((current, None))
        self._corner = corner
        self.place(WIDTH, corner)
        self._read_more(1)

    def _rows_of(self, headings: Headings) -> list[Row]:
        rows = []
        for place, titles in headings.items():
            name = self._app.full_label(place)
            file = self._app.soul.memory.file_of(place)
            rows.append(
                Row(
                    (place, None), name, aside=file.name if isinstance(place, ProjectMemory) else ""
                )
            )
            rows += (Row((place, title), f"{name} › {title}") for title in dict.fromkeys(titles))
        return rows

    def _rows_for_query(self, query: str) -> list[Row]:
        # Until something is typed, only the current file shows its headings.
        rows, title = list(chain.from_iterable(self._groups.values())), one_line(query)
        if not title:
            return [r for r in rows if r.value[1] is None or r.value[0] == self._current][
                :MOST_ROWS
            ]
        found = matching(title, rows)[:MOST_ROWS]
        if any(row.value == (self._current, title) for row in found):
            return found
        name = f"{self._app.full_label(self._current)} › {title}"
        return [*found, Row((self._current, title), name, aside=tr("New heading"), tone="accent")]

    def _read_more(self, count: int) -> None:
        roots, self._unread = self._unread[:count], self._unread[count:]
        saved = self._app.soul.inbox.saved

        def read() -> dict[Path | None, Headings]:
            files = {root: saved.in_project(root) if root else saved.personal() for root in roots}
            return {
                root: {file.destination: [h.title for h in file.outline.headings] for file in group}
                for root, group in files.items()
            }

        if roots:
            self._app.reads.run(self, read, self._take)

    def _take(self, groups: dict[Path | None, Headings]) -> None:
        was_new_heading = self.list.currentRow() == self.list.count() - 1 == 0
        self._groups |= {root: self._rows_of(headings) for root, headings in groups.items()}
        self.refresh()
        if was_new_heading:  # for want of a match, which there may be now
            self.list.setCurrentRow(0)
        if not self.query.text():
            self.place(WIDTH, self._corner)
        self._read_more(PROJECTS_PER_READ)
