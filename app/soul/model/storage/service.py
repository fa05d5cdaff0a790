"""The storage objects, built once and passed up to the rest of the model."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from soul.model.base.locations import Locations
from soul.model.storage.files.service import MEMORY_FILE_LIMIT, SETTINGS_FILE_LIMIT, Files
from soul.model.storage.files.versions import Versions
from soul.model.storage.json_store import JsonStore
from soul.model.storage.notices import Notices
from soul.model.storage.settings import Settings

if TYPE_CHECKING:
    from soul.model.storage.database.connection import Database


class Storage:
    def __init__(self, locations: Locations, clock: Callable[[], float]) -> None:
        self.locations = locations
        self.clock = clock
        self.notices = Notices(locations.data / "notices", clock)
        self.versions = Versions(locations.data / "versions", clock)
        locks = locations.data / "locks"
        self.files = Files(locks, self.versions, MEMORY_FILE_LIMIT)
        # Settings files can be huge and hold credentials, so no versions are kept of them.
        self.config_files = Files(locks, None, SETTINGS_FILE_LIMIT)
        self.settings = JsonStore(
            locations.config / "settings.json", Settings, self.config_files, self.notices
        )

    @cached_property
    def database(self) -> "Database":
        from soul.model.storage.database.connection import Database

        return Database(self.locations.data / "soul.db", self.notices, self.clock)

    def close(self) -> None:
        if "database" in vars(self):
            self.database.close()
