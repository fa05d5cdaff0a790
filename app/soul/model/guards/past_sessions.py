"""Replays a stored session, to see whether a guard's first command had run at each occasion."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from soul.model.base.git_tracking import is_ignored
from soul.model.guards import run_first
from soul.model.guards.matching import is_stopped
from soul.model.guards.runs import past_runs
from soul.model.guards.shell_files import files_used, folder_of
from soul.model.guards.store import Guard
from soul.model.history.turns import StoredTurn

WORKTREE = r".*[/\\]\.?worktrees[/\\][^/\\]+"  # it may be gone by now


class PastSession:
    """Knows only what the session's own calls did, and not what the person or a script changed."""

    def __init__(self, guard: Guard, home: Path, uncut: Mapping[str, str]) -> None:
        self._uncut = uncut  # the whole text of stored commands
        self._guard = guard
        self._home = home
        self._done: set[str] = set()  # since the last change
        self._has_changes = not guard.if_changed

    def go_over(self, turn: StoredTurn) -> Iterator[tuple[str, bool]]:
        """Yield each command that the guard is for, and whether it would have passed."""
        for step, place in turn.steps:
            if step == "wrote":
                self._note_writes([turn.files_written[place]], turn)
            else:
                before = set(self._done)
                yield from self._run(turn.commands[place], turn)
                self._done &= before if step == "failed" else self._done

    def _run(self, command: str, turn: StoredTurn) -> Iterator[tuple[str, bool]]:
        guard, home = self._guard, str(self._home)
        runs = past_runs(self._uncut.get(command, command))
        messages = run_first.text_files(runs)
        for run in runs:
            folder = folder_of(run, turn.cwd, home)
            is_here = folder is not None and top_of(Path(folder), turn) is not None
            if is_here and (wanted := run_first.wanted_in(guard, run)):
                self._done.update(wanted)
            elif is_here and self._has_changes and is_stopped(guard, run):
                yield command, run_first.is_satisfied(guard, self._done.__contains__)
                self._has_changes = not guard.if_changed
            elif not run.is_piped:
                written = (use.path for use in files_used([run], turn.cwd, home) if use.is_write)
                self._note_writes((at for at in written if Path(at).name not in messages), turn)

    def _note_writes(self, names: Iterable[str], turn: StoredTurn) -> None:
        for file in map(Path, names):
            top = top_of(file, turn)
            if (
                top
                and run_first.concerns(self._guard, file, top, self._home)
                and not is_ignored(file, top, [])
            ):
                self._done, self._has_changes = set(), True


def top_of(path: Path, turn: StoredTurn) -> Path | None:
    """The top of the turn's checkout, if the path is in it."""
    worktree = re.match(WORKTREE, str(path))
    known = (Path(at) for at in (worktree and worktree[0], turn.project, turn.cwd) if at)
    return next(filter(path.is_relative_to, known), None)


def commands_run(turn: StoredTurn) -> Iterator[str]:
    return (command for command in turn.commands if command not in turn.not_run)
