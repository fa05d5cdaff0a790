"""What the person has excluded. Every reader of history asks `Exclusion.covers`."""

import os
from binascii import crc32
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from soul.model.base.git_files import small_text
from soul.model.base.paths import make_private_folder
from soul.model.projects.clones import Clones
from soul.model.projects.roots import upward_from, windows_form
from soul.model.projects.worktrees import may_be_worktree


class Visits:
    """The folders of excluded projects that a hook has run in, each as a small file.

    Agents often delete a worktree or a clone before a scan sees it. Its log must stay unread.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def note(self, key: str, checkout: Path) -> None:
        name = os.fsencode(checkout)
        with suppress(OSError):
            (make_private_folder(self._folder) / f"{key}.{crc32(name):08x}").write_bytes(name)

    def all(self) -> Iterator[tuple[str, Path]]:
        """Yield each folder with its repository's key."""
        return ((file.stem, Path(small_text(file))) for file in self._folder.glob("*"))


class Exclusion:
    """Tells which folders are excluded, by the clones as last seen, waiting for no drive."""

    def __init__(
        self, roots: Collection[Path], clones: Clones, folders: Mapping[str, Path], home: Path
    ) -> None:
        # `roots` are the excluded projects' folders, and `folders` has each clone's, by id.
        self.roots = set(roots)
        self._folders = folders
        self._home = home
        known = [clones.by_path[root] for root in roots if root in clones.by_path]
        self._bare = {clone.path for clone in known if clone.is_bare}
        self._worktrees = {tree for clone in known for tree in clone.worktrees}
        self._windows_forms = tuple(f"{form}/" for form in map(windows_form, roots) if form)

    def covers(self, folder: Path) -> bool:
        """Whether it is in an excluded project, or is gone and may have been a worktree of one."""
        if not self.roots:
            return False
        _, *outer = upward_from(folder, self._home)
        return (
            folder in self.roots
            or any(place in self.roots or place in self._worktrees for place in outer)
            or f"{windows_form(folder)}/".startswith(self._windows_forms)
            or any(may_be_worktree(folder, r, is_bare=r in self._bare) for r in self.roots)
        )

    @cached_property
    def clone_ids(self) -> frozenset[str]:
        return frozenset(one for one, folder in self._folders.items() if self.covers(folder))
