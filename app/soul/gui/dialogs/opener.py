"""Opens dialogs and the search overlay, one of each kind. Each is imported when first opened."""

# ruff: noqa: PLC0415

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QWidget

from soul.gui.app import App
from soul.gui.editor.panel import EditorPanel
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.folders import pick_file
from soul.gui.kit.language import counted, say, tr
from soul.gui.kit.layouts import PANE_MARGINS, column, frame
from soul.gui.kit.widgets import bring_forward
from soul.model.briefing.reports import FileChange, Fix
from soul.model.projects.project import Project

if TYPE_CHECKING:
    from soul.gui.search.overlay import SearchOverlay

Shown = TypeVar("Shown", bound=QDialog)


class FileDialog(Dialog):
    """The editor, for a file that has no pane of its own."""

    def __init__(self, app: App, path: Path, line: int, parent: QWidget) -> None:
        super().__init__(path.name, parent, 700, 580)
        self.editor = EditorPanel(app, path.name)
        self.arrange(
            (frame(column(self.editor, margins=PANE_MARGINS), "pane"), 1), note=app.short_path(path)
        )
        memory = app.soul.memory
        self.editor.show_file(
            memory.destination_of(path, memory.projects.root_of(str(path.parent)))
        )
        self.editor.go_to_line(line)
        self.finished.connect(app.documents.save_all)


class Dialogs(QObject):
    def __init__(self, app: App, window: QWidget) -> None:
        super().__init__(window)
        self._app = app
        self._window = window

    def agents(self) -> None:
        from soul.gui.dialogs.agents import AgentsDialog

        self._show(AgentsDialog)

    def settings(self) -> None:
        from soul.gui.dialogs.settings import SettingsDialog

        self._show(SettingsDialog)

    def search(self) -> None:
        self._overlay().begin()

    def sees(self) -> None:
        from soul.gui.dialogs.sees import SeesDialog

        self._show(SeesDialog)

    def sees_in(self, project: Project) -> None:
        from soul.gui.dialogs.sees import SeesDialog

        SeesDialog(self._app, self._window, project).show()

    def review(self, *, tidy: bool = False) -> None:
        from soul.gui.dialogs.review import ReviewDialog

        dialog = self._show(ReviewDialog)
        if tidy:
            dialog.show_tidying()

    def fix(self, fix: Fix) -> None:
        from soul.gui.dialogs.change_preview import ChangePreview

        def preview(changes: tuple[FileChange, ...]) -> None:
            ChangePreview(self._app, say(fix.title), changes, fix.apply, self._window).show()

        self._app.documents.save_all()
        self._app.writes.run(self, fix.preview, preview)  # in the queue, so that it sees the typing

    def turn(self, turn_id: str) -> None:
        bring_forward(self._window)
        self._overlay().open_turn(turn_id)

    def file(self, path: Path, line: int) -> None:

        FileDialog(self._app, path, line, self._window).show()

    def export_history(self) -> None:
        def export(path: Path) -> str:
            self._app.soul.upkeep.transfer.export(path)
            return tr("Exported to {path}.", path=self._app.short_path(path))

        pick_file(
            self._window,
            tr("Export history…"),
            partial(self._transfer, export),
            "soul-export.jsonl",
        )

    def import_history(self) -> None:
        def take(path: Path) -> str:
            return counted(
                "Imported {count} new entry.",
                "Imported {count} new entries.",
                self._app.soul.upkeep.transfer.import_(path),
            )

        pick_file(self._window, tr("Import history…"), partial(self._transfer, take))

    def _transfer(self, work: Callable[[Path], str], path: Path) -> None:
        self._app.writes.run(self._app, partial(work, path), self._app.toast)

    def _overlay(self) -> "SearchOverlay":
        from soul.gui.search.overlay import SearchOverlay

        shown = (
            overlay for overlay in self._window.findChildren(SearchOverlay) if overlay.isVisible()
        )
        return next(shown, None) or SearchOverlay(self._app, self._window)

    def _show(self, kind: Callable[[App, QWidget], Shown]) -> Shown:
        shown = (d for d in self._window.findChildren(QDialog) if type(d) is kind and d.isVisible())
        dialog = cast("Shown | None", next(shown, None)) or kind(self._app, self._window)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return dialog
