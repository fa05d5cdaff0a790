"""A project and its settings, as projects.json holds them."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from soul.model.agents.spec import SHARED_FILE
from soul.model.base.paths import is_folder
from soul.model.base.records import Record
from soul.model.projects.roots import existing_memory_file

PERSONAL_SETTINGS = ("name", "sandbox", "watched", "only_me")


class Reference(Record, frozen=True):
    """A folder that agents may read for this project."""

    path: Path
    note: str = ""


class Project(Record, frozen=True):
    path: Path
    name: str = ""
    reference_dirs: tuple[Reference, ...] = ()
    extra_prompt: str = ""  # from an earlier Soul, until it has been moved to Only me
    sandbox: bool = False
    watched: bool = True
    only_me: bool = False  # whether its cards go to Only me, as the person last chose

    @property
    def title(self) -> str:
        return self.name or self.path.name or str(self.path)

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that are synced with the memory folder."""
        return {name: getattr(self, name) for name in PERSONAL_SETTINGS}

    @property
    def missing(self) -> bool:
        return not (self.path.is_absolute() and is_folder(self.path))

    @property
    def memory_file(self) -> Path:
        """Its main memory file, which is created when something is first written."""
        return existing_memory_file(self.path) or self.path / SHARED_FILE

    def at(self, root: Path) -> "Project":
        """Copy the project to another folder. References inside it go along."""
        if root == self.path:
            return self
        references = tuple(
            replace(reference, path=root / reference.path.relative_to(self.path))
            if self.path in reference.path.parents
            else reference
            for reference in self.reference_dirs
        )
        return replace(self, path=root, reference_dirs=references)

    def joined_by(self, others: Sequence["Project"]) -> "Project":
        """This project with the references and restrictions of others too."""
        if not others:
            return self
        every = (self, *others)
        references = {ref.path: ref for project in every for ref in project.reference_dirs}
        return replace(
            self,
            reference_dirs=tuple(references.values()),
            sandbox=any(project.sandbox for project in every),
            watched=all(project.watched for project in every),
        )


ProjectChange = Callable[[Project], Project]


class ProjectList(Record, frozen=True, dict=True):
    projects: tuple[Project, ...] = ()
    removed: tuple[Path, ...] = ()  # kept off the list although logs name them

    @cached_property
    def by_path(self) -> dict[Path, Project]:
        return {project.path: project for project in self.projects}

    def changing(self, root: Path, change: ProjectChange) -> "ProjectList":
        projects = self.by_path | {root: change(self.by_path.get(root) or Project(root))}
        removed = tuple(path for path in self.removed if path != root)
        return ProjectList(tuple(projects.values()), removed)

    def referring(self, roots: Sequence[Path], wanted: Project) -> "ProjectList":
        """List `roots`, and share the references of `wanted` out among them.

        A reference stays with the root that has it, and a new one goes to the first.
        """
        owners = {
            reference.path: root
            for root in roots
            for reference in self.by_path.get(root, Project(root)).at(wanted.path).reference_dirs
        }
        listed = self
        for root in roots:
            own = (r for r in wanted.reference_dirs if owners.get(r.path, roots[0]) == root)
            references = replace(wanted, reference_dirs=tuple(own)).at(root).reference_dirs
            listed = listed.changing(root, partial(replace, reference_dirs=references))
        return listed

    def moving(self, old: Path, new: Path) -> "ProjectList":
        """Move a project's entry. If `new` is listed too, the settings of both are kept."""
        projects = dict(self.by_path)
        if moved := projects.pop(old, None):
            both = (moved.at(new), projects.get(new) or Project(new))
            references = {r.path: r for project in both for r in project.reference_dirs}
            prompts = dict.fromkeys(p.extra_prompt for p in both if p.extra_prompt)
            projects[new] = replace(
                both[0], reference_dirs=tuple(references.values()), extra_prompt="\n".join(prompts)
            )
        removed = (new if path == old else path for path in self.removed)
        return ProjectList(tuple(projects.values()), tuple(dict.fromkeys(removed)))
