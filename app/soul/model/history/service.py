"""Past turns: reading them from the agents' logs, and finding them again."""

from typing import Any

from soul.model.memory.projects import Projects
from soul.model.storage.service import Storage


class History:
    def __init__(self, storage: Storage, projects: Projects, listener: Any) -> None:
        self._storage = storage
        self._projects = projects
        self._listener = listener
