"""What a project's folder holds. It is listed only when a question needs that."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from soul.model.base.git_tracking import ignore_rules, ignores
from soul.model.base.messages import SoulError
from soul.model.base.paths import exists, is_inside
from soul.model.projects.git import ask_git
from soul.model.storage.files.files import Files

MOST_ENTRIES, MOST_COMPLETIONS = 50_000, 50
# Made by a tool or kept out of the repository, so missing from a fresh checkout.
GENERATED = re.compile(
    r"\.git|node_modules|vendor|\.?venv|__pycache__|\.(?:\w+_)?cache|\.?worktrees|\.next"
    r"|dist|build|out|target|coverage|tmp|logs|generated|\.env|.*\.local(?:\..*)?|.*\.log"
)


class Tree:
    def __init__(self, root: Path, files: Files) -> None:
        self.root = root
        self._files = files
        self._ignored: dict[Path, list[str]] = {}

    def named(self, name: str) -> list[Path]:
        found = (Path(folder, name) for folder in self._folders_by_entry.get(name, ()))
        return [path for path in found if exists(path)]

    def names(self) -> Iterable[str]:
        return self._folders_by_entry.keys()

    def completions(self, typed: str) -> list[str]:
        """Paths from the root that begin so, to the end of a name. A folder's ends in a slash."""
        above, slash, start = typed.rpartition("/")
        folder, found = self.root / (above + slash), []
        with suppress(OSError, ValueError):
            if exists(folder) and is_inside(folder, self.root):
                found = [
                    above + slash + entry.name + "/" * entry.is_dir()
                    for entry in list(os.scandir(folder))
                    if entry.name.casefold().startswith(start.casefold())
                    and (start or not (entry.name[0] == "." or GENERATED.fullmatch(entry.name)))
                ]
        return sorted(found, key=str.casefold)[:MOST_COMPLETIONS]

    def read(self, path: Path) -> str | None:
        with suppress(SoulError):
            file = self._files.read(path)
            return file.text if file.exists else None
        return None

    def may_be_absent(self, path: Path) -> bool:
        """Whether `path` is generated, ignored by git, in a submodule, or not checked out."""
        folder = self.root
        parts = path.relative_to(self.root).parts
        for depth, part in enumerate(parts):
            below = parts[depth:]
            if GENERATED.fullmatch(part) or any(
                ignores(rule, below) for rule in self._rules(folder)
            ):
                return True
            folder /= part
        is_in_submodule = any(path.is_relative_to(module) for module in self._submodules)
        return is_in_submodule or self.is_left_out("/".join(parts))

    def is_left_out(self, ending: str) -> bool:
        """Whether a sparse checkout omits a file or folder whose path has this ending."""
        return any(f"/{ending}{after}" in self._left_out for after in "/\n")

    @cached_property
    def _left_out(self) -> str:
        if ask_git(self.root, "config", "--bool", "core.sparseCheckout") != "true\n":
            return ""
        entries = (ask_git(self.root, "ls-files", "-t", "-z") or "").split("\0")
        return "".join(f"/{entry[2:]}\n" for entry in entries if entry.startswith("S "))

    def _rules(self, folder: Path) -> list[str]:
        if folder not in self._ignored:
            self._ignored[folder] = ignore_rules(self.read(folder / ".gitignore") or "")
        return self._ignored[folder]

    @cached_property
    def _submodules(self) -> list[Path]:
        lines = (self.read(self.root / ".gitmodules") or "").split("\n")
        settings = (line.partition("=") for line in lines)
        return [self.root / value.strip() for key, _, value in settings if key.strip() == "path"]

    @cached_property
    def _folders_by_entry(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = defaultdict(list)
        waiting, count = deque([str(self.root)]), 0
        while waiting and count < MOST_ENTRIES:
            folder = waiting.popleft()
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in entries:
                    count += 1
                    index[entry.name].append(folder)
                    if entry.is_dir(follow_symlinks=False) and not GENERATED.fullmatch(entry.name):
                        waiting.append(entry.path)
        return index
