"""Where a checkout keeps its git folder, read from its files without starting git."""

import os
import re
from contextlib import suppress
from pathlib import Path

from soul.model.base.paths import is_file, is_folder, real_path


def git_folder(folder: Path) -> Path | None:
    """The one that all worktrees share."""
    own = own_git_folder(folder)
    return own.parents[1] if own and own.name != ".git" and own.parent.name == "worktrees" else own


def own_git_folder(folder: Path) -> Path | None:
    """In a worktree or a submodule, `.git` is a file that points to it."""
    if is_folder(git := folder / ".git"):
        return git
    if not (pointer := small_text(git).removeprefix("gitdir:").strip()):
        return None
    return real_path(folder / pointer)


def main_checkout(folder: Path) -> Path:
    """Of a worktree. A bare repository has none, so each of its worktrees stands for itself."""
    git = git_folder(folder)
    if git is None or git.name != ".git" or git.parent == folder or is_bare(git):
        return folder
    return git.parent


def is_bare(git: Path) -> bool:
    return bool(re.search(r"(?im)^\s*bare\s*=\s*true", small_text(git / "config")))


def small_text(path: Path) -> str:
    with suppress(OSError):
        if is_file(path):  # reading a pipe would never end
            return os.fsdecode(path.read_bytes()).replace("\0", "")
    return ""
