"""Documents that are open, each once, however many editors show it."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from soul.gui.kit.workers import Probe, Writes, delayed
from soul.model.base.messages import Message
from soul.model.base.paths import file_signature
from soul.model.core import Soul
from soul.model.memory.document import Document

TYPING_MILLISECONDS = 200  # of quiet, after which others are told of typing
AUTOSAVE_MILLISECONDS = 700
RETRY_MILLISECONDS = 5000
HELD_UP_MILLISECONDS = 1000  # behind other writes, after which typing is kept as a draft


class OpenDocument(QObject):
    changed = Signal()  # the text or the state; editors catch up
    stored = Signal()  # the file on disk is different now, whoever wrote it

    def __init__(self, soul: Soul, writes: Writes, path: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.path = path
        # While an input method is composing, a change to the editor's text would break it off.
        self.composing = False
        self.was_edited = False
        self._writes = writes
        self._queued_saves = 0
        self._on_disk = Probe(
            lambda: (file_signature(path), file_signature(soul.storage.links.path))
        )
        self._model = Document(soul.storage, soul.memory, path)
        self._typed: Callable[[], str] | None = None
        self._typing = delayed(self, TYPING_MILLISECONDS, self.changed.emit)
        self._autosave = delayed(self, AUTOSAVE_MILLISECONDS, self._save_when_calm)
        self._held_up = delayed(self, HELD_UP_MILLISECONDS, lambda: self.model.keep_draft())
        self._keep_versions()
        if self.model.unsaved:  # a draft came back
            self._autosave.start()

    @property
    def model(self) -> Document:
        """The document with all typing taken in, which is put off so that keys stay quick."""
        if typed := self._typed:
            self._typed = None
            self._model.edit(typed())
        return self._model

    def edit(self, typed: Callable[[], str]) -> None:
        self.was_edited, self._typed = True, typed
        self._typing.start()
        self._autosave.start(AUTOSAVE_MILLISECONDS)

    def announce_typing(self) -> None:
        if self._typing.isActive():
            self._typing.stop()
            self.changed.emit()

    def save(self) -> None:
        self._autosave.stop()
        # Typing may have gone back to the old text while a draft or a queued save has another.
        if self.model.unsaved or self._queued_saves or self.model.has_draft:
            self._held_up.start_if_idle()
            self._queued_saves += 1
            self._writes.run(self, self.model.save)
            self._writes.after(self, self._finish_saving)

    def look(self, *, patient: bool = False) -> None:
        """Take in a change on disk. A patient look waits for a rewrite that is under way."""
        if self._queued_saves or not (self._is_calm if patient else not self.composing):
            return
        is_different = self._on_disk.changed()
        if is_different:
            self.model.refresh()
            self._keep_versions()
        if is_different or self.model.shown != self.model.text:
            self.model.show()
            self.changed.emit()
        if is_different:
            self.stored.emit()

    def acknowledge_conflict(self) -> None:
        self.model.conflicts = ()
        self.changed.emit()

    def create_again(self) -> None:
        self.model.allow_creating()
        self.save()

    @property
    def _is_calm(self) -> bool:
        return not (self.composing or self.model.is_being_rewritten)

    def _save_when_calm(self) -> None:
        if self._is_calm:
            self.save()
        else:
            self._autosave.start()

    def _finish_saving(self) -> None:
        self._queued_saves -= 1
        if not self._queued_saves:
            self._held_up.stop()
        if (self.model.unsaved or self.model.has_draft) and not self._autosave.isActive():
            self._autosave.start(RETRY_MILLISECONDS)
        self.changed.emit()
        self.look()

    def _keep_versions(self) -> None:
        if self.model.unkept:
            self._writes.run(self, self.model.keep_versions)


class Unsaved(NamedTuple):
    path: Path
    text: str
    cause: Message | None  # None while saving has not failed


class OpenDocuments(QObject):
    stored = Signal(object)  # the path
    saving = Signal()  # forms that hold typing of their own save it now
    listing_unsaved = Signal(object)  # they add theirs to this list

    def __init__(self, soul: Soul, writes: Writes, parent: QObject) -> None:
        super().__init__(parent)
        self._soul = soul
        self._writes = writes
        self._open: dict[Path, OpenDocument] = {}

    def __iter__(self) -> Iterator[OpenDocument]:
        return iter(list(self._open.values()))

    def open(self, path: Path) -> OpenDocument:
        if path not in self._open:
            self._open[path] = document = OpenDocument(self._soul, self._writes, path, self)
            document.stored.connect(lambda: self.stored.emit(path))
        self._open[path].look(patient=True)
        return self._open[path]

    def save_all(self) -> None:
        self.saving.emit()
        for document in self:
            document.save()

    def close_all(self) -> None:
        self._open.clear()

    def unsaved(self) -> list[Unsaved]:
        found = [Unsaved(d.path, d.model.text, d.model.problem) for d in self if d.model.unsaved]
        self.listing_unsaved.emit(found)
        return found

    def look(self, *, patient: bool = False) -> None:
        for document in self:
            document.look(patient=patient)
