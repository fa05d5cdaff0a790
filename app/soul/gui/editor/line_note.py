"""Where the line under the cursor came from, and a way to move it elsewhere."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.editor.lists import item_text
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import row
from soul.gui.kit.timers import delayed
from soul.gui.kit.widgets import Line, add_action, as_tooltip, button
from soul.gui.saving.saver import NewLine, Saver
from soul.model.agents.registry import agent_name
from soul.model.inbox.candidate import Source
from soul.model.inbox.kinds import SavedLine
from soul.model.inbox.saved import Provenance
from soul.model.memory.destinations import (
    ABOUT_YOU,
    Destination,
    InProject,
    OnlyMe,
    ProjectMemory,
    destinations_for,
)

SETTLE_MILLISECONDS = 200


class LineNote(QWidget):
    def __init__(self, app: App, edit: BoundEdit) -> None:
        super().__init__()
        self.destination: Destination = ABOUT_YOU  # whose file is being edited
        self._app = app
        self._edit = edit
        self._saver = Saver(app, self)
        self._source: Source | None = None
        self.origin = Line()
        self._open = button(tr("Source"), self._open_turn, "link")
        self.mover = button("", lambda: self._move(self._other_place), "link")
        self.setLayout(row((self.origin, 1), self._open, self.mover, spacing=2))
        self.hide()
        settle = delayed(self, SETTLE_MILLISECONDS, self._update)
        edit.cursorPositionChanged.connect(settle.start)
        edit.followed.connect(settle.start)
        edit.menu_opening.connect(self._extend_menu)

    @property
    def _line(self) -> str:
        return item_text(self._edit.textCursor().block())

    @property
    def _other_place(self) -> Destination | None:
        if root := self.destination.project:
            return ProjectMemory(root) if self.destination.is_personal else OnlyMe(root)
        return ProjectMemory(self._app.project.path) if self._app.project else None

    def _move_title(self, target: Destination) -> str:
        name = say(target.place) if isinstance(target, InProject) else self._app.label(target)
        return tr("Move to {place}", place=name)

    def _update(self) -> None:
        line = self._line if self._edit.hasFocus() else ""
        find = partial(self._app.soul.inbox.saved.provenance, destination=self.destination)
        # A broken database is reported elsewhere.
        self._app.reads.run(
            self, lambda: find(line) if line else None, self._show, lambda _: self.hide()
        )

    def _show(self, provenance: Provenance | None) -> None:
        self.setVisible(provenance is not None)
        if provenance is None:
            return
        when = self._app.ago(provenance.saved_at)
        self._source = source = next(iter(provenance.sources), None)
        if source:
            self.origin.setText(
                tr("Saved {when} from {agent}", when=when, agent=agent_name(source.agent))
            )
            self._open.setToolTip(as_tooltip(source.quote))
        else:
            self.origin.setText(tr("Jotted down {when}", when=when))
        self._open.setVisible(bool(source and source.turn))
        target = self._other_place
        self.mover.setText(self._move_title(target) if target else "")
        self.mover.setVisible(target is not None)

    def _extend_menu(self, menu: QMenu) -> None:
        project = self._app.project.path if self._app.project else None
        for target in destinations_for(self.destination.project or project) if self._line else ():
            if target != self.destination:
                add_action(menu, self._move_title(target), partial(self._move, target))

    def _open_turn(self) -> None:
        if self._source:
            self._app.turn_requested.emit(self._source.turn)

    def _move(self, target: Destination | None) -> None:
        if self._edit.source and self._line and target:
            self._send(SavedLine(self._line, self._edit.source.path, self.destination), target)

    def _send(self, line: SavedLine, target: Destination) -> None:
        move = partial(self._app.soul.inbox.decisions.move, line, target)
        self._saver.save(
            [NewLine(line.text, target, line)], move, partial(self._send, line, target)
        )
