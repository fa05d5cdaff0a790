"""The agent at the other end: who it is, where it works, and so what it may see."""

import sqlite3
from pathlib import Path
from threading import Thread

from soul.model.agents.registry import AGENT_IDS
from soul.model.base.locations import Locations
from soul.model.base.messages import SoulError
from soul.model.core import Soul
from soul.model.projects.project import Project

SCAN_WAIT_SECONDS = 10


class Caller:
    def __init__(self, soul: Soul, folder: Path) -> None:
        self.soul = soul
        self.folder = folder
        self.agent = "agent"
        self._scan: _Scan | None = None

    def introduce(self, client: str) -> None:
        """Clients go by names such as `claude-code` and `codex-mcp-client`."""
        known = (agent for agent in AGENT_IDS if agent in client.lower())
        self.agent = next(known, "".join(filter(str.isprintable, client[:40])) or self.agent)

    @property
    def root(self) -> Path | None:
        return self.soul.memory.projects.root_of(str(self.folder))

    @property
    def project(self) -> Project:
        if (root := self.root) is None:
            raise SoulError("{path} is not in a project.", path=self.folder)
        return self.soul.memory.projects.get(root)

    def history_scope(self, all_projects: bool) -> Path | None:
        if not all_projects:
            return self.project.path
        if not self.soul.storage.settings.get().recall_all_projects:
            raise SoulError("The user has not allowed agents to recall other projects.")
        return None

    def catch_up(self) -> list[str]:
        """Read new logs, as the window may not be running. Gives notes on what is still missing."""
        if self._scan is None or not self._scan.is_alive():
            self._scan = _Scan(self.soul.storage.locations)
            self._scan.start()
        self._scan.join(SCAN_WAIT_SECONDS)
        return list(self._scan.notes)


class _Scan(Thread):
    """Years of logs take longer than an agent waits for a tool, so the scan goes on behind."""

    def __init__(self, locations: Locations) -> None:
        super().__init__(daemon=True)
        self._locations = locations
        self.notes = ["Soul is still reading logs, so some turns may be missing."]

    def run(self) -> None:
        try:
            with Soul(self._locations) as soul:
                soul.history.scan()
            self.notes = []
        except (SoulError, OSError, sqlite3.Error) as error:
            self.notes = [f"The newest turns may be missing: {error}"]
