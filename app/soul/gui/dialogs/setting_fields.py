"""Fields that read and write one setting each, as soon as they change."""

from collections.abc import Callable, Iterable
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLayout, QLineEdit, QListWidget, QSpinBox

from soul.gui.app import App
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.folders import pick_folder
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.widgets import Handler, button, choice, field, switch
from soul.model.base.records import with_field


class SettingFields:
    """A key is a name in `Settings`, dotted for a nested one."""

    def __init__(self, app: App, dialog: Dialog) -> None:
        self._app = app
        self._dialog = dialog

    def get(self, key: str) -> Any:
        return attrgetter(key)(self._app.soul.storage.settings.get())

    def set(self, key: str, value: object) -> None:
        self.change(key, lambda _: value)

    def change(self, key: str, change: Callable[[Any], object]) -> None:
        """`change` is given the value as it is when the write takes place."""
        settings, current = self._app.soul.storage.settings, attrgetter(key)
        self.write(lambda: settings.update(lambda now: with_field(now, key, change(current(now)))))

    def include(self, key: str, item: str, wanted: bool) -> None:
        """Add one item to a list, or take it out."""
        self.change(key, lambda now: (*(known for known in now if known != item), *[item] * wanted))

    def write(self, work: Handler, on_done: Handler = lambda: None) -> None:
        self._app.writes.run(self._dialog, work, lambda _: on_done(), self._dialog.report)

    def switch(self, key: str, text: str) -> QCheckBox:
        return switch(text, self.get(key), lambda on: self.set(key, on))

    def choice(self, key: str, options: Iterable[tuple[str, object]]) -> QComboBox:
        box = choice("", options, self.get(key))
        box.activated.connect(lambda: self.set(key, box.currentData()))
        return box

    def number(self, key: str, least: int, most: int, unit: str = "") -> QSpinBox:
        box = QSpinBox(minimum=least, maximum=most)
        box.setKeyboardTracking(False)
        box.setSuffix(f" {unit}" if unit else "")
        box.setValue(int(self.get(key)))
        box.valueChanged.connect(lambda value: self.set(key, type(self.get(key))(value)))
        return box

    def folder(self, key: str, default: Path, choose: Callable[[str], object]) -> QLayout:
        """`choose` stores the setting."""
        line = field(self._app.short_path(default), self.get(key))
        on_entered(line, choose)

        def take(folder: Path) -> None:
            line.setText(self._app.short_path(folder))
            line.editingFinished.emit()

        return row((line, 1), button(tr("Choose…"), lambda: pick_folder(line, tr("Folder"), take)))

    def folders(self, key: str, name: str) -> QLayout:
        listed = QListWidget()
        listed.setMaximumHeight(64)
        listed.setProperty("role", "field")
        listed.setAccessibleName(name)
        listed.addItems(self.get(key))

        def show() -> None:
            listed.clear()
            listed.addItems(self.get(key))

        def store(folder: object, *, wanted: bool) -> None:
            self.include(key, str(folder), wanted)
            self._app.writes.after(listed, show)

        def add() -> None:
            pick_folder(listed, name, partial(store, wanted=True))

        def remove() -> None:
            if listed.currentRow() >= 0:
                store(listed.currentItem().text(), wanted=False)

        tools = row(button(tr("Add folder…"), add), button(tr("Remove"), remove, "quiet"), None)
        return column(listed, tools, spacing=4)


def on_entered(line: QLineEdit, take: Callable[[str], object]) -> None:
    """Only after typing: leaving a field alone must not write back what it was opened with."""

    def finish() -> None:
        if line.text() != line.property("entered"):
            line.setProperty("entered", line.text())
            take(line.text().strip())

    line.setProperty("entered", line.text())
    line.editingFinished.connect(finish)
