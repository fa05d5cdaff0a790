"""Find the logs in the agents' folders and in the person's extra ones."""

import os
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from soul.model.agents.homes import Homes
from soul.model.agents.logs.reader import Log, file_name
from soul.model.agents.registry import AGENT_IDS, agent_named
from soul.model.base.paths import is_folder
from soul.model.storage.storage import Storage

EXTRA_FOLDER_DEPTH = 8
_HEAD_BYTES = 4096
_LOG_SUFFIXES = (".json", ".jsonl", ".zst", ".db", ".sqlite")
_NEVER_ENTERED = frozenset({".git", "node_modules"})


class WatchedFolder(NamedTuple):
    agent: str | None  # None for an extra folder, which may hold any agent's logs
    path: Path
    depth: int
    names: str = "*"


class AgentLog(NamedTuple):
    agent: str
    log: Log


class Finder:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._homes = Homes(storage)
        self._recognised: dict[str, str] = {}

    def agents(self) -> list[str]:
        excluded = self._storage.settings.get().excluded_agents
        return [agent for agent in AGENT_IDS if agent not in excluded]

    def folders(self) -> list[WatchedFolder]:
        """List the log folders that exist and are to be read."""
        folders = [
            WatchedFolder(agent, *folder)
            for agent in self.agents()
            for locations in self._homes.known(agent)
            for folder in agent_named(agent).logs.folders(locations)
        ]
        folders += [WatchedFolder(None, path, EXTRA_FOLDER_DEPTH) for path in self.extra_folders()]
        unique: dict[tuple[str, int, str], WatchedFolder] = {}
        for folder in folders:
            if is_folder(folder.path):
                real = os.path.realpath(folder.path)
                unique.setdefault(
                    (real, folder.depth, folder.names), folder._replace(path=Path(real))
                )
        return list(unique.values())

    def extra_folders(self) -> list[Path]:
        named = self._storage.settings.get().extra_log_folders
        return [self._storage.locations.expand(folder) for folder in named if folder.strip()]

    def find(self, touched: Collection[str] | None = None) -> list[AgentLog]:
        """All logs, or those among the `touched` files. Oldest first, so originals beat copies."""
        files: dict[str, dict[str, None]] = {agent: {} for agent in self.agents()}
        closed: list[AgentLog] = []
        for folder in self.folders():
            refused: list[str] = []
            if touched is None:
                paths = _walk(str(folder.path), folder.depth, refused)
            else:
                paths = _within(folder, touched)
            if folder.names != "*":
                paths = (path for path in paths if fnmatch(file_name(path), folder.names))
            for path in paths:
                if (agent := folder.agent or self._recognise(path)) in files:
                    files[agent][path] = None
            closed += [AgentLog(folder.agent or "", Log(path, "", "", 0, 0)) for path in refused]
        found = [
            AgentLog(agent, log)
            for agent, paths_of_agent in files.items()
            for log in sorted(
                agent_named(agent).logs.find(paths_of_agent), key=lambda log: log.modified
            )
        ]
        return found + closed

    def _recognise(self, path: str) -> str:
        if path not in self._recognised and (head := _head(path)):
            agents = (
                agent for agent in AGENT_IDS if agent_named(agent).logs.recognises(path, head)
            )
            if agent := next(agents, ""):
                self._recognised[path] = agent
        return self._recognised.get(path, "")


def _walk(folder: str, depth: int, refused: list[str]) -> Iterator[str]:
    try:
        with os.scandir(folder) as listing:
            entries = [(entry.name, entry.path, _is_folder(entry)) for entry in listing]
    except PermissionError:
        refused.append(folder)
        return
    except OSError:
        return
    for name, path, is_a_folder in entries:
        if not is_a_folder:
            yield path
        elif depth > 1 and name not in _NEVER_ENTERED:
            yield from _walk(path, depth - 1, refused)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False


def _within(folder: WatchedFolder, paths: Iterable[str]) -> Iterator[str]:
    prefix = os.path.join(folder.path, "")  # noqa: PTH118
    return (
        path
        for path in paths
        if path.startswith(prefix) and path.count(os.sep, len(prefix)) < folder.depth
    )


def _head(path: str) -> bytes:
    if not (path.endswith(_LOG_SUFFIXES) or ".jsonl." in path) or not os.path.isfile(path):
        return b""
    try:
        with Path(path).open("rb") as file:
            return file.read(_HEAD_BYTES)
    except OSError:
        return b""
