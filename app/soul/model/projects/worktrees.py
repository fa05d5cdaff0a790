"""Whose worktree a deleted folder was. Agents delete theirs, often before the log is read."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from soul.model.base.git_files import git_folder
from soul.model.base.paths import is_folder
from soul.model.projects.checkout import branches

INSIDE = r"(.+?)/\.(?:claude/)?worktrees/[^/]"
NEARBY = (
    INSIDE,
    r"(.*/)\.?([^/]+?)[._-]+(?:worktrees?|trees|wts?)/[^/]",  # shop.worktrees/cart
    r"(.*/)\.?(?:worktrees?|wts?)/([^/]+)",  # worktrees/shop/cart
)
BY_NAME = (
    r"/(?:\.codex/worktrees/[^/]+|conductor/workspaces|\.?(?:git-)?(?:worktrees?|wts?))/([^/]+)"
)
SEPARATORS = r"[-_.@+/]+"
TASK_WORDS = r"wt\d*|worktree|feat|feature|fix|bugfix|hotfix|issue|pr|review"


def repository_of(folder: Path, known: Mapping[Path, str], bare: Collection[Path]) -> Path | None:
    """Only the path is left to go by, and the branches of the repositories beside it.

    `known` has the key of each folder that Soul knows. `bare` are worktrees of bare repositories.
    """
    path = folder.as_posix()
    for layout in NEARBY:
        near = re.match(layout, path)
        if near and git_folder(root := Path(*near.groups())):
            return root
    if named := re.search(BY_NAME, path):
        namesakes = {
            key: root
            for root, key in known.items()
            if root.name == named[1] and not re.search(BY_NAME, root.as_posix())
        }
        if len(namesakes) == 1:
            return namesakes.popitem()[1]
    if inside := re.match(INSIDE, path):
        return Path(inside[1])
    return next((root for root, task in neighbours(folder, bare) if _is_task(task, root)), None)


def neighbours(folder: Path, bare: Collection[Path]) -> list[tuple[Path, str]]:
    """Repositories that it may have been a worktree of, each with what the rest of its name says.

    `shop-cart` is named after `shop`, and a bare repository's worktrees lie side by side.
    """
    gone = [place for place in (folder, *folder.parents) if not is_folder(place)]
    if not gone:
        return []
    parent, name = gone[-1].parent, gone[-1].name
    found = [
        (parent / name[: cut.start()], name[cut.end() :])
        for cut in reversed([*re.finditer(SEPARATORS, name)])
        if cut.start()
    ]
    found += [(root, name) for root in bare if root.parent == parent]
    return [(root, task) for root, task in found if git_folder(root)]


def _is_task(words: str, root: Path) -> bool:
    """`shop-admin` may as well have been another project, unless shop has had such a branch."""
    task, git = re.split(SEPARATORS, words.lower()), git_folder(root)
    names = (re.split(SEPARATORS, name.lower()) for name in (branches(git) if git else ()))
    return bool(re.fullmatch(TASK_WORDS, task[0])) or any({*task} <= {*name} for name in names)
