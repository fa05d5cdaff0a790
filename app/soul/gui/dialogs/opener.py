"""Opens dialogs and the search overlay, one of each kind. Each is imported when first opened."""

# ruff: noqa: PLC0415

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QWidget

from soul.gui.app import App
from soul.gui.kit.folders import pick_file
from soul.gui.kit.language import counted, say, tr
from soul.gui.kit.widgets import bring_forward
from soul.model.briefing.reports import FileChange, Fix

if TYPE_CHECKING:
    from soul.gui.search.overlay import SearchOverlay
    from soul.model.guards.store import Guard
    from soul.model.memory.line import Line

Shown = TypeVar("Shown", bound=QDialog)


class Dialogs(QObject):
    def __init__(self, app: App, window: QWidget) -> None:
        super().__init__(window)
        self._app = app
        self._window = window

    def settings(self) -> None:
        from soul.gui.dialogs.settings import SettingsDialog

        self._show(SettingsDialog)

    def search(self) -> None:
        self._overlay().begin()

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

    def guard(self, line: "Line", card: str, draft: "Guard | None") -> None:
        from soul.gui.guard_dialog import GuardDialog

        GuardDialog(self._app, line, self._window, card, draft).show()

    def turn(self, turn_id: str) -> None:
        bring_forward(self._window)
        self._overlay().open_turn(turn_id)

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
        bring_forward(self._window)
        return dialog
