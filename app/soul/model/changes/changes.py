"""What others have changed and the person has not yet seen, and keeping or reverting it."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from soul.model.agents.formats.markdown import blank_block
from soul.model.agents.instructions import NoteStore
from soul.model.base.messages import Message, Plural, SoulError
from soul.model.base.records import to_json
from soul.model.base.text import short_id
from soul.model.changes.delta import Delta, key_of, statements_of, taken_back
from soul.model.changes.edits import UNKNOWN, Author, EditLog, StoredEdit
from soul.model.guards.store import GuardFile
from soul.model.history.catalog import Catalog
from soul.model.history.turns import StoredTurn
from soul.model.inbox.inbox import Inbox
from soul.model.memory.line import Line
from soul.model.memory.memory import Memory
from soul.model.memory.notes import editing
from soul.model.memory.notes.reading import Note, read_notes
from soul.model.memory.notes.stores import is_list
from soul.model.storage.storage import Storage

MOST_LINES_COMPARED = 40


class Change(Struct, frozen=True):
    """One session's, or one pull's, edits of a file; or one step in a line's story."""

    id: str
    project: Path | None
    file: Path
    time: float
    delta: Delta
    author: Author
    turn: StoredTurn | None = None  # the author's
    edits: tuple[StoredEdit, ...] = ()
    row: int = 0  # where it now shows in the file
    note: Note | None = None  # if the change is the writing of one
    conflict: Line | None = None  # a saved line that it opposes
    is_guarded: bool = False
    removes_a_rule: bool = False  # or reverses one

    @property
    def is_grave(self) -> bool:
        return self.removes_a_rule or self.is_guarded or self.conflict is not None

    @property
    def seen_at(self) -> float:
        return self.edits[-1].seen_at

    @property
    def notes_of(self) -> str:
        """The agent whose notes it is in, if it is."""
        return self.edits[0].edit.notes_of

    def to_json(self) -> dict[str, Any]:
        place = {"id": self.id, "project": self.project, "file": self.file, "time": self.time}
        return {**place, **to_json(self.delta), "by": to_json(self.author)}


def with_turn(author: Author, catalog: Catalog) -> tuple[Author, StoredTurn | None]:
    """Look up an author's turn. One that has been excluded or forgotten names nobody."""
    turn = catalog.turn(author.turn) if author.turn else None
    return (UNKNOWN if author.turn and not turn else author), turn


class Changes:
    def __init__(
        self, storage: Storage, memory: Memory, catalog: Catalog, inbox: Inbox, guards: GuardFile
    ) -> None:
        self._storage = storage
        self._memory = memory
        self._catalog = catalog
        self._inbox = inbox
        self._guards = guards
        self._log = EditLog(storage)

    def unseen(self, project: Path | None = None) -> list[Change]:
        """List the changes that are in force, the grave ones first and mere additions last.

        Those for every project are listed with each.
        """
        groups, projects = _grouped(self._log.waiting()), self._memory.projects
        wanted = {projects.main_of(project)} if project else None
        if groups and wanted is None:
            wanted = set(projects.roots())
        found = filter(None, map(self._change, groups))
        changes = (one for one in found if one.project is None or one.project in (wanted or ()))
        return sorted(changes, key=lambda one: (not one.is_grave, not one.delta.removed, -one.time))

    def get(self, change_id: str) -> Change:
        if found := next((change for change in self.unseen() if change.id == change_id), None):
            return found
        raise SoulError("There is no unseen change {id}.", id=change_id)

    def keep(self, changes: Sequence[Change]) -> Message:
        label = Plural("Kept {count} change", "Kept {count} changes", len(changes))
        self._memory.change(label, {}, partial(self._decide, changes))
        return label

    def revert(self, change: Change) -> Message:
        """Take back this change alone, as one step of undo."""
        by_file: dict[Path, list[StoredEdit]] = {}
        for stored in reversed(change.edits):
            by_file.setdefault(stored.file, []).append(stored)
        edits: editing.Edits = {
            file: partial(self._reverted, own, is_needed=file == change.file)
            for file, own in by_file.items()
        }
        label = Message("Reverted the change to {name}", name=change.file.name)
        if store := self._store_of(change):
            if change.note:  # whoever wrote its line in the index
                edits = editing.removal(change.note) if change.note.is_topic else edits
                label = Message("Removed the note “{line}”", line=change.note.line)
            delta, now = change.delta, self._storage.clock()
            edits |= editing.request(store, delta.added, delta.removed, now)
            label = editing.with_outlook(label, store)
            for file in edits:
                self._storage.files.make_folder_for(file)
        self._memory.change(label, edits, partial(self._decide, [change]))
        if store:
            self._inbox.offer_notes(store)
        return label

    def _decide(self, changes: Sequence[Change], journal_entry: int) -> None:
        self._log.decide([one.serial for change in changes for one in change.edits], journal_entry)

    def _reverted(
        self, edits: Sequence[StoredEdit], now: str, *, is_needed: bool
    ) -> str | bytes | None:
        """Take back a file's edits, newest first. A file that they alone made is deleted."""
        file, text = edits[0].file, now
        for stored in edits:
            text = taken_back(stored.before, stored.after, text)
        if is_needed and text == now:
            raise SoulError(
                "That line of {path} has been edited since, so it was left as it is. "
                "Versions has the earlier text.",
                path=file,
            )
        if not (text.strip() or edits[-1].before):
            return None
        # A file that is as the edits left it gets its exact bytes back, even if it was deleted.
        versions = [
            v for v in self._storage.versions.of(file) if v.saved_at <= edits[0].edit.version
        ]
        is_untouched = versions and versions[0].holds(self._storage.files.read(file).raw or b"")
        earlier = (
            version.read() for version in (versions[1 : len(edits) + 2] if is_untouched else ())
        )
        return next((known.raw for known in earlier if known.text == text), text)

    def _change(self, edits: list[StoredEdit]) -> Change | None:
        first, last = edits[0].edit, edits[-1].edit
        shown = [stored for stored in edits if stored.file == first.subject] or edits
        delta = Delta.total([stored.edit.delta for stored in shown])
        try:
            text = blank_block(self._storage.read_on_disk(shown[0].file).text)
        except SoulError:
            return None
        is_away = shown[-1].after.strip() and not text.strip()
        if is_away or not delta.holds_in(text, shown[0].before):  # such as on another branch
            return None
        project = first.project and self._memory.projects.main_of(first.project)
        author, turn = with_turn(last.author, self._catalog)
        identity = short_id(f"{first.subject}\n{first.version}\n{first.delta}")
        change = Change(identity, project, shown[0].file, last.at, delta, author, turn, (*edits,))
        added = {*map(key_of, delta.added)}
        rows = (one.rows.start for one in statements_of(text) if key_of(one.text) in added)
        change = replace(change, row=next(rows, 0))
        return self._weighed(change, is_new_file=not shown[0].before.strip())

    def _weighed(self, change: Change, *, is_new_file: bool) -> Change:
        delta, saved = change.delta, self._inbox.saved
        note = self._note_written(change, is_new_file=is_new_file)
        said = note.claims if note else delta.added[:MOST_LINES_COMPARED]
        successors, keys = delta.rewordings(), {*map(key_of, (*delta.added, *delta.removed))}
        is_reversed = any(saved.are_opposed(old, new) for old, new in successors.items())
        return replace(
            change,
            note=note,
            conflict=saved.opposing(said, saved.around(change.project)),
            is_guarded=any(key_of(guard.rule) in keys for guard in self._guards.all()),
            removes_a_rule=is_reversed or len(successors) < len(delta.removed),
        )

    def _note_written(self, change: Change, *, is_new_file: bool) -> Note | None:
        """Find the one note that the change consists of."""
        if change.delta.removed or not (store := self._store_of(change)):
            return None
        notes = [n for n in read_notes(store, self._storage.files).notes if n.file == change.file]
        if is_list(store, change.file):
            notes = [note for note in notes if note.item in change.delta.added]
        elif not is_new_file:
            return None
        return notes[0] if len(notes) == 1 else None

    def _store_of(self, change: Change) -> NoteStore | None:
        stores = self._memory.note_stores
        return stores.holding(change.file, change.project) if change.notes_of else None


def _grouped(edits: Iterable[StoredEdit]) -> list[list[StoredEdit]]:
    """Join the edits of one session or commit. Others must be of the same line or note."""
    groups: dict[tuple[object, ...], list[list[StoredEdit]]] = {}
    for stored in edits:
        edit = stored.edit
        alike = groups.setdefault((edit.subject, *edit.author.occasion), [])
        gone = {*map(key_of, edit.delta.removed)}
        is_one = edit.author != UNKNOWN or edit.is_topic
        joined = (
            group
            for group in alike
            if is_one or any(key_of(text) in gone for one in group for text in one.edit.delta.added)
        )
        if group := next(joined, None):
            group.append(stored)
        else:
            alike.append([stored])
    return [group for alike in groups.values() for group in alike]
