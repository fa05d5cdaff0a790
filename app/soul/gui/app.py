"""What all windows share: the model, its threads, the open documents and the projects."""

import threading
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from soul.gui.documents import OpenDocuments
from soul.gui.kit.banner import Actions
from soul.gui.kit.language import ago, say, tr
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import Handler
from soul.gui.kit.workers import OnError, Reads, Result, Writes
from soul.gui.reviews import Reviews
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import make_private_folder
from soul.model.briefing.reports import AgentStatus
from soul.model.core import Soul
from soul.model.guards.stops import Stops
from soul.model.memory.destinations import Destination, InProject
from soul.model.projects.project import Project

if TYPE_CHECKING:
    from soul.model.reflection.reflection import Reflection


class App(QObject):
    """What all windows share: the model, the current project and the worker threads.

    Connect these signals to methods of widgets, not to lambdas: the app outlives windows. The GUI
    thread neither writes nor opens the database. `writes` and `reads` do that.
    """

    project_changed = Signal()  # another project, or new settings for it
    projects_listed = Signal()
    store_changed = Signal()  # history, candidates or decisions
    settings_changed = Signal()
    agents_changed = Signal()
    guards_changed = Signal()
    outdated = Signal()  # the store, the settings or a file has changed
    notices_changed = Signal()
    pulsed = Signal()  # a few times a second while a window is on screen
    time_passed = Signal()
    closing = Signal()
    toasted = Signal(str, object, str)  # a text, its actions and a tone
    turn_requested = Signal(str)
    file_requested = Signal(object, int)  # a path and a line
    fix_requested = Signal(object)  # a Fix to preview
    guard_requested = Signal(object, str, object)  # a Line, the card that leads there, and a draft
    agent_requested = Signal(str)  # to show its page; empty for any
    review_requested = Signal(bool)  # whether it is to tidy
    reflection_progressed = Signal(object)  # from the thread of `model_runs`

    def __init__(self, soul: Soul, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.soul = soul
        self.theme = theme
        self.stops = Stops(soul.storage)
        self.reads = Reads(soul.storage.close, self)
        self.writes = Writes(soul.storage.close, self)
        self.model_runs = Reads(soul.storage.close, self)  # a run may take minutes
        self.git_reads = Reads(soul.storage.close, self)  # a long history may take seconds
        for worker in (self.reads, self.writes, self.model_runs, self.git_reads):
            worker.failed.connect(self.report)
        self.reviews = Reviews(soul, lambda: self.reflection, self.reads, self.writes, self)
        self.store_changed.connect(self.reviews.refresh)
        self.documents = OpenDocuments(soul, self.writes, self)
        for signal in (self.store_changed, self.settings_changed, self.documents.stored):
            signal.connect(self.outdated)
        folder = make_private_folder(soul.storage.locations.config)
        self.window_state = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat, self)
        theme.set_zoom(int(str(self.window_state.value("zoom", 0, int))))
        self.project: Project | None = None
        self.projects: list[Project] = []  # most recently used first
        self.has_listed_projects = False
        self.agents: list[AgentStatus] = []
        self._queued_changes: list[threading.Event] = []  # each is set once it is a step of undo
        self._agents_reader = QObject(self)  # an owner has one read at a time
        self.follow_projects()
        self.has_painted = threading.Event()  # other reads would slow the editors' first paint
        self.reads.hold_until(self.has_painted)
        self.git_reads.hold_until(self.has_painted)

    @cached_property
    def reflection(self) -> "Reflection":
        from soul.model.reflection.reflection import Reflection  # noqa: PLC0415 - HTTP and keyring

        return Reflection(self.soul)

    @property
    def busy(self) -> bool:
        return self.reads.busy or self.writes.busy or self.git_reads.busy

    def select_project(self, root: Path) -> None:
        self.documents.save_all()
        self._set_project(self.soul.memory.projects.get(root))
        self.follow_projects()  # in place of a listing from before the project was added
        self.edit_projects(self, partial(self.soul.memory.projects.note_use, root))

    def follow_projects(self) -> None:
        self.reads.run(self, self._list_projects, self._take_projects)

    def edit_projects(
        self,
        owner: QObject,
        work: Callable[[], Result],
        on_done: Callable[[Result], object] | None = None,
        on_error: OnError | None = None,
    ) -> None:
        """Queue a write, and then read the list of projects again."""
        self.writes.run(owner, work, on_done, on_error)
        self.writes.after(self, self.follow_projects)

    def add_projects(self, paths: list[Path]) -> None:
        added: list[Project] = []
        refusals: list[Message] = []
        files: list[Path] = []

        def add() -> None:
            for path in paths:
                try:
                    added.append(project := self.soul.memory.projects.add(path))
                    files.append(self.soul.memory.file_for(project.path, path))
                except SoulError as error:
                    refusals.append(error.message)

        def show(_: None) -> None:
            if added:
                self.select_project(added[0].path)
                if files[0] != added[0].memory_file:
                    self.file_requested.emit(files[0], 0)
            names = ", ".join(dict.fromkeys(project.title for project in added))
            news = [tr("Opened {names}.", names=names)] if added else []
            self.toast(
                " ".join([*news, *map(say, refusals[:3])]), tone="warning" if refusals else ""
            )

        self.writes.run(self, add, show)

    def refresh_agents(self) -> None:
        self.reads.run(
            self._agents_reader, lambda: self.soul.connections.statuses(), self._take_agents
        )

    def change(
        self,
        work: Handler,
        owner: QObject | None = None,
        on_done: Handler | None = None,
        on_error: OnError | None = None,
        *,
        news: Callable[[], str] = str,
        offers: Actions = (),
    ) -> None:
        """Queue a change to memory, after any typing, and offer to undo it once it is made.

        Where it came to nothing, a Message that `work` returns says why. `news` is asked right
        after the write, and may have more to tell than the change's label.
        """
        journal, made = self.soul.memory.journal, threading.Event()

        def make() -> tuple[str, Actions] | None:
            before, outcome, after = journal.last(), work(), journal.last()
            if after and after != before:
                made.set()
                return news() or say(after.label), [*offers, (tr("Undo"), self.undo)]
            return (say(outcome), ()) if isinstance(outcome, Message) else None

        def tell(toast: tuple[str, Actions] | None) -> None:
            if toast:
                self.toast(*toast)
            if on_done:
                on_done()

        self.documents.save_all()
        self._queued_changes.append(made)
        self.writes.run(owner or self, make, tell, on_error)
        self.writes.after(self, partial(self._forget_change, made))
        self.writes.after(self, self._catch_up)

    def undo(self) -> None:
        # Of a change that is still queued and then fails, nothing is taken back.
        meant = self._queued_changes.pop() if self._queued_changes else None

        def take_back() -> Message | None:
            return self.soul.memory.undo() if meant is None or meant.is_set() else None

        def tell(undone: Message | None) -> None:
            if undone:
                self.toast(tr("Undone: {change}", change=undone))

        self.documents.save_all()
        self.writes.run(self, take_back, tell)
        self.writes.after(self, self._catch_up)

    def allow_once(self, guard_id: str) -> None:
        self.change(lambda: self.soul.guards.allow_once(guard_id))

    def report(self, error: SoulError) -> None:
        self.toast(say(error.message), tone="warning")

    def toast(self, text: str, actions: Actions = (), tone: str = "") -> None:
        self.toasted.emit(text, actions, tone)

    def zoom(self, steps: int) -> None:
        self.theme.set_zoom(steps)
        self.window_state.setValue("zoom", self.theme.zoom)

    def ago(self, moment: float) -> str:
        return ago(moment, self.soul.storage.clock())

    def short_path(self, path: Path) -> str:
        return self.soul.storage.locations.shorten(path)

    def label(self, destination: Destination) -> str:
        return say(destination.label(self.soul.memory.places))

    def full_label(self, destination: Destination) -> str:
        """Name a destination, telling it apart from its project's other ones."""
        if isinstance(destination, InProject):
            return f"{self.project_name(destination.root)} · {say(destination.place)}"
        return self.label(destination)

    def project_name(self, root: Path) -> str:
        return self.soul.memory.projects.get(root).title

    def close(self) -> None:
        """Wait for every write. One that fails now is reported when Soul next starts."""
        self.closing.emit()
        self.documents.save_all()
        self.reviews.close()
        self.has_painted.set()
        self.model_runs.stop()
        self.git_reads.stop()
        self.reads.stop()
        for number, error in enumerate(self.writes.stop()):
            self.soul.storage.notices.post(f"write-{number}", error.message)
        self.documents.close_all()
        for timer in self.findChildren(QTimer):  # of documents, reviews and feeds
            timer.stop()
        self.window_state.sync()

    def _list_projects(self) -> list[Project]:
        # Without the database, those that were added by hand.
        try:
            return self.soul.memory.projects.all()
        except SoulError:
            return list(self.soul.memory.projects.store.get().projects)

    def _take_projects(self, listed: list[Project]) -> None:
        """Keep the selection while it is on the list; else take the most recently used."""
        self.projects, is_first = listed, not self.has_listed_projects
        self.has_listed_projects = True
        projects = self.soul.memory.projects
        same = self.project and (self.project.path, projects.main_of(self.project.path))
        current = (project for project in listed if same and project.path in same)
        present = (project for project in listed if not project.missing)
        chosen = next(current, None) or next(present, None) or next(iter(listed), None)
        self._set_project(chosen and projects.get(chosen.path))
        if is_first and chosen is None:
            self.project_changed.emit()
        self.projects_listed.emit()

    def _catch_up(self) -> None:
        self.documents.look()
        self.follow_projects()
        self.store_changed.emit()

    def _forget_change(self, made: threading.Event) -> None:
        self._queued_changes = [other for other in self._queued_changes if other is not made]

    def _take_agents(self, agents: list[AgentStatus]) -> None:
        if agents != self.agents:
            self.agents = agents
            self.agents_changed.emit()

    def _set_project(self, project: Project | None) -> None:
        if project != self.project:
            self.project = project
            self.project_changed.emit()
