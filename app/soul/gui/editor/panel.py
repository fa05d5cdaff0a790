"""The editor with all that surrounds it: preview, find, warnings, cost and versions."""

from functools import cached_property

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QStackedWidget, QTextEdit, QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.editor.document_banner import DocumentBanner
from soul.gui.editor.find_bar import FindBar
from soul.gui.editor.footer import Footer
from soul.gui.editor.line_note import LineNote
from soul.gui.editor.marks import Marks
from soul.gui.editor.preview import Preview
from soul.gui.editor.versions import VersionsDialog
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.timers import delayed
from soul.gui.kit.widgets import add_shortcut, button
from soul.model.memory.destinations import ABOUT_YOU, Destination

PAUSE_MILLISECONDS = 250


class EditorPanel(QWidget):
    def __init__(self, app: App, name: str) -> None:
        super().__init__()
        self._app = app
        self._destination: Destination = ABOUT_YOU
        self.edit = BoundEdit(app.theme, name)
        self.banner = DocumentBanner(app, self.edit)
        self.find_bar = FindBar(self._current_view)
        self.line_note = LineNote(app, self.edit)
        self.marks = Marks(app, self.edit)
        self.cost = Footer(app, self.edit)
        self.preview_toggle = button(tr("Preview"), role="quiet")
        self.preview_toggle.setCheckable(True)
        self._views = QStackedWidget()
        self._views.addWidget(self.edit)
        versions = button(tr("Versions"), self.show_versions, "quiet")
        footer = row((self.cost, 1), self.preview_toggle, versions, spacing=0)
        self.setLayout(
            column(
                *(self.banner, self.find_bar, (self._views, 1)),
                *(self.line_note, self.marks, footer),
                spacing=6,
            )
        )
        pause = delayed(self, PAUSE_MILLISECONDS, self._render)
        self.edit.followed.connect(pause.start)
        self.marks.changed.connect(self._show_cost)
        self.preview_toggle.toggled.connect(self._switch_view)
        app.theme.changed.connect(self._render)
        add_shortcut(self, QKeySequence.StandardKey.Find, self.find_bar.begin)
        add_shortcut(self, "Ctrl+Shift+P", self.preview_toggle.toggle)

    @cached_property
    def preview(self) -> Preview:

        preview = Preview(self._app.theme)
        self._views.addWidget(preview)
        return preview

    def show_file(self, destination: Destination, hint: str = "") -> None:
        self._destination = self.line_note.destination = destination
        self.marks.project = destination.project
        self.edit.hint = hint
        left, opened = (
            self.edit.source,
            self._app.documents.open(self._app.soul.memory.file_of(destination)),
        )
        if left and left is not opened:
            left.look()
            if left.model.unsaved and left.model.problem:  # whose banner is about to go
                self._app.toast(
                    f"{say(left.model.problem)} {tr('Your text is kept.')}", tone="warning"
                )
        self.edit.bind(opened)
        self._show_cost()
        self._render()

    def take_keys(self) -> None:
        self._current_view().setFocus()

    def go_to_line(self, line: int) -> None:
        self._app.documents.look()  # the line was found on disk, perhaps a moment ago
        self.preview_toggle.setChecked(False)
        self.edit.go_to_line(line)

    def show_versions(self) -> None:

        if self.edit.source:
            VersionsDialog(self._app, self.edit.source, self).show()

    def _current_view(self) -> QTextEdit:
        return self.preview if self.preview_toggle.isChecked() else self.edit

    def _switch_view(self) -> None:
        self._views.setCurrentWidget(self._current_view())
        self.take_keys()
        self._render()

    def _render(self) -> None:
        if self.preview_toggle.isChecked():
            self.preview.show_markdown(self.edit.text, self._app.reads)

    def _show_cost(self) -> None:
        self.cost.show_file(self._destination, self.marks.cut)
