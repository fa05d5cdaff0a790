"""The main editor, under a breadcrumb whose outline also lists the team's other files."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.editor.panel import EditorPanel
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.rows import Row
from soul.gui.kit.widgets import PopupButton, button, literal
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.paths import relative_name
from soul.model.base.text import shortened
from soul.model.memory.destinations import Destination, InProject, OnlyMe, ProjectMemory
from soul.model.projects.project import Project

LONGEST_NAME, LONGEST_HEADING = 40, 32


class MemoryPage(QWidget):
    """Edits a project's memory, for the Team tab and the Only me tab, or any other file."""

    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self._root: Path | None = None
        self._is_private = False
        self._opened: dict[Path, Destination] = {}  # the team's file, for each project
        self._team_files: list[InProject] = []
        self.guest: Destination | None = None  # a file that is no memory of the project
        tidy = button(tr("Tidy…"), partial(app.review_requested.emit, True), "link")
        self.editor = EditorPanel(app, tr("Current Project"), tidy)
        self.crumb = PopupButton(self.pick_file, role="crumb")
        self.crumb.setMinimumWidth(1)
        self.crumb.setAccessibleDescription(tr("Outline"))
        self.back = button(tr("Close this file"), role="link")
        self.back.hide()
        self.setLayout(column(row(self.crumb, None, self.back), (self.editor, 1), spacing=4))
        self.editor.outline.file_chosen.connect(self.open)
        self.editor.outline.place_changed.connect(self._show_place)

    @property
    def destination(self) -> Destination | None:
        if self.guest or self._root is None:
            return self.guest
        team = self._opened.get(self._root, ProjectMemory(self._root))
        return OnlyMe(self._root) if self._is_private else team

    def show_project(self, project: Project, *, private: bool) -> None:
        if is_another := project.path != self._root:
            self._team_files = []
        self._root, self._is_private = project.path, private
        self._show_file(is_missing=project.missing)
        look = partial(self._app.soul.memory.destinations_in, project.path, afresh=is_another)
        self._app.reads.run(self, look, self._take)

    def open(self, destination: Destination) -> None:
        """Show one of the team's files, of the project that is on show."""
        if destination.project:
            self.guest, self._opened[destination.project] = None, destination
            self._show_file()
            self.editor.take_keys()

    def host(self, guest: Destination) -> None:
        self.guest = guest
        self._show_file()

    def pick_file(self) -> None:
        self.editor.outline.pick(self.crumb)

    def _show_file(self, *, is_missing: bool = False) -> None:
        if (destination := self.destination) is None:
            return
        if self._is_private:
            hint = tr(
                "Write what only your own agents should know here: local ports, paths, habits.\n\n"
                "It is kept in your memory folder, never in the repository."
            )
        else:
            hint = tr(
                "Write what agents should know about this project: commands, conventions, traps."
                "\n\n{name} is created when you first write here.",
                name=self._app.soul.memory.file_of(destination).name,
            )
        self.editor.show_file(destination, "" if is_missing or self.guest else hint)
        self.back.setVisible(self.guest is not None)
        self._show_list()

    def _take(self, places: list[InProject]) -> None:
        self._team_files = [place for place in places if not place.is_personal]
        self._show_list()

    def _show_list(self) -> None:
        # The open file is listed even if it is new or deleted.
        places = dict.fromkeys([*self._team_files * (not self._is_private), self.destination])
        rows = [Row(place, self._name_of(place)) for place in places if place]
        self.editor.outline.show_files(rows, self.destination)

    def _name_of(self, place: Destination) -> str:
        file = self._app.soul.memory.file_of(place)
        if place.is_personal:
            return tr("Only me")
        is_inside = self._root and file.is_relative_to(self._root)
        return (
            relative_name(file, self._root)
            if self._root and is_inside
            else self._app.short_path(file)
        )

    def _show_place(self, heading: str) -> None:
        name = self._name_of(self.destination) if self.destination else ""
        name = shortened(name[::-1], LONGEST_NAME)[::-1]  # the end of a path says the most
        place = "  ›  ".join(filter(None, [name, shortened(heading, LONGEST_HEADING)]))
        self.crumb.setText(literal(reveal_hidden(place)))
