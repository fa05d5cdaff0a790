"""Where a line can be saved. A new kind of place is one class, and its entry in `KINDS`."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import ClassVar, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_same_file, through_text_link
from soul.model.projects.projects import Projects
from soul.model.projects.roots import MEMORY_FILES
from soul.model.storage.last_good import ABOUT_YOU_FILE, RULES_FILE
from soul.model.storage.storage import Storage

Layer = Literal["system", "project"]


class Destination(Struct, frozen=True):
    """A place to save lines. It names no file: folders move, and projects gain files."""

    NAME: ClassVar[str]  # stored, so it never changes

    @classmethod
    def among(cls, projects: Iterable[Path]) -> list[Self]:
        """The destinations of this kind that every session in these projects is given."""
        return [cls()]

    @classmethod
    def at(cls, address: str) -> Self:
        """Make one from the `address` that follows its name in a key."""
        return cls()

    def file(self, places: "Places") -> Path:
        """Find its file, which may not exist yet."""
        raise NotImplementedError

    def label(self, places: "Places") -> Message:
        raise NotImplementedError

    @property
    def project(self) -> Path | None:
        return None

    @property
    def layer(self) -> Layer:
        return "project" if self.project else "system"

    @property
    def is_personal(self) -> bool:
        """Whether it is in the memory folder, where no teammate reads it."""
        return True

    @property
    def key(self) -> str:
        """One string that names it; `destination_at` reads it."""
        return self.NAME

    def covers(self, other: "Destination") -> bool:
        """Whether every session that is given `other` is given this too."""
        return self.project in (None, other.project)

    def outranks(self, other: "Destination") -> bool:
        """Whether a line here makes the same line in `other` needless.

        A personal line never does that for a team's: teammates do not have it.
        """
        return self.covers(other) and (other.is_personal or not self.is_personal)


class AboutYou(Destination, frozen=True):
    NAME = "about-you"

    def file(self, places: "Places") -> Path:
        return places.folder / ABOUT_YOU_FILE

    def label(self, places: "Places") -> Message:
        return Message("About You")


class Rules(Destination, frozen=True):
    NAME = "rules"

    def file(self, places: "Places") -> Path:
        return places.folder / RULES_FILE

    def label(self, places: "Places") -> Message:
        return Message("Rules")


class InProject(Destination, frozen=True):
    root: Path

    @classmethod
    def among(cls, projects: Iterable[Path]) -> list[Self]:
        return [cls(root) for root in projects]

    @classmethod
    def at(cls, address: str) -> Self:
        return cls(Path(address))

    def label(self, places: "Places") -> Message:
        name = places.projects.get(self.root).title
        return Message("{project} · {place}", project=name, place=self.place)

    @property
    def place(self) -> Message:
        raise NotImplementedError

    @property
    def short_place(self) -> Message:
        return self.place

    @property
    def project(self) -> Path:
        return self.root

    @property
    def key(self) -> str:
        return f"{self.NAME}:{self.root}"


class ProjectMemory(InProject, frozen=True):
    """The project's main memory file."""

    NAME = "project"

    def file(self, places: "Places") -> Path:
        return places.projects.get(self.root).memory_file

    def label(self, places: "Places") -> Message:
        return Message("{name}", name=places.projects.get(self.root).title)

    @property
    def place(self) -> Message:
        return Message("Team")

    @property
    def is_personal(self) -> bool:
        return False


class OnlyMe(InProject, frozen=True):
    NAME = "only-me"

    def file(self, places: "Places") -> Path:
        return places.projects.private_file(self.root)

    @property
    def place(self) -> Message:
        return Message("Only me")


class ProjectFile(InProject, frozen=True):
    """Another of the project's instruction files. Only the disk knows which there are."""

    NAME = "file"
    name: str = ""  # from the root, with forward slashes

    @classmethod
    def among(cls, projects: Iterable[Path]) -> list[Self]:
        return []

    @classmethod
    def at(cls, address: str) -> Self:
        root, _, name = address.rpartition("\n")
        return cls(Path(root), name)

    def file(self, places: "Places") -> Path:
        return through_text_link(self.root / self.name, self.root)

    @property
    def place(self) -> Message:
        return Message("{name}", name=self.name)

    @property
    def short_place(self) -> Message:
        folder, _, file = self.name.rpartition("/")
        return Message("{name}", name=folder if folder and file in MEMORY_FILES else file)

    @property
    def is_personal(self) -> bool:
        return False

    @property
    def key(self) -> str:
        return f"{self.NAME}:{self.root}\n{self.name}"

    def covers(self, other: Destination) -> bool:
        # Only some agents read it, and some only in its folder.
        return other == self


# The broadest first.
KINDS: tuple[type[Destination], ...] = (AboutYou, Rules, ProjectMemory, OnlyMe, ProjectFile)
ABOUT_YOU, RULES = AboutYou(), Rules()


def destinations_for(*projects: Path | None) -> list[Destination]:
    """The personal destinations, and those of these projects."""
    roots = [root for root in dict.fromkeys(projects) if root]
    return [destination for kind in KINDS for destination in kind.among(roots)]


@cache
def destination_at(key: str) -> Destination:
    name, _, address = key.partition(":")
    for kind in KINDS:
        if name == kind.NAME and bool(address) == issubclass(kind, InProject):
            return kind.at(address)
    raise SoulError("{key} is not a place that this Soul can save to.", key=key)


def rerooted(key: str, root_for: Callable[[str], Path | str]) -> Destination:
    """The destination with this key, and another root or clone's id in place of its own."""
    destination = destination_at(key)
    root = destination.project
    return _rooted(destination, Path(root_for(str(root)))) if root else destination


def _rooted(destination: Destination, root: Path) -> Destination:
    return replace(destination, root=root)


class Places:
    """What a destination needs in order to find its file and its name."""

    def __init__(self, storage: Storage, projects: Projects) -> None:
        self.projects = projects
        self._storage = storage

    @property
    def folder(self) -> Path:
        return self._storage.memory_folder

    def holds(self, file: Path) -> bool:
        """Whether `file` is in the memory folder, as About You and every Only me are."""
        return self._storage.is_in_memory_folder(file)

    def stored_key(self, destination: Destination, said_in: str | None = None) -> str:
        """Its key as the database holds it, with a clone's id for the root.

        `said_in` is the clone to prefer, so that the row goes with it if the project is parted.
        """
        if (root := destination.project) is None:
            return destination.key
        is_own = said_in in self.projects.ids_of(root)
        clone = said_in if said_in and is_own else self.projects.id_for_storing(root)
        return _rooted(destination, Path(clone)).key

    def stored_keys(self, destination: Destination) -> list[str]:
        """Every key that the database may hold it under."""
        ids = self.projects.ids_of(root) if (root := destination.project) else ()
        return [_rooted(destination, Path(clone)).key for clone in ids] or [destination.key]

    def stored_at(self, key: str) -> Destination:
        """The destination that a key in the database stands for."""
        return rerooted(key, self.projects.folder_of)

    def personal_files(self) -> list[Path]:
        return [destination.file(self) for destination in destinations_for()]

    def is_personal(self, file: Path) -> bool:
        return any(is_same_file(file, personal) for personal in self.personal_files())
