"""A memory file that is open for editing while others may write it too."""

import threading
from contextlib import suppress
from pathlib import Path

from soul.model.base.merge import Merged, merge
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import exists, is_file, is_folder, repository_folders
from soul.model.memory.disguises import Generated, as_generated, text_link_problem
from soul.model.memory.memory import Memory
from soul.model.storage.drafts import Draft
from soul.model.storage.files.disk import is_read_only
from soul.model.storage.files.links import ForeignLinkError, Symlink
from soul.model.storage.files.text_file import TextFile
from soul.model.storage.storage import Storage

REWRITE_SECONDS = 3


class SharedText:
    """A text that one thread types into while another saves it.

    Saving may bring in others' lines before the editor can show them. No key undoes that.
    """

    def __init__(self, base: str, text: str) -> None:
        self.base = base  # what `text` is an edit of
        self.text = text
        self.shown = text  # what the editor has
        self._lock = threading.Lock()

    @property
    def unsaved(self) -> bool:
        base, text = self.snapshot()
        return text != base

    def snapshot(self) -> tuple[str, str]:
        with self._lock:
            return self.base, self.text

    def show(self) -> str:
        """Give the editor the text as it is now."""
        self.shown = self.text
        return self.shown

    def edit(self, typed: str) -> None:
        """Take in the editor's text, which has become `typed`."""
        with self._lock:
            self.text, self.shown = merge(self.shown, typed, self.text).text, typed

    def rebase(self, earlier: str, stored: str) -> Merged:
        """Merge in a file that went from `earlier` to `stored`. Typing since then stays."""
        with self._lock:
            merged = merge(earlier, self.text, stored)
            self.base, self.text = stored, merged.text
        return merged


class Document(SharedText):
    """An open file. No call raises or loses typing: what went wrong is in `problem`.

    `refresh` only reads. `save` and `keep_versions` may wait, and can run on another thread, though
    not at the same time as `refresh`.
    """

    def __init__(self, storage: Storage, memory: Memory, path: Path) -> None:
        self.path = path
        self.file = TextFile.decode(path, None)  # as last seen on disk
        self.problem: Message | None = None
        self.conflicts: tuple[int, ...] = ()  # lines kept in two wordings, until acknowledged
        self.editable = True
        self.generated: Generated | None = None
        self.refused_link: Symlink | None = None  # which the person may allow
        self._may_create = False
        self._storage = storage
        self._files = storage.files
        self._clock = storage.clock
        self._memory = memory
        self._draft = Draft(storage, path, "text")
        kept = self._draft.read()
        super().__init__(kept.get("base", ""), kept.get("text", ""))
        self.unkept: list[TextFile] = []  # what others wrote, on its way to Versions
        self.refresh()
        self.show()

    @property
    def is_being_rewritten(self) -> bool:
        """Whether the file was just emptied, as by `generate > file`, and is worth a wait."""
        with suppress(OSError):
            if not is_file(self.path):
                return False
            status = self.path.stat()
            is_recent = abs(self._clock() - status.st_mtime) < REWRITE_SECONDS
            return bool(self.file.raw) and status.st_size == 0 and is_recent
        return False

    @property
    def has_draft(self) -> bool:
        return self._draft.exists

    @property
    def is_removed(self) -> bool:
        """Whether saving waits for the file to come back, or for `allow_creating`."""
        return self._removal(self.file) is not None

    def allow_creating(self) -> None:
        self._may_create = True

    def refresh(self) -> None:
        self.refused_link = None
        try:
            found = self._storage.read_on_disk(self.path)
            if found.raw != self.file.raw:
                self.unkept.append(found)
            if not self._has_vanished(found):
                self._note(self.rebase(self.base, found.text))
            self.file = found
            found.writable_encoding()
        except SoulError as error:
            self.problem, self.editable = error.message, False
            if isinstance(error, ForeignLinkError):
                self.refused_link = error.link
            elif not self.text and not self.base:  # what cannot be read is not empty
                self.rebase("", self._storage.recall_memory(self.path) or "")
            return
        self.generated = as_generated(self.path, found.text)
        self.problem = self._obstacle()
        self.editable = not text_link_problem(self.path)

    def keep_versions(self) -> None:
        while self.unkept:
            self._files.note_version(self.unkept.pop(0))

    def save(self) -> None:
        self.keep_versions()
        base, typed = self.snapshot()
        if typed == base:
            self._draft.discard()
            return

        def edit(found: TextFile) -> bytes | None:
            if removal := self._removal(found):
                raise SoulError("{cause}", cause=removal)
            text = self._note(merge(base, typed, found.text)) if found.exists else typed
            # Or the next line that an agent appends would be glued to the last one.
            if text and not text.endswith("\n") and (found.text or "\n").endswith("\n"):
                text += "\n"
            return found.raw if text == found.text else found.encode(text)

        try:
            self._memory.prepare(self.path)
            written = self._files.update_bytes(self.path, edit, "typed")
        except SoulError as error:
            self.problem = error.message
            self.keep_draft()
            return
        self._note(self.rebase(typed, written.after.text))
        self.file, self.problem, self._may_create = written.after, None, False
        self._draft.discard()

    def keep_draft(self) -> None:
        """Set unsaved typing aside, to come back when the file is next opened."""
        base, text = self.snapshot()
        if text != base:
            self._draft.keep(base=base, text=text)

    def _note(self, merged: Merged) -> str:
        self.conflicts = merged.conflicts or self.conflicts
        return merged.text

    def _has_vanished(self, found: TextFile) -> bool:
        # A deleted file empties the editor only when there is nothing to lose by that.
        return not found.exists and (self.unsaved or not is_folder(self.path.parent))

    def _removal(self, found: TextFile) -> Message | None:
        # A file that is made anew on another branch would keep git from switching back.
        if found.exists or not self.base or self._may_create or not self.unsaved:
            return None
        folder = self.path.parent
        if not (is_folder(folder) and exists(repository_folders(folder)[0] / ".git")):
            return None
        return Message(
            "{name} was removed while you typed, perhaps by a switch of branch. It is saved "
            "when the file is back.",
            name=self.path.name,
        )

    def _obstacle(self) -> Message | None:
        if link := text_link_problem(self.path):
            return link
        if is_read_only(self.path):
            return Message("{path} is read-only, so changes cannot be saved.", path=self.path)
        if not is_folder(self.path.parent) and not self._memory.places.holds(self.path):
            return Message("The folder {path} no longer exists.", path=self.path.parent)
        return self._removal(self.file) or (self.problem if self.unsaved else None)
