"""Fields that read and write one setting each, as soon as they change."""

from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLayout, QLineEdit, QListWidget, QSpinBox

from soul.gui.app import App
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.folders import pick_folder
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.widgets import button, choice, field, switch
from soul.model.base.records import with_field


class SettingFields:
    """A key is a name in `Settings`, dotted for a nested one."""

    def __init__(self, app: App, dialog: Dialog) -> None:
        self._app = app
        self._dialog = dialog

    def get(self, key: str) -> Any:
        return reduce(getattr, key.split("."), self._app.soul.storage.settings.get())

    def set(self, key: str, value: object) -> None:
        soul = self._app.soul
        self._dialog.attempt(lambda: soul.change_settings(lambda now: with_field(now, key, value)))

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

    def text(self, key: str, hint: str) -> QLineEdit:
        line = field(hint, self.get(key))
        line.editingFinished.connect(lambda: self.set(key, line.text().strip()))
        return line

    def folder(self, key: str, default: Path) -> QLayout:
        line = self.text(key, self._app.short_path(default))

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

        def store(folders: Iterable[str]) -> None:
            self.set(key, tuple(dict.fromkeys(folders)))
            listed.clear()
            listed.addItems(self.get(key))

        def add() -> None:
            pick_folder(listed, name, lambda folder: store([*self.get(key), str(folder)]))

        def remove() -> None:
            store(folder for n, folder in enumerate(self.get(key)) if n != listed.currentRow())

        tools = row(button(tr("Add folder…"), add), button(tr("Remove"), remove, "quiet"), None)
        return column(listed, tools, spacing=4)
