"""What all windows share: the model, the open documents, the current project, and news."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, Signal

from soul.gui.editor.open_document import OpenDocuments
from soul.gui.kit.background import Background
from soul.gui.kit.banner import Actions
from soul.gui.kit.dates import ago
from soul.gui.kit.language import say, tr
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import Handler
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import make_private_folder
from soul.model.core import Soul
from soul.model.projects.project import Project

if TYPE_CHECKING:
    from soul.model.briefing.connect.status import AgentStatus


@dataclass(frozen=True)
class Toast:
    text: str
    actions: Actions = ()
    tone: str = ""


class App(QObject):
    """Connect these signals to methods of widgets, not to lambdas: the app outlives windows."""

    project_changed = Signal()  # another project, or new settings for it
    store_changed = Signal()  # history, candidates or decisions
    settings_changed = Signal()
    agents_changed = Signal()
    notices_changed = Signal()
    pulsed = Signal()  # a few times a second while a window is on screen
    time_passed = Signal()
    closing = Signal()
    toasted = Signal(object)  # a Toast
    turn_requested = Signal(str)
    file_requested = Signal(object, int)  # a path and a line
    fix_requested = Signal(object)  # a Fix to preview

    def __init__(self, soul: Soul, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.soul = soul
        self.theme = theme
        self.documents = OpenDocuments(soul, self)
        self.background = Background(soul.storage.close, self)
        self.background.failed.connect(self.report)
        folder = make_private_folder(soul.storage.locations.config)
        self.window_state = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat, self)
        theme.set_zoom(int(str(self.window_state.value("zoom", 0, int))))
        self.project: Project | None = None
        self.agents: list[AgentStatus] = []
        self.follow_projects()

    def projects(self) -> list[Project]:
        """Without the database, those that were added by hand."""
        try:
            return self.soul.memory.projects.all()
        except SoulError:
            return list(self.soul.memory.projects.store.get().projects)

    def select_project(self, root: Path) -> None:
        self.documents.save_all()
        self.attempt(lambda: self.soul.memory.projects.note_use(root))
        self._set_project(self.soul.memory.projects.get(root))

    def follow_projects(self) -> None:
        """Keep the selection while it is on the list; else take the most recently used."""
        listed = self.projects()
        current = (p for p in listed if self.project and p.path == self.project.path)
        present = (project for project in listed if not project.missing)
        self._set_project(next(current, None) or next(present, None) or next(iter(listed), None))

    def add_projects(self, paths: list[Path]) -> None:
        added, refusals = [], []
        for path in paths:
            try:
                added.append(self.soul.memory.projects.add(path))
            except SoulError as error:
                refusals.append(say(error.message))
        if added:
            self.select_project(added[0].path)
        names = ", ".join(dict.fromkeys(project.title for project in added))
        news = [tr("Opened {names}.", names=names)] if added else []
        self.toast(" ".join(news + refusals[:3]), tone="warning" if refusals else "")

    def refresh_agents(self) -> None:
        self.background.run(self, lambda: self.soul.briefing.statuses(), self._take_agents)

    def change(self, work: Handler) -> bool:
        """Make a change to memory, typing saved first, and offer to undo it.

        Where it came to nothing, a Message that `work` returns says why.
        """
        self.documents.save_all()
        journal = self.soul.memory.journal
        try:
            before, outcome, after = journal.last(), work(), journal.last()
        except SoulError as error:
            self.report(error)
            return False
        finally:
            self._catch_up()
        if after and after != before:
            self.toast(say(after.label), [(tr("Undo"), self.undo)])
        elif isinstance(outcome, Message):
            self.toast(say(outcome))
        return True

    def undo(self) -> None:
        self.documents.save_all()
        self.attempt(lambda: self.toast(tr("Undone: {change}", change=self.soul.memory.undo())))
        self._catch_up()

    def remember(self, text: str, project: Path | None) -> bool:
        return self.change(lambda: self.soul.inbox.decisions.remember(text, project))

    def attempt(self, work: Handler) -> bool:
        try:
            work()
        except SoulError as error:
            self.report(error)
            return False
        return True

    def report(self, error: SoulError) -> None:
        self.toast(say(error.message), tone="warning")

    def toast(self, text: str, actions: Actions = (), tone: str = "") -> None:
        self.toasted.emit(Toast(text, actions, tone))

    def zoom(self, steps: int) -> None:
        self.theme.set_zoom(steps)
        self.window_state.setValue("zoom", self.theme.zoom)

    def ago(self, moment: float) -> str:
        return ago(moment, self.soul.storage.clock())

    def short_path(self, path: Path) -> str:
        return self.soul.storage.locations.shorten(path)

    def place_name(self, project: Path | None) -> str:
        return self.soul.memory.projects.get(project).title if project else tr("About You")

    def close(self) -> None:
        self.closing.emit()
        self.documents.save_all()
        self.background.stop()
        self.window_state.sync()

    def _take_agents(self, agents: list[AgentStatus]) -> None:
        if agents != self.agents:
            self.agents = agents
            self.agents_changed.emit()

    def _catch_up(self) -> None:
        self.documents.look()
        self.follow_projects()
        self.store_changed.emit()

    def _set_project(self, project: Project | None) -> None:
        if project != self.project:
            self.project = project
            self.project_changed.emit()
