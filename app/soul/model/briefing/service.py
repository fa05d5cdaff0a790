"""What agents are given, and how it reaches them."""

from pathlib import Path

from soul.model.base.paths import require_folder
from soul.model.briefing.connect.service import Connections
from soul.model.briefing.prefix.composer import Composer
from soul.model.briefing.prefix.sections import Prefix
from soul.model.briefing.visibility.forecast import Forecast
from soul.model.memory.service import Memory
from soul.model.storage.service import Storage


class Briefing:
    def __init__(self, storage: Storage, memory: Memory) -> None:
        self._storage = storage
        self._memory = memory
        self.connections = Connections(storage, memory.places)
        self.forecast = Forecast(storage, memory, self.connections)

    def prefix(self, folder: Path | None = None, brief: bool | None = None) -> Prefix:
        """What a new session in `folder` is given; without one, About You and the rules."""
        if folder:
            require_folder(folder)
        composer = Composer(self._storage, self._memory.places)
        return composer.for_any_agent(folder, brief)._replace(failure=composer.cause)
