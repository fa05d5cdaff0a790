"""When each agent's hook last ran to the end, and where."""

import os
from contextlib import suppress
from pathlib import Path

from soul.model.base.paths import make_private_folder, modified_at
from soul.model.storage.storage import Storage


class Deliveries:
    """When each agent's hook last ran, kept as a small file's time to need no lock."""

    def __init__(self, storage: Storage) -> None:
        self._folder = storage.locations.data / "deliveries"
        self._clock = storage.clock

    def note(self, agent: str, folder: Path | None = None) -> None:
        with suppress(OSError):
            stamp = make_private_folder(self._folder) / agent
            stamp.touch()
            if folder and folder != self.folder(agent):
                draft = stamp.with_suffix(f".{os.getpid()}")
                draft.write_bytes(os.fsencode(folder))
                draft.replace(stamp)
            os.utime(stamp, (self._clock(),) * 2)

    def last(self, agent: str) -> float | None:
        return modified_at(self._folder / agent) or None

    def folder(self, agent: str) -> Path | None:
        """Where the agent last worked, if it is one whose MCP server cannot tell."""
        try:
            noted = (self._folder / agent).read_bytes()
        except OSError:
            return None
        return Path(os.fsdecode(noted)) if noted else None
