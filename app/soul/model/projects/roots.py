"""Which project a folder belongs to, however Windows, WSL, Git Bash or Cygwin write it."""

import os
import posixpath
import re
from collections.abc import Callable, Collection
from itertools import takewhile
from pathlib import Path

from soul.model.agents import claude
from soul.model.agents.spec import SHARED_FILE
from soul.model.base.git_files import git_folder, main_checkout
from soul.model.base.paths import exists, find_file, is_file, is_folder, through_text_link

ON_A_DRIVE = r"(?i)(?:(?://[?.]/|/)?([a-z]):|(?:/mnt|/cygdrive)?/([a-z]))(/.*)?"
IN_WSL = r"(?i)//(?:\?/UNC/)?wsl(?:\$|\.localhost)/[^/]+(/.*)"
# A project's memory is the first of these that it has.
MEMORY_FILES = (SHARED_FILE, claude.OWN_FILE, claude.NESTED_FILE)

THIRD_PARTY = {"node_modules", "vendor", "third_party", ".worktrees", "worktrees"}
STATE_FILE_NAME = "SESSION_STATE.md"


def native(folder: Path) -> Path:
    """Write a folder as this system does, if it can reach the folder at all."""
    if is_folder(folder) and folder.anchor == os.sep:
        return folder
    written = _with_slashes(folder)
    if os.name != "nt" and re.fullmatch(IN_WSL, str(folder).replace("\\", "/")):
        folder = Path(written)
    if (drive := re.fullmatch(ON_A_DRIVE, written)) and not is_folder(folder):
        letter = (drive[1] or drive[2]).lower()
        top = f"{letter}:" if os.name == "nt" else f"/mnt/{letter}"
        if is_folder(reachable := Path(top + (drive[3] or "/"))):
            return reachable
    return folder


def windows_form(folder: Path) -> str | None:
    """Give one spelling for a folder on a Windows drive. None for other folders."""
    drive = re.fullmatch(ON_A_DRIVE, _with_slashes(folder))
    return f"{drive[1] or drive[2]}:{drive[3] or ''}".casefold() if drive else None


def _with_slashes(folder: Path) -> str:
    written = str(folder).replace("\\", "/")
    in_wsl = re.fullmatch(IN_WSL, written)
    return posixpath.normpath(in_wsl[1] if in_wsl else written.replace("//./", "//?/"))


def find_root(
    folder: Path, home: Path, added: Collection[Path], main_clone: Callable[[Path], Path]
) -> Path:
    """The nearest added project or repository, else the nearest folder with a memory file."""
    if not folder.is_absolute():  # from another system's logs
        return folder
    upward = upward_from(folder, home)
    for at, candidate in enumerate(upward):
        if candidate in added:
            return candidate
        if exists(candidate / ".git"):
            root = main_checkout(candidate)
            # A subfolder that was added in one checkout is a project in all of them.
            main = main_clone(root) if at else root
            inner = (place.relative_to(candidate) for place in upward[:at])
            return next((root / name for name in inner if main / name in added), root)
    return next((inner for inner in upward if existing_memory_file(inner)), folder)


def upward_from(folder: Path, home: Path) -> list[Path]:
    """List the folders upward, stopping below `home`, which may be a dotfiles repository."""
    return [folder, *takewhile(lambda parent: not home.is_relative_to(parent), folder.parents[:-1])]


def checkout_around(folder: Path, home: Path) -> Path | None:
    return next(filter(git_folder, upward_from(folder, home)), None)


def existing_memory_file(folder: Path) -> Path | None:
    """AGENTS.md, or failing that CLAUDE.md, in whatever letter case it was saved."""
    paths = (folder / name for name in MEMORY_FILES)
    found = next(filter(None, (find_file(path.parent, path.name) for path in paths)), None)
    return found and through_text_link(found, folder)


def checkout_of(folder: Path, root: Path) -> Path:
    """The worktree that `folder` is in, or else its project's `root`."""
    upward = (folder, *folder.parents)
    return next((f for f in upward if f == root or is_file(f / ".git")), root)


def is_third_party(name: str) -> bool:
    """Whether a file is in a copy of another project, so that its instructions are not for this."""
    return not THIRD_PARTY.isdisjoint(name.split("/")[:-1])
