"""What git's history says about the paths that a memory file names."""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path

from soul.model.projects.git import ask_git

BLAMED_LINE = re.compile(r"^([0-9a-f]{40,64}) \d.*\n((?:[^\t\n].*\n)*)\t(.*)", re.MULTILINE)


class Past:
    """Of one checkout. Git is started only for a path that is missing, and answers are kept."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._ask: Callable[..., str | None] = cache(lambda *words: ask_git(root, *words))
        self._origins: dict[Path, dict[str, str]] = {}

    def origin_of(self, file: Path, line: str) -> str | None:
        """The commit that wrote a line. None if it is not committed, or history starts with it."""
        if file not in self._origins:
            self._origins[file] = self._blame(file) if self._is_all_here else {}
        return self._origins[file].get(line.strip())

    def had(self, commit: str, paths: Sequence[Path]) -> bool:
        """Whether one of the files or folders was there in that commit."""
        return bool(self._ask("ls-tree", "--name-only", commit, "--", *self._names(paths)))

    def ever_had(self, paths: Sequence[Path]) -> bool:
        return bool(self._ask("rev-list", "-1", "HEAD", "--", *self._names(paths)))

    def _names(self, paths: Sequence[Path]) -> list[str]:
        return [path.relative_to(self._root).as_posix() for path in paths]

    @cached_property
    def _is_all_here(self) -> bool:
        """In a partial clone, git would fetch what it lacks from the network."""
        return not self._ask("config", "--get-regexp", r"\.(promisor|partialclone)$")

    def _blame(self, file: Path) -> dict[str, str]:
        if not file.is_relative_to(self._root):
            return {}
        # Without --no-textconv, a stranger's settings could name a program to run.
        options = ("--line-porcelain", "--no-textconv", "--no-root", "-w")
        blamed = ask_git(self._root, "blame", *options, "HEAD", "--", *self._names([file])) or ""
        return {
            line.strip().lstrip("\ufeff"): commit
            for commit, details, line in BLAMED_LINE.findall(blamed)
            if "\nboundary\n" not in details
        }
