"""The memory files, and the one way that Soul changes them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import (
    is_file,
    is_folder,
    is_same_file,
    real_path,
    relative_name,
    require_folder,
    through_text_link,
)
from soul.model.base.union import union
from soul.model.memory.destinations import (
    ABOUT_YOU,
    RULES,
    Destination,
    InProject,
    OnlyMe,
    Places,
    ProjectFile,
    ProjectMemory,
    destinations_for,
)
from soul.model.memory.instruction_files import InstructionFiles, folder_governed_by
from soul.model.memory.journal import Journal
from soul.model.projects.project import Project
from soul.model.projects.roots import existing_memory_file
from soul.model.projects.service import Projects
from soul.model.storage.files.service import TextEdit
from soul.model.storage.files.versions import Version
from soul.model.storage.service import Storage


class Memory:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self.projects = Projects(storage)
        self.places = Places(storage, self.projects)
        self.journal = Journal(storage)
        self.instruction_files = InstructionFiles(storage)

    @property
    def folder(self) -> Path:
        return self.places.folder

    @property
    def about_you_file(self) -> Path:
        return self.file_of(ABOUT_YOU)

    @property
    def rules_file(self) -> Path:
        return self.file_of(RULES)

    def file_of(self, destination: Destination) -> Path:
        return destination.file(self.places)

    def destinations_in(self, root: Path, *, afresh: bool = False) -> list[InProject]:
        """Team, Only me and the project's other instruction files. It may start git."""
        team = ProjectMemory(root)
        files = [ProjectFile(root, name) for name in self.instruction_files.of(root, afresh=afresh)]
        main = self.file_of(team)
        return [team, OnlyMe(root), *(file for file in files if self.file_of(file) != main)]

    def destination_of(self, file: Path, project: Path | None) -> Destination:
        """The destination that has `file`. Any other file counts as one of the project's."""
        is_followed = not self._storage.links.refused(file)
        for destination in destinations_for(project):
            own = self.file_of(destination)
            if own == file or (is_followed and is_same_file(own, file)):
                return destination
        root = project if project and file.is_relative_to(project) else file.parent
        return ProjectFile(root, relative_name(file, root))

    def project_destination(self, file: Path, roots: Sequence[Path]) -> InProject | None:
        """What `file` is to the innermost of these projects, if it is memory at all."""
        if self.places.holds(file):
            return next((own for own in OnlyMe.among(roots) if self.file_of(own) == file), None)
        root = next((parent for parent in file.parents if parent in roots), None)
        if root is None or folder_governed_by(name := relative_name(file, root)) is None:
            return None
        team = ProjectMemory(root)
        return team if is_same_file(self.file_of(team), file) else ProjectFile(root, name)

    def file_for(self, root: Path, path: Path) -> Path:
        """The instruction file that `path` is, or that is nearest above it in the project."""
        inner = real_path(path.parent if is_file(path) else path)
        folders = [folder for folder in (inner, *inner.parents) if root in folder.parents]
        nearest = filter(None, map(existing_memory_file, folders))
        return (
            inner / path.name if is_file(path) else next(nearest, self.file_of(ProjectMemory(root)))
        )

    def instruction_file(self, root: Path, path: Path) -> Destination:
        """The destination for a file that the person has named. It need not exist yet."""
        self._storage.links.require(path)
        file = real_path(path.parent) / path.name
        if not file.is_relative_to(root) or ".git" in map(str.lower, file.relative_to(root).parts):
            raise SoulError("{path} is not in this project.", path=path)
        folder = folder_governed_by(relative_name(file, root))
        if folder is None:
            raise SoulError(
                "No agent takes its instructions from {path}. Name a file such as AGENTS.md, "
                "GEMINI.md or .claude/rules/tests.md.",
                path=path,
            )
        require_folder(root / folder)
        return self.destination_of(through_text_link(file, root), root)

    def read(self, path: Path) -> str:
        """While the memory folder cannot be read, its files have their last good text."""
        try:
            return self._storage.read_memory(path).text
        except SoulError:
            kept = self._storage.recall_memory(path)
            return self._storage.files.read(path).text if kept is None else kept

    def prepare(self, path: Path) -> None:
        """Make the memory folder, or one for rules, before its first write. Never a project's."""
        if self.places.holds(path):
            self._storage.require_memory_folder()
        governed = folder_governed_by(path.as_posix())
        if self.places.holds(path) or (governed and is_folder(Path(governed))):
            self._storage.files.make_folder_for(path)

    def change(
        self,
        label: Message,
        edits: Mapping[Path, TextEdit],
        record: Callable[[int], None] | None = None,
    ) -> bool:
        """Edit files as one change that `undo` takes back; see `Journal.apply`."""
        for path in edits:
            self.prepare(path)
        if any(self.places.holds(path) and not is_file(path) for path in edits):
            self._merge_renamed_files()
        changed = self.journal.apply(label, edits, record)
        if any(path.parent == self.projects.registrar.folder for path in edits):
            self.projects.registrar.settle()  # so that other machines know whose file it is
        return changed

    def _merge_renamed_files(self) -> None:
        """Bring back what a sync tool has renamed, or a new file would take its place."""
        from soul.model.memory.conflict_copies import ConflictCopies  # noqa: PLC0415 - not in hooks

        ConflictCopies(self._storage, self.places, self.journal).merge_all()

    def extra_prompt(self, project: Project) -> str:
        """The released setting, which is a view of Only me."""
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
        """Take back the last change, and say which it was."""
        return self.journal.undo()

    def notice_outside_edits(self) -> None:
        """Announce what other programs have done to the personal files, or may have done."""
        for path in (*self.places.personal_files(), self._storage.guards.path):
            if not self._storage.memory_changed.is_announced(path):
                self._storage.memory_changed.announce(path)
