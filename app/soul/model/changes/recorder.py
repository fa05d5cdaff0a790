"""Turns a file's new versions into edits, each with its author."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from soul.model.agents.formats.markdown import strip_block
from soul.model.agents.instructions import NoteStore
from soul.model.base.paths import modified_at
from soul.model.changes.authors import Writer, by_author
from soul.model.changes.delta import Delta, key_of, keys_in
from soul.model.changes.edits import STASH, UNKNOWN, YOU, Edit, EditLog, Step, StoredEdit
from soul.model.changes.git_moves import GitHistory
from soul.model.history.records import TurnRecord
from soul.model.memory.notes.index import index_lines, with_index_line
from soul.model.memory.notes.stores import holds, is_list
from soul.model.storage.files.versions import Version
from soul.model.storage.storage import Storage

# An agent's log may be read only after the edit that it tells of has been seen.
LOG_DELAY_SECONDS = 3600
MOST_VERSIONS_COMPARED = 30


class Target(NamedTuple):
    """A file that is watched."""

    file: Path
    project: Path | None
    store: NoteStore | None = None
    needs_author: bool = False  # it is first seen, which is no change unless someone just wrote it


class Stretch(NamedTuple):
    """Versions of one origin that follow each other, as the way from one text to another."""

    before: str
    after: str
    saved_at: float  # the last of them
    origin: str


class Found(NamedTuple):
    file: Path
    edit: Edit
    step: Step
    origin: str  # of its version


def stretches(versions: Sequence[Version], since: float) -> list[Stretch]:
    """List what has happened to a file after a time. `versions` are the newest first."""
    text = next((text_of(version) for version in versions if version.saved_at <= since), "")
    news = (version for version in reversed(versions) if version.saved_at > since)
    lasts = [[*alike][-1] for _, alike in groupby(news, lambda version: version.origin)]
    return [Stretch(text, text := text_of(last), last.saved_at, last.origin) for last in lasts]


def text_of(version: Version) -> str:
    return strip_block(version.read().text)


class Recorder:
    """Serves one look. `new_turns` gives those that have been read since the look before."""

    def __init__(self, storage: Storage, new_turns: Callable[[], list[TurnRecord]]) -> None:
        self.log = EditLog(storage)
        self._storage = storage
        self._new_turns = new_turns

    def find(
        self, target: Target, versions: Sequence[Version], since: float, git: GitHistory | None
    ) -> Iterator[Found]:
        """Find the edits in a file's versions, which are the newest first, after a time."""
        file, found = target.file, stretches(versions, since)
        if git and not found:  # git may have been to another branch and back
            found = [Stretch(text := text_of(versions[0]), text, versions[0].saved_at, "outside")]
        outside = [stretch for stretch in found if stretch.origin == "outside"]
        own = [v for v in versions if v.saved_at <= since or v.origin != "outside"]

        def was_seen(text: str) -> bool:
            return any(text_of(version) == text for version in own[:MOST_VERSIONS_COMPARED])

        replay = git.replay(file, was_seen) if git and outside else None
        for stretch in found:
            before, after, saved_at, origin = stretch
            at = modified_at(file, saved_at) if stretch is found[-1] else saved_at
            steps = [(Step(before, after, UNKNOWN if origin == "outside" else YOU), True)]
            if origin == "outside" and replay:
                steps = list(replay.steps(before, after, is_last=stretch is outside[-1]))
            for step in self._by_author(file, steps, at) if origin == "outside" else [steps[0][0]]:
                is_first_sight = target.needs_author and step.author == UNKNOWN and not step.before
                if not (is_first_sight or step.author == STASH):
                    edit = Edit(file, target.project, at, step.author, Delta(), saved_at)
                    yield from _parts(Found(file, edit, step, origin), target.store)

    def record(self, found: Found) -> bool:
        """Store an edit. False if it is nothing new."""
        file, edit, step, _ = found
        known = (stored.edit for stored in self.log.of([file]))
        if any((one.version, one.delta) == (edit.version, edit.delta) for one in known):
            return False  # two clones share their notes and Only me
        if edit.author == YOU:
            self.log.add(file, edit, None)
            return True
        keys = [*map(key_of, edit.delta.added), *map(key_of, edit.delta.removed)]
        has_twins = any(keys_in(step.before)[key] and keys_in(step.after)[key] for key in keys)
        if not (has_twins or edit.author.turn) and self.log.has_seen(file, edit.delta):
            return False
        waiting = (stored for stored in self.log.waiting() if stored.file == file)
        retracted = next((s for s in waiting if not Delta.total([s.edit.delta, edit.delta])), None)
        if retracted:
            self.log.close(retracted.serial)
        self.log.add(file, edit, None if retracted else step)
        return True

    def name_late_authors(self) -> None:
        """Look for the authors of recent edits again, among the turns that have come since."""
        recent = self._storage.clock() - LOG_DELAY_SECONDS
        for stored in self.log.waiting():
            if stored.edit.author == UNKNOWN and stored.seen_at > recent:
                self._name_author(stored)

    def _name_author(self, stored: StoredEdit) -> None:
        edit, step = stored.edit, Step(stored.before, stored.after)
        steps = self._by_author(stored.file, [(step, True)], edit.at, begun_by=edit.at)
        if any(step.author != UNKNOWN for step in steps):
            with self._storage.database.transaction():
                self.log.remove(stored.serial)
                for step in steps:
                    if delta := Delta.between(*step[:2], is_note=bool(edit.notes_of)):
                        self.log.add(
                            stored.file, replace(edit, author=step.author, delta=delta), step
                        )

    def _by_author(
        self,
        file: Path,
        steps: Sequence[tuple[Step, bool]],
        at: float,
        begun_by: float = float("inf"),
    ) -> list[Step]:
        """Part the steps that were made on this machine by the turns that made them."""
        turns = self._turns if any(is_made_here for _, is_made_here in steps) else []
        home = self._storage.locations.home
        writers = (
            Writer(record, file, home) for record in turns if record.turn.started <= begun_by
        )
        if not (possible := [writer for writer in writers if writer.is_possible]):
            return [step for step, _ in steps]
        # Where a turn's calls do not show what they wrote, only the time is left to go by.
        credited = {stored.edit.author.turn for stored in self.log.of([file])}
        silent = (
            writer.author
            for writer in possible
            if writer.is_sure and writer.was_running(at) and writer.turn.id not in credited
            if not any(writer.has_part_in(step) for step, _ in steps)
        )
        likely = next(silent, None)
        return [
            part
            for step, is_made_here in steps
            for part in (by_author(step, possible, likely) if is_made_here else [step])
        ]

    @cached_property
    def _turns(self) -> list[TurnRecord]:
        return sorted(self._new_turns(), key=lambda record: -record.turn.ended)


def _parts(found: Found, store: NoteStore | None) -> Iterator[Found]:
    """Fill in what an edit changed. In an index, each note's line is an edit of that note."""
    file, edit, step, _ = found
    ways = _by_note(file, step, store) if store and is_list(store, file) else [(file, step)]
    for subject, way in ways:
        if delta := Delta.between(way.before, way.after, is_note=store is not None):
            part = replace(edit, subject=subject, delta=delta)
            if store:
                part = replace(part, notes_of=store.agent, is_topic=not is_list(store, subject))
            yield found._replace(edit=part, step=way)


def _by_note(index: Path, step: Step, store: NoteStore) -> Iterator[tuple[Path, Step]]:
    text = step.before
    old, new = ({line.name: line.text for line in index_lines(side)} for side in step[:2])
    for name in old | new:
        if old.get(name) != new.get(name) and holds(store, store.folder / name):
            changed = with_index_line(text, name, new.get(name, ""))
            yield store.folder / name, Step(text, text := changed, step.author)
    yield index, Step(text, step.after, step.author)
