"""The projects that Soul knows."""

import os
from collections.abc import Mapping, Sequence
from functools import partial, reduce
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.base.paths import repository_folders
from soul.model.projects.project import Project, ProjectChange, ProjectList
from soul.model.projects.references import add_reference
from soul.model.projects.roots import MEMORY_FILES, existing_memory_file, find_root
from soul.model.storage.json_store import JsonStore
from soul.model.storage.service import PRIVATE_FOLDER, Storage


class Projects:
    """Settings live in projects.json, so hooks can do without the database."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._home = Path(os.path.realpath(storage.locations.home))
        path = storage.locations.config / "projects.json"
        self.store = JsonStore(path, ProjectList, storage.config_files, storage.notices)

    def all(self) -> list[Project]:
        """Most recently used first."""
        stored = self._stored()
        paths = dict.fromkeys([*self.last_used(), *stored])
        removed = self.store.get().removed
        return [stored.get(path) or Project(path) for path in paths if path not in removed]

    def get(self, root: Path) -> Project:
        """The project at exactly `root`, with default settings if it has none."""
        return self._stored().get(root) or Project(root)

    def around(self, folder: Path) -> Project:
        """The project that `folder` belongs to; at worst the folder itself."""
        return self.get(find_root(folder, self._home, self._stored(), self._known))

    def root_of(self, working_folder: str) -> Path | None:
        """The project for a log's working directory. Home and the disk's root are none."""
        if not working_folder or "\0" in working_folder:
            return None
        root = self.around(Path(working_folder)).path
        return None if root in (self._home, root.parent) else root

    def private_file(self, root: Path) -> Path:
        """Only me: the person's own notes on a project. It may not exist yet."""
        key = sha256(os.fsencode(root)).hexdigest()[:8]
        return self._storage.memory_folder / PRIVATE_FOLDER / f"{root.name}-{key}.md"

    def add(self, path: Path) -> Project:
        """Add a folder, or the folder of a memory file. A known project is returned as it is."""
        if path.is_file() and path.name.lower() in map(str.lower, MEMORY_FILES):
            path = path.parent
        if not path.is_dir():
            if path.exists():
                raise SoulError("{path} is not a folder, an AGENTS.md or a CLAUDE.md.", path=path)
            raise SoulError("There is no folder {path}.", path=path)
        folder = path.resolve()
        root = self.around(folder).path
        # Outside a repository, a subfolder with a memory file is meant as a project of its own.
        is_own = not (repository_folders(folder)[0] / ".git").exists()
        project = self.update(folder if is_own and existing_memory_file(folder) else root)
        self.note_use(project.path)
        return project

    def update(self, root: Path, change: ProjectChange = replace) -> Project:
        """Change a project's settings, adding it to the list if need be."""
        self.store.update(lambda listed: listed.changing(root, change))
        return self.get(root)

    def add_reference(self, root: Path, path: Path, note: str | None = None) -> Project:
        return self.update(root, partial(add_reference, path=path, note=note))

    def edit(self, root: Path | None, folder: Path, changes: Sequence[ProjectChange]) -> Project:
        """Change the project at `root`, or make a new one. It moves if `folder` is another."""

        def change(project: Project) -> Project:
            return reduce(lambda changed, each: each(changed), changes, project)

        target = self.get(folder) if folder == root else self.add(folder)
        if target.path == root:
            return self.update(root, change)
        if target != Project(target.path):
            raise SoulError("{name} has settings already. Open it to edit them.", name=target.title)
        moved = replace(self.get(root), path=target.path) if root else target
        project = self.update(target.path, lambda _: change(moved))
        if root:
            self.remove(root)
        return project

    def remove(self, root: Path) -> None:
        """Take a project off the list and drop its settings. Its files stay."""
        if all(project.path != root for project in self.all()):
            raise SoulError("{path} is not one of Soul's projects.", path=root)

        def edit(listed: ProjectList) -> ProjectList:
            # Dropping an exclusion would start reading the logs that the person kept out.
            kept = (p for p in listed.projects if p.path != root or not p.watched)
            return ProjectList(tuple(kept), (*listed.removed, root))

        self.store.update(edit)

    def last_used(self) -> dict[Path, float]:
        """When each project last had a turn or was opened, the latest first."""
        sql = "SELECT path, last_used FROM project_activity ORDER BY last_used DESC"
        return {Path(path): when for path, when in self._storage.database.rows(sql)}

    def note_use(self, root: Path) -> None:
        self.note_activity({root: self._storage.clock()})

    def note_activity(self, last_used: Mapping[Path, float]) -> None:
        self._storage.database.execute_many(
            "INSERT INTO project_activity VALUES (?, ?) "
            "ON CONFLICT (path) DO UPDATE SET last_used = max(last_used, excluded.last_used)",
            [(str(root), when) for root, when in last_used.items()],
        )

    def _stored(self) -> dict[Path, Project]:
        return {project.path: project for project in self.store.get().projects}

    def _known(self) -> list[Path]:
        return [*self._stored(), *self.last_used()]
