"""Finds and applies the edits that tidying has proposed, in whatever order they are accepted."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from soul.model.base.messages import Message, SoulError
from soul.model.inbox.candidate import Candidate
from soul.model.inbox.kinds import MemoryEdit
from soul.model.inbox.store.candidates import CandidateStore
from soul.model.memory.destinations import ProjectFile
from soul.model.memory.line import Line, lines_of
from soul.model.memory.line_changes import Lines
from soul.model.memory.markdown.outline import outline_of
from soul.model.memory.markdown.selection import Selection
from soul.model.memory.memory import Memory
from soul.model.memory.notes import editing
from soul.model.memory.notes.reading import read_notes
from soul.model.memory.passages import Passage, rewritten
from soul.model.storage.files.files import FileEdit
from soul.model.storage.storage import Storage


class Found(NamedTuple):
    """A passage as it stands now."""

    place: Passage
    file: Path
    rows: range


class Edits:
    def __init__(self, storage: Storage, memory: Memory, store: CandidateStore) -> None:
        self._files = storage.files
        self._memory = memory
        self._store = store

    def current(self, card: Candidate) -> Candidate | None:
        """Give a card with its passages where they now stand. None once it has lapsed."""
        if not (found := self._find(card)):
            return None
        root = _root(card)
        places = tuple(
            replace(place, file=name_in(root, file), first=rows.start + 1, last=rows.stop)
            for place, file, rows in found
        )
        return replace(card, kind=replace(_edit(card), places=places))

    def line_of(self, card: Candidate) -> Line:
        """The saved line that a card is about."""
        _, file, rows = self._require(card)[0]
        lines = lines_of(
            self._memory.read(file), file, self._memory.destination_of(file, _root(card))
        )
        for line in lines:
            if rows.start in line.rows:
                return line
        raise _lapsed(card)

    def accept(self, card: Candidate, words: str, record: Callable[[int], None]) -> Message:
        """Change those lines alone, as one step. `words` are the person's for the new text."""
        edit, found, root = _edit(card), self._require(card), _root(card)
        if edit.action == "conflict":
            raise SoulError("That is a question for you. Edit one of the lines, or dismiss it.")
        if edit.action == "guard":
            raise SoulError("A guard is switched on in its form.")
        if edit.action == "move":
            _, file, rows = found[0]
            lines, origin = (
                Selection(self._memory.read(file), rows),
                self._memory.destination_of(file, root),
            )
            target = ProjectFile(root, edit.target)
            return Lines(self._memory).move_to_scoped(lines, origin, target, edit.paths, record)
        changes: dict[Path, list[Passage]] = {}
        for place, file, _ in (one for one in found if one.place.new is not None):
            is_own = edit.own_words and edit.own_words.old == place.old and place.new
            changes.setdefault(file, []).append(replace(place, new=words) if is_own else place)
        edits: dict[Path, FileEdit] = {
            file: partial(_applied, card, places) for file, places in changes.items()
        }
        for file, places in changes.items():
            edits = self._without_emptied_note(
                file, _applied(card, places, self._memory.read(file)), root, edits
            )
        label = Message("Tidied {name}: {reason}", name=found[0].file.name, reason=card.content)
        self._memory.change(label, edits, record)
        return label

    def _without_emptied_note(
        self, file: Path, text: str, root: Path, edits: dict[Path, FileEdit]
    ) -> dict[Path, FileEdit]:
        """Delete a note that is left with nothing to say, and its line in the index."""
        outline = outline_of(text)
        if any(map(str.strip, outline.lines[outline.front_matter.stop :])):
            return edits
        store = self._memory.note_stores.holding(file, root)
        for note in read_notes(store, self._files).notes if store else ():
            if note.file == file and note.is_topic:
                return editing.removal(note) | {at: edits[at] for at in edits if at != file}
        return edits

    def _require(self, card: Candidate) -> list[Found]:
        if found := self._find(card):
            return found
        raise _lapsed(card)

    def _find(self, card: Candidate) -> list[Found]:
        """Find all of a card's passages, or none."""
        found = [next(self._whereabouts(place, card), None) for place in _edit(card).places]
        distinct = {(one.file, one.rows) for one in found if one}
        return list(filter(None, found)) if len(distinct) == len(found) else []

    def _whereabouts(self, place: Passage, card: Candidate) -> Iterator[Found]:
        """Look where a passage was, and then allow for the moves and edits accepted since."""
        root, is_move = _root(card), _edit(card).action == "move"
        yield from self._found_in(place.path(root), place)
        accepted = [
            (_edit(stored.candidate), stored.decision)
            for stored in self._store.of_kind("edit")
            if stored.decision.status == "accepted" and _root(stored.candidate) == root
        ]
        for other, decision in sorted(accepted, key=lambda pair: pair[1].decided_at):
            inner = [p for p in other.places if p.file == place.file and p.new is not None]
            if other.action == "move" and inner and not is_move:
                yield from self._found_in(root / other.target, place)
            elif is_move and other.action != "move":
                texts = (
                    (p.rows_in(place.old), decision.line if p == other.own_words else p.new)
                    for p in inner
                )
                place = replace(
                    place, old=rewritten(place.old, [(r, str(new)) for r, new in texts if r])
                )
        yield from self._found_in(place.path(root), place)

    def _found_in(self, file: Path, place: Passage) -> Iterator[Found]:
        try:
            rows = place.rows_in(self._memory.read(file))
        except SoulError:
            return
        if rows:
            yield Found(place, file, rows)


def name_in(root: Path, file: Path) -> str:
    return file.relative_to(root).as_posix() if file.is_relative_to(root) else str(file)


def _applied(card: Candidate, places: list[Passage], text: str) -> str:
    changes = [(rows, str(place.new)) for place in places if (rows := place.rows_in(text))]
    if len(changes) < len(places):
        raise _lapsed(card)
    return rewritten(text, changes)


def _edit(card: Candidate) -> MemoryEdit:
    assert isinstance(card.kind, MemoryEdit)
    return card.kind


def _root(card: Candidate) -> Path:
    assert card.destination.project
    return card.destination.project


def _lapsed(card: Candidate) -> SoulError:
    return SoulError("The lines have changed since “{reason}” was proposed.", reason=card.content)
