"""Opens dialogs, one of each kind. They are imported on demand, to keep the start quick."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QWidget

from soul.gui.desk import Desk
from soul.gui.kit.folders import pick_file
from soul.gui.kit.language import number, say, tr

if TYPE_CHECKING:
    from soul.model.briefing.values import Fix


class Dialogs(QObject):
    def __init__(self, desk: Desk, window: QWidget) -> None:
        super().__init__(window)
        self._desk = desk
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

        desk = self._desk
        desk.documents.save_all()
        apply = partial(desk.change, partial(desk.soul.briefing.apply_fix, fix))
        desk.attempt(
            lambda: ChangePreview(desk, say(fix.title), fix.changes, apply, self._window).show()
        )

    def turn(self, turn_id: str) -> None:
        from soul.gui.dialogs.turn import TurnDialog

        if turn := self._desk.soul.history.catalog.turn(turn_id):
            TurnDialog(self._desk, turn, self._window).show()
        else:
            self._desk.toast(tr("That turn is no longer stored."))

    def file(self, path: Path, line: int) -> None:
        from soul.gui.dialogs.file import FileDialog

        FileDialog(self._desk, path, line, self._window).show()

    def export_history(self) -> None:
        def export(path: Path) -> str:
            self._desk.soul.history.export(path)
            return tr("Exported to {path}.", path=self._desk.short_path(path))

        pick_file(
            self._window,
            tr("Export history…"),
            partial(self._transfer, export),
            "soul-export.jsonl",
        )

    def import_history(self) -> None:
        def take(path: Path) -> str:
            return tr(
                "Imported {count} new entries.", count=number(self._desk.soul.history.import_(path))
            )

        pick_file(self._window, tr("Import history…"), partial(self._transfer, take))

    def _transfer(self, work: Callable[[Path], str], path: Path) -> None:
        self._desk.background.run(self, partial(work, path), self._desk.toast)

    def _show(self, kind: Callable[[Desk, QWidget], QDialog]) -> None:
        shown = (d for d in self._window.findChildren(QDialog) if type(d) is kind and d.isVisible())
        dialog = next(shown, None) or kind(self._desk, self._window)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
