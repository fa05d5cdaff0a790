"""Tells the story of the line under the cursor, and sends lines elsewhere."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint
from PySide6.QtWidgets import QMenu, QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.editor.lists import is_in_item
from soul.gui.editor.section_commands import section_headed_by_cursor
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import row
from soul.gui.kit.widgets import ElidedLabel, add_action, button, literal, set_tip
from soul.gui.kit.workers import delayed
from soul.gui.saving.picker import DestinationPicker
from soul.gui.saving.saver import NewLine, Saver
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.text import one_line, shortened
from soul.model.inbox.candidate import Source
from soul.model.memory import destinations
from soul.model.memory.destinations import Destination, InProject, OnlyMe, ProjectMemory
from soul.model.memory.line import lines_of
from soul.model.memory.markdown.sections import Section, section_at
from soul.model.memory.markdown.selection import Selection
from soul.model.memory.scoped_files import new_scoped_file

if TYPE_CHECKING:
    from soul.model.changes.changes import Change
    from soul.model.inbox.saved import Origin

SETTLE_MILLISECONDS = 200
LONGEST_TITLE = 28
SCOPE_WIDTH, HEIGHT = 440, 22


class LineSender(QObject):
    """Sends the selected lines to another file or heading."""

    def __init__(self, app: App, edit: BoundEdit) -> None:
        super().__init__(edit)
        self._app = app
        self._edit = edit
        self._saver = Saver(app, self)

    def pick_destination(self) -> None:
        """Ask where to send the selection, or else the cursor's item or section."""
        if selection := self._selection():
            origin = self._edit.destination
            send = partial(self.send, selection, origin)
            DestinationPicker(self._app, self._edit, origin, send, corner=self._corner).show()

    def pick_scope(self) -> None:
        """Ask which files the cursor's section is for."""
        from soul.gui.saving.scope_picker import ScopePicker  # noqa: PLC0415 - seldom used

        edit, origin = self._edit, self._edit.destination
        section = section_at(edit.sections, edit.line)
        if origin.is_personal or origin.project is None:
            self._app.toast(
                tr("A scoped file is in the repository, so only the team's lines can go there.")
            )
        elif not (section and section.body):
            self._app.toast(tr("Put the cursor in a section first."))
        elif selection := self._selection(section):
            target = new_scoped_file(origin.project, section.title)
            move = partial(self._app.soul.lines.move_to_scoped, selection, origin, target)
            picker = ScopePicker(
                self._app,
                edit,
                section.title,
                target,
                lambda globs: self._app.change(partial(move, globs)),
            )
            picker.place(SCOPE_WIDTH, self._corner)
            picker.show()

    @property
    def _corner(self) -> QPoint:
        return self._edit.viewport().mapToGlobal(self._edit.cursorRect().bottomLeft())

    def _selection(self, section: Section | None = None) -> Selection | None:
        edit, section = self._edit, section or section_headed_by_cursor(self._edit)
        if section:
            selection = Selection(edit.text, range(section.lines.start, section.body.stop))
        elif edit.textCursor().hasSelection():
            selection = Selection(edit.text, edit.selected_lines)
        else:
            selection = Selection.around(edit.text, edit.line)
        if not selection.markdown:
            self._app.toast(tr("Select the lines to send first."))
        return selection if selection.markdown else None

    def send(
        self,
        selection: Selection,
        origin: Destination,
        target: Destination,
        heading: str | None = None,
    ) -> None:
        said = selection.statements if target != origin else []
        self._saver.save(
            [NewLine(text, target, origin=origin) for text in said],
            partial(self._app.soul.lines.move, selection, origin, target, heading),
            partial(self.send, selection, origin, target, heading),
        )


class LineNote(QWidget):
    def __init__(self, app: App, edit: BoundEdit, sender: LineSender) -> None:
        super().__init__()
        self._app = app
        self._edit = edit
        self._sender = sender
        self._turn = ""
        self.origin = ElidedLabel()
        self._open = button(tr("Source"), self._open_turn, "link")
        self.mover = button("", lambda: self._move(self._other_place), "link")
        self.setLayout(row((self.origin, 1), self._open, self.mover, spacing=2))
        # Its room is always kept, or it would come up over the line that is being typed.
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.setFixedHeight(HEIGHT)
        self.hide()
        settle = delayed(self, SETTLE_MILLISECONDS, self._update)
        edit.cursorPositionChanged.connect(settle.start)
        edit.followed.connect(settle.start)
        edit.menu_opening.connect(self._extend_menu)

    @property
    def _other_place(self) -> Destination | None:
        if root := self._edit.destination.project:
            return ProjectMemory(root) if self._edit.destination.is_personal else OnlyMe(root)
        return ProjectMemory(self._app.project.path) if self._app.project else None

    def _move_title(self, target: Destination) -> str:
        name = say(target.place) if isinstance(target, InProject) else self._app.label(target)
        return tr("Move to {place}", place=name)

    def _update(self) -> None:
        source, text, row = self._edit.source, self._edit.text, self._edit.line
        soul, destination = self._app.soul, self._edit.destination

        def find() -> tuple["Origin | None", list["Change"]]:
            if source is None:
                return None, []
            lines = lines_of(text, source.path, destination)
            origins = (soul.inbox.saved.origin(line) for line in lines if row in line.rows)
            story = soul.line_stories.of(source.path, row, destination.project, text)
            return next(origins, None), story

        if not self._edit.hasFocus():
            source = None
        # A blank row has no story, and a broken database is reported elsewhere.
        self._app.git_reads.run(self, find, lambda found: self._show(*found), lambda _: self.hide())

    def _show(self, origin: "Origin | None", story: list["Change"]) -> None:
        source = next(iter(origin.sources), None) if origin else None
        steps = [self._step(change) for change in story]
        if origin and not (story and (story[-1].delta.removed or story[-1].author.kind != "you")):
            steps[-1:] = [self._saving(origin.saved_at, source)]
        self.setVisible(bool(steps))
        worded = (f"“{old}”" for change in story[:1] for old in change.delta.removed)
        earlier = [tr("before that: {step}", step=step) for step in steps[1:2] or worded]
        earlier *= steps[:1] != steps[1:2]
        self.origin.setText(reveal_hidden(" · ".join([*steps[:1], *earlier])))
        told = (
            f"{step}\n    {one.delta.added[0]}" for step, one in zip(steps, story, strict=False)
        )
        set_tip(self.origin, "\n".join(told))
        turn = next((change.turn for change in story[:2] if change.turn), None)
        self._turn = turn.id if turn else source.turn if source else ""
        title = shortened(one_line(turn.request), LONGEST_TITLE) if turn else ""
        self._open.setText(literal(reveal_hidden(title)) or tr("Source"))
        set_tip(self._open, turn.request if turn else source.quote if source else "")
        self._open.setVisible(bool(self._turn))
        target = self._other_place if origin else None
        self.mover.setText(self._move_title(target) if target else "")
        self.mover.setVisible(target is not None)

    def _step(self, change: "Change") -> str:
        author, when = change.author, self._app.ago(change.time)
        if author.kind == "unknown":
            return tr("Changed outside Soul {when}", when=when)
        if change.delta.removed:
            return tr("Changed by {who} {when}", who=author.name, when=when)
        return tr("Added by {who} {when}", who=author.name, when=when)

    def _saving(self, saved_at: float, source: Source | None) -> str:
        when = self._app.ago(saved_at)
        if source:
            return tr("Saved {when} from {agent}", when=when, agent=agent_name(source.agent))
        return tr("Saved {when}", when=when)

    def _extend_menu(self, menu: QMenu) -> None:
        project = self._app.project.path if self._app.project else None
        for target in (
            destinations.destinations_for(self._edit.destination.project or project)
            if is_in_item(self._edit.textCursor().block())
            else ()
        ):
            if target != self._edit.destination:
                add_action(menu, self._move_title(target), partial(self._move, target))

    def _open_turn(self) -> None:
        self._app.turn_requested.emit(self._turn)

    def _move(self, target: Destination | None) -> None:
        if target:
            selection = Selection.around(self._edit.text, self._edit.line)
            self._sender.send(selection, self._edit.destination, target)
