"""What agents are given, and how it reaches them."""

from soul.model.history.service import History
from soul.model.memory.service import Memory
from soul.model.storage.service import Storage


class Briefing:
    def __init__(self, storage: Storage, memory: Memory, history: History) -> None:
        self._storage = storage
        self._memory = memory
        self._history = history
