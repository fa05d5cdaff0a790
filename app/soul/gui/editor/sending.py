"""Sends the selected lines to another file or heading."""

from functools import partial

from PySide6.QtCore import QObject

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.editor.section_commands import section_headed_by_cursor
from soul.gui.kit.language import tr
from soul.gui.saving.picker import DestinationPicker
from soul.gui.saving.saver import NewLine, Saver
from soul.model.memory.destinations import Destination
from soul.model.memory.markdown.selection import Selection


class Sender(QObject):
    def __init__(self, app: App, edit: BoundEdit) -> None:
        super().__init__(edit)
        self._app = app
        self._edit = edit
        self._saver = Saver(app, self)

    def pick_destination(self, origin: Destination) -> None:
        """Without a selection, for the cursor's item or paragraph, or its heading's section."""
        edit, section = self._edit, section_headed_by_cursor(self._edit)
        if section:
            selection = Selection(edit.text, range(section.lines.start, section.body.stop))
        elif edit.textCursor().hasSelection():
            selection = Selection(edit.text, edit.selected_lines)
        else:
            selection = Selection.around(edit.text, edit.line)
        if not selection.markdown:
            self._app.toast(tr("Select the lines to send first."))
            return
        corner = edit.viewport().mapToGlobal(edit.cursorRect().bottomLeft())
        send = partial(self._send, selection, origin)
        DestinationPicker(self._app, edit, origin, send, corner=corner).show()

    def _send(
        self, selection: Selection, origin: Destination, target: Destination, heading: str | None
    ) -> None:
        said = selection.statements if target != origin else []
        self._saver.save(
            [NewLine(text, target, origin=origin) for text in said],
            partial(self._app.soul.inbox.decisions.send, selection, origin, target, heading),
            partial(self._send, selection, origin, target, heading),
        )
