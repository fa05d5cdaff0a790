"""Finds the links by which a project reaches outside itself, and those that git left as text."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from soul.model.base import paths
from soul.model.base.git_files import git_folder, small_text
from soul.model.base.git_tracking import is_ignored, is_tracked
from soul.model.base.locations import Locations
from soul.model.base.messages import Message, SoulError

# What a project's link may lead to without asking. The last is as in .cursorrules.
INSTRUCTION_ENDINGS = (".md", ".markdown", ".mdc", ".txt", "rules")
MOST_LINKS = 64  # more than any system follows
UNPACKED_SECONDS = 2


class Symlink(NamedTuple):
    path: Path
    target: Path  # where it leads in the end


class ForeignLinkError(SoulError):
    def __init__(self, link: Symlink) -> None:
        self.link = link
        super().__init__(
            "{cause}",
            cause=Message(
                "{path} is a link to {target}, which the project does not share. It may have come "
                "with the project, so Soul follows it only once you allow that.",
                path=link.path,
                target=link.target,
            ),
        )


def foreign_links(path: Path, locations: Locations) -> Iterator[Symlink]:
    """Yield the links on the way to `path` that a project brought, and that lead out of it."""
    for link, is_last in _links_on_the_way(path):
        # A dotfiles repository in the home folder does not make one project of all that is there.
        home = paths.real_path(locations.home)
        folders = [at for at in link.parents if not home.is_relative_to(at)]
        top = next((at for at in folders if os.path.lexists(at / ".git")), None)
        if top and _is_made_here(link, top):
            continue
        top = top or _top_of_archive(link, folders, is_last)
        if top is None:
            continue
        target, file = paths.real_path(link), paths.real_path(path)
        # Where a folder's link stays inside, a later link that leaves is judged in its turn.
        is_inside = target.is_relative_to(top)
        if not is_inside or (
            file.is_relative_to(top) and not _is_shared(file, path, top, locations)
        ):
            yield Symlink(link, target)


def stand_in_problem(path: Path) -> Message | None:
    """Say why `path` must not be written, if it is a symlink that git checked out as text."""
    path = paths.real_path(path)
    if not paths.is_file(path) or path.stat().st_size >= paths.LONGEST_LINK:
        return None
    target, top = small_text(path).strip(), paths.repository_folders(path.parent)[0]
    if not target or "\n" in target or not paths.exists(top / ".git"):
        return None
    is_link = is_tracked(path, top, only_links=True)
    leads_somewhere = paths.exists(path.parent / target)
    if is_link is None:
        is_link = leads_somewhere and paths.link_written_as_text(path) is not None
    if not is_link or (" " in target and not leads_somewhere):  # the person has replaced the link
        return None
    return stand_in_message(path, target)


def stand_in_message(path: Path, target: str) -> Message:
    return Message(
        "{name} is a link to {target} that git checked out as text. Editing it would break "
        "the link for everyone, so edit {target}.",
        name=path.name,
        target=target,
    )


def _links_on_the_way(path: Path) -> Iterator[tuple[Path, bool]]:
    """Yield each link in its real folder, and whether it stands for the file itself."""
    # ruff: disable[PTH114, PTH118, PTH120]  # this is on every file's way, and Path is slow
    at, ahead, left = "", list(reversed(path.absolute().parts)), MOST_LINKS
    while ahead and left:
        part = ahead.pop()
        at = os.path.dirname(at) if part == ".." else os.path.join(at, part)
        if os.path.islink(at):
            yield Path(at), not ahead
            ahead += reversed(Path(at).readlink().parts)
            at, left = os.path.dirname(at), left - 1
    # ruff: enable[PTH114, PTH118, PTH120]


def _is_made_here(link: Path, top: Path) -> bool:
    # An archive can bring a .git that leaves a link out, but tar gives that an older time.
    status = link.lstat()
    is_unpacked = abs(status.st_ctime - status.st_mtime) > UNPACKED_SECONDS
    return not is_unpacked and is_tracked(link, top) is False


def _top_of_archive(link: Path, folders: list[Path], is_last: bool) -> Path | None:
    """Find the folder that a link outside git came with, as if from an archive.

    A file belongs with its folder, and `.claude` and its like with theirs. A link to any other
    folder is the person's way to a project, such as ~/code.
    """
    hidden = next((at for at in (link, *folders[:3]) if at.name.startswith(".")), None)
    if hidden and hidden.parent in folders:
        return hidden.parent
    return folders[0] if is_last and folders else None


def _is_shared(file: Path, asked: Path, top: Path, locations: Locations) -> bool:
    """Whether `file` is of the kind that was asked for, and no more private than the project."""
    is_alike = file.suffix == asked.suffix != "" or file.name.lower().endswith(INSTRUCTION_ENDINGS)
    if not is_alike or ".git" in map(str.lower, file.relative_to(top).parts):
        return False
    git = git_folder(top)
    lists = [git / "info/exclude", locations.xdg_config / "git/ignore"] if git else []
    return is_tracked(file, top) or not (".local" in file.suffixes or is_ignored(file, top, lists))
