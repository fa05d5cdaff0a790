"""Merges the copies that a sync tool makes when two machines have changed one file."""

import re
import socket
from functools import partial
from pathlib import Path

from soul.model.base.merge import union
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_file, make_private_folder
from soul.model.guards.store import GuardFile, GuardList
from soul.model.memory.destinations import Places
from soul.model.memory.journal import Journal
from soul.model.memory.markdown.outline import Outline, lines_in
from soul.model.projects.repositories import REPOSITORIES_FILE, RepositoryList
from soul.model.storage.files.files import TextEdit
from soul.model.storage.files.text_file import TextFile
from soul.model.storage.json_store import JsonStore
from soul.model.storage.last_good import MARKS, is_marked, namesakes
from soul.model.storage.storage import Storage

CONFLICT_TOPIC = "conflict-"
_CONFLICT = r"(?:[ck]onfli[ck]?t|冲突|衝突|競合|충돌|конфликт)"
# Sync tools add these to a name too, but so might a person. Such a file is judged by its content.
DOUBTFUL_MARKS = (
    rf" \(.*{_CONFLICT}.*\d{{4}}-\d\d-\d\d.*\)",  # Dropbox and Nextcloud, translated
    r" ?\[conflict(?: \d+)?\]|_conf\(\d+\)",  # Google Drive
    r" \d\d?| ?\(\d\d?\)",  # iCloud and Google Drive
    r"-(?:desktop|laptop)-(?-i:[A-Z0-9]{7,8})(?:-\d+)?",  # OneDrive adds the computer's name
    r"-.*(?:macbook|imac|mac[ -]mini|\bpc\b).*",
)
PRIVATE_NAME = r".+?-[0-9a-f]{8}"


class ConflictCopies:
    def __init__(
        self, storage: Storage, places: Places, journal: Journal, guards: GuardFile
    ) -> None:
        self._guards = guards
        self._storage = storage
        self._places = places
        self._journal = journal
        self._registrar = places.projects.registrar

    def merge_all(self) -> None:
        """Merge every conflict copy. Each gets a notice, also one that cannot be merged."""
        self._merge_copies_of(self._shared_files())
        self._merge_copies_of(self._private_files())  # by now, with another machine's keys

    def _merge_copies_of(self, own: set[Path]) -> None:
        # Only Soul's own files have copies: the folder may be shared with anything else.
        found = [
            (copy, original)
            for original in sorted(own)
            for copy, added in namesakes(original).items()
            if copy not in own and self._is_copy(copy, added, original)
        ]
        for copy, original in found:
            try:
                with self._storage.files.lock("conflict-copies"):
                    note = self._merge(copy, original)
            except SoulError as error:
                note = Message("{path} was not merged. {cause}", path=copy, cause=error.message)
            if note:
                self._storage.notices.post(CONFLICT_TOPIC + original.stem, note)

    def _shared_files(self) -> set[Path]:
        lists = (self._registrar.synced.path, self._guards.path)
        return {*self._places.personal_files(), *lists}

    def _private_files(self) -> set[Path]:
        """The Only me files of the repositories that Soul knows."""
        names = "/".join(path.name for path in self._registrar.folder.glob("*"))
        keys = (key for key in self._registrar.clones.repositories if key in names)
        return {*map(self._registrar.private_file, keys)}

    def _is_copy(self, copy: Path, added: str, original: Path) -> bool:
        if not is_file(copy) or copy.is_symlink():
            return False
        if is_marked(added):
            return True
        computer = rf"-{re.escape(socket.gethostname().partition('.')[0])}(?:-\d+)?"
        if not is_marked(added, (*MARKS, *DOUBTFUL_MARKS, computer)):
            return False
        try:
            ours, theirs = self._entries(original, original), self._entries(copy, original)
        except SoulError:
            return original.suffix == ".json"  # which cannot be merged, and so gets a notice
        # Both began as one file, so much of each is in the other.
        shared = len(ours & theirs)
        return shared > 0 and shared * 2 >= len(ours) and shared * 4 >= len(theirs)

    def _entries(self, path: Path, original: Path) -> set[str]:
        """List a file's guards, its repositories, or its lines other than headings."""
        if original == self._guards.path:
            return {guard.id for guard in self._guards.store_at(path).require().guards}
        if original.name == REPOSITORIES_FILE:
            return {repository.key for repository in self._repositories_in(path).repositories}
        outline = Outline(self._storage.files.read(path).text)
        headings = lines_in(heading.lines for heading in outline.headings)
        lines = (line for at, line in enumerate(outline.lines) if at not in headings)
        return {line for line in lines if re.search(r"\w", line)}

    def _merge(self, path: Path, original: Path) -> Message | None:
        copy = self._storage.files.read(path)
        if not copy.exists:  # another process was quicker
            return None
        copy.writable_encoding()  # or its text is only a guess
        if original.name == REPOSITORIES_FILE:
            edit = self._registrar.synced.merging(path, lambda ours, theirs: theirs.merged(ours))
            self._storage.config_files.update(original, edit)
        else:
            label = Message("Merged {copy} into {name}", copy=path.name, name=original.name)
            self._journal.apply(label, {original: self._joining(copy, original)})
        return Message(
            "Soul merged a sync tool's conflict copy into {name}, and moved the copy to {path}.",
            name=original.name,
            path=self._storage.locations.shorten(self._put_away(copy).parent),
        )

    def _joining(self, copy: TextFile, original: Path) -> TextEdit:
        if original == self._guards.path:
            return self._guards.store.merging(copy.path, GuardList.merged)
        return partial(union, theirs=copy.text)

    def _repositories_in(self, path: Path) -> RepositoryList:
        storage = self._storage
        return JsonStore(path, RepositoryList, storage.config_files, storage.notices).require()

    def _put_away(self, copy: TextFile) -> Path:
        """Move a copy out of the synced folder, or each machine would merge it again."""
        files, folder = self._storage.config_files, self._storage.locations.data / "merged"
        kept = make_private_folder(folder) / f"{self._storage.clock():.3f} {copy.path.name}"
        files.update_bytes(kept, lambda _: copy.raw)
        files.update_bytes(copy.path, lambda now: None if now.raw == copy.raw else now.raw)
        return kept
