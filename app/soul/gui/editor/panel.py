"""The editor with all that surrounds it: preview, find, warnings, cost and versions."""

from functools import cached_property
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QTextEdit, QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.editor.document_banner import DocumentBanner
from soul.gui.editor.find_bar import FindBar
from soul.gui.editor.line_note import LineNote
from soul.gui.editor.marks import Marks
from soul.gui.editor.preview import Preview
from soul.gui.editor.versions import VersionsDialog
from soul.gui.kit.language import counted, tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.timers import delayed
from soul.gui.kit.widgets import Line, add_shortcut, button, set_tone
from soul.model.base.text import estimate_tokens
from soul.model.memory.destinations import ABOUT_YOU, Destination

PAUSE_MILLISECONDS = 250
# The meter is full at about what agents take: 10,000 characters of hook text, 32 KiB of a file.
PERSONAL_TOKENS, PROJECT_TOKENS = 2500, 8000


class EditorPanel(QWidget):
    def __init__(self, app: App, name: str) -> None:
        super().__init__()
        self._app = app
        self._destination: Destination = ABOUT_YOU
        self.edit = BoundEdit(app.theme, name)
        self.banner = DocumentBanner(self.edit)
        self.find_bar = FindBar(self._current_view)
        self.line_note = LineNote(app, self.edit)
        self.marks = Marks(app, self.edit)
        self.cost = Line()
        self.preview_toggle = button(tr("Preview"), role="quiet")  # its owner places it
        self.preview_toggle.setCheckable(True)
        self._meter = QProgressBar(textVisible=False)
        self._meter.setAccessibleName(tr("Share of what agents take"))
        self._views = QStackedWidget()
        self._views.addWidget(self.edit)
        footer = row((self.cost, 1), button(tr("Versions"), self.show_versions, "quiet"))
        self.setLayout(
            column(
                *(self.banner, self.find_bar, (self._views, 1)),
                *(self.line_note, self.marks, self._meter, footer),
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

    def show_file(self, path: Path, destination: Destination, hint: str = "") -> None:
        """`path` is the destination's file, or another instruction file of its project."""
        self._destination = self.line_note.destination = destination
        self.marks.project = destination.project
        self.edit.hint = hint
        self.edit.bind(self._app.documents.open(path))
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
        if self.edit.source is None:
            return
        document, cut = self.edit.source.model, self.marks.cut
        tokens = estimate_tokens(document.text[: cut.offset if cut else None])
        codec = document.file.encoding.codec if document.file.encoding else "utf-8"
        facts = [
            document.path.name if self._destination.project else "",
            "" if codec == "utf-8" else codec.upper(),
            counted("about {count} token a session", "about {count} tokens a session", tokens),
        ]
        self.cost.setText(" · ".join(filter(None, facts)))
        self._meter.setMaximum(PROJECT_TOKENS if self._destination.project else PERSONAL_TOKENS)
        self._meter.setValue(min(tokens, self._meter.maximum()))
        set_tone(self._meter, "warning" if cut else "")
