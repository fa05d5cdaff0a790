"""Where a checkout keeps its git folder, read from its files without starting git."""

import re
from contextlib import suppress
from pathlib import Path

from soul.model.base.paths import decode_names, is_file, is_folder, real_path


def git_folder(folder: Path) -> Path | None:
    """Find the git folder that all of a repository's worktrees share."""
    own = own_git_folder(folder)
    return own.parents[1] if own and own.name != ".git" and own.parent.name == "worktrees" else own


def own_git_folder(folder: Path) -> Path | None:
    """Find a checkout's own git folder. In a worktree or submodule, `.git` points to it."""
    if is_folder(git := folder / ".git"):
        return git
    if not (pointer := small_text(git).removeprefix("gitdir:").strip()):
        return None
    return real_path(folder / pointer)


def main_checkout(folder: Path) -> Path:
    """Find a worktree's main checkout. In a bare repository each stands for itself."""
    git = git_folder(folder)
    if git is None or git.name != ".git" or git.parent == folder or is_bare(git):
        return folder
    return git.parent


def is_bare(git: Path) -> bool:
    return bool(re.search(r"(?im)^\s*bare\s*=\s*true", small_text(git / "config")))


def small_text(path: Path) -> str:
    with suppress(OSError):
        if is_file(path):  # reading a pipe would never end
            return decode_names(path.read_bytes()).replace("\0", "")
    return ""
