"""Opens dialogs, one of each kind. They are imported on demand, to keep the start quick."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QWidget

from soul.gui.app import App
from soul.gui.kit.folders import pick_file
from soul.gui.kit.language import counted, say, tr

if TYPE_CHECKING:
    from soul.model.briefing.visibility.report import Fix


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
        from soul.gui.dialogs.search import SearchDialog

        self._show(SearchDialog)

    def sees(self) -> None:
        from soul.gui.dialogs.sees import SeesDialog

        self._show(SeesDialog)

    def reflect(self) -> None:
        from soul.gui.dialogs.reflect import ReflectDialog

        self._show(ReflectDialog)

    def fix(self, fix: Fix) -> None:
        from soul.gui.dialogs.change_preview import ChangePreview

        app = self._app
        app.documents.save_all()
        apply = partial(app.change, partial(app.soul.briefing.apply_fix, fix))
        app.attempt(
            lambda: ChangePreview(app, say(fix.title), fix.changes, apply, self._window).show()
        )

    def turn(self, turn_id: str) -> None:
        from soul.gui.dialogs.turn import TurnDialog

        if turn := self._app.soul.history.catalog.turn(turn_id):
            TurnDialog(self._app, turn, self._window).show()
        else:
            self._app.toast(tr("That turn is no longer stored."))

    def file(self, path: Path, line: int) -> None:
        from soul.gui.dialogs.file import FileDialog

        FileDialog(self._app, path, line, self._window).show()

    def export_history(self) -> None:
        def export(path: Path) -> str:
            self._app.soul.history.export(path)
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
                self._app.soul.history.import_(path),
            )

        pick_file(self._window, tr("Import history…"), partial(self._transfer, take))

    def _transfer(self, work: Callable[[Path], str], path: Path) -> None:
        self._app.background.run(self, partial(work, path), self._app.toast)

    def _show(self, kind: Callable[[App, QWidget], QDialog]) -> None:
        shown = (d for d in self._window.findChildren(QDialog) if type(d) is kind and d.isVisible())
        dialog = next(shown, None) or kind(self._app, self._window)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
