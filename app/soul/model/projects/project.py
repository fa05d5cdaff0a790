"""A project and its settings, as projects.json holds them."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from soul.model.projects.roots import MEMORY_FILE_NAMES, existing_memory_file


@dataclass(frozen=True)
class Reference:
    """A folder that agents may read for this project."""

    path: Path
    note: str = ""


@dataclass(frozen=True)
class Project:
    path: Path
    name: str = ""
    reference_dirs: tuple[Reference, ...] = ()
    extra_prompt: str = ""
    sandbox: bool = False
    watched: bool = True

    @property
    def title(self) -> str:
        return self.name or self.path.name or str(self.path)

    @property
    def missing(self) -> bool:
        return not (self.path.is_absolute() and os.path.isdir(self.path))

    @property
    def memory_file(self) -> Path:
        """It may not exist yet: it is created when something is first written."""
        return existing_memory_file(self.path) or self.path / MEMORY_FILE_NAMES[0]


@dataclass(frozen=True)
class ProjectList:
    projects: tuple[Project, ...] = ()
    removed: tuple[Path, ...] = ()  # kept off the list although logs name them

    def changing(self, root: Path, change: Callable[[Project], Project]) -> "ProjectList":
        projects = {project.path: project for project in self.projects}
        projects[root] = change(projects.get(root) or Project(root))
        removed = tuple(path for path in self.removed if path != root)
        return ProjectList(tuple(projects.values()), removed)
