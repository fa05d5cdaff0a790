"""The fields of one guard. Each kind shows only its own."""

from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from soul.gui.kit.language import tr
from soul.gui.kit.layouts import form
from soul.gui.kit.widgets import choice, field, set_options, switch
from soul.model.agents.formats.globs import split_at_commas
from soul.model.guards.store import Guard

Kind = Literal["command", "after", "write", "adding"]


class GuardForm(QWidget):
    edited = Signal()

    def __init__(self, project: str, chooser: QWidget) -> None:
        # `project` names one in which the guard may be switched off.
        super().__init__()
        self.kind = choice(
            tr("Applies to"),
            [
                (tr("A command"), "command"),
                (tr("A command, until another has run"), "after"),
                (tr("Writing to files"), "write"),
                (tr("Adding text to files"), "adding"),
            ],
        )
        self.command = field(tr("A program and its first words, such as git push"))
        self.containing = field(tr("Any text; empty for every such command"))
        self.after = field(tr("Such as make lint; with commas, any one will do"))
        self.if_changed = field(tr("Globs, such as *.go; empty for any file"))
        self.files = field(tr("A name or a glob, such as .env or db/migrations/*"))
        self.adding = field(tr("The exact text, such as console.log"))
        self.unless = field(tr("Except"))
        self.effect = choice(tr("Then"), [])
        self.not_here = switch(tr("Not in {project}", project=project), checked=False)
        self.rows = form(
            (tr("Guard"), chooser),
            (tr("Applies to"), self.kind),
            (tr("Command"), self.command),
            (tr("Containing"), self.containing),
            (tr("Run first"), self.after),
            (tr("If changed"), self.if_changed),
            (tr("Text"), self.adding),
            (tr("Files"), self.files),
            (tr("Except"), self.unless),
            ("", self.not_here),
            (tr("Then"), self.effect),
        )
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.setLayout(self.rows)
        self.rows.setRowVisible(self.not_here, bool(project))
        # For each kind, the fields that it needs, and those that may stay empty.
        self._fields: dict[Kind, tuple[list[QLineEdit], list[QLineEdit]]] = {
            "command": ([self.command], [self.containing, self.unless]),
            "after": ([self.command, self.after], [self.if_changed, self.unless]),
            "write": ([self.files], [self.unless]),
            "adding": ([self.adding, self.files], [self.unless]),
        }
        for text in self.findChildren(QLineEdit):
            text.textEdited.connect(self.edited)
        self.kind.activated.connect(self._take_kind)
        for signal in (self.kind.activated, self.effect.activated, self.not_here.clicked):
            signal.connect(self.edited)

    @property
    def is_complete(self) -> bool:
        return all(text.text().strip() for text in self._fields[self.kind.currentData()][0])

    def guard(self, rule: str) -> Guard:
        def text(of: QLineEdit) -> str:
            return of.text().strip() if self.rows.isRowVisible(of) else ""

        effect = self.effect.currentData()
        return Guard(
            *(rule, text(self.command), text(self.containing), text(self.files), effect == "ask"),
            after=tuple(split_at_commas(text(self.after))),
            if_changed=tuple(split_at_commas(text(self.if_changed))),
            adding=text(self.adding),
            refuse=effect == "refuse" and bool(text(self.adding)),
            unless=tuple(split_at_commas(text(self.unless))),
        )

    def fill(self, guard: Guard, *, is_off_here: bool) -> None:
        texts = {self.command: guard.command, self.containing: guard.containing}
        texts |= {self.files: guard.write, self.adding: guard.adding}
        lists = {
            self.after: guard.after,
            self.if_changed: guard.if_changed,
            self.unless: guard.unless,
        }
        for widget, text in (texts | {at: ", ".join(words) for at, words in lists.items()}).items():
            widget.setText(text)
        plain: Kind = "write" if guard.write else "command"
        kind = "after" if guard.after else "adding" if guard.adding else plain
        self.kind.setCurrentIndex(self.kind.findData(kind))
        self.not_here.setChecked(is_off_here)
        self._show_kind(guard.effect)
        self._fields[kind][0][0].setFocus()

    def _take_kind(self) -> None:
        usual = "tell" if self.kind.currentData() == "adding" else "refuse"
        self._show_kind("ask" if self.effect.currentData() == "ask" else usual)

    def _show_kind(self, effect: str) -> None:
        needed, optional = self._fields[self.kind.currentData()]
        for text in self.findChildren(QLineEdit):
            self.rows.setRowVisible(text, text in (*needed, *optional))
        effects = [(tr("Refuse, and tell the agent the rule"), "refuse"), (tr("Ask me"), "ask")]
        telling = [(tr("Let it through, and tell the agent the rule"), "tell")]
        set_options(self.effect, [*telling * (self.adding in needed), *effects], effect)
        if self.files in needed:
            self.unless.setPlaceholderText(tr("Files to let through, such as *_test.go"))
        else:
            self.unless.setPlaceholderText(tr("Arguments to let through, such as --global"))
