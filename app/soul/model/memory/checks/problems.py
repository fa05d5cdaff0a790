"""A problem in a memory file, its fix, and the list of those that the person has dismissed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.messages import Message, Plural, SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import short_id
from soul.model.memory.memory import Memory
from soul.model.storage.files.files import TextEdit
from soul.model.storage.storage import Storage

Kind = Literal[
    "dead-path",
    "missing-command",
    "duplicate",
    "conflict",
    "secret",
    "hidden-text",
    "conflict-markers",
    "too-large",
]
FILE_NAME = "dismissed-problems.txt"  # a line each: a problem's id, and its project's key


@dataclass(frozen=True)
class TextFix:
    title: Message
    edit: TextEdit = field(compare=False)


class OtherLine(NamedTuple):
    """The line that another repeats or contradicts."""

    line: int  # from 1
    file: Path | None = None  # if it is another


@dataclass(frozen=True)
class Problem:
    line: int  # from 1
    start: int  # columns, as indexes into the line
    end: int
    kind: Kind
    message: Message
    fix: TextFix | None = None
    other: OtherLine | None = None
    subject: str = field(default="", repr=False)  # the text that it is about, wherever that moves
    id: str = ""  # by which it is dismissed; the checker gives it
    is_dismissed: bool = False

    def describe_fix(self, text: str) -> Message:
        """Label the fix by its line, without any secret that is on it."""
        line = reveal_hidden(mask_secrets(text.split("\n")[self.line - 1].strip()))
        return Message("{fix}: “{line}”", fix=self.fix and self.fix.title, line=line)


def line_fix(title: Message, lines: Sequence[str], old: range, new: Sequence[str] = ()) -> TextFix:
    """Put `new` in place of the lines `old`, wherever they have moved to; if gone, do nothing."""
    wanted = list(lines[old.start : old.stop])

    def places(among: Sequence[str]) -> list[int]:
        starts = (at for at, line in enumerate(among) if line == wanted[0])
        return [at for at in starts if list(among[at : at + len(wanted)]) == wanted]

    def edit(text: str) -> str:
        now = text.split("\n")
        before, after = places(lines), places(now)
        if len(after) >= len(before):  # or a fix run twice would remove the last copy too
            at = after[before.index(old.start)]
            now[at : at + len(wanted)] = new
        return "\n".join(now)

    return TextFix(title, edit)


def problem_id(problem: Problem, file_name: str) -> str:
    """Make an id from the problem's own text, the same on whatever line that stands."""
    return short_id("\n".join([file_name, problem.kind, problem.subject]))


class Dismissals:
    """Stores dismissed problems, undoably. `project` is None for About You and Rules."""

    def __init__(self, storage: Storage, memory: Memory) -> None:
        self._files = storage.files
        self._memory = memory
        self._path = storage.locations.config / FILE_NAME

    def among(self, ids: Sequence[str], project: Path | None) -> set[str]:
        """Keep those of `ids` that are dismissed."""
        with suppress(SoulError):  # then all is reported, and the next dismissal says why
            if ids and (stored := set(self._files.read(self._path).text.split("\n"))):
                keys = self._keys(project)
                return {one for one in ids if any(f"{one} {key}" in stored for key in keys)}
        return set()

    def change(self, problems: Sequence[Problem], project: Path | None) -> Message:
        """Dismiss the problems, or bring them back."""
        dismiss, ids = not problems[0].is_dismissed, {problem.id for problem in problems}
        label = (
            Plural("Dismissed {count} problem", "Dismissed {count} problems", len(ids))
            if dismiss
            else Plural("Brought back {count} problem", "Brought back {count} problems", len(ids))
        )
        return self.mark(sorted(ids), project, label, dismissed=dismiss)

    def mark(
        self, ids: Sequence[str], project: Path | None, label: Message, *, dismissed: bool
    ) -> Message:
        if project and dismissed:
            self._memory.projects.note_use(project)  # so that its key follows the folder
        keys = self._keys(project)
        own = {f"{one} {key}" for one in ids for key in keys}
        added = [f"{one} {keys[0]}" for one in ids if dismissed]

        def edit(text: str) -> str:
            kept = [line for line in text.split("\n") if line and line not in own]
            return "".join(f"{line}\n" for line in kept + added)

        self._files.make_folder_for(self._path)
        self._memory.change(label, {self._path: edit})
        return label

    def _keys(self, project: Path | None) -> Sequence[str]:
        return self._memory.projects.keys_of(project) if project else ["-"]
