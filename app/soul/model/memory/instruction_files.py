"""Finds all the files in which a project instructs agents."""

import math
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from soul.model.agents.registry import INSTRUCTION_FILES, SPECS
from soul.model.base import paths
from soul.model.memory.tree import Tree
from soul.model.projects.git import ask_git
from soul.model.projects.roots import existing_memory_file, is_third_party
from soul.model.storage.storage import Storage

# Some agent reads each of these in whatever folder it is.
NAMES = (*INSTRUCTION_FILES, ".windsurfrules")
_RULES = {at: endings for spec in SPECS.values() for at, endings in spec.rule_folders.items()}
ENDINGS = (".md", ".mdc", "rules")
LISTING_SECONDS = 120

_WHOLE_NAME = re.compile(
    r"(?:(.*?)/)??(?:{}|{})".format(
        "|".join(map(re.escape, NAMES)),
        "|".join(
            f"{re.escape(folder)}/.+{re.escape(ending)}"
            for folder, endings in _RULES.items()
            for ending in endings
        ),
    ),
    re.IGNORECASE,
)


def folder_governed_by(name: str) -> str | None:
    """The folder that a file gives instructions for: "" for the root, None if it gives none.

    `name` starts at the root, and has forward slashes.
    """
    found = _WHOLE_NAME.fullmatch(name)
    return (found[1] or "") if found else None


class InstructionFiles:
    """The root is looked at each time. The search below it is remembered for a while."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._searched: dict[Path, tuple[float, set[str]]] = {}

    def of(self, root: Path, *, afresh: bool = False) -> list[str]:
        """List a project's instruction files, the main one first. It may start git."""
        if not paths.is_folder(root):
            return []
        nested, main = self._nested(root, afresh), existing_memory_file(root)
        folders = {"", *filter(None, map(folder_governed_by, nested))}
        # CLAUDE.local.md and its like are ignored by git on purpose, and count all the same.
        found = nested.union(*(_beside(root, folder) for folder in folders))
        names = sorted(found, key=lambda name: (folder_governed_by(name), name[0] == ".", name))
        by_target: dict[Path, str] = {}
        for name in [paths.relative_name(main, root), *names] if main else names:
            if paths.is_file(root / name):
                by_target.setdefault(
                    paths.real_path(paths.through_text_link(root / name, root)), name
                )
        return list(by_target.values())

    def scoped_folders(self, root: Path, *known: Path) -> list[Path]:
        """List the folders with a rule file or, below the root, any instruction file.

        `known` are files that may be newer than the last search.
        """
        names = self.of(root)
        names += (paths.relative_name(file, root) for file in known if file.is_relative_to(root))
        folders = {folder_governed_by(name) for name in names if name not in NAMES}
        return [root / folder for folder in sorted(f for f in folders if f is not None)]

    def _nested(self, root: Path, afresh: bool) -> set[str]:
        now = self._storage.clock()
        when, names = self._searched.get(root, (-math.inf, set()))
        if afresh or abs(now - when) > LISTING_SECONDS:
            names = {name for name in self._search(root) if folder_governed_by(name) is not None}
            self._searched[root] = (now, names)
        return names

    def _search(self, root: Path) -> Iterable[str]:
        patterns = [f":(icase)*{ending}" for ending in ENDINGS]  # each costs git a pass
        listed = ask_git(
            root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns
        )
        if listed:
            return (name for name in listed.split("\0") if not is_third_party(name))
        if listed is not None and paths.exists(root / ".git"):
            return ()
        tree = Tree(root, self._storage.files)
        candidates = (
            path for name in tree.names() if name.endswith(ENDINGS) for path in tree.named(name)
        )
        return (
            paths.relative_name(path, root)
            for path in candidates
            if not tree.may_be_absent(path.parent)
        )


def _beside(root: Path, folder: str) -> Iterator[str]:
    candidates = [root / folder / name for name in NAMES]
    for rules in _RULES:
        for at, _, files in os.walk(root / folder / rules):
            candidates += (Path(at, file) for file in files)
    names = (paths.relative_name(path, root) for path in candidates if paths.is_file(path))
    return (name for name in names if folder_governed_by(name) is not None)
