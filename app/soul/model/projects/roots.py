"""Which project a folder belongs to."""

import os
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from soul.model.agents import claude
from soul.model.agents.spec import SHARED_FILE
from soul.model.base.paths import find_file

# A project's memory is the first of these that it has.
MEMORY_FILES = (SHARED_FILE, claude.OWN_FILE, claude.NESTED_FILE)

STATE_FILE_NAME = "SESSION_STATE.md"
# Agents delete their worktrees, often before the log is read, so only the path is left to go by.
WORKTREE_INSIDE_REPOSITORY = r"(.+?)/\.(?:claude/)?worktrees/[^/]"
WORKTREE_ELSEWHERE = (
    r"/(?:\.codex/worktrees/[^/]+|conductor/workspaces|\.superset/worktrees)/([^/]+)"
)


def find_root(
    folder: Path, home: Path, added: Collection[Path], known: Callable[[], Iterable[Path]]
) -> Path:
    """The nearest added project or repository, else the nearest folder with a memory file.

    The search stops below `home`, which a dotfiles repository would otherwise make one project.
    """
    if not folder.is_absolute():  # from another system's logs
        return folder
    folder = Path(os.path.realpath(folder))
    if not os.path.isdir(folder) and (repository := _of_deleted_worktree(folder, known)):
        folder = repository
    upward = [folder]
    for parent in folder.parents[:-1]:
        if home.is_relative_to(parent):
            break
        upward.append(parent)
    for candidate in upward:
        if candidate in added:
            return candidate
        if os.path.exists(candidate / ".git"):
            main = _main_repository(candidate)
            twins = (
                main / inner.relative_to(candidate) for inner in upward[: upward.index(candidate)]
            )
            return next((twin for twin in twins if twin in added), main)
    return next((inner for inner in upward if existing_memory_file(inner)), folder)


def existing_memory_file(folder: Path) -> Path | None:
    """AGENTS.md, or failing that CLAUDE.md, in whatever letter case it was saved."""
    paths = (folder / name for name in MEMORY_FILES)
    return next(filter(None, (find_file(path.parent, path.name) for path in paths)), None)


def _main_repository(checkout: Path) -> Path:
    """In a worktree `.git` is a file that points into the main repository."""
    try:
        pointer = os.fsdecode((checkout / ".git").read_bytes())
    except OSError:
        return checkout
    git_folder = Path(os.path.realpath(checkout / pointer.removeprefix("gitdir:").strip()))
    if git_folder.parent.name == "worktrees" and git_folder.parents[1].name == ".git":
        return git_folder.parents[2]
    return checkout


def _of_deleted_worktree(folder: Path, known: Callable[[], Iterable[Path]]) -> Path | None:
    if inside := re.match(WORKTREE_INSIDE_REPOSITORY, folder.as_posix()):
        return Path(inside[1])
    if elsewhere := re.search(WORKTREE_ELSEWHERE, folder.as_posix()):
        namesakes = {
            path
            for path in known()
            if path.name == elsewhere[1] and not re.search(WORKTREE_ELSEWHERE, path.as_posix())
        }
        return namesakes.pop() if len(namesakes) == 1 else None
    return None


def checkout_of(folder: Path, root: Path) -> Path:
    """The worktree that `folder` is in, or else its project's `root`."""
    upward = (folder, *folder.parents)
    return next((f for f in upward if f == root or os.path.isfile(f / ".git")), root)
