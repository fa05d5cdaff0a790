"""Keeps history and the record of edits up to date while the window or the tray runs."""

import threading
import time
from collections.abc import Callable

from msgspec.structs import replace

from soul.model.base.messages import Message, SoulError
from soul.model.history.ingest import scanner
from soul.model.storage.database.connection import DatabaseDamagedError
from soul.model.storage.storage import Storage
from soul.model.upkeep.child_scan import ChildScan
from soul.model.upkeep.folder_events import POLLED_FILES, FolderEvents
from soul.model.upkeep.upkeep import Upkeep

TICK_SECONDS = 1.0
SETTLE_SECONDS = 0.2  # agents write a burst of lines at a time
SWEEP_SECONDS = 90.0
UNWATCHED_SWEEP_SECONDS = 10.0


class Watcher:
    """Watches the logs, and calls `on_event` from its own thread after each scan."""

    def __init__(
        self, storage: Storage, upkeep: Upkeep, on_event: Callable[[scanner.ScanEvent], None]
    ) -> None:
        self._storage = storage
        self._upkeep = upkeep
        self._scanner = upkeep.scanner
        self._on_event = on_event
        self._thread = threading.Thread(target=self._run, name="log watcher", daemon=True)
        self._wake = threading.Event()
        self._stopping = threading.Event()
        self._paused = self._is_look_due = False
        self._next_sweep = 0.0
        self._child: ChildScan | None = None
        self._last: scanner.ScanFinished | None = None
        self._in_progress = False

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self.pause(True)
        if self._thread.is_alive():
            self._thread.join()

    def pause(self, paused: bool) -> None:
        """Pause or go on. What is logged during a pause is read after it."""
        self._paused = paused
        if paused and (child := self._child):
            child.stop()
        self.sweep_now()

    def sweep_now(self) -> None:
        self._next_sweep = 0.0
        self._wake.set()

    def look_now(self) -> None:
        """Look for changes to the memory files, which no file system event announces."""
        self._is_look_due = True
        self._wake.set()

    def _run(self) -> None:
        events = FolderEvents(self._wake)
        try:
            while not self._stopping.is_set():
                self._wake.clear()
                if not self._paused:
                    self._step(events)
                if self._wake.wait(TICK_SECONDS):
                    self._stopping.wait(SETTLE_SECONDS)
        finally:
            events.close()
            self._storage.close()  # this thread's connection

    def _step(self, events: FolderEvents) -> None:
        try:
            self._scan(events)
        except (scanner.BusyError, DatabaseDamagedError):  # which has been repaired by now
            self._next_sweep = time.monotonic() + TICK_SECONDS
        except Exception as error:  # the thread must outlive a full disk, and say what happened
            cause = error.message if isinstance(error, SoulError) else repr(error)
            warning = Message("Logs are not being read: {cause}", cause=cause)
            last = self._last or scanner.ScanFinished(0, 0, (), changed=False)
            self._announce(
                scanner.ScanFinished(last.sessions, last.turns, (warning,), changed=False)
            )
            self._next_sweep = time.monotonic() + UNWATCHED_SWEEP_SECONDS

    def _scan(self, events: FolderEvents) -> None:
        new_folder = events.follow(self._scanner.finder.folders())
        touched = events.touched()
        sweep = new_folder or time.monotonic() >= self._next_sweep
        if sweep:
            pause = UNWATCHED_SWEEP_SECONDS if events.warnings else SWEEP_SECONDS
            self._next_sweep = time.monotonic() + pause
            self._upkeep.follow_projects()
        elif not (touched or self._is_look_due):
            return
        self._is_look_due = False
        backlog = self._scanner.backlog(None if sweep else touched)
        newest = sorted((log for _, log in backlog.found), key=lambda log: log.modified)
        events.poll(log.path for log in newest[-POLLED_FILES:])
        changed = self._work_off(backlog)
        unread = self._upkeep.lookout.look(lambda: not self._paused)
        totals = self._scanner.totals(changed=changed)
        self._announce(replace(totals, warnings=(*events.warnings, *totals.warnings, *unread)))

    def _work_off(self, backlog: scanner.Backlog) -> bool:
        if not self._upkeep.is_heavy(backlog):
            return self._upkeep.work_off(backlog, wait=0)
        self._in_progress = True
        self._on_event(scanner.ScanProgress(0, backlog.size))
        self._child = ChildScan(self._storage.locations.environment)
        try:
            if self._paused:
                self._child.stop()
            self._child.follow(self._on_event)
        finally:
            self._child = None
        return True

    def _announce(self, report: scanner.ScanFinished) -> None:
        last, self._last = self._last, replace(report, changed=False)
        if last and last.turns != report.turns:  # perhaps by a command in a terminal
            report = replace(report, changed=True)
        if report != last or self._in_progress:
            self._in_progress = False
            self._on_event(report)
