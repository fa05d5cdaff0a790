"""Reads one call for a guard that wants a command run first."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from soul.model.base.paths import real_path
from soul.model.guards import run_first
from soul.model.guards.runs import Run
from soul.model.guards.store import Guard
from soul.model.guards.tool_use import ToolUse
from soul.model.storage.storage import Storage

STAGING = ("add", "commit", "mv", "rm")


class Preparation:
    def __init__(self, guard: Guard, use: ToolUse, storage: Storage) -> None:
        self._guard = guard
        self._use = use
        self._storage = storage
        self._messages = run_first.text_files(use.runs)

    def is_done_for(self, run: Run) -> bool:
        """Whether what must come first has run, in this call or before, since the last change."""
        if (place := self._use.place_of_run(run)) is None:
            return True
        guard, top, runs = self._guard, place[1], self._use.runs[: self._use.runs.index(run)]
        records = run_first.RunRecords(self._storage, top)
        done, has_written = self._go_over(runs, top)
        if not (
            has_written or records.carries_changes(guard, run, [*self._staged([*runs, run], top)])
        ):
            return True

        def has_run(command: str) -> bool:
            return command in done or (
                not has_written and records.is_fresh(guard, command, self._messages)
            )

        return run_first.is_satisfied(guard, has_run)

    def awaited(self) -> Iterator[tuple[Path, set[str]]]:
        """Yield each checkout, with the wanted commands that run there after the last write."""
        runs = self._use.runs
        tops = {self._top_of(run) for run in runs if run_first.wanted_in(self._guard, run)}
        return ((top, self._go_over(runs, top)[0]) for top in tops)

    def _go_over(self, runs: Sequence[Run], top: Path) -> tuple[set[str], bool]:
        """Find the wanted commands that follow the last write, and whether there is any write."""
        done, has_written, is_its_output = set[str](), False, False
        for run in runs:
            wanted = run_first.wanted_in(self._guard, run)
            is_its_output = bool(wanted) or (is_its_output and run.is_piped)
            if wanted and self._top_of(run) == top:
                done.update(wanted)
            elif not is_its_output and self._changes_files(run, top):
                done, has_written = set(), True
        return done, has_written

    def _changes_files(self, run: Run, top: Path) -> bool:
        writes = (use for use in self._use.files_of([run]) if use.is_write)
        paths = (
            real_path(Path(w.path)) for w in writes if not w.removes or os.path.lexists(w.path)
        )
        home = self._storage.locations.home
        files = (f for f in paths if run_first.concerns(self._guard, f, top, home))
        others = [file for file in files if file.name not in self._messages]
        return bool(run_first.RunRecords(self._storage, top).unignored(others))

    def _staged(self, runs: Sequence[Run], top: Path) -> Iterator[Path]:
        for run in (run for run in runs if run.program == "git" and run.first_word in STAGING):
            folder, names = real_path(self._use.folder_of(run) or top), run.operands[1:]
            if (run.first_word == "add" and not names) or any("*" in n or "$" in n for n in names):
                yield top
            yield from (Path(os.path.normpath(folder / name)) for name in names)

    def _top_of(self, run: Run) -> Path:
        # A folder that is only worked out, such as git's top, is most likely in the same checkout.
        return (self._use.place_of_run(run) or self._use.place_of(self._use.cwd / "any"))[1]
