"""What the person can do with a candidate. Each call is one step of undo."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from soul.model.base.hidden_text import remove_hidden
from soul.model.base.messages import Message, Plural, SoulError
from soul.model.inbox.candidate import Candidate, Status
from soul.model.inbox.edits import Edits
from soul.model.inbox.kinds import AccessRequest, MemoryEdit, Repeat, TiedEdit, TypedRule
from soul.model.inbox.store.candidates import CandidateStore
from soul.model.memory.destinations import Destination, OnlyMe, ProjectMemory
from soul.model.memory.line import Line
from soul.model.memory.line_changes import LineChange
from soul.model.memory.markdown.insertion import clean_line, remove_line, replace_line
from soul.model.memory.memory import Memory
from soul.model.rules.detection.wording import can_stand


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
        if isinstance(candidate.kind, MemoryEdit) and (place := candidate.kind.own_words):
            text = str(place.new)
        return cls(candidate, text, candidate.destination, candidate.heading)

    @property
    def line(self) -> str:
        """The line as it will stand in the file."""
        repeat = self.candidate.repeat
        is_raw = self.is_an_edit or (repeat and self.text == repeat.line.text)
        return self.text if is_raw else clean_line(self.text)

    @property
    def is_an_edit(self) -> bool:
        return isinstance(self.candidate.kind, MemoryEdit)

    @property
    def needs_rewording(self) -> bool:
        """Whether it is still typed words that would make a poor line as they stand."""
        kind = self.candidate.kind
        is_as_typed = isinstance(kind, TypedRule) and not kind.reviewer
        is_doubtful = kind == TypedRule("keyword") or not can_stand(self.text)
        return is_as_typed and is_doubtful and self.text == remove_hidden(self.candidate.content)

    @property
    def adds_a_line(self) -> bool:
        kind = self.candidate.kind
        if isinstance(kind, Repeat):
            return kind.is_saved_elsewhere
        return not isinstance(kind, AccessRequest | TiedEdit | MemoryEdit)

    @property
    def grants_access(self) -> bool:
        return isinstance(self.candidate.kind, AccessRequest)

    @property
    def is_exception(self) -> bool:
        """Whether the line that it opposes must stay, for other projects or the team."""
        old = self.candidate.contradicts
        return bool(old and not may_give_way(old.destination, self.destination))

    @property
    def may_replace(self) -> bool:
        return self.candidate.contradicts is not None and not self.is_exception


def acceptable_together(choices: Sequence[Acceptance]) -> Sequence[Acceptance]:
    """Keep the choices that may be accepted at once. Access and edits go only one by one."""
    together = [choice for choice in choices if not (choice.grants_access or choice.is_an_edit)]
    return choices if len(choices) == 1 else together


def may_give_way(old: Destination, new: Destination) -> bool:
    """Whether all who had a line in `old` will get the one in `new`."""
    return old == new or new.outranks(old)


class Decisions:
    def __init__(self, memory: Memory, store: CandidateStore, edits: Edits) -> None:
        self._edits = edits
        self._memory = memory
        self._store = store

    def accept(self, choices: Sequence[Acceptance]) -> Message:
        choices = acceptable_together(choices)
        if not choices:
            return Message("Requests for access and edits are accepted one at a time.")

        def record(change: int) -> None:
            for choice in choices:
                if stored := self._store.get(choice.candidate.id):
                    stored.require_unsettled()  # another window or command may have been quicker
                self._store.decide(choice.candidate.id, "accepted", change, choice.line)

        if choices[0].is_an_edit:  # as it is stored, since a card shows where its lines are by now
            stored = self._store.get(choices[0].candidate.id)
            return self._edits.accept((stored or choices[0]).candidate, choices[0].line, record)
        lines = LineChange(self._memory)
        for choice in choices:
            self._plan(choice, lines)
        label = (
            Message("Accepted “{line}”", line=choices[0].line)
            if len(choices) == 1
            else Plural("Accepted {count} card", "Accepted {count} cards", len(choices))
        )
        if len(choices) == 1 and isinstance(tie := choices[0].candidate.kind, TiedEdit):
            label = Message("Made the same change in {file}", file=tie.file)
        lines.apply(label, record)
        for choice in choices:
            self._follow_choice(choice)
        return label

    def dismiss(self, candidates: Sequence[Candidate]) -> Message:
        if all(self._store.status(candidate.id) == "dismissed" for candidate in candidates):
            return Message("“{line}” has been dismissed already.", line=candidates[0].content)
        label = (
            Message("Dismissed “{line}”", line=candidates[0].content)
            if len(candidates) == 1
            else Plural("Dismissed {count} card", "Dismissed {count} cards", len(candidates))
        )
        return self._mark(candidates, "dismissed", label)

    def restore(self, candidate: Candidate) -> Message:
        label = Message("Restored “{line}”", line=candidate.content)
        self._store.touch(candidate.id)  # so that an old Maybe does not age out at once
        return self._mark([candidate], "pending", label)

    def _follow_choice(self, choice: Acceptance) -> None:
        # A project's later cards go where the person sent this one: to Only me, or the team.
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

    def _plan(self, choice: Acceptance, change: LineChange) -> None:
        candidate, line, destination = choice.candidate, choice.line, choice.destination
        match candidate.kind:
            case AccessRequest() as request if root := candidate.destination.project:
                store = self._memory.projects.store
                grant = store.as_edit(lambda listed: listed.changing(root, request.grant))
                change.edits.append((store.path, grant))
            case TiedEdit(path=path, old=old_text, new=""):
                change.edits.append((Path(path), partial(remove_line, line=old_text)))
            case TiedEdit(path=path, old=old_text):
                change.edits.append((Path(path), partial(replace_line, old=old_text, new=line)))
            case Repeat(line=saved, is_saved_elsewhere=False):
                change.reword(saved, line, saved.destination)
            case Repeat(line=saved) if may_give_way(saved.destination, destination):
                change.reword(saved, line, destination)
            case _:
                old, said_in = _replaced(choice), self._store.last_said_in(candidate.id)
                change.add(line, destination, choice.heading, old, candidate.id, said_in)


def _replaced(choice: Acceptance) -> Line | None:
    """The saved line that the accepted one takes the place of, if the person chose that."""
    old = choice.candidate.contradicts
    if not choice.replace:
        return None
    if old is None:
        raise SoulError("“{line}” contradicts no saved line.", line=choice.candidate.content)
    if choice.destination.is_personal and not old.destination.is_personal:
        raise SoulError(
            "Your team still needs “{line}”. Keep both, or replace it in the team's file.",
            line=old.text,
        )
    return old
