"""Where instruction files lie."""

import os
from pathlib import Path


def repository_folders(folder: Path) -> list[Path]:
    """From the git root down to `folder`; outside a repository, `folder` alone."""
    upward = [folder, *folder.parents]
    root = next((at for at, path in enumerate(upward) if os.path.exists(path / ".git")), 0)
    return upward[root::-1]


def markdown_under(folder: Path) -> list[Path]:
    """Links are followed, though not in circles."""
    found, visited = list[Path](), set[str]()
    for at, folders, names in os.walk(folder, followlinks=True):
        if os.path.realpath(at) in visited:
            folders.clear()
            continue
        visited.add(os.path.realpath(at))
        found += (Path(at, name) for name in names if name.endswith(".md"))
    return sorted(found)


def is_same_file(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def is_inside(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def relative_name(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()
