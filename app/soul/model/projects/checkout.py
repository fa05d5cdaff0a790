"""What a repository says about itself, read from its files without starting git."""

import mmap
import re
from binascii import crc32
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from soul.model.base.git_files import git_folder, main_checkout, small_text
from soul.model.base.paths import exists, real_path

# Made with the repository and then left alone, so their time survives a move but not a new clone.
BIRTHMARKS = ("description", "objects/info")
REMOTE_URL = r'(?im)^\s*\[remote "(.*)"\][^[]*?^\s*url\s*=\s*"?(.*?)"?\s*$'
HOSTED_URL = r"(?!file:)[\w+.-]+://|[^/\\]{2,}:(?!//)"
# These leave the same of a repository's ssh and https addresses, and no credentials.
URL_REWRITES = (
    (r"^[\w+.-]+://(?:.*@)?([^/:]*)(?::\d*)?", r"\1"),
    (r"^(?:.*@)?([^/:]*):/?", r"\1/"),
    (r"[?#].*|^(?:www|ssh|altssh)\.|(?<=/)(?:v3|scm|_git)/", ""),
    (r"^(?:\w+[-_])?(github|gitlab)(?:\.com)?(?:[-_][\w-]+)?/", r"\1.com/"),  # an alias for ssh
    (r"(?:\.git)?/*$", ""),
)
MOST_HOPS = 4  # from a clone of a clone to what they all came from
PACK_INDEX_HEADER = 8 + 256 * 4


class Checkout(NamedTuple):
    git: Path  # the folder that all of its worktrees share
    born: int  # when that was made, in nanoseconds; 0 if there is no telling
    remote: str  # a tag, which holds nothing of the address but the repository's name
    source: Path | None  # the remote, if that is a folder

    @property
    def is_hosted(self) -> bool:
        return bool(self.remote) and self.source is None


def read_checkout(folder: Path) -> Checkout | None:
    git = git_folder(folder)
    if git is None:
        return None
    url = _remote_url(git)
    if not url or re.match(HOSTED_URL, url):
        return Checkout(git, _born(git), url and _hosted_tag(url), None)
    source = folder
    for _ in range(MOST_HOPS):
        source = real_path(source / url.removeprefix("file://"))
        source = main_checkout(source.parent if source.name == ".git" else source)
        url = _remote_url(git_folder(source) or source)
        if not url or re.match(HOSTED_URL, url):
            break
    remote = _hosted_tag(url) if re.match(HOSTED_URL, url) else folder_tag(source)
    return Checkout(git, _born(git), remote, source)


def cloned_at(git: Path) -> str:
    """The commit that it started with, if it was made by cloning."""
    first = re.match(r"\w+ (\w+) [^\t\n]*\tclone: ", small_text(git / "logs/HEAD"))
    return first[1] if first else ""


def worktrees(git: Path) -> list[Path]:
    """Git lists one that was deleted by hand until it is pruned."""
    pointers = sorted(git.glob("worktrees/*/gitdir"))
    return [real_path(file.parent / small_text(file).strip()).parent for file in pointers]


def has_branches(git: Path) -> bool:
    return any(git.glob("refs/heads/*")) or (git / "packed-refs").exists()


def branches(git: Path) -> set[str]:
    """Also those that were merged or checked out, and have been deleted since."""
    heads = git / "refs" / "heads"
    loose = (file.relative_to(heads).as_posix() for file in heads.rglob("*") if file.is_file())
    packed = re.findall(r" refs/heads/(.+)", small_text(git / "packed-refs"))
    logged = re.findall(
        r"\t(?:merge|checkout: moving from) ([^\s:]+)", small_text(git / "logs/HEAD")
    )
    return {*loose, *packed, *logged}


def commits_among(git: Path, commits: Collection[str]) -> set[str]:
    """Those that the repository has, loose or in a pack."""
    found = {c for c in commits if exists(git / "objects" / c[:2] / c[2:])}
    for path in git.glob("objects/pack/*.idx") if len(found) < len(commits) else ():
        with (
            suppress(OSError, ValueError),
            path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as index,
        ):
            found.update(commit for commit in commits if _lists(index, bytes.fromhex(commit)))
    return found


def tag(name: str, identity: str) -> str:
    """A file name that people can read, and that is the same on every machine."""
    readable = re.sub(r"[^\w.-]+", "-", name.lower()).strip(".-")[:40] or "project"
    return f"{readable}-{crc32(identity.encode(errors='replace')):08x}"


def name_in(tagged: str) -> str:
    return tagged.rpartition("-")[0]


def folder_tag(folder: Path) -> str:
    return tag(folder.name.removesuffix(".git"), str(folder))


def _hosted_tag(url: str) -> str:
    address = url.lower()
    for pattern, replacement in URL_REWRITES:
        address = re.sub(pattern, replacement, address)
    return tag(address.rpartition("/")[2], address)


def _remote_url(git: Path) -> str:
    """Only one counts, since unrelated repositories may share an `upstream` or a template."""
    urls: dict[str, str] = dict(re.findall(REMOTE_URL, small_text(git / "config")))
    return urls.get("origin", next(iter(urls.values()), "")).replace("\\\\", "\\")


def _born(git: Path) -> int:
    for name in BIRTHMARKS:
        with suppress(OSError):
            return (git / name).stat().st_mtime_ns
    return 0


def _lists(index: mmap.mmap, commit: bytes) -> bool:
    """A pack's index counts its sorted names by their first byte, and then lists them."""

    def end_of(byte: int) -> int:
        count = int.from_bytes(index[8 + 4 * byte : 12 + 4 * byte]) if byte >= 0 else 0
        return PACK_INDEX_HEADER + count * len(commit)

    return index.find(commit, end_of(commit[0] - 1), end_of(commit[0])) >= 0
