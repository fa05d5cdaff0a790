"""Where a line can be saved. A new kind of place is one class, and its entry in `KINDS`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import ClassVar, Literal, Self

from msgspec import Struct

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_same_file
from soul.model.projects.service import Projects
from soul.model.storage.service import Storage

Layer = Literal["system", "project"]


class Destination(Struct, frozen=True):
    """It names a place, not a file: the memory folder may move, and a project gain an AGENTS.md."""

    NAME: ClassVar[str]  # stored, so it never changes

    @classmethod
    def among(cls, projects: Iterable[Path]) -> list[Self]:
        """The destinations of this kind that sessions in these projects are given."""
        return [cls()]

    def file(self, places: "Places") -> Path:
        """It may not exist yet."""
        raise NotImplementedError

    def label(self, places: "Places") -> Message:
        raise NotImplementedError

    @property
    def project(self) -> Path | None:
        """The one project that it is confined to, if any."""
        return None

    @property
    def layer(self) -> Layer:
        return "project" if self.project else "system"

    @property
    def key(self) -> str:
        """As it is stored; `destination_at` reads it."""
        return f"{self.NAME}:{self.project}" if self.project else self.NAME

    def covers(self, other: "Destination") -> bool:
        """Whether every session that is given `other` is given this too."""
        return self.project in (None, other.project)


class AboutYou(Destination, frozen=True):
    NAME = "about-you"

    def file(self, places: "Places") -> Path:
        return places.folder / "system.md"

    def label(self, places: "Places") -> Message:
        return Message("About You")


class Rules(Destination, frozen=True):
    NAME = "rules"

    def file(self, places: "Places") -> Path:
        return places.folder / "rules.md"

    def label(self, places: "Places") -> Message:
        return Message("Rules")


class ProjectMemory(Destination, frozen=True):
    NAME = "project"
    root: Path

    @classmethod
    def among(cls, projects: Iterable[Path]) -> list[Self]:
        return [cls(root) for root in projects]

    def file(self, places: "Places") -> Path:
        return places.projects.get(self.root).memory_file

    def label(self, places: "Places") -> Message:
        return Message("{name}", name=places.projects.get(self.root).title)

    @property
    def project(self) -> Path:
        return self.root


KINDS: tuple[type[Destination], ...] = (AboutYou, Rules, ProjectMemory)  # the broadest first
ABOUT_YOU, RULES = AboutYou(), Rules()


def destinations_for(*projects: Path | None) -> list[Destination]:
    """The personal destinations, and those of these projects."""
    roots = [root for root in dict.fromkeys(projects) if root]
    return [destination for kind in KINDS for destination in kind.among(roots)]


@cache
def destination_at(key: str) -> Destination:
    name, _, root = key.partition(":")
    for destination in destinations_for(Path(root) if root else None):
        if name == destination.NAME and bool(root) == bool(destination.project):
            return destination
    raise SoulError("{key} is not a place that this Soul can save to.", key=key)


class Places:
    """What a destination needs in order to find its file and its name."""

    def __init__(self, storage: Storage, projects: Projects) -> None:
        self.projects = projects
        self._storage = storage

    @property
    def folder(self) -> Path:
        return self._storage.memory_folder

    def personal_files(self) -> list[Path]:
        return [destination.file(self) for destination in destinations_for()]

    def is_personal(self, file: Path) -> bool:
        return any(is_same_file(file, personal) for personal in self.personal_files())
