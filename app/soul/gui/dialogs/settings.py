"""Settings. Each takes effect at once."""

from collections.abc import Callable, Iterable
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from PySide6 import QtWidgets

from soul.gui.app import App
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.folders import pick_folder
from soul.gui.kit.language import counted, tr
from soul.gui.kit.layouts import column, form, frame, row
from soul.gui.kit.widgets import Handler, button, choice, field, label, switch, tabs
from soul.model.agents.registry import AGENT_IDS, agent_name
from soul.model.base.records import with_field
from soul.model.base.translations import LANGUAGES
from soul.model.storage.app_menu import menu_entry, set_in_menu
from soul.model.storage.autostart import set_start_at_login, starts_at_login


class SettingFields:
    """Makes the fields that edit settings, each by its dotted name in `Settings`."""

    def __init__(self, app: App, dialog: Dialog) -> None:
        self._app = app
        self._dialog = dialog

    def get(self, key: str) -> Any:
        return attrgetter(key)(self._app.soul.storage.settings.get())

    def set(self, key: str, value: object) -> None:
        self.change(key, lambda _: value)

    def change(self, key: str, change: Callable[[Any], object]) -> None:
        """Queue a change of one setting, which is given the value as it is by then."""
        settings, current = self._app.soul.storage.settings, attrgetter(key)
        self.write(lambda: settings.update(lambda now: with_field(now, key, change(current(now)))))

    def include(self, key: str, item: str, wanted: bool) -> None:
        """Add one item to a list, or take it out."""
        self.change(key, lambda now: (*(known for known in now if known != item), *[item] * wanted))

    def write(self, work: Handler, on_done: Handler = lambda: None) -> None:
        self._app.writes.run(self._dialog, work, lambda _: on_done(), self._dialog.report)

    def switch(self, key: str, text: str) -> QtWidgets.QCheckBox:
        return switch(text, self.get(key), lambda on: self.set(key, on))

    def choice(self, key: str, options: Iterable[tuple[str, object]]) -> QtWidgets.QComboBox:
        box = choice("", options, self.get(key))
        box.activated.connect(lambda: self.set(key, box.currentData()))
        return box

    def number(self, key: str, least: int, most: int, unit: str = "") -> QtWidgets.QSpinBox:
        box = QtWidgets.QSpinBox(minimum=least, maximum=most)
        box.setKeyboardTracking(False)
        box.setSuffix(f" {unit}" if unit else "")
        box.setValue(int(self.get(key)))
        box.valueChanged.connect(lambda value: self.set(key, type(self.get(key))(value)))
        return box

    def folder(self, key: str, default: Path, choose: Callable[[str], object]) -> QtWidgets.QLayout:
        """Make a row that shows a folder setting. `choose` stores a new value."""
        line = field(self._app.short_path(default), self.get(key))
        on_entered(line, choose)

        def take(folder: Path) -> None:
            line.setText(self._app.short_path(folder))
            line.editingFinished.emit()

        return row((line, 1), button(tr("Choose…"), lambda: pick_folder(line, tr("Folder"), take)))

    def folders(self, key: str, name: str) -> QtWidgets.QLayout:
        listed = QtWidgets.QListWidget()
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


def on_entered(line: QtWidgets.QLineEdit, take: Callable[[str], object]) -> None:
    """Call `take` once the person has typed, and not when they merely leave the field."""

    def finish() -> None:
        if line.text() != line.property("entered"):
            line.setProperty("entered", line.text())
            take(line.text().strip())

    line.setProperty("entered", line.text())
    line.editingFinished.connect(finish)


class SettingsDialog(Dialog):
    def __init__(self, app: App, parent: QtWidgets.QWidget) -> None:
        super().__init__(tr("Settings"), parent, 660, 440)
        self._app = app
        self._fields = SettingFields(app, self)
        pages = {
            tr("General"): self._general(),
            tr("Memory"): self._memory(),
            tr("Logs"): self._logs(),
            tr("Model"): self._model(),
        }
        self.tabs = tabs(tr("Settings"), pages)
        stack = QtWidgets.QStackedWidget()
        for page in pages.values():
            stack.addWidget(frame(column(page, None, margins=(16, 16, 16, 16)), "pane"))
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        self.arrange(row(self.tabs, None), (stack, 1))

    def _general(self) -> QtWidgets.QLayout:
        fields, storage = self._fields, self._app.soul.storage
        system = (tr("Follow the system"), "system")
        languages = [(name, code) for code, name in LANGUAGES.items()]
        login = switch(
            tr("Start in the tray at login"),
            starts_at_login(storage),
            lambda on: fields.write(partial(set_start_at_login, storage, on)),
        )
        menu = switch(
            tr("Show in my applications menu"),
            menu_entry(storage.locations).exists(),
            lambda on: fields.write(partial(set_in_menu, storage.locations, on)),
        )
        return form(
            (tr("Language"), fields.choice("language", [system, *languages])),
            (
                tr("Theme"),
                fields.choice("theme", [system, (tr("Light"), "light"), (tr("Dark"), "dark")]),
            ),
            ("", menu),
            ("", login),
            ("", fields.switch("notifications", tr("Notify me of new cards"))),
        )

    def _memory(self) -> QtWidgets.QLayout:
        fields, default = self._fields, self._app.soul.storage.locations.default_memory_folder
        where = tr("Holds About You, Rules and Only me. Sync it to have them on other machines.")
        budget = fields.number("recent_turns_budget", 0, 5000, tr("tokens"))
        return form(
            (tr("Memory folder"), fields.folder("memory_folder", default, self._choose_folder)),
            ("", label(where, "note", wrap=True)),
            (tr("Recent turns"), budget),
            ("", label(tr("Summaries given to each session. 0 gives none."), "note", wrap=True)),
            ("", fields.switch("brief", tr("Brief: cut About You to 500 characters"))),
            ("", fields.switch("recall_all_projects", tr("Let agents recall other projects"))),
            (
                "",
                fields.switch("openclaw_state_reminder", tr("Remind OpenClaw to update the state")),
            ),
        )

    def _logs(self) -> QtWidgets.QLayout:
        fields, agents = self._fields, QtWidgets.QGridLayout()
        for place, agent in enumerate(AGENT_IDS):
            is_read = agent not in fields.get("excluded_agents")
            box = switch(agent_name(agent), is_read, partial(self._watch, agent))
            agents.addWidget(box, *divmod(place, 3))
        agents.setSpacing(8)
        extra = tr("Extra log folders")
        periods = [
            (counted("{count} day", "{count} days", days) if days else tr("Forever"), days)
            for days in sorted({0, 30, 90, 180, 365, fields.get("retention_days")})
        ]
        return form(
            (tr("Read the logs of"), agents),
            (extra, fields.folders("extra_log_folders", extra)),
            (tr("Keep history"), fields.choice("retention_days", periods)),
        )

    def _model(self) -> QtWidgets.QLayout:
        fields = self._fields
        key = field(tr("Kept in the system keyring, never in a file"))
        key.setEchoMode(key.EchoMode.Password)
        key.editingFinished.connect(lambda: self._store_key(key))
        endpoint = field("http://localhost:11434/v1", fields.get("reflection.endpoint"))
        model = field(tr("As the server names it"), fields.get("reflection.model"))
        on_entered(endpoint, lambda text: self._choose_model(endpoint=text))
        on_entered(model, lambda text: self._choose_model(model=text))
        server = form((tr("Endpoint"), endpoint), (tr("Model"), model), (tr("API key"), key))
        daily = fields.switch(
            "reflection.daily_review",
            tr("Review new messages daily, once I have agreed to send them"),
        )
        return column(server, daily, spacing=10)

    def _choose_folder(self, chosen: str) -> None:
        # Where files would stay behind, nothing changes until the person has answered.
        soul, short = self._app.soul, self._app.short_path
        old, new = soul.storage.memory_folder, soul.storage.folder_named(chosen)
        if not soul.upkeep.folder_move.would_leave_files(chosen):
            self._move_memory(chosen, None)
            return
        if soul.upkeep.folder_move.files_in(new):
            question = tr("{path} has memory files already. Merge yours in?", path=short(new))
            yes, no = tr("Merge"), tr("Use only those")
        else:
            question = tr("Copy your memory files to {path}?", path=short(new))
            yes, no = tr("Bring them along"), tr("Start empty")
        move = partial(self._move_memory, chosen)
        self.banner.tell(question, [(yes, partial(move, old)), (no, partial(move, None))])

    def _move_memory(self, chosen: str, source: Path | None) -> None:
        done = tr("Your files have come along. The old folder is as it was.") if source else ""
        self._app.documents.save_all()
        move = partial(self._app.soul.upkeep.folder_move.move, chosen, source)
        self._fields.write(move, lambda: self.banner.tell(done))

    def _choose_model(self, **values: str) -> None:
        self.banner.tell("")
        self._fields.write(partial(self._app.reflection.set_up, **values))

    def _store_key(self, key: QtWidgets.QLineEdit) -> None:
        def confirm() -> None:
            key.clear()
            self.banner.tell(tr("The key is in the system keyring."))

        if text := key.text():
            self._fields.write(lambda: self._app.reflection.key.store(text), confirm)

    def _watch(self, agent: str, watched: bool) -> None:
        self._fields.include("excluded_agents", agent, not watched)
