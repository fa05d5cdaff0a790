"""What the person can do with a candidate or a saved line. Each call is one step of undo."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from soul.model.base.hidden_text import remove_hidden
from soul.model.base.messages import Message, Plural, SoulError
from soul.model.base.paths import is_same_file
from soul.model.inbox.candidate import Candidate, Status
from soul.model.inbox.kinds import AccessRequest, Repeat, SavedLine
from soul.model.inbox.store.service import CandidateStore
from soul.model.memory.destinations import Destination, OnlyMe, ProjectMemory, destinations_for
from soul.model.memory.disguises import as_generated, require_plain
from soul.model.memory.markdown.insertion import (
    clean_line,
    has_line,
    insert_line,
    nest_under,
    nested_under,
    remove_line,
    replace_line,
    supersede_line,
)
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.markdown.selection import Selection
from soul.model.memory.service import Memory
from soul.model.storage.files.service import TextEdit

Edits = list[tuple[Path, TextEdit]]


class Acceptance(Struct, frozen=True):
    """A candidate as the person wants it saved."""

    candidate: Candidate
    text: str
    destination: Destination
    heading: str | None = None  # None lets Soul choose
    replace: bool = False  # take the place of the line it contradicts

    @classmethod
    def as_offered(cls, candidate: Candidate) -> "Acceptance":
        text = candidate.repeat.line.text if candidate.repeat else remove_hidden(candidate.content)
        return cls(candidate, text, candidate.destination, candidate.heading)

    @property
    def line(self) -> str:
        """As it will stand in the file."""
        repeat = self.candidate.repeat
        return self.text if repeat and self.text == repeat.line.text else clean_line(self.text)

    @property
    def adds_a_line(self) -> bool:
        kind = self.candidate.kind
        return kind.is_saved_elsewhere if isinstance(kind, Repeat) else not self.grants_access

    @property
    def grants_access(self) -> bool:
        return isinstance(self.candidate.kind, AccessRequest)

    @property
    def is_exception(self) -> bool:
        """Others still need the line that it departs from: other projects, or the team."""
        old = self.candidate.contradicts
        return bool(old and not may_give_way(old.destination, self.destination))

    @property
    def may_replace(self) -> bool:
        return self.candidate.contradicts is not None and not self.is_exception


def acceptable_together(choices: Sequence[Acceptance]) -> Sequence[Acceptance]:
    """Access is granted only by itself, since it needs a look."""
    return choices if len(choices) == 1 else [c for c in choices if not c.grants_access]


def may_give_way(old: Destination, new: Destination) -> bool:
    """Whether all who had a line in `old` will get the one in `new`."""
    return old == new or new.outranks(old)


class Decisions:
    def __init__(self, memory: Memory, store: CandidateStore) -> None:
        self._memory = memory
        self._store = store

    def accept(self, choices: Sequence[Acceptance]) -> Message:
        choices = acceptable_together(choices)
        if not choices:
            return Message("Requests for access are allowed one at a time.")
        edits = [edit for choice in choices for edit in self._edits_for(choice)]
        label = (
            Message("Accepted “{line}”", line=choices[0].line)
            if len(choices) == 1
            else Plural("Accepted {count} candidate", "Accepted {count} candidates", len(choices))
        )

        def record(change: int) -> None:
            for choice in choices:
                if stored := self._store.get(choice.candidate.id):
                    stored.require_unsettled()  # another window or command may have been quicker
                place = choice.destination
                self._store.decide(choice.candidate.id, "accepted", change, choice.line, place)

        self._memory.change(label, _by_file(edits), record)
        for choice in choices:
            self._follow_choice(choice)
        return label

    def dismiss(self, candidates: Sequence[Candidate]) -> Message:
        if all(self._store.status(candidate.id) == "dismissed" for candidate in candidates):
            return Message("“{line}” has been dismissed already.", line=candidates[0].content)
        label = (
            Message("Dismissed “{line}”", line=candidates[0].content)
            if len(candidates) == 1
            else Plural(
                "Dismissed {count} candidate", "Dismissed {count} candidates", len(candidates)
            )
        )
        return self._mark(candidates, "dismissed", label)

    def restore(self, candidate: Candidate) -> Message:
        label = Message("Restored “{line}”", line=candidate.content)
        self._store.touch(candidate.id)  # so that an old Maybe does not age out at once
        return self._mark([candidate], "pending", label)

    def remember(
        self,
        text: str,
        destination: Destination,
        heading: str | None = None,
        replacing: SavedLine | None = None,
    ) -> Message:
        line = clean_line(text)
        for holder in [destination] if destination.project else [destination, *destinations_for()]:
            if has_line(Outline(self._memory.read(self._memory.file_of(holder))), line, heading):
                if holder == destination:
                    return Message("“{line}” is already there", line=line)
                place = holder.label(self._memory.places)
                return Message("“{line}” was not added: {place} has it", line=line, place=place)
        if destination.project:
            self._memory.projects.note_use(destination.project)
        label = Message("Remembered “{line}”", line=line)
        edits = (
            self._moving(replacing, line, destination)
            if replacing
            else self._adding(line, destination, heading)
        )
        self._memory.change(label, _by_file(edits), self._noting(line, destination))
        return label

    def move(
        self, line: SavedLine, destination: Destination, heading: str | None = None
    ) -> Message:
        label = Message("Moved “{line}”", line=line.text)
        edits = self._moving(line, line.text, destination, heading)
        lines = Selection.of_item(self._memory.read(line.file), line.text)
        if lines.is_narrowed and not is_same_file(line.file, self._memory.file_of(destination)):
            add = partial(lines.added_to, heading=heading)  # with its "Never:" or its heading
            edits = [
                *((f, add) for f in self._files_of(destination)),
                (line.file, lines.removed_from),
            ]
        self._memory.change(label, _by_file(edits), self._noting(line.text, destination))
        return label

    def send(
        self, lines: Selection, origin: Destination, target: Destination, heading: str | None = None
    ) -> Message:
        """Move lines as they are written. They arrive first, so that a crash loses nothing."""
        source = self._memory.file_of(origin)
        lines.removed_from(self._memory.read(source))  # raises if they have changed since
        add = partial(lines.added_to, heading=heading)
        if is_same_file(source, self._memory.file_of(target)):
            edits: Edits = [(source, lines.removed_from), (source, add)]
        else:
            edits = [
                *((file, add) for file in self._files_of(target)),
                (source, lines.removed_from),
            ]
        count, place = lines.markdown.count("\n") + 1, target.label(self._memory.places)
        label = Plural(
            "Sent {count} line to {place}", "Sent {count} lines to {place}", count, place=place
        )
        self._memory.change(label, _by_file(edits))
        return label

    def _noting(self, line: str, destination: Destination) -> Callable[[int], None]:
        return partial(self._store.decide, "", "accepted", line=line, place=destination)

    def _follow_choice(self, choice: Acceptance) -> None:
        """A project's later cards go where the person sent this one: to Only me, or the team."""
        place, record = choice.destination, self._store.record(choice.candidate.id)
        is_chosen = place != choice.candidate.destination or (record and record.placed)
        if not (is_chosen and choice.adds_a_line and isinstance(place, OnlyMe | ProjectMemory)):
            return
        projects = self._memory.projects
        if projects.get(place.root).only_me != place.is_personal:
            projects.update(place.root, partial(replace, only_me=place.is_personal))

    def _mark(self, candidates: Sequence[Candidate], status: Status, label: Message) -> Message:
        def record(change: int) -> None:
            for candidate in candidates:
                self._store.decide(candidate.id, status, change)

        self._memory.change(label, {}, record)
        return label

    def _edits_for(self, choice: Acceptance) -> Edits:
        candidate, line, destination = choice.candidate, choice.line, choice.destination
        match candidate.kind:
            case AccessRequest() as request if root := candidate.destination.project:
                store = self._memory.projects.store
                grant = store.as_edit(lambda listed: listed.changing(root, request.grant))
                return [(store.path, grant)]
            case Repeat(line=saved, is_saved_elsewhere=False):
                reword = partial(replace_line, old=saved.text, new=line)
                return [] if line == saved.text else [(saved.file, reword)]
            case Repeat(line=saved) if may_give_way(saved.destination, destination):
                return self._moving(saved, line, destination)
        if choice.replace:
            old = candidate.contradicts
            if old is None:
                raise SoulError("“{line}” contradicts no saved line.", line=candidate.content)
            if destination.is_personal and not old.destination.is_personal:
                raise SoulError(
                    "Your team still needs “{line}”. Keep both, or replace it in the team's file.",
                    line=old.text,
                )
            return self._moving(old, line, destination)
        return self._adding(line, destination, choice.heading)

    def _adding(self, line: str, destination: Destination, heading: str | None) -> Edits:
        insert = partial(insert_line, line=line, title=heading)
        return [(path, insert) for path in self._files_of(destination)]

    def _files_of(self, destination: Destination) -> list[Path]:
        """A generated file gets a line for now, and its source for good."""
        file = self._memory.file_of(destination)
        generated = as_generated(file, self._memory.read(file))
        return list(filter(None, [generated and generated.source, file]))

    def _moving(
        self, old: SavedLine, line: str, destination: Destination, heading: str | None = None
    ) -> Edits:
        """The new line is written first, so that a crash in between loses nothing."""
        file = self._memory.file_of(destination)
        if is_same_file(file, old.file):
            return [(file, partial(supersede_line, old=old.text, new=line))]
        nested = nested_under(self._memory.read(old.file), old.text)
        return [
            *self._adding(line, destination, heading),
            (file, partial(nest_under, line=line, nested=nested)),
            (old.file, partial(remove_line, line=old.text)),
        ]


def _by_file(edits: Edits) -> dict[Path, TextEdit]:
    def apply(path: Path, text: str) -> str:
        require_plain(path, text)
        for edit in (edit for file, edit in edits if file == path):
            text = edit(text)
        return text

    return {path: partial(apply, path) for path, _ in edits}
