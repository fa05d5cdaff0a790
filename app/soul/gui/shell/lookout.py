"""Notices what other processes change: files, settings, the database and the agents' logs."""

from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from soul.gui.desk import Desk
from soul.gui.kit.timers import Probe, file_signature
from soul.model.history.events import ScanEvent, ScanFinished
from soul.model.storage.messages import SoulError

if TYPE_CHECKING:
    from soul.model.history.watcher import Watcher

# A few `stat` calls cost less than watches do, and cannot go deaf when a folder is replaced.
VISIBLE_MILLISECONDS, HIDDEN_MILLISECONDS = 250, 2000
CLOCK_MILLISECONDS = 30_000


class Lookout(QObject):
    scan_changed = Signal()
    _heard = Signal(object)  # from the watcher's thread

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.scan: ScanEvent | None = None
        self.paused = False
        self._desk = desk
        self._has_scanned = False
        self._watcher: Watcher | None = None
        storage, memory = desk.soul.storage, desk.soul.memory
        self._probes = [
            (Probe(storage.settings.get), self._take_settings),
            (Probe(memory.projects.store.get), desk.follow_projects),
            (Probe(self._database_version), self._take_store),
            (Probe(lambda: file_signature(storage.notices.folder)), desk.notices_changed.emit),
            (Probe(self._personal_files), self._pass_on_memory),
        ]
        self._heard.connect(self._take_scan)
        self._pulse = QTimer(self, interval=VISIBLE_MILLISECONDS)
        self._pulse.timeout.connect(self.look)
        self._clock = QTimer(self, interval=CLOCK_MILLISECONDS)
        self._clock.setTimerType(Qt.TimerType.VeryCoarseTimer)
        self._clock.timeout.connect(self._tell_time)

    def start(self) -> None:
        self._pulse.start()
        self._clock.start()
        self._watcher = self._desk.soul.history.watcher(self._heard.emit)
        self._watcher.start()
        self._pass_on_memory()
        self._desk.refresh_agents()

    def stop(self) -> None:
        self._pulse.stop()
        self._clock.stop()
        if self._watcher:
            self._watcher.stop()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        if self._watcher:
            self._watcher.pause(paused)
        self.scan_changed.emit()

    def hurry(self) -> None:
        """A window has opened, so look as often as one deserves."""
        self._pulse.setInterval(VISIBLE_MILLISECONDS)

    def look(self) -> None:
        self._desk.documents.look(patient=True)
        for probe, react in self._probes:
            if probe.changed():
                react()
        if _is_on_screen():
            self._desk.pulsed.emit()
        else:
            self._pulse.setInterval(HIDDEN_MILLISECONDS)

    def _tell_time(self) -> None:
        if _is_on_screen():
            self._desk.time_passed.emit()
            self._desk.refresh_agents()

    def _database_version(self) -> object:
        """Changes with every commit by another connection."""
        with suppress(SoulError):
            return self._desk.soul.storage.database.value("PRAGMA data_version")
        return None

    def _personal_files(self) -> object:
        memory = self._desk.soul.memory
        return file_signature(memory.about_you_file), file_signature(memory.rules_file)

    def _pass_on_memory(self) -> None:
        self._desk.soul.briefing.sync()

    def _take_settings(self) -> None:
        if self._watcher:
            self._watcher.sweep_now()
        self._desk.settings_changed.emit()

    def _take_store(self) -> None:
        self._desk.follow_projects()
        self._desk.store_changed.emit()

    def _take_scan(self, event: ScanEvent) -> None:
        self.scan = event
        self.scan_changed.emit()
        if isinstance(event, ScanFinished):
            self.look()
            if not self._has_scanned:  # the projects are known now, and so are their memories
                self._has_scanned = True
                inbox = self._desk.soul.inbox
                self._desk.background.run(self, inbox.offer_existing, lambda _: self.look())


def _is_on_screen() -> bool:
    return any(window.isVisible() for window in QGuiApplication.topLevelWindows())
