"""Points Soul at another memory folder, and brings the files along."""

import re
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from soul.model.base.merge import union
from soul.model.base.messages import SoulError
from soul.model.base.paths import is_same_file, require_folder
from soul.model.guards.store import GuardFile
from soul.model.memory.destinations import Places
from soul.model.storage.files.files import as_byte_edit
from soul.model.storage.files.text_file import TextFile
from soul.model.storage.last_good import GUARDS_FILE, PRIVATE_FOLDER
from soul.model.storage.storage import Storage
from soul.model.upkeep.conflict_copies import PRIVATE_NAME


class FolderMove:
    """Moves the memory folder. `chosen` is a path as people write it, or empty for default."""

    def __init__(self, storage: Storage, places: Places, guards: GuardFile) -> None:
        self._guards = guards
        self._storage = storage
        self._places = places

    def files_in(self, folder: Path) -> list[Path]:
        """List Soul's own files in a folder, which may be shared with anything else."""
        own = (*self._places.personal_files(), self._storage.guards_file)
        named = (folder / file.name for file in own)
        private = sorted((folder / PRIVATE_FOLDER).glob("*.md"))
        files = (*named, *(file for file in private if re.match(PRIVATE_NAME, file.stem)))
        return [file for file in files if file.is_file()]

    def would_leave_files(self, chosen: str) -> bool:
        old, new = self._storage.memory_folder, self._storage.folder_named(chosen)
        return not is_same_file(old, new) and bool(self.files_in(old))

    def move(self, chosen: str, bring_from: Path | None = None) -> None:
        """Copy the files and then change the setting, so agents meet no half-filled folder."""
        storage, folder = self._storage, self._storage.folder_named(chosen)
        if folder.exists() and not folder.is_dir():
            raise SoulError("{path} is not a folder.", path=folder)
        if bring_from:
            require_folder(bring_from)
        self._places.projects.follow()  # this machine's copy of the projects' settings goes along
        storage.files.make_folder_for(folder / PRIVATE_FOLDER)
        if bring_from:
            self._bring(bring_from, folder)
        storage.settings.update(partial(replace, memory_folder=chosen))
        self._places.projects.follow()

    def _bring(self, source: Path, folder: Path) -> None:
        files, known = self._storage.files, self._places.projects.registrar.clones.repositories
        renamed = {former: key for key in known for former in known[key].former_keys}
        for file in [files.read(path) for path in self.files_in(source)]:
            target = folder / file.path.relative_to(source)
            target = target.with_stem(renamed.get(target.stem, target.stem))
            files.make_folder_for(target)
            if target.name == GUARDS_FILE:
                edit = self._guards.store_at(target).merging(
                    file.path, lambda there, own: own.merged(there)
                )
                files.update(target, edit)
            else:
                files.update_bytes(target, partial(_joined, file))


def _joined(brought: TextFile, there: TextFile) -> bytes | None:
    if not there.raw:
        return brought.raw
    brought.writable_encoding()  # or its text is only a guess
    return as_byte_edit(partial(union, theirs=brought.text))(there)
