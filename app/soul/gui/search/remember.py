"""Rewords something that was said, and saves it as a line of memory."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from soul.gui.app import App
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import CARD_MARGINS, column, row
from soul.gui.kit.widgets import PopupButton, button, field, literal
from soul.gui.saving.picker import DestinationPicker
from soul.gui.saving.saver import Saver
from soul.model.base.text import one_line, shortened
from soul.model.memory.destinations import ABOUT_YOU, Destination, OnlyMe, ProjectMemory

LONGEST_PLACE = 40


class RememberBox(QFrame):
    closed = Signal()

    def __init__(self, app: App, banner: Banner) -> None:
        super().__init__()
        self.setProperty("role", "wording")
        self._app = app
        self._banner = banner
        self._saver = Saver(app, self, banner.tell)
        self._destination: Destination = ABOUT_YOU
        self._heading: str | None = None
        self.wording = field(tr("What to remember"))
        self.place = PopupButton(self._pick_place)
        self.place.setProperty("role", "quiet")
        save = button(tr("Remember"), self._save, "primary")
        buttons = row(save, button(tr("Cancel"), self.put_away, "quiet"), None, self.place)
        self.setLayout(column(self.wording, buttons, margins=CARD_MARGINS))
        self.wording.returnPressed.connect(self._save)
        self.wording.textEdited.connect(lambda: banner.tell(""))  # it spoke of other words
        self.hide()

    def begin(self, words: str, project: Path | None) -> None:
        known = next((p for p in self._app.projects if p.path == project and not p.missing), None)
        self._aim(
            (OnlyMe if known.only_me else ProjectMemory)(known.path) if known else ABOUT_YOU, None
        )
        self.wording.setText(one_line(words))
        self.show()
        self.wording.setFocus()

    def put_away(self) -> None:
        self._banner.tell("")
        if self.isVisible():
            self.closed.emit()
            self.hide()

    def _pick_place(self) -> None:
        DestinationPicker(self._app, self.place, self._destination, self._aim).show()

    def _aim(self, destination: Destination, heading: str | None) -> None:
        self._destination, self._heading = destination, heading
        self._banner.tell("")
        name = " › ".join(filter(None, (self._app.full_label(destination), heading)))
        self.place.setText(literal(shortened(name, LONGEST_PLACE)))
        self.wording.setFocus()

    def _undo(self) -> None:
        self._banner.tell("")
        self._app.undo()

    def _save(self) -> None:
        saved = tr("Saved in {place}.", place=self._app.full_label(self._destination))

        def finish(_: bool) -> None:
            self.put_away()
            self._banner.tell(saved, [(tr("Undo"), self._undo)])

        if self.wording.text().strip():
            self._saver.jot(self.wording.text(), self._destination, self._heading, finish)
