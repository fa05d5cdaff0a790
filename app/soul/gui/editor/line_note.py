"""Where the line under the cursor came from, and a way to move it to the other layer."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.editor.lists import item_text
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import row
from soul.gui.kit.timers import delayed
from soul.gui.kit.widgets import Line, add_action, as_tooltip, button
from soul.model.agents.registry import agent_name
from soul.model.base.messages import SoulError
from soul.model.inbox.candidate import SavedLine, Source

SETTLE_MILLISECONDS = 200


class LineNote(QWidget):
    def __init__(self, app: App, edit: BoundEdit) -> None:
        super().__init__()
        self.project: Path | None = None  # whose file is being edited
        self._app = app
        self._edit = edit
        self._source: Source | None = None
        self.origin = Line()
        self._open = button(tr("Source"), self._open_turn, "link")
        self.mover = button("", self._move, "link")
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
    def _move_title(self) -> str:
        if self.project:
            return tr("Move to About You")
        return tr("Move to the project") if self._app.project else ""

    def _update(self) -> None:
        provenance = None
        if self._line and self._edit.hasFocus():
            with suppress(SoulError):  # a broken database is reported elsewhere
                provenance = self._app.soul.inbox.saved.provenance(self._line)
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
        self.mover.setText(self._move_title)
        self.mover.setVisible(bool(self._move_title))

    def _extend_menu(self, menu: QMenu) -> None:
        if self._line and self._move_title:
            add_action(menu, self._move_title, self._move)

    def _open_turn(self) -> None:
        if self._source:
            self._app.turn_requested.emit(self._source.turn)

    def _move(self) -> None:
        if self._edit.source and self._line:
            line = SavedLine(self._line, self._edit.source.path, self.project)
            target = None if self.project or not self._app.project else self._app.project.path
            self._app.change(lambda: self._app.soul.inbox.decisions.move(line, target))
