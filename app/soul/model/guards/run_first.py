"""Whether the command that a guard wants first has run since the files last changed."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from soul.model.base.messages import SoulError
from soul.model.base.paths import relative_name
from soul.model.guards.clearance import checksum
from soul.model.guards.matching import is_among, named_commands, stands_for
from soul.model.guards.runs import Run
from soul.model.guards.store import Guard
from soul.model.projects.git import ask_git, files_in
from soul.model.storage.last_good import store_copy
from soul.model.storage.storage import Storage

MOST_BYTES = 50_000_000  # that are read for one checkout; further files go by their times
KEPT_SECONDS = 30 * 24 * 3600


def choices_of(guard: Guard) -> list[list[Run]]:
    """The ways to satisfy a guard. Each is one command, or several that must all have run."""
    choices = []
    for text in guard.after:
        with suppress(SoulError):
            choices.append([*named_commands(text)])
    return choices


def wanted_in(guard: Guard, run: Run) -> list[str]:
    """Name those of a guard's first commands that this is a run of."""
    return [key_of(one) for choice in choices_of(guard) for one in choice if stands_for(one, run)]


def key_of(named: Run) -> str:
    return " ".join([named.program, *named.arguments])


def is_satisfied(guard: Guard, has_run: Callable[[str], bool]) -> bool:
    choices = choices_of(guard)
    return not choices or any(all(has_run(key_of(one)) for one in way) for way in choices)


def text_files(runs: Iterable[Run]) -> set[str]:
    """Name the files that only carry a text to a run, as a commit's message file does."""
    return {Path(name).name for run in runs for name in run.values(*run.facts.text_file)}


def concerns(guard: Guard, file: Path, top: Path, home: Path) -> bool:
    """Whether a change to this file calls for another run."""
    is_inside = file.is_relative_to(top) and ".git" not in file.relative_to(top).parts
    return is_inside and (not guard.if_changed or is_among(file, guard.if_changed, top, home))


class RunRecords:
    """How one checkout's files stood when each command ended.

    A record is the commit, and a checksum of each file that differed from it. So staging,
    committing and stashing change nothing, and any program's edit does.
    """

    def __init__(self, storage: Storage, top: Path) -> None:
        self._folder = storage.locations.data / "runs"
        self._home = storage.locations.home
        self._clock = storage.clock
        self._top = top

    def note(self, commands: Iterable[str]) -> None:
        head = (ask_git(self._top, "rev-parse", "-q", "--verify", "HEAD") or "").strip()
        record = json.dumps([head, self._checksums(self._differing(head) or ())])
        for command in commands:
            store_copy(self._file(command), record)
        for old in self._folder.iterdir():
            with suppress(OSError):
                if self._clock() - old.stat().st_mtime > KEPT_SECONDS:
                    old.unlink()

    def is_fresh(self, guard: Guard, command: str, apart_from: Collection[str]) -> bool:
        """Whether the guard's files are as the command left them, but for those of some names."""
        try:
            head, then = json.loads(self._file(command).read_bytes())
            noted_at = self._file(command).stat().st_mtime
        except (OSError, ValueError):
            return False
        if (differing := self._differing(head)) is None:
            return False
        # A file can come to differ by the index alone, as after `git reset`.
        touched = (name for name in differing if not _is_older(self._top / name, noted_at))
        now = self._checksums(n for n in {*touched, *then} if Path(n).name not in apart_from)
        return not self._any_concerns(guard, (n for n in now if now[n] != then.get(n)))

    def carries_changes(self, guard: Guard, run: Run, staging: Sequence[Path]) -> bool:
        """Whether a run may carry a change to the guard's files. A commit has only what is staged.

        `staging` are the files and folders that the same call stages.
        """
        if not guard.if_changed:
            return True
        differing = self._differing("HEAD") if run.first_word == "commit" else None
        if differing is None:
            return self._any_concerns(guard, files_in(self._top))
        staged = self._diff("HEAD" if "--all" in run.options else "--cached") or []
        named = (n for n in differing if any(map((self._top / n).is_relative_to, staging)))
        return self._any_concerns(guard, (*staged, *named))

    def unignored(self, files: Sequence[Path]) -> list[Path]:
        names = "\0".join(relative_name(file, self._top) for file in files)
        ignored = files and ask_git(self._top, "check-ignore", "-z", "--stdin", questions=names)
        return [f for f in files if relative_name(f, self._top) not in (ignored or "").split("\0")]

    def _any_concerns(self, guard: Guard, names: Iterable[str]) -> bool:
        return any(concerns(guard, self._top / name, self._top, self._home) for name in names)

    def _differing(self, commit: str) -> list[str] | None:
        """List the files that differ from a commit; without one, all. None if it is gone."""
        if not commit:
            return files_in(self._top)
        changed = self._diff(commit)
        new = ask_git(self._top, "ls-files", "-z", "--others", "--exclude-standard") or ""
        return None if changed is None else [*changed, *filter(None, new.split("\0"))]

    def _diff(self, against: str) -> list[str] | None:
        options = ("-z", "--name-only", "--relative", "--no-renames", "--ignore-submodules")
        names = ask_git(self._top, "diff", *options, against, "--")
        return None if names is None else [*filter(None, names.split("\0"))]

    def _checksums(self, names: Iterable[str]) -> dict[str, str]:
        found, left = dict.fromkeys(sorted(names), ""), MOST_BYTES
        for name in found:
            with suppress(OSError):
                file = self._top / name
                status = file.lstat()
                is_read = status.st_size <= left and file.is_file() and not file.is_symlink()
                left -= status.st_size * is_read
                mark = crc32(file.read_bytes()) if is_read else status.st_mtime_ns
                found[name] = "folder" if file.is_dir() else f"{status.st_size} {mark}"
        return found

    def _file(self, command: str) -> Path:
        return self._folder / checksum(str(self._top), command)


def _is_older(file: Path, moment: float) -> bool:
    with suppress(OSError):
        status = file.lstat()
        return max(status.st_mtime, status.st_ctime) < moment
    return False
