"""Reference directories and the sandbox, in the project's settings."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QLabel, QWidget

from soul.gui.app import App
from soul.gui.kit.banner import Banner
from soul.gui.kit.folders import accept_drops, pick_folder
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import CARD_MARGINS, column, frame, refill, row, scrolling
from soul.gui.kit.widgets import ElidedLabel, button, empty_note, field, label, switch
from soul.model.base.messages import SoulError
from soul.model.projects import references
from soul.model.projects.project import Project, ProjectChange


class ReferencesEditor(QWidget):
    """Shows a project with the changes that are not stored yet. Its owner stores them."""

    def __init__(self, app: App) -> None:
        super().__init__()
        self.project = Project(Path())
        self.changes: list[ProjectChange] = []
        self._app = app
        self._cards = column()
        self.banner = Banner()
        self.sandbox = switch(
            tr("Sandbox mode"), False, lambda on: self._edit(partial(replace, sandbox=on))
        )
        limits = tr(
            "In sandbox mode, agents' file tools write only in the project, and read only there "
            "and in these folders. It does not confine shell commands: those need your approval."
        )
        adder = button(tr("Add folder…"), self._pick)
        self.setLayout(
            column(
                *(self.banner, (scrolling(self._cards), 1), row(adder, None, self.sandbox)),
                label(limits, "note", wrap=True),
            )
        )
        accept_drops(self, tr("Drop to add as a reference"), self.add)
        self._list()

    def show_project(self, stored: Project) -> None:
        if stored.path != self.project.path:
            self.changes.clear()
            self.banner.tell("")
        for change in self.changes:
            with suppress(SoulError):  # such as a removal that has been stored by now
                stored = change(stored)
        if stored != self.project:
            self.project = stored
            self._list()

    def add(self, folders: list[Path]) -> None:
        refusals = []
        for folder in folders:
            try:
                if not self._edit(partial(references.add_reference, path=folder)):
                    raise SoulError("{path} is on the list already.", path=folder)
            except SoulError as error:
                refusals.append(say(error.message))
        self._list()
        self.banner.tell(" ".join(refusals[:3]), tone="warning")

    def _pick(self) -> None:
        pick_folder(self, tr("Add a reference directory"), lambda folder: self.add([folder]))

    def _list(self) -> None:
        self.sandbox.setChecked(self.project.sandbox)
        cards = [self._card(place) for place in range(len(self.project.reference_dirs))]
        hint = tr(
            "Drop folders here that agents may read for this project, such as docs or an SDK."
        )
        refill(self._cards, *([*cards, None] if cards else [empty_note(hint)]))

    def _card(self, place: int) -> QWidget:
        reference = self.project.reference_dirs[place]
        flag = label("", "note", wrap=True, tone="warning")
        note = field(tr("What agents will find there"), reference.note)
        note.textEdited.connect(partial(self._set_note, place, flag))
        path = ElidedLabel(self._app.short_path(reference.path), "strong")
        top = row((path, 1), button(tr("Remove"), partial(self._remove, reference.path), "link"))
        card = frame(column(top, note, flag, spacing=6, margins=CARD_MARGINS), "card")
        self._show_flag(place, flag)
        return card

    def _set_note(self, place: int, flag: QLabel, note: str) -> None:
        self._edit(
            partial(references.with_note, path=self.project.reference_dirs[place].path, note=note)
        )
        self._show_flag(place, flag)

    def _show_flag(self, place: int, flag: QLabel) -> None:
        message = references.flags(self.project)[place]
        flag.setText(say(message) if message else "")
        flag.setVisible(message is not None)

    def _remove(self, path: Path) -> None:
        self._edit(partial(references.without_reference, path=path))
        self._list()

    def _edit(self, change: ProjectChange) -> bool:
        """Apply a change to what is shown, and say whether it changed anything."""
        before, self.project = self.project, change(self.project)
        if self.project != before:
            self.changes.append(change)
        return self.project != before
