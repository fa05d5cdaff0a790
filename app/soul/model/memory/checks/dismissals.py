"""The problems that the person has dismissed. They are kept with Soul's settings."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from soul.model.base.messages import Message, Plural, SoulError
from soul.model.memory.checks.problems import Problem
from soul.model.memory.service import Memory
from soul.model.storage.service import Storage

FILE_NAME = "dismissed-problems.txt"  # a line each: a problem's id, and its project's key
ID_LENGTH = 10


def problem_id(problem: Problem, file_name: str) -> str:
    """The same while the problem's own text is, on whatever line that stands."""
    described = "\n".join([file_name, problem.kind, problem.subject])
    return sha256(described.encode(errors="replace")).hexdigest()[:ID_LENGTH]


class Dismissals:
    """`project` is None for About You and Rules. Each change is one step of undo."""

    def __init__(self, storage: Storage, memory: Memory) -> None:
        self._files = storage.files
        self._memory = memory
        self._path = storage.locations.config / FILE_NAME

    def among(self, ids: Sequence[str], project: Path | None) -> set[str]:
        """Those of `ids` that are dismissed."""
        with suppress(SoulError):  # then all is reported, and the next dismissal says why
            if ids and (stored := set(self._files.read(self._path).text.split("\n"))):
                keys = self._keys(project)
                return {one for one in ids if any(f"{one} {key}" in stored for key in keys)}
        return set()

    def change(
        self, problems: Sequence[Problem], project: Path | None, *, dismiss: bool
    ) -> Message:
        """Dismiss the problems, or bring them back."""
        if project and dismiss:
            self._memory.projects.note_use(project)  # so that its key follows the folder
        keys, ids = self._keys(project), dict.fromkeys(problem.id for problem in problems)
        own = {f"{one} {key}" for one in ids for key in keys}
        added = [f"{one} {keys[0]}" for one in ids if dismiss]

        def edit(text: str) -> str:
            kept = [line for line in text.split("\n") if line and line not in own]
            return "".join(f"{line}\n" for line in kept + added)

        label = (
            Plural("Dismissed {count} problem", "Dismissed {count} problems", len(ids))
            if dismiss
            else Plural("Brought back {count} problem", "Brought back {count} problems", len(ids))
        )
        self._files.make_folder_for(self._path)
        self._memory.change(label, {self._path: edit})
        return label

    def _keys(self, project: Path | None) -> Sequence[str]:
        return self._memory.projects.keys_of(project) if project else ["-"]
