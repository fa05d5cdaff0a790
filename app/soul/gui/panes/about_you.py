"""About You: what every agent is told, in every project."""

from pathlib import Path

from soul.gui.app import App
from soul.gui.editor.panel import EditorPanel
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import PANE_MARGINS, column, row
from soul.gui.kit.pane import SidePane
from soul.gui.kit.widgets import label
from soul.model.memory.destinations import ABOUT_YOU, RULES

NARROWEST = 205
TABS = (ABOUT_YOU, RULES)


class AboutYouPane(SidePane):
    def __init__(self, app: App) -> None:
        super().__init__(tr("About You"), "›", "‹")
        self.setMinimumWidth(NARROWEST)
        self._app = app
        self.status = label(role="note", tone="warning")
        self.tabs = self.add_tabs(tr("About You"), tr("Rules"))
        self.purpose = label(
            tr("What must always hold. Brief mode never shortens it."), "note", wrap=True
        )
        self.editor = EditorPanel(app, tr("About You"))
        header = row(self.title, None, self.status, self.folder, spacing=2)
        self.setLayout(
            column(header, self.tabs, self.purpose, (self.editor, 1), margins=PANE_MARGINS)
        )
        self.editor.edit.followed.connect(self._show_status)
        self.tabs.currentChanged.connect(self._show_file)
        app.settings_changed.connect(self._show_file)
        app.documents.stored.connect(self._offer_rules)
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
        index = self.tabs.currentIndex()
        self.editor.show_file(TABS[index], hints[index])
        self._offer_rules()

    def _offer_rules(self) -> None:
        """Show the tabs only to someone who has a use for Rules."""
        is_open = TABS[self.tabs.currentIndex()] == RULES
        rules = self._app.documents.open(self._files[TABS.index(RULES)]).model
        is_brief = self._app.soul.storage.settings.get().brief
        self.tabs.setVisible(is_open or is_brief or bool(rules.text.strip() or rules.problem))
        self.purpose.setVisible(is_open)

    def _show_status(self) -> None:
        source = self.editor.edit.source
        is_stuck = source and source.model.unsaved and source.model.problem
        self.status.setText(tr("Not saved") if is_stuck else "")
