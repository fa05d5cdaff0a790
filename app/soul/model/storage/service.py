"""The storage objects, built once and passed up to the rest of the model."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from soul.model.base.locations import Locations
from soul.model.base.paths import require_folder
from soul.model.storage.database.connection import Database
from soul.model.storage.files.service import MEMORY_FILE_LIMIT, SETTINGS_FILE_LIMIT, Files
from soul.model.storage.files.versions import Versions
from soul.model.storage.json_store import JsonStore
from soul.model.storage.memory_changed import MemoryChanged
from soul.model.storage.notices import Notices
from soul.model.storage.settings import Settings

PRIVATE_FOLDER = "projects"  # in the memory folder, for what is personal about each project


class Storage:
    """With `in_a_hook`, the database is neither upgraded nor waited for."""

    def __init__(
        self, locations: Locations, clock: Callable[[], float], *, in_a_hook: bool = False
    ) -> None:
        self.locations = locations
        self.clock = clock
        self.memory_changed = MemoryChanged()
        self.notices = Notices(locations.data / "notices", clock)
        self.versions = Versions(locations.data / "versions", clock)
        self.database = Database(locations.data / "soul.db", self.notices, clock, hurried=in_a_hook)

        new_files = partial(Files, locations.data / "locks", self.is_in_memory_folder)
        announce = self.memory_changed.announce
        self.files = new_files(MEMORY_FILE_LIMIT, self.versions, announce)
        # Settings files can be huge and hold credentials, so no versions are kept of them.
        self.config_files = new_files(SETTINGS_FILE_LIMIT)
        self.settings = JsonStore(
            locations.config / "settings.json",
            Settings,
            new_files(SETTINGS_FILE_LIMIT, on_written=announce),
            self.notices,
        )

    @property
    def memory_folder(self) -> Path:
        return self.folder_named(self.settings.get().memory_folder)

    def folder_named(self, chosen: str) -> Path:
        """The memory folder for a value of the setting."""
        return self.locations.expand(chosen) if chosen else self.locations.default_memory_folder

    @property
    def has_memory_folder(self) -> bool:
        """The default one is made when needed. One that the person chose may be unplugged."""
        folder = self.memory_folder
        return folder == self.locations.default_memory_folder or os.path.isdir(folder)

    def require_memory_folder(self) -> None:
        if not self.has_memory_folder:
            require_folder(self.memory_folder)

    def is_in_memory_folder(self, path: Path) -> bool:
        return path.parent in (self.memory_folder, self.memory_folder / PRIVATE_FOLDER)

    def close(self) -> None:
        """Close this thread's connection to the database."""
        self.database.close()
