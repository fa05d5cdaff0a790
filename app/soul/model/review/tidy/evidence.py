"""Checks what a model says about a project's files, without telling it of any that git ignores."""

import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from soul.model.base.git_tracking import is_ignored
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import exists, is_folder, real_path, relative_name
from soul.model.projects.git import ask_git, files_in
from soul.model.review.tidy.proposals import Evidence
from soul.model.storage.files.files import Files


class Repository:
    def __init__(self, root: Path, files: Files, memory_files: Collection[str]) -> None:
        self._root = real_path(root)
        self._files = files
        self._memory_files = memory_files

    @cached_property
    def names(self) -> list[str]:
        return files_in(self._root)

    def confirm(self, evidence: Evidence) -> Message:
        """Word a piece of evidence. Raises if it is false, or looks where it may not."""
        name, text = self._allowed(evidence.path), evidence.text
        if text and evidence.present is not None:
            is_true, claim = self._has(name, text), evidence.present
            fact = Message("{path} has “{text}”", path=name, text=text)
            fact = fact if is_true else Message("{path} lacks “{text}”", path=name, text=text)
        elif evidence.exists is not None and not text:
            is_true, claim = exists(self._root / name), evidence.exists
            fact = Message("{path} exists", path=name)
            fact = fact if is_true else Message("{path} does not exist", path=name)
        else:
            raise SoulError("Evidence is a path with exists, or a path with text and present.")
        if is_true != claim:
            raise SoulError("The evidence is false: {fact}.", fact=fact)
        return fact

    def _allowed(self, written: str) -> str:
        root = self._root
        path = Path(os.path.normpath(root / written.replace("\0", "")))
        for one in (
            (path, real_path(path)) if written.strip() and written[0] != "~" else [root.parent]
        ):
            if not one.is_relative_to(root) or ".git" in map(
                str.lower, one.relative_to(root).parts
            ):
                raise SoulError(
                    "Evidence must be about the project's files, and {path} is not.", path=written
                )
            if one != root and self._is_ignored(one):
                raise SoulError("Git ignores {path}, so it is no evidence.", path=written)
        return relative_name(real_path(path), root)

    def _is_ignored(self, path: Path) -> bool:
        name = relative_name(path, self._root)
        if ask_git(self._root, "rev-parse", "--git-dir") is None:
            return is_ignored(path, self._root, [])
        if ask_git(self._root, "--literal-pathspecs", "ls-files", "--", name):
            return False  # git tracks it, whatever pattern matches it too
        # Also as a folder, so that the answer does not show whether an ignored one exists.
        return bool(
            ask_git(self._root, "check-ignore", "-z", "--stdin", questions=f"{name}\0{name}/")
        )

    def _has(self, name: str, text: str) -> bool:
        """Look in a file, or in a folder's files but for the memory files, which make the claim."""
        if not is_folder(self._root / name):
            if not exists(self._root / name):
                raise SoulError(
                    "The evidence is false: {fact}.",
                    fact=Message("{path} does not exist", path=name),
                )
            return text in self._files.read(self._root / name).text
        words = (
            "--literal-pathspecs",
            "grep",
            "-lzIF",
            "--untracked",
            "-e",
            text.replace("\0", ""),
            "--",
            name,
        )
        if ask_git(self._root, "rev-parse", "--git-dir") is None:
            raise SoulError("Without git, evidence about a text must name one file.")
        found = (ask_git(self._root, *words) or "").split("\0")
        return bool({*found} - {"", *self._memory_files})
