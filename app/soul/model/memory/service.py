"""The memory files, and the one way that Soul changes them."""

from collections.abc import Callable, Mapping
from pathlib import Path

from soul.model.base.messages import Message
from soul.model.memory.destinations import (
    ABOUT_YOU,
    RULES,
    Destination,
    InProject,
    OnlyMe,
    Places,
    ProjectFile,
    ProjectMemory,
)
from soul.model.memory.instruction_files import InstructionFiles
from soul.model.memory.journal import Journal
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
        names = self.instruction_files.of(root, afresh=afresh)
        others = (ProjectFile(root, name) for name in names if root / name != self.file_of(team))
        return [team, OnlyMe(root), *others]

    def read(self, path: Path) -> str:
        return self._storage.files.read(path).text

    def prepare(self, path: Path) -> None:
        """Make the memory folder before its first write. A project's folder is never made."""
        if self.places.holds(path):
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
        return self.journal.apply(label, edits, record)

    def restore(self, path: Path, version: Version) -> Message:
        label = Message("Restored an earlier version of {name}", name=path.name)
        self.change(label, {path: lambda _: version.read().text})
        return label

    def undo(self) -> Message:
        """Take back the last change, and say which it was."""
        return self.journal.undo()

    def notice_outside_edits(self) -> None:
        """Announce what other programs have done to the personal files, or may have done."""
        for path in self.places.personal_files():
            if not self._storage.memory_changed.is_announced(path):
                self._storage.memory_changed.announce(path)
