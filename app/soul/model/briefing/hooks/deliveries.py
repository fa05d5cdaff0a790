"""When each agent's hook last ran to the end."""

import os
from contextlib import suppress

from soul.model.base.paths import make_private_folder
from soul.model.storage.service import Storage


class Deliveries:
    """The time is an empty file's, which needs no lock and no database."""

    def __init__(self, storage: Storage) -> None:
        self._folder = storage.locations.data / "deliveries"
        self._clock = storage.clock

    def note(self, agent: str) -> None:
        with suppress(OSError):
            stamp = make_private_folder(self._folder) / agent
            stamp.touch()
            os.utime(stamp, (self._clock(),) * 2)

    def last(self, agent: str) -> float | None:
        try:
            return (self._folder / agent).stat().st_mtime
        except OSError:
            return None
