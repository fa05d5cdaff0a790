"""A project and its settings, as projects.json holds them."""

import os
from collections.abc import Callable
from pathlib import Path

from soul.model.agents.spec import SHARED_FILE
from soul.model.base.records import Record
from soul.model.projects.roots import existing_memory_file


class Reference(Record, frozen=True):
    """A folder that agents may read for this project."""

    path: Path
    note: str = ""


class Project(Record, frozen=True):
    path: Path
    name: str = ""
    reference_dirs: tuple[Reference, ...] = ()
    extra_prompt: str = ""
    sandbox: bool = False
    watched: bool = True
    only_me: bool = False  # whether its cards go to Only me, as the person last chose

    @property
    def title(self) -> str:
        return self.name or self.path.name or str(self.path)

    @property
    def missing(self) -> bool:
        return not (self.path.is_absolute() and os.path.isdir(self.path))

    @property
    def memory_file(self) -> Path:
        """It may not exist yet: it is created when something is first written."""
        return existing_memory_file(self.path) or self.path / SHARED_FILE


ProjectChange = Callable[[Project], Project]


class ProjectList(Record, frozen=True):
    projects: tuple[Project, ...] = ()
    removed: tuple[Path, ...] = ()  # kept off the list although logs name them

    def changing(self, root: Path, change: ProjectChange) -> "ProjectList":
        projects = {project.path: project for project in self.projects}
        projects[root] = change(projects.get(root) or Project(root))
        removed = tuple(path for path in self.removed if path != root)
        return ProjectList(tuple(projects.values()), removed)
