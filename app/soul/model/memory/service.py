"""The memory files: where they are, and the one way Soul changes them."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from soul.model.base.messages import Message
from soul.model.projects.service import Projects
from soul.model.storage.files.service import TextEdit
from soul.model.storage.files.versions import Version
from soul.model.storage.service import Storage

if TYPE_CHECKING:
    from soul.model.memory.journal import Journal

Layer = Literal["system", "project"]


class Memory:
    def __init__(self, storage: Storage, on_personal_change: Callable[[], object]) -> None:
        self._storage = storage
        self._on_personal_change = on_personal_change
        self.projects = Projects(storage)

    @property
    def folder(self) -> Path:
        locations, chosen = self._storage.locations, self._storage.settings.get().memory_folder
        return locations.expand(chosen) if chosen else locations.default_memory_folder

    @property
    def about_you_file(self) -> Path:
        return self.folder / "system.md"

    @property
    def rules_file(self) -> Path:
        return self.folder / "rules.md"

    @cached_property
    def journal(self) -> "Journal":
        from soul.model.memory.journal import Journal

        return Journal(self._storage)

    def file_of(self, project: Path | None) -> Path:
        """A project's memory file, or About You for None."""
        return self.projects.get(project).memory_file if project else self.about_you_file

    def read(self, path: Path) -> str:
        return self._storage.files.read(path).text

    def prepare(self, path: Path) -> None:
        """Make the About You folder before its first write. A project's folder is never made."""
        if path.parent == self.folder:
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
        changed = self.journal.apply(label, edits, record)
        self.announce(*edits)
        return changed

    def restore(self, path: Path, version: Version) -> Message:
        label = Message("Restored an earlier version of {name}", name=path.name)
        self.change(label, {path: lambda _: version.read().text})
        return label

    def undo(self) -> Message:
        """Take back the last change, and say which it was."""
        label = self.journal.undo()
        self._on_personal_change()
        return label

    def announce(self, *changed: Path) -> None:
        """Some agents hold a copy of About You and the rules, which must follow every change."""
        if self.about_you_file in changed or self.rules_file in changed:
            self._on_personal_change()
