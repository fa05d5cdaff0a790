"""What the person can do with a candidate or a saved line. Each call is one step of undo."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from soul.model.base.hidden_text import remove_hidden
from soul.model.base.messages import Message, Plural, SoulError
from soul.model.inbox.access_requests import AccessRequest
from soul.model.inbox.candidate import Candidate, SavedLine, Status
from soul.model.inbox.store import CandidateStore
from soul.model.memory.markdown.insertion import (
    clean_line,
    insert_line,
    nest_under,
    nested_under,
    remove_line,
    replace_line,
)
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.service import Memory
from soul.model.storage.files.service import TextEdit

Edits = list[tuple[Path, TextEdit]]


@dataclass(frozen=True)
class Acceptance:
    """A candidate as the person wants it saved."""

    candidate: Candidate
    text: str
    project: Path | None  # None for About You
    heading: str | None = None  # None lets Soul choose
    replace: bool = False  # take the place of the line it contradicts

    @classmethod
    def as_offered(cls, candidate: Candidate) -> "Acceptance":
        text = candidate.repeats.text if candidate.repeats else remove_hidden(candidate.content)
        return cls(candidate, text, candidate.project)

    @property
    def line(self) -> str:
        """As it will stand in the file."""
        repeated = self.candidate.repeats
        return repeated.text if repeated and self.text == repeated.text else clean_line(self.text)

    @property
    def adds_a_line(self) -> bool:
        candidate = self.candidate
        return candidate.kind not in ("access", "repeat") or candidate.is_saved_elsewhere

    @property
    def is_exception(self) -> bool:
        """A project's departure from About You. The other projects still need the general line."""
        contradicted = self.candidate.contradicts
        return bool(self.project and contradicted and contradicted.project is None)

    @property
    def may_replace(self) -> bool:
        return self.candidate.contradicts is not None and not self.is_exception


class Decisions:
    def __init__(self, memory: Memory, store: CandidateStore) -> None:
        self._memory = memory
        self._store = store

    def accept(self, choices: Sequence[Acceptance]) -> Message:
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
                self._store.decide(choice.candidate.id, "accepted", change, choice.line)

        self._memory.change(label, _by_file(edits), record)
        return label

    def dismiss(self, candidates: Sequence[Candidate]) -> Message:
        if all(
            (known := self._store.get(c.id)) and known.decision.status == "dismissed"
            for c in candidates
        ):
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
        self._store.revise(candidate)  # so that an old Maybe does not age out at once
        return self._mark([candidate], "pending", label)

    def remember(self, text: str, project: Path | None) -> Message:
        line = clean_line(text)
        file = self._memory.file_of(project)
        holders = [file] if project else [file, self._memory.rules_file]
        if any(
            item.text == line for path in holders for item in Outline(self._memory.read(path)).items
        ):
            return Message("“{line}” is already there", line=line)
        if project:
            self._memory.projects.note_use(project)
        label = Message("Remembered “{line}”", line=line)
        self._memory.change(
            label,
            {file: partial(insert_line, line=line)},
            partial(self._store.decide, "", "accepted", line=line),
        )
        return label

    def move(self, line: SavedLine, project: Path | None) -> Message:
        """Move a line to a project's memory, or to About You for None."""
        label = Message("Moved “{line}”", line=line.text)
        self._memory.change(label, _by_file(self._moving(line, line.text, project)))
        return label

    def _mark(self, candidates: Sequence[Candidate], status: Status, label: Message) -> Message:
        def record(change: int) -> None:
            for candidate in candidates:
                self._store.decide(candidate.id, status, change)

        self._memory.change(label, {}, record)
        return label

    def _edits_for(self, choice: Acceptance) -> Edits:
        candidate, line = choice.candidate, choice.line
        if candidate.kind == "access" and (root := candidate.project):
            grant = AccessRequest.parse(candidate.detail).grant
            store = self._memory.projects.store
            return [(store.path, store.as_edit(lambda listed: listed.changing(root, grant)))]
        if candidate.repeats and not candidate.is_saved_elsewhere:
            saved = candidate.repeats
            return (
                []
                if line == saved.text
                else [(saved.file, partial(replace_line, old=saved.text, new=line))]
            )
        file = self._memory.file_of(choice.project)
        if candidate.repeats and choice.project is None:
            return self._moving(candidate.repeats, line, None)
        if choice.replace:
            old = candidate.contradicts
            if old is None:
                raise SoulError("“{line}” contradicts no saved line.", line=candidate.content)
            if old.project == choice.project:
                return [(old.file, partial(replace_line, old=old.text, new=line))]
            return self._moving(old, line, choice.project)
        return [(file, partial(insert_line, line=line, title=choice.heading))]

    def _moving(self, old: SavedLine, line: str, project: Path | None) -> Edits:
        """The new line is written first, so that a crash in between loses nothing."""
        file = self._memory.file_of(project)
        if file.resolve() == old.file.resolve():
            return [(file, partial(replace_line, old=old.text, new=line))]
        nested = nested_under(self._memory.read(old.file), old.text)
        return [
            (file, partial(insert_line, line=line)),
            (file, partial(nest_under, line=line, nested=nested)),
            (old.file, partial(remove_line, line=old.text)),
        ]


def _by_file(edits: Edits) -> dict[Path, TextEdit]:
    def apply(path: Path, text: str) -> str:
        for edit in (edit for file, edit in edits if file == path):
            text = edit(text)
        return text

    return {path: partial(apply, path) for path, _ in edits}
