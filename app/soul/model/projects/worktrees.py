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


def repository_of(folder: Path, known: Mapping[Path, str], bare: Collection[Path]) -> Path | None:
    """The repository that the path of a deleted worktree names.

    `known` has the project of each folder that Soul knows. `bare` are those of bare repositories.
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
    gone = [place for place in (folder, *folder.parents) if not is_folder(place)]
    beside = _neighbours(gone[-1], bare) if gone else ()
    return next((root for root, task in beside if _had_branch(root, task)), None)


def may_be_worktree(folder: Path, root: Path, *, is_bare: bool) -> bool:
    """Whether a folder is gone, and has a path that a worktree of `root` could have had."""
    named = re.search(BY_NAME, folder.as_posix())
    if named and named[1] == root.name:
        return not is_folder(folder)
    places = (place for place in (folder, *folder.parents) if place.parent == root.parent)
    return any(
        is_bare or root in dict(_neighbours(place, ())) or _had_branch(root, place.name)
        for place in places
        if not is_folder(place)
    )


def _neighbours(folder: Path, bare: Collection[Path]) -> list[tuple[Path, str]]:
    """The folders that it may be named after, each with the rest of its name.

    `shop-cart` is named after `shop`, and a bare repository's worktrees lie side by side.
    """
    parent, name = folder.parent, folder.name
    cuts = (cut for cut in reversed([*re.finditer(SEPARATORS, name)]) if cut.start())
    found = [(parent / name[: cut.start()], name[cut.end() :]) for cut in cuts]
    return found + [(root, name) for root in bare if root.parent == parent]


def _had_branch(root: Path, task: str) -> bool:
    """Whether the repository has had a branch such as `cart`, `feat/cart` or `shop-cart`."""
    git, words = git_folder(root), _words(task)
    return any(
        words
        in (_words(name), _words(name.rpartition("/")[2]), _words(name.removeprefix(root.name)))
        for name in (branches(git) if git else ())
    )


def _words(name: str) -> list[str]:
    return [word for word in re.split(SEPARATORS, name.lower()) if word]
