"""The editor, for a file that has no pane of its own."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.editor.panel import EditorPanel
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.layouts import PANE_MARGINS, column, frame


class FileDialog(Dialog):
    def __init__(self, app: App, path: Path, line: int, parent: QWidget) -> None:
        super().__init__(path.name, parent, 700, 580)
        self.editor = EditorPanel(app, path.name)
        self.arrange(
            (frame(column(self.editor, margins=PANE_MARGINS), "pane"), 1),
            note=app.short_path(path),
        )
        memory = app.soul.memory
        self.editor.show_file(
            memory.destination_of(path, memory.projects.root_of(str(path.parent)))
        )
        self.editor.go_to_line(line)
        self.finished.connect(app.documents.save_all)
