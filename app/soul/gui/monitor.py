"""Notices what other processes change: files, settings, the database and the agents' logs."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from soul.gui.app import App
from soul.gui.kit.workers import Probe, delayed
from soul.model.base.messages import SoulError
from soul.model.base.paths import file_signature
from soul.model.history.ingest.scanner import ScanEvent, ScanFinished
from soul.model.projects.project import Project

if TYPE_CHECKING:
    from soul.model.upkeep.watcher import Watcher

# A few `stat` calls cost less than watches do, and cannot go deaf when a folder is replaced.
VISIBLE_MILLISECONDS, HIDDEN_MILLISECONDS = 250, 2000
CLOCK_MILLISECONDS = 30_000
EDITS_MILLISECONDS = 2000  # longer than a pause within a sentence


class ChangeMonitor(QObject):
    scan_changed = Signal()
    _heard = Signal(object)  # from the watcher's thread

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.scan: ScanEvent | None = None
        self.paused = False
        self._app = app
        self._has_scanned = False
        self._store_version: object = None
        self._look_for_edits = delayed(self, EDITS_MILLISECONDS, self._ask_for_edits)
        storage, memory = app.soul.storage, app.soul.memory
        self._probes = [
            (Probe(storage.settings.get), self._take_settings),
            (Probe(memory.projects.store.get), app.follow_projects),
            (Probe(lambda: file_signature(storage.notices.folder)), app.notices_changed.emit),
            (Probe(self._personal_files), self._pass_on_memory),
            (Probe(self._shown_files), self._look_for_edits.start),
            (Probe(lambda: file_signature(storage.guards_file)), self._take_guards),
            (Probe(self._synced_files), self._follow_sync),
            (Probe(self._only_me_file), app.project_changed.emit),
        ]
        app.outdated.connect(self._look_for_edits.start)
        app.time_passed.connect(self._ask_for_edits)
        self._heard.connect(self._take_scan)
        self._pulse = QTimer(self, interval=VISIBLE_MILLISECONDS)
        self._pulse.timeout.connect(self.look)
        self._clock = QTimer(self, interval=CLOCK_MILLISECONDS)
        self._clock.setTimerType(Qt.TimerType.VeryCoarseTimer)
        self._clock.timeout.connect(self._tell_time)

    @cached_property
    def _watcher(self) -> "Watcher":
        from soul.model.upkeep.watcher import Watcher  # noqa: PLC0415 - after the first paint

        return Watcher(self._app.soul.storage, self._app.soul.upkeep, self._heard.emit)

    def start(self) -> None:
        self._pulse.start()
        self._clock.start()
        self._watcher.start()
        self._pass_on_memory()
        self._app.refresh_agents()

    def stop(self) -> None:
        self._pulse.stop()
        self._clock.stop()
        self._look_for_edits.stop()
        self._watcher.stop()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._watcher.pause(paused)
        self.scan_changed.emit()

    def hurry(self) -> None:
        # A window has opened, so look as often as one deserves.
        self._pulse.setInterval(VISIBLE_MILLISECONDS)

    def look(self) -> None:
        self._app.documents.look(patient=True)
        for probe, react in self._probes:
            if probe.changed():
                react()
        self._app.reads.run(self, self._database_version, self._take_store_version)
        if _is_on_screen():
            self._app.pulsed.emit()
        else:
            self._pulse.setInterval(HIDDEN_MILLISECONDS)

    def _tell_time(self) -> None:
        if _is_on_screen():
            self._app.time_passed.emit()
            self._app.refresh_agents()

    def _database_version(self) -> object:
        """A value that changes when another connection commits, or the file is replaced."""
        database = self._app.soul.storage.database
        with suppress(SoulError):
            return database.value("PRAGMA data_version"), database.fact("identity")
        return None

    def _personal_files(self) -> object:
        return list(map(file_signature, self._app.soul.memory.places.personal_files()))

    def _shown_files(self) -> object:
        return [file_signature(document.path) for document in self._app.documents]

    def _ask_for_edits(self) -> None:
        if self._has_scanned:
            self._watcher.look_now()

    def _synced_files(self) -> object:
        settings = self._app.soul.memory.projects.registrar.synced.path
        return list(map(file_signature, (settings, *settings.parents[:2])))

    def _only_me_file(self) -> object:
        """Identify the Only me file, which changes with the memory folder and with a join."""
        project = self._app.project
        return project and self._app.soul.memory.projects.private_file(project.path)

    def _follow_sync(self) -> None:
        self._app.edit_projects(self, self._app.soul.upkeep.take_in_synced_files)

    def _pass_on_memory(self) -> None:
        self._app.writes.run(self, self._app.soul.memory.notice_outside_edits)

    def _take_guards(self) -> None:
        self._pass_on_memory()
        self._app.writes.after(self, self._app.refresh_agents)
        self._app.guards_changed.emit()

    def _take_settings(self) -> None:
        self._watcher.sweep_now()
        self._app.settings_changed.emit()

    def _take_store_version(self, version: object) -> None:
        if version != self._store_version:
            self._store_version = version
            self._app.follow_projects()
            self._app.store_changed.emit()

    def _take_scan(self, event: ScanEvent) -> None:
        self.scan = event
        self.scan_changed.emit()
        if isinstance(event, ScanFinished):
            self.look()
            if not self._has_scanned:  # the projects are known now
                self._has_scanned = True
                self._app.writes.run(self, self._app.soul.memory.projects.all, self._open_latest)

    def _open_latest(self, projects: list[Project]) -> None:
        """Open the most recently used project, unless the person is typing in another.

        Logs are read oldest first, so the project that opened meanwhile may be an old one.
        """
        latest = next((project.path for project in projects if not project.missing), None)
        is_other = self._app.project and self._app.project.path != latest
        if latest and is_other and not any(d.was_edited for d in self._app.documents):
            self._app.select_project(latest)


def _is_on_screen() -> bool:
    return any(window.isVisible() for window in QGuiApplication.topLevelWindows())
