"""About You: what every agent is told, in every project."""

from pathlib import Path

from soul.gui.app import App
from soul.gui.editor.panel import EditorPanel
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import PANE_MARGINS, column, row
from soul.gui.kit.pane import SidePane
from soul.gui.kit.widgets import label
from soul.model.memory.destinations import ABOUT_YOU, RULES

TABS = (ABOUT_YOU, RULES)


class AboutYouPane(SidePane):
    def __init__(self, app: App) -> None:
        super().__init__(tr("About You"), "›", "‹")
        self._app = app
        self.status = label(role="note")
        self.tabs = self.add_tabs(tr("Memory"), tr("Rules"))
        self.purpose = label(role="note", wrap=True)
        self.editor = EditorPanel(app, tr("About You"))
        header = row(self.title, None, self.status, self.folder, spacing=2)
        bar = row(self.tabs, None)
        self.setLayout(column(header, bar, self.purpose, (self.editor, 1), margins=PANE_MARGINS))
        self.editor.edit.followed.connect(self._show_status)
        self.tabs.currentChanged.connect(self._show_file)
        app.settings_changed.connect(self._show_file)
        self._show_file()

    def take_keys(self) -> None:
        super().take_keys()
        self.editor.take_keys()

    def reveal(self, path: Path, line: int) -> bool:
        if path in self._files:
            self.set_folded(False)
            self.tabs.setCurrentIndex(self._files.index(path))
            self.editor.go_to_line(line)
        return path in self._files

    @property
    def _files(self) -> list[Path]:
        return list(map(self._app.soul.memory.file_of, TABS))

    def _show_file(self) -> None:
        hints = [
            tr(
                "Write what you would tell a new colleague, one line each:\n\n"
                "- Answer briefly; show the diff first.\n- Use uv for Python."
            ),
            tr(
                "Write what no agent may ever do, one line each:\n\n"
                "- Never push without asking.\n- Never edit .env files."
            ),
        ]
        purposes = [
            tr("How you like to work."),
            tr("What must always hold. Brief mode never shortens it."),
        ]
        index = self.tabs.currentIndex()
        self.purpose.setText(purposes[index])
        self.editor.show_file(TABS[index], hints[index])

    def _show_status(self) -> None:
        if source := self.editor.edit.source:
            if source.model.unsaved:
                self.status.setText(tr("Not saved") if source.model.problem else tr("Saving…"))
            else:
                self.status.setText(tr("Saved") if source.model.file.exists else "")
