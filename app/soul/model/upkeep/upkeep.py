"""Keeps the store in step with the logs, and with this Soul's detector and masking."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from pathlib import Path

from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.changes.lookout import Lookout
from soul.model.guards.store import GuardFile
from soul.model.history.forgetting import erase_turns, scrub
from soul.model.history.history import History
from soul.model.history.ingest import scanner
from soul.model.history.ingest.scanner import Backlog, ScanFinished, ScanProgress
from soul.model.inbox.inbox import Inbox
from soul.model.inbox.store.erasing import remove_clones, remove_everything
from soul.model.memory.memory import Memory
from soul.model.projects.project import Project, ProjectChange
from soul.model.storage.database.connection import DatabaseDamagedError
from soul.model.storage.storage import Storage
from soul.model.upkeep.conflict_copies import ConflictCopies
from soul.model.upkeep.folder_move import FolderMove
from soul.model.upkeep.joining import Joining
from soul.model.upkeep.remasking import Remasking
from soul.model.upkeep.transfer.transfer import Transfer

OnProgress = Callable[[ScanProgress], None]
MANY_LOGS = 100
MANY_TURNS = 500


class Upkeep:
    """Scans, forgets and follows projects. Every step can be stopped, and goes on later."""

    def __init__(
        self,
        storage: Storage,
        memory: Memory,
        history: History,
        inbox: Inbox,
        guards: GuardFile,
        on_looked: Callable[[list[Path]], None],
    ) -> None:
        self.scanner = history.scanner
        self._remasking = Remasking(storage, memory.journal, history, inbox)
        self.transfer = Transfer(storage.database, memory, history, inbox, self._remasking)
        self.folder_move = FolderMove(storage, memory.places, guards)
        self.joining = Joining(storage, memory)
        self.lookout = Lookout(storage, memory, inbox, on_looked)
        self._conflict_copies = ConflictCopies(storage, memory.places, memory.journal, guards)
        self._storage = storage
        self._database = storage.database
        self._memory = memory
        self._history = history
        self._inbox = inbox

    def catch_up(self) -> ScanFinished:
        """Take in all that has happened while Soul was not running."""
        report = self.scan()
        self._memory.notice_outside_edits()
        return replace(report, warnings=(*report.warnings, *self.lookout.look()))

    def scan(self, on_progress: OnProgress = lambda _: None) -> ScanFinished:
        """Read whatever is new in the logs, once, and look for candidates in it."""

        def read() -> bool:
            self.follow_projects()
            return self.work_off(self.scanner.backlog(), on_progress)

        try:
            changed = read()
        except DatabaseDamagedError:  # it has been repaired, with a notice
            changed = read()
        return self.scanner.totals(changed=changed)

    def follow_projects(self) -> None:
        """Take in what folders and other machines have done. Any of it may exclude some logs."""
        self._conflict_copies.merge_all()
        self._memory.projects.follow()
        self.joining.fetch_lines_left_behind()

    def take_in_synced_files(self) -> None:
        """The part of `follow_projects` that needs only the memory folder."""
        self._conflict_copies.merge_all()
        self._memory.projects.registrar.settle()

    def is_heavy(self, backlog: Backlog) -> bool:
        """Whether working it off would hold up typing, if done in the window's process."""
        if backlog.size >= scanner.LARGE_BACKLOG or len(backlog.unread) >= MANY_LOGS:
            return True
        inbox = self._inbox
        is_outdated = inbox.examiner.is_outdated or not inbox.identities.is_current
        is_outdated = is_outdated or not self._history.store.index.is_current
        if is_outdated or self._remasking.is_due or self._history.corrections.are_due:
            return bool(self._database.value("SELECT count(*) FROM turns") >= MANY_TURNS)
        return len(self._history.queue) >= MANY_TURNS

    def work_off(
        self,
        backlog: Backlog,
        on_progress: OnProgress = lambda _: None,
        wait: float = scanner.LOCK_WAIT_SECONDS,
    ) -> bool:
        """Read and examine the backlog, and say whether any turn changed."""

        def examine_and_report(progress: ScanProgress) -> None:
            self._examine_queue()  # so that cards come during a long scan, not after it
            on_progress(progress)

        self._remasking.run_if_due(wait)
        if self._history.corrections.are_due:
            with self.scanner.exclusively(wait):
                self._history.corrections.make()
        self._inbox.examiner.queue_outdated()
        self._inbox.identities.bring_up_to_date()
        self._examine_queue(on_progress)
        if backlog.size > scanner.LARGE_BACKLOG:
            self._inbox.examiner.put_off_repeats()
        changed = self.scanner.work_off(backlog, examine_and_report, wait)
        self._examine_queue()
        self._inbox.examiner.find_recent_repeats()
        return changed

    def forget(
        self,
        *,
        session: str | None = None,
        project: Path | str | None = None,
        everything: bool = False,
    ) -> int:
        """Erase turns for good, and say how many. Turns that are logged later are still read."""
        if everything == (session is not None or project is not None):
            raise ValueError("Name a session or a project, or else everything.")
        self.scan()  # or turns that are logged but not yet read would turn up afterwards
        projects = self._memory.projects
        clones = [] if project is None else projects.ids_to_forget(Path(project))
        with self.scanner.exclusively():
            with self._database.transaction():
                count = erase_turns(self._storage, projects, clones, session)
                self._examine_queue()
                if everything:
                    remove_everything(self._database)
                if session is None:
                    remove_clones(self._database, clones)
            self._database.finish_forgetting()
            if not scrub(self._database):
                raise SoulError(
                    "The turns are forgotten, but a program that is reading {path} keeps traces "
                    "of them on disk. Close it and forget again.",
                    path=self._database.path,
                )
        return count

    def edit_project(
        self, root: Path | None, folder: Path, changes: Sequence[ProjectChange]
    ) -> Project:
        """Change the project at `root`, or make a new one. It moves if `folder` is another."""
        projects = self._memory.projects
        if root is None:
            listed, project = projects.all(), projects.add(folder)
            if project in listed and project != Project(project.path):
                raise SoulError(
                    "{name} has settings already. Open it to edit them.", name=project.title
                )
        else:
            project = projects.get(root) if folder == root else projects.locate(root, folder)
        return projects.update(project.path, partial(reduce, lambda now, edit: edit(now), changes))

    def _examine_queue(self, on_progress: OnProgress | None = None) -> None:
        done = 0
        while count := self._inbox.examiner.examine_next():
            done += count
            if on_progress:
                on_progress(ScanProgress(done, done + len(self._history.queue)))
