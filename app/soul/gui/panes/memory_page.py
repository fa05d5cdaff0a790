"""A project's memory: the editor, whose outline also lists the team's other instruction files."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.editor.panel import EditorPanel
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.picker import Picker, matching
from soul.gui.kit.rows import Row
from soul.gui.kit.widgets import PopupButton, literal
from soul.gui.panes.state_strip import StateStrip
from soul.model.base.paths import is_file, relative_name
from soul.model.base.text import shortened
from soul.model.inbox.store.identity import short_id
from soul.model.memory.destinations import Destination, InProject, OnlyMe, ProjectMemory
from soul.model.memory.sharing import keep_out_of_git, sharing_of
from soul.model.projects.project import Project

PICKER_WIDTH = 400


class MemoryPage(QWidget):
    """It serves the Team tab and the Only me tab."""

    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self._root: Path | None = None
        self._is_private = False
        self._opened: dict[Path, Destination] = {}  # the team's file, for each project
        self._team_files: list[InProject] = []
        self.strip = StateStrip(app)
        self.offer = Banner()
        self.editor = EditorPanel(app, tr("Current Project"))
        self.chooser = PopupButton(self.pick_file)  # in place of the outline, in a narrow pane
        self.chooser.setAccessibleName(tr("Instruction files"))
        self.setLayout(column(self.strip, self.offer, row(self.chooser, None), (self.editor, 1)))
        self.editor.outline.file_chosen.connect(self.open)
        self.editor.arranged.connect(self._arrange)
        self._show_list()

    @property
    def destination(self) -> Destination | None:
        if self._root is None:
            return None
        team = self._opened.get(self._root, ProjectMemory(self._root))
        return OnlyMe(self._root) if self._is_private else team

    def show_project(self, project: Project, *, private: bool) -> None:
        if is_another := project.path != self._root:
            self._team_files = []
            self.offer.tell("")
        self._root, self._is_private = project.path, private
        states, root = self._app.soul.states, project.path
        state_file = states.own_file(root)
        self.strip.show_state(states.read(state_file))
        self._show_file(is_missing=project.missing)
        may_offer = not self._app.window_state.contains(_offer_key(state_file))

        def look() -> tuple[list[InProject], Path | None]:
            places = self._app.soul.memory.destinations_in(root, afresh=is_another)
            is_loose = may_offer and is_file(state_file) and sharing_of(state_file) == "untracked"
            return [
                place for place in places if not place.is_personal
            ], state_file if is_loose else None

        self._app.reads.run(self, look, self._take)

    def open(self, destination: Destination) -> None:
        """One of the team's files, of the project that is shown."""
        if destination.project:
            self._opened[destination.project] = destination
            self._show_file()
            self.editor.take_keys()

    def pick_file(self) -> None:
        rows = self._rows()
        anchor = self.chooser if self.chooser.isVisible() else self.editor
        picker = Picker(
            self._app.theme,
            anchor,
            partial(matching, rows=rows),
            self.open,
            name=tr("Instruction files"),
        )
        picker.place(PICKER_WIDTH, None if anchor is self.chooser else anchor.mapToGlobal(QPoint()))
        picker.show()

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
        self.editor.show_file(destination, "" if is_missing else hint)
        self._show_list()

    def _take(self, found: tuple[list[InProject], Path | None]) -> None:
        self._team_files, loose = found
        self._show_list()
        if loose is None:
            self.offer.tell("")
        elif not self.offer.text:
            answers = [
                (tr("Keep it out"), partial(self._answer, loose, keep_out=True)),
                (tr("No"), partial(self._answer, loose, keep_out=False)),
            ]
            self.offer.tell(
                tr("{name} shows in git status. Keep it out of git?", name=loose.name), answers
            )

    def _answer(self, file: Path, *, keep_out: bool) -> None:
        self._app.window_state.setValue(_offer_key(file), True)
        self.offer.tell("")
        if keep_out:
            self._app.change(partial(keep_out_of_git, self._app.soul.memory, file))

    def _rows(self) -> list[Row]:
        """The open file is listed even if it is new, or has been deleted."""
        opened = [place for place in [self.destination] if place and not place.is_personal]
        places = dict.fromkeys([*self._team_files, *opened])
        return [Row(place, self._name_of(place)) for place in places]

    def _name_of(self, place: Destination) -> str:
        return relative_name(self._app.soul.memory.file_of(place), place.project or Path())

    def _show_list(self) -> None:
        self.editor.outline.show_files([] if self._is_private else self._rows(), self.destination)
        if self.destination and not self._is_private:
            self.chooser.setText(literal(shortened(self._name_of(self.destination), 36)))
        self._arrange()

    def _arrange(self) -> None:
        has_choice = len({*self._team_files, self.destination}) > 1 and not self._is_private
        self.chooser.setVisible(has_choice and self.editor.outline.isHidden())


def _offer_key(file: Path) -> str:
    return f"dismissed/state-{short_id(str(file))}"
