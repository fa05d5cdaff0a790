"""What each agent's `instructions.py` provides: which files it loads into a session by itself."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

from msgspec import Struct

from soul.model.agents.formats.jsonc import Dialect, Reader
from soul.model.agents.formats.markdown import strip_block, with_paragraph
from soul.model.agents.spec import AgentSpec
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_file, is_inside, markdown_under, repository_folders
from soul.model.base.text import estimate_tokens
from soul.model.storage.files.files import TextEdit
from soul.model.storage.files.text_file import TextFile
from soul.model.storage.storage import Storage

Owner = Literal["person", "team", "agent"]
FileStatus = Literal["loaded", "on_demand", "shadowed", "cut", "ignored"]


class SeenFile(NamedTuple):
    path: Path
    status: FileStatus
    text: str = ""
    reason: Message | None = None
    cut_at: int | None = None  # the first character that is lost
    imported_by: Path | None = None
    shadowed_by: Path | None = None
    twin_of: Path | None = None  # the name it arrives under, where the two are linked
    is_garbled: bool = False
    altered_text: str | None = None  # where the agent does not pass it on as it is

    @property
    def received(self) -> str:
        if self.status not in ("loaded", "cut"):
            return ""
        return self.altered_text or self.text[: self.cut_at]

    @property
    def tokens(self) -> int:
        # Soul's block is counted with the prefix.
        return estimate_tokens(strip_block(self.received))

    @property
    def cut_line(self) -> int | None:
        return None if self.cut_at is None else self.text.count("\n", 0, self.cut_at) + 1


class MemoryFile(Struct, frozen=True):
    path: Path
    agent: str
    owner: Owner
    project: Path | None = None  # None if it is for every project
    is_scoped: bool = False  # loaded only once the agent works on certain paths


class NoteStore(Struct, frozen=True):
    """Where an agent keeps notes for itself, and in what form. The folder may not exist yet."""

    agent: str
    folder: Path
    project: Path | None  # None if its notes are for every project
    lists: tuple[str, ...] = ("MEMORY.md",)  # files with a note, or an index line, in each item
    topics: str | None = ""  # the subfolder whose other files are one note each
    looked_up: tuple[str, ...] = ()  # those of `lists` and `topics` that it reads only at need
    # The type of the notes in a list or under a heading that starts so. With None there are none.
    types: tuple[tuple[str, str | None], ...] = ()
    # In a list that has comments of this pattern, only a note after one with its group has a type.
    marks: str = "(?!)"
    is_rewritten: bool = False  # from other sources, so that a removed note can come back
    requests: str = ""  # the subfolder in which it takes requests to change its notes


class Remedy(Struct, frozen=True):
    title: Message
    edits: Mapping[Path, TextEdit]


class Instructions:
    """Works out which files an agent loads. `drafts` stand in for the files on disk."""

    IMPORT_HOPS: ClassVar[int] = 5

    def __init__(
        self, spec: AgentSpec, storage: Storage, drafts: Mapping[Path, str] | None = None
    ) -> None:
        self.spec = spec
        self.name = spec.name
        self.locations = storage.locations
        self.folder = spec.home(storage.locations)
        self.storage = storage
        self.settings_read: set[Path] = set()  # so far, whether or not they exist
        self._drafts = {os.path.realpath(path): text for path, text in (drafts or {}).items()}

    @property
    def has_drafts(self) -> bool:
        return bool(self._drafts)

    @property
    def global_paths(self) -> list[Path]:
        return [self.folder / name for name in self.spec.global_files]

    def global_files(self, folder: Path | None = None) -> list[SeenFile]:
        """The files for every project. The settings in a `folder` can switch some off."""
        return []

    def project_files(self, folder: Path) -> list[SeenFile]:
        """The project's files that it looks for, in a session started in `folder`."""
        names = self.spec.project_files
        return self.load_all(at / name for at in repository_folders(folder) for name in names)

    def nested_files(self, folder: Path) -> list[SeenFile]:
        """The files that it looks for once it reads a file in a subfolder."""
        return []

    def notes(self, folder: Path) -> list[SeenFile]:
        """What it has noted for itself and loads into a session in `folder`."""
        return []

    def gives_files_to(self, subagent: str) -> bool:
        """Whether a subagent of this type is sure to get the session's instruction files."""
        return True

    def personal_files(self) -> list[SeenFile]:
        """The global files in which the person describes how they like to work."""
        return [file for file in self.global_files() if not file.imported_by]

    def note_store(self, project: Path | None) -> NoteStore | None:
        """Find where it keeps its notes on a project or, with None, those for every project."""
        return None

    def memory_files(self, folder: Path | None = None) -> Iterator[MemoryFile]:
        """List its global files and, in a session in `folder`, all others that it may load."""
        agent = self.spec.id
        for file in self.personal_files():
            yield MemoryFile(file.path, agent, "person", None, file.status == "on_demand")
        for file in self.notes(folder) if folder else ():
            yield MemoryFile(file.path, agent, "agent", folder)
        for file in self.project_files(folder) if folder else ():
            if file.status not in ("ignored", "shadowed"):
                owner: Owner = "person" if ".local" in file.path.suffixes else "team"
                yield MemoryFile(file.path, agent, owner, folder, file.status == "on_demand")

    def imports(self, file: SeenFile, folder: Path | None) -> Iterator[SeenFile]:
        """The files that `@path` names in `file`, for the agents that follow those."""
        return iter(())

    def remedy(self, file: SeenFile, files: list[SeenFile]) -> Remedy | None:
        """This agent's own way to get the whole of `file`, once. `files` are all that it sees."""
        return None

    def advice(self, folder: Path, references: Sequence[Path]) -> Iterator[Message]:
        """What else holds the agent back in this folder, which Soul cannot change."""
        return iter(())

    def global_import(self, path: Path) -> Remedy | None:
        """A way to load `path` in every session, past the cap on what a hook may give."""
        return None

    def import_remedy(self, importer: Path, name: str) -> Remedy:
        line = "@" + name.replace(" ", "\\ ")
        title = Message("Add {line} to {file}", line=line, file=importer.name)
        return Remedy(title, {importer: lambda text: with_paragraph(text, line)})

    def exists(self, path: Path) -> bool:
        return is_file(path) or bool(self._drafts and os.path.realpath(path) in self._drafts)

    def markdown_under(self, folder: Path, ending: str | tuple[str, ...] = ".md") -> list[Path]:
        drafts = (Path(name) for name in self._drafts if name.endswith(ending))
        drafted = (path for path in drafts if is_inside(path, folder))
        return sorted({*markdown_under(folder, ending), *drafted})

    def load(self, path: Path) -> SeenFile:
        if (draft := self._drafts.get(os.path.realpath(path))) is not None:
            return SeenFile(path, "loaded", draft)
        try:
            file = self.storage.files.read(path)
        except SoulError as error:
            return SeenFile(path, "ignored", reason=error.message)
        if not is_utf8(file):
            reason = Message("It is not saved as UTF-8, so agents may receive it garbled.")
            return SeenFile(path, "loaded", file.text, reason, is_garbled=True)
        return SeenFile(path, "loaded", file.text)

    def as_saved(self, file: SeenFile) -> bytes:
        # Line endings and a byte order mark count against a limit in bytes.
        try:
            on_disk = self.storage.files.read(file.path)
            if on_disk.raw is not None and on_disk.text == file.text:
                return on_disk.raw
            return on_disk.encode(file.text)
        except SoulError:
            return file.text.encode("utf-8", "replace")

    def load_all(self, paths: Iterable[Path]) -> list[SeenFile]:
        return [self.load(path) for path in paths if self.exists(path)]

    def first_of(self, paths: Iterable[Path]) -> list[SeenFile]:
        """Load the first file that exists, and mark the others as hidden by it."""
        files = self.load_all(paths)
        return files[:1] + [self.shadowed(file, files[0].path) for file in files[1:]]

    def shadowed(self, file: SeenFile, rival: Path) -> SeenFile:
        reason = Message(
            "{agent} reads {rival} instead.", agent=self.name, rival=self.locations.shorten(rival)
        )
        return file._replace(status="shadowed", reason=reason, shadowed_by=rival)

    def switched_off(self, files: Iterable[SeenFile], setting: str) -> list[SeenFile]:
        reason = Message(
            "{setting} keeps {agent} from loading it.", setting=setting, agent=self.name
        )
        return [file._replace(status="ignored", reason=reason, cut_at=None) for file in files]

    def with_imports(self, files: Iterable[SeenFile], folder: Path | None) -> list[SeenFile]:
        """Each file, followed by what it imports."""
        found: dict[Path, SeenFile] = {}

        def follow(file: SeenFile, depth: int) -> None:
            if file.path in found and found[file.path].status == "loaded":
                return
            found[file.path] = file
            if file.status == "loaded" and depth < self.IMPORT_HOPS:
                for imported in self.imports(file, folder):
                    follow(imported._replace(imported_by=file.path), depth + 1)

        for file in files:
            follow(file, 0)
        return list(found.values())

    def named_and_imported(self, named: list[SeenFile], folder: Path) -> list[SeenFile]:
        """List files and their imports, for an agent that would load a file twice."""
        loaded = [file for file in named if file.status == "loaded"]
        importers = {one.path: file.path for file in loaded for one in self.imports(file, folder)}
        twice = Message(
            "{agent} gets it twice: by its name and through an import.", agent=self.name
        )
        found = {file.path: file for file in self.with_imports(named, folder)}
        for file in loaded:
            importer = importers.get(file.path)
            found[file.path] = (
                file._replace(reason=twice, imported_by=importer) if importer else file
            )
        return list(found.values())

    def unless_outside(self, imported: SeenFile, allowed: Path) -> SeenFile:
        if is_inside(imported.path, allowed):
            return imported
        reason = Message(
            "{agent} imports nothing from outside {folder}.", agent=self.name, folder=allowed
        )
        return imported._replace(status="ignored", reason=reason)

    def settings(self, path: Path, dialect: Dialect) -> dict[str, Any]:
        """Read a settings file. One that does not parse has no effect."""
        text = self.settings_text(path)
        try:
            return Reader(text, dialect).load() if text else {}
        except ValueError:
            return {}

    def settings_text(self, path: Path) -> str:
        self.settings_read.add(path)
        try:
            return self.storage.config_files.read(path).text if is_file(path) else ""
        except SoulError:
            return ""


def is_true(value: object) -> bool:
    """Whether an environment variable's value switches something on."""
    return str(value).strip().lower() in ("1", "true", "yes", "on")


def with_broken_front_matter(rule: SeenFile) -> SeenFile:
    reason = Message("Its front matter is not valid YAML, so Soul cannot tell when it is loaded.")
    return rule._replace(status="on_demand", reason=reason)


def is_utf8(file: TextFile) -> bool:
    return file.encoding is not None and file.encoding.codec == "utf-8"


def within_repository(paths: Iterable[Path], folder: Path) -> list[Path]:
    """Keep those of the files named in a project's settings that lie in its repository."""
    top = repository_folders(folder)[0]
    return [at for at in paths if is_inside(at.parent, top) and ".git" not in at.parts]
