"""Finds the folders and files in which the agents keep notes."""

import os
from collections.abc import Iterable
from pathlib import Path

from soul.model.agents.instructions import Instructions, NoteStore
from soul.model.agents.registry import SPECS, instructions_of
from soul.model.base import paths
from soul.model.base.macos import cause_of
from soul.model.base.messages import SoulError
from soul.model.memory.instruction_files import folder_governed_by
from soul.model.projects.projects import Projects
from soul.model.storage.storage import Storage


class NoteStores:
    def __init__(self, storage: Storage, projects: Projects) -> None:
        self._storage = storage
        self._projects = projects

    def agent_ids(self) -> list[str]:
        """The agents that are on this machine and not excluded."""
        locations, excluded = self._storage.locations, self._storage.settings.get().excluded_agents
        here = (agent for agent, spec in SPECS.items() if paths.is_folder(spec.home(locations)))
        return [agent for agent in here if agent not in excluded]

    def agents(self) -> list[Instructions]:
        return [instructions_of(agent, self._storage) for agent in self.agent_ids()]

    def of(self, root: Path | None, agents: Iterable[Instructions]) -> list[NoteStore]:
        """List the stores for a project's clones or, with None, those for every project."""
        clones = [root, *(clone.path for clone in self._projects.folders(root))] if root else [None]
        stores = (agent.note_store(at) for agent in agents for at in dict.fromkeys(clones))
        return list({store.folder: store for store in stores if store}.values())

    def for_projects(self, roots: Iterable[Path] | None = None) -> list[NoteStore]:
        """List all stores that sessions in these projects, or in any, may be given."""
        agents = self.agents()
        if roots is None:
            roots = self._projects.roots()
        found: dict[Path, NoteStore] = {}
        for root in (*roots, None) if agents else ():
            for store in self.of(root, agents):
                found.setdefault(store.folder, store)
        return list(found.values())

    def holding(self, file: Path, project: Path | None = None) -> NoteStore | None:
        """Find the store that a file is in. It is looked for in `project` first."""
        if self._storage.is_in_memory_folder(file) or folder_governed_by(file.as_posix()):
            return None
        for roots in ([project] if project else [], None):
            if store := next((s for s in self.for_projects(roots) if holds(s, file)), None):
                return store
        return None


def topics_folder(store: NoteStore) -> Path | None:
    return None if store.topics is None else store.folder / store.topics


def is_list(store: NoteStore, file: Path) -> bool:
    return file.parent == store.folder and file.name in store.lists


def holds(store: NoteStore, file: Path) -> bool:
    # Only an index can point into a subfolder.
    folders = file.parents[: 1 if store.topics in store.looked_up else 2]
    return is_list(store, file) or (topics_folder(store) in folders and file.suffix == ".md")


def topic_name(store: NoteStore, file: Path) -> str:
    """The name by which an index points to a file."""
    return paths.relative_name(file, store.folder)


def is_looked_up(store: NoteStore, file: Path) -> bool:
    """Whether the agent reads the file only at need, and finds it without an index."""
    return (file.name if is_list(store, file) else store.topics) in store.looked_up


def files_in(store: NoteStore) -> list[Path]:
    """List a store's files, its lists last. Raises if a folder is there and cannot be read."""
    lists = [store.folder / name for name in store.lists]
    folder, names = topics_folder(store), []
    if folder:
        paths.require_answer(folder)
        try:
            names = sorted(os.listdir(folder))  # noqa: PTH208 - glob would hide the failure
        except FileNotFoundError:
            pass
        except OSError as error:
            cause = cause_of(error)
            raise SoulError("Cannot read {path}: {cause}.", path=folder, cause=cause) from error
    found = [folder / name for name in names if folder]
    topics = (
        f
        for f in (*found, *(f for at in found for f in at.glob("*.md")))
        if paths.is_storable(str(f))
    )
    return [
        *(file for file in topics if holds(store, file) and file not in lists),
        *filter(paths.exists, lists),
    ]
