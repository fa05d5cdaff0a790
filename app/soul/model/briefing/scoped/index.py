"""Which agents each project has scoped rules for. Those agents need more of Soul's hooks."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from soul.model.agents.hooks import SCOPED_FILE
from soul.model.base.paths import is_folder
from soul.model.storage.last_good import store_copy
from soul.model.storage.storage import Storage


class ScopedIndex:
    """A cache, which the next look at a project fills in again."""

    def __init__(self, storage: Storage) -> None:
        self._path = storage.locations.data / SCOPED_FILE
        self._files = storage.config_files

    def read(self) -> dict[str, list[str]]:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads(self._path.read_bytes()))
        return {}

    def has_rules_for(self, agent: str) -> bool:
        return any(agent in agents for agents in self.read().values())

    def update(self, entries: Mapping[str, list[str] | None]) -> bool:
        """Store projects' agents, or None for one without rule files. Says whether that is news."""

        def merged() -> dict[str, list[str]]:
            listed = {**self.read(), **entries}.items()
            return {at: its for at, its in listed if its is not None and is_folder(Path(at))}

        if merged() == self.read():
            return False
        with self._files.lock("scoped"):
            store_copy(self._path, json.dumps(merged()))
        return True
