"""A project's folders, and the question that Soul asks about one that resembles another project."""

from pathlib import Path
from typing import NamedTuple

from soul.model.base.locations import Locations
from soul.model.base.messages import Message
from soul.model.base.tags import name_in
from soul.model.projects.clones import Clone, Clones


class Folder(NamedTuple):
    path: Path
    is_missing: bool


class Question(NamedTuple):
    root: Path
    key: str  # of the project that it resembles
    name: str
    folder: Path | None  # None if only another machine has it
    is_excluded: bool

    def text(self, locations: Locations) -> Message:
        other = self.name if self.folder is None else locations.shorten(self.folder)
        question = Message(
            "{folder} looks like {other}. Soul keeps their Only me and history apart unless you "
            "join them.",
            folder=locations.shorten(self.root),
            other=other,
        )
        if self.is_excluded:
            return Message("{question} The exclusion of one holds for both.", question=question)
        return question


def folders_of(project: str, clones: Clones) -> list[Folder]:
    """Where each of a project's clones is, or was last."""
    own = sorted(clones.in_project(project), key=lambda clone: clone.is_here)
    return sorted(
        Folder(clone.path, not clone.is_here) for clone in {c.id: c for c in own}.values()
    )


def question_about(clone: Clone, clones: Clones) -> Question | None:
    """None once the person has answered, or the two have become one project."""
    projects = [clones.project_with(key) for key in clone.resembles]
    if not projects or clones.project_of(clone) in projects or clone.id in clones.joins.answered:
        return None
    key = projects[0]
    name = clones.repository(key).name or name_in(key)
    is_excluded = not clones.repository(clones.key_of(clone)).watched
    return Question(clone.path, key, name, clones.project_mains.get(key), is_excluded)
