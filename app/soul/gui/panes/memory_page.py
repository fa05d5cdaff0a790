"""A project's memory: the editor, whose outline also lists the team's other instruction files."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QWidget

from soul.gui.app import App
from soul.gui.editor.panel import EditorPanel
from soul.gui.kit import widgets
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import CARD_MARGINS, column, row
from soul.gui.kit.picker import Picker
from soul.gui.kit.rows import Row
from soul.gui.kit.widgets import ElidedLabel, PopupButton, button
from soul.gui.statuses import status_of
from soul.model.base.paths import is_file, relative_name
from soul.model.base.text import short_id, shortened
from soul.model.memory.destinations import Destination, InProject, OnlyMe, ProjectMemory
from soul.model.memory.sharing import keep_out_of_git, sharing_of
from soul.model.projects.project import Project
from soul.model.state.reading import State

PICKER_WIDTH = 400


class StateStrip(QFrame):
    """The task at hand, in two lines above the project's memory."""

    opened = Signal()

    def __init__(self, app: App) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(tr("State"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._app = app
        self.status = widgets.label(role="pill")
        self.task = ElidedLabel(role="strong")
        self._when = widgets.label(role="note")
        self._next = ElidedLabel()
        top = row(self.status, (self.task, 1), self._when)
        self.setLayout(column(top, self._next, spacing=5, margins=CARD_MARGINS))
        self.hide()
        widgets.on_keys(self, (*widgets.ENTER_KEYS, Qt.Key.Key_Space), self.opened.emit)

    def show_state(self, state: State) -> None:
        status, tone = status_of(state, self._app.soul.storage.clock())
        self.setVisible(bool(status))
        self.status.setText(status)
        widgets.set_tone(self.status, tone)
        first_line = state.notes.strip().partition("\n")[0].lstrip("# ")
        self.task.setText(
            say(state.error.cause) if state.error else state.fields.task or first_line
        )
        self._when.setText(self._app.ago(state.changed_at) if state.exists else "")
        self._next.setText(tr("Next: {steps}", steps=" · ".join(state.fields.next_steps)))
        self._next.setVisible(bool(state.fields.next_steps))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()


class MemoryPage(QWidget):
    """The editor of a project's memory, for the Team tab and the Only me tab."""

    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self._root: Path | None = None
        self._is_private = False
        self._opened: dict[Path, Destination] = {}  # the team's file, for each project
        self._team_files: list[InProject] = []
        self.strip = StateStrip(app)
        self.offer = Banner()
        tidy = button(tr("Tidy…"), partial(app.review_requested.emit, True), "quiet")
        self.editor = EditorPanel(app, tr("Current Project"), tidy)
        self.chooser = PopupButton(self.pick_file, tr("Instruction files"))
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
            shared = [place for place in places if not place.is_personal]
            return shared, state_file if is_loose else None

        self._app.reads.run(self, look, self._take)

    def open(self, destination: Destination) -> None:
        """Show one of the team's files, of the project that is on show."""
        if destination.project:
            self._opened[destination.project] = destination
            self._show_file()
            self.editor.take_keys()

    def pick_file(self) -> None:
        rows = self._rows()
        anchor = self.chooser if self.chooser.isVisible() else self.editor
        picker = Picker(self._app.theme, anchor, rows, self.open, name=tr("Instruction files"))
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
        """List the project's files, with the open one even if it is new or deleted."""
        opened = [place for place in [self.destination] if place and not place.is_personal]
        places = dict.fromkeys([*self._team_files, *opened])
        return [Row(place, self._name_of(place)) for place in places]

    def _name_of(self, place: Destination) -> str:
        return relative_name(self._app.soul.memory.file_of(place), place.project or Path())

    def _show_list(self) -> None:
        self.editor.outline.show_files([] if self._is_private else self._rows(), self.destination)
        if self.destination and not self._is_private:
            self.chooser.setText(widgets.literal(shortened(self._name_of(self.destination), 36)))
        self._arrange()

    def _arrange(self) -> None:
        has_choice = len({*self._team_files, self.destination}) > 1 and not self._is_private
        self.chooser.setVisible(has_choice and self.editor.outline.isHidden())


def _offer_key(file: Path) -> str:
    return f"dismissed/state-{short_id(str(file))}"
