"""The memory files, and the one way that Soul changes them."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from soul.model.base import paths
from soul.model.base.merge import union
from soul.model.base.messages import Message, SoulError
from soul.model.memory import destinations
from soul.model.memory.destinations import Destination, InProject, OnlyMe, ProjectMemory
from soul.model.memory.instruction_files import InstructionFiles, folder_governed_by
from soul.model.memory.journal import Journal
from soul.model.projects.project import Project
from soul.model.projects.projects import Projects
from soul.model.projects.roots import existing_memory_file
from soul.model.storage.files.files import FileEdit
from soul.model.storage.files.versions import Version
from soul.model.storage.storage import Storage

if TYPE_CHECKING:
    from soul.model.memory.notes.stores import NoteStores
    from soul.model.memory.stories import Stories


class Memory:
    def __init__(self, storage: Storage, merge_copies: Callable[[], None] = lambda: None) -> None:
        # `merge_copies` brings back the files that a sync tool has renamed.
        self._storage = storage
        self._merge_copies = merge_copies
        self.clock = storage.clock
        self.projects = Projects(storage)
        self.places = destinations.Places(storage, self.projects)
        self.journal = Journal(storage)
        self.instruction_files = InstructionFiles(storage)

    @cached_property
    def stories(self) -> "Stories":
        from soul.model.memory.stories import Stories  # noqa: PLC0415 - most runs need none

        return Stories(self._storage, self.places, self.read)

    @cached_property
    def note_stores(self) -> "NoteStores":
        from soul.model.memory.notes.stores import NoteStores  # noqa: PLC0415 - as `stories`

        return NoteStores(self._storage, self.projects)

    @property
    def about_you_file(self) -> Path:
        return self.file_of(destinations.ABOUT_YOU)

    def file_of(self, destination: Destination) -> Path:
        return destination.file(self.places)

    def destinations_in(self, root: Path, *, afresh: bool = False) -> list[InProject]:
        """List Team, Only me and the project's other instruction files. It may start git."""
        team = ProjectMemory(root)
        files = [
            destinations.ProjectFile(root, name)
            for name in self.instruction_files.of(root, afresh=afresh)
        ]
        main = self.file_of(team)
        return [team, OnlyMe(root), *(file for file in files if self.file_of(file) != main)]

    def destination_of(self, file: Path, project: Path | None) -> Destination:
        """Find the destination that has `file`. Any other file counts as the project's."""
        is_followed = not self._storage.links.refused(file)
        for destination in destinations.destinations_for(project):
            own = self.file_of(destination)
            if own == file or (is_followed and paths.is_same_file(own, file)):
                return destination
        root = project if project and file.is_relative_to(project) else file.parent
        return destinations.ProjectFile(root, paths.relative_name(file, root))

    def project_destination(self, file: Path, roots: Sequence[Path]) -> InProject | None:
        """What `file` is to the innermost of these projects, if it is memory at all."""
        if self.places.holds(file):
            return next((own for own in OnlyMe.among(roots) if self.file_of(own) == file), None)
        root = next((parent for parent in file.parents if parent in roots), None)
        if root is None or folder_governed_by(name := paths.relative_name(file, root)) is None:
            return None
        team = ProjectMemory(root)
        return (
            team
            if paths.is_same_file(self.file_of(team), file)
            else destinations.ProjectFile(root, name)
        )

    def file_for(self, root: Path, path: Path) -> Path:
        """The instruction file that `path` is, or that is nearest above it in the project."""
        inner = paths.real_path(path.parent if paths.is_file(path) else path)
        folders = [folder for folder in (inner, *inner.parents) if root in folder.parents]
        nearest = filter(None, map(existing_memory_file, folders))
        return (
            inner / path.name
            if paths.is_file(path)
            else next(nearest, self.file_of(ProjectMemory(root)))
        )

    def instruction_file(self, root: Path, path: Path) -> Destination:
        """The destination for a file that the person has named. It need not exist yet."""
        self._storage.links.require(path)
        file = paths.real_path(path.parent) / path.name
        if not file.is_relative_to(root) or ".git" in map(str.lower, file.relative_to(root).parts):
            raise SoulError("{path} is not in this project.", path=path)
        folder = folder_governed_by(paths.relative_name(file, root))
        if folder is None:
            raise SoulError(
                "No agent takes its instructions from {path}. Name a file such as AGENTS.md, "
                "GEMINI.md or .claude/rules/tests.md.",
                path=path,
            )
        paths.require_folder(root / folder)
        return self.destination_of(paths.through_text_link(file, root), root)

    def read(self, path: Path) -> str:
        """Read a memory file, or its last good text while the memory folder is unreadable."""
        try:
            return self._storage.read_memory(path).text
        except SoulError:
            kept = self._storage.recall_memory(path)
            return self._storage.files.read(path).text if kept is None else kept

    def text_of(self, destination: Destination) -> str:
        return self.read(self.file_of(destination))

    def prepare(self, path: Path) -> None:
        """Make the memory folder, or one for rules, before its first write. Never a project's."""
        if self.places.holds(path):
            self._storage.require_memory_folder()
        governed = folder_governed_by(path.as_posix())
        if self.places.holds(path) or (governed and paths.is_folder(Path(governed))):
            self._storage.files.make_folder_for(path)

    def change(
        self,
        label: Message,
        edits: Mapping[Path, FileEdit],
        record: Callable[[int], None] | None = None,
    ) -> bool:
        """Edit files as one change that `undo` takes back; see `Journal.apply`."""
        for path in edits:
            self.prepare(path)
        if any(self.places.holds(path) and not paths.is_file(path) for path in edits):
            self._merge_copies()  # or a new file would take the place of a renamed one
        changed = self.journal.apply(label, edits, record)
        if any(path.parent == self.projects.registrar.folder for path in edits):
            self.projects.registrar.settle()  # so that other machines know whose file it is
        return changed

    def extra_prompt(self, project: Project) -> str:
        """Read the setting `extraPrompt`, which is a view of Only me."""
        only_me = self.read(self.projects.private_file(project.path))
        return union(only_me, project.extra_prompt).strip()

    def set_extra_prompt(self, project: Project, text: str) -> None:
        self.projects.update(project.path)
        self.projects.move_extra_prompt(self.projects.get(self.projects.main_of(project.path)))
        label = Message("Set Only me of {name}", name=project.title)
        whole = text.strip() and text.strip() + "\n"
        self.change(label, {self.projects.private_file(project.path): lambda _: whole})

    def restore(self, path: Path, version: Version) -> Message:
        label = Message("Restored an earlier version of {name}", name=path.name)
        self.change(label, {path: lambda _: version.read().text})
        return label

    def undo(self) -> Message:
        return self.journal.undo()

    def notice_outside_edits(self) -> None:
        """Announce what other programs have done to the personal files, or may have done."""
        for path in (*self.places.personal_files(), self._storage.guards_file):
            if not self._storage.memory_changed.is_announced(path):
                self._storage.memory_changed.announce(path)
