"""Reference directories, as the References tab and the project dialog both edit them."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.kit.banner import Banner
from soul.gui.kit.folders import DropTarget, pick_folder
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import CARD_MARGINS, column, frame, refill, row, scrolling
from soul.gui.kit.widgets import Line, button, empty_note, field, label, switch
from soul.model.base.messages import Message, SoulError
from soul.model.projects.project import Project, Reference
from soul.model.projects.references import checked_reference, flags


class ReferencesEditor(QWidget):
    """Edits `project` in memory; whoever listens to `edited` stores it."""

    edited = Signal()

    def __init__(self, app: App) -> None:
        super().__init__()
        self.project = Project(Path())
        self._app = app
        self._cards = column()
        self.banner = Banner()
        self.sandbox = switch(tr("Sandbox mode"), False, self._set_sandbox)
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
        self.drop = DropTarget(self, tr("Drop to add as a reference"), self.add)
        self._list()

    def show_project(self, project: Project) -> None:
        if project != self.project:
            self.project = project
            self.banner.tell("")
            self._list()

    def add(self, folders: list[Path]) -> None:
        listed, refusals = list(self.project.reference_dirs), []
        for folder in folders:
            try:
                new = checked_reference(self.project.path, folder)
                if any(known.path == new.path for known in listed):
                    raise SoulError("{path} is on the list already.", path=folder)
                listed.append(new)
            except SoulError as error:
                refusals.append(say(error.message))
        self._set_references(listed)
        self._list()
        self.banner.tell(" ".join(refusals[:3]), tone="warning")

    def _pick(self) -> None:
        pick_folder(self, tr("Add a reference directory"), lambda folder: self.add([folder]))

    def _list(self) -> None:
        self.sandbox.setChecked(self.project.sandbox)
        listed = zip(self.project.reference_dirs, flags(self.project), strict=True)
        cards = [self._card(index, *entry) for index, entry in enumerate(listed)]
        hint = tr(
            "Drop folders here that agents may read for this project, such as docs or an SDK."
        )
        refill(self._cards, *([*cards, None] if cards else [empty_note(hint)]))

    def _card(self, index: int, reference: Reference, flag: Message | None) -> QWidget:
        note = field(tr("What agents will find there"), reference.note)
        note.textEdited.connect(partial(self._set_note, index))
        path = Line(self._app.short_path(reference.path), "strong")
        top = row((path, 1), button(tr("Remove"), partial(self._remove, index), "link"))
        lines = column(top, note, spacing=6, margins=CARD_MARGINS)
        if flag:
            lines.addWidget(label(say(flag), "note", tone="warning"))
        return frame(lines, "card")

    def _set_note(self, index: int, note: str) -> None:
        listed = list(self.project.reference_dirs)
        listed[index] = replace(listed[index], note=note.strip())
        self._set_references(listed)

    def _remove(self, index: int) -> None:
        listed = list(self.project.reference_dirs)
        del listed[index]
        self._set_references(listed)
        self._list()

    def _set_sandbox(self, on: bool) -> None:
        self._change(replace(self.project, sandbox=on))

    def _set_references(self, listed: list[Reference]) -> None:
        self._change(replace(self.project, reference_dirs=tuple(listed)))

    def _change(self, project: Project) -> None:
        self.project = project
        self.edited.emit()
