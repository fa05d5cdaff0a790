"""What a repository and its folder say about themselves, read without starting git."""

import os
import re
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct

from soul.model.base.git_files import git_folder, small_text
from soul.model.base.paths import is_folder, real_path
from soul.model.base.records import Record
from soul.model.base.text import tag

MOST_ENTRIES = 200
# Made with the repository and then left alone, so their time survives a move but not a new clone.
BIRTHMARKS = ("description", "objects/info")
REMOTE_URL = r'(?im)^\s*\[remote "(.*)"\][^[]*?^\s*url\s*=\s*"?(.*?)"?\s*$'
HOSTED_URL = r"(?!file:)[\w+.-]+://|[^/\\]{2,}:(?!//)"
# These leave the same of a repository's ssh and https addresses, and no credentials.
URL_REWRITES = (
    # A path in an account's home folder differs from one account to the next.
    (r"^(?:ssh://)?(?!git@|org-\d+@|.*:v3/)([\w.-]+)@([^/:]+)(?::(?![/\d])~?|/~)/?", r"\2/~\1/"),
    (r"^https?://(?:.*@)?([^/:]*):(?!80/|443/)(\d+)/", r"\1/\2/"),  # another port, another server
    (r"^[\w+.-]+://(?:.*@)?([^/:]*)(?::\d*)?", r"\1"),
    (r"^(?:.*@)?([^/:]*):/?", r"\1/"),
    (r"[?#].*|^(?:www|ssh|altssh)\.|(?<=/)(?:v3|scm|_git)/", ""),
    (r"^(github|gitlab)\.com[-_][\w-]+/", r"\1.com/"),  # an alias for ssh
    (r"(?:\.git)?/*$", ""),
)


class FolderMark(Record, frozen=True):
    """Knows a folder again without git: after a move, or after its repository was replaced."""

    inode: str = ""  # with its device
    seen_at: int = 0  # in nanoseconds

    def fits(self, folder: Path) -> bool:
        """Whether this is the folder that was marked.

        A new folder often gets a deleted one's inode, but holds nothing from before the mark.
        """
        with suppress(OSError):
            if self.inode and self.inode == inode_of(folder):
                with os.scandir(folder) as entries:
                    found = (e.stat(follow_symlinks=False) for e in islice(entries, MOST_ENTRIES))
                    return any(status.st_ctime_ns < self.seen_at for status in found)
        return False

    def renewed(self, folder: Path) -> "FolderMark":
        """A mark of the folder that is there now, which is this one if it still serves."""
        inode = inode_of(folder)
        if not inode or self.fits(folder) or (inode == self.inode and is_empty(folder)):
            return self
        return FolderMark(inode, time.time_ns())  # the system's clock, as files' times are


def inode_of(folder: Path) -> str:
    with suppress(OSError, ValueError):
        if is_folder(folder):
            status = folder.stat()
            return f"{status.st_dev}:{status.st_ino}"
    return ""


def is_empty(folder: Path) -> bool:
    return is_folder(folder) and not any(folder.glob("*"))


class Checkout(Struct, frozen=True):
    git: Path  # the folder that all of its worktrees share
    created_ns: int  # when that was made; 0 if there is no telling
    copied: int  # when it was copied with its times kept, as by `cp -a`; 0 for the original
    remote: str  # a tag of the hosted remote, which holds nothing of the address but its name
    source: Path | None  # the remote, if that is a folder


def read_checkout(folder: Path) -> Checkout | None:
    git = git_folder(folder)
    if git is None:
        return None
    urls = _remote_urls(git)
    if addresses := sorted({_address(url) for url in urls if re.match(HOSTED_URL, url)}):
        remote = tag(addresses[0].rpartition("/")[2], " ".join(addresses))
        return Checkout(git, *_birth(git), remote, None)
    source = folder / urls[0].removeprefix("file://") if urls else None
    return Checkout(git, *_birth(git), "", source)


def was_cloned(git: Path) -> bool:
    return bool(re.match(r"[^\t\n]*\tclone: ", small_text(git / "logs/HEAD")))


def worktrees(git: Path) -> list[Path]:
    """The worktrees that git lists. One that was deleted by hand is listed until it is pruned."""
    pointers = sorted(git.glob("worktrees/*/gitdir"))
    return [real_path(file.parent / small_text(file).strip()).parent for file in pointers]


def has_branches(git: Path) -> bool:
    return any(git.glob("refs/heads/*")) or (git / "packed-refs").exists()


def branches(git: Path) -> set[str]:
    """The local branches, and deleted ones that were once merged or checked out."""
    heads = git / "refs" / "heads"
    loose = (file.relative_to(heads).as_posix() for file in heads.rglob("*") if file.is_file())
    packed = re.findall(r" refs/heads/(.+)", small_text(git / "packed-refs"))
    logged = re.findall(
        r"\t(?:merge|checkout: moving from) ([^\s:]+)", small_text(git / "logs/HEAD")
    )
    return {*loose, *packed, *logged}


def _address(url: str) -> str:
    address = url.lower()
    for pattern, replacement in URL_REWRITES:
        address = re.sub(pattern, replacement, address)
    return address


def _remote_urls(git: Path) -> list[str]:
    """Read the address of `origin`, or else of every remote: one may be a template."""
    urls: dict[str, str] = dict(re.findall(REMOTE_URL, small_text(git / "config")))
    return [*filter(None, [urls["origin"]] if "origin" in urls else urls.values())]


def _birth(git: Path) -> tuple[int, int]:
    """When the repository was made and when it was copied. A copy can fake only the first."""
    for name in BIRTHMARKS:
        with suppress(OSError):
            status = (git / name).stat()
            is_copy = status.st_ctime_ns > status.st_mtime_ns
            return status.st_mtime_ns, status.st_ctime_ns if is_copy else 0
    return 0, 0
