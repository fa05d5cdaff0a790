"""Whether git tracks or ignores a file, judged without starting git."""

import os
import re
import stat
import unicodedata
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from soul.model.base.git_files import git_folder, own_git_folder, small_text
from soul.model.base.paths import decode_names, file_signature

HEADER_BYTES, STATUS_BYTES, MODE_AT = 12, 40, 24
EXTENDED = 0x40  # in the first byte of an entry's flags


def is_ignored(path: Path, top: Path, lists: Iterable[Path]) -> bool:
    """Whether git ignores a path, by each .gitignore and by the checkout-wide `lists`."""
    folders = (folder for folder in path.parents if folder.is_relative_to(top))
    sources = [*((top, file) for file in lists), *((at, at / ".gitignore") for at in folders)]
    return any(
        ignores(rule, path.relative_to(folder).parts)
        for folder, file in sources
        for rule in ignore_rules(small_text(file))
    )


def ignore_rules(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line[:1] not in ("", "#", "!")]


def ignores(rule: str, parts: tuple[str, ...]) -> bool:
    rule = re.sub(r"^\*\*/(?=[^/]*/?$)", "", rule)
    pattern = rule.strip("/").replace("**/", "*")
    if "/" not in pattern and not rule.startswith("/"):
        return any(fnmatchcase(part, pattern) for part in parts)
    path = "/".join(parts)
    return fnmatchcase(path, pattern) or fnmatchcase(f"{path}/", f"{pattern.removesuffix('/*')}/*")


def is_tracked(path: Path, top: Path, *, only_links: bool = False) -> bool | None:
    """Whether the repository at `top` tracks a file. None if its index cannot be read."""
    own, shared = own_git_folder(top), git_folder(top)
    if not (own and shared and os.path.isfile(own / "HEAD")):
        return None
    is_sha256 = re.search(r"(?i)objectformat\s*=\s*sha256", small_text(shared / "config"))
    indexes = filter(os.path.isfile, (own / "index", *own.glob("sharedindex.*")))
    try:
        hash_bytes = 32 if is_sha256 else 20
        listings = [_listing(at, file_signature(at), hash_bytes, only_links) for at in indexes]
    except (OSError, ValueError, IndexError):
        return None
    line = _folded(f"\0{path.relative_to(top).as_posix()}\0")
    return any(line in listing for listing in listings)


@lru_cache(maxsize=8)
def _listing(index: Path, signature: str, hash_bytes: int, only_links: bool) -> str:
    """Read the names in git's index, anew for each `signature`."""
    entries = _entries(index.read_bytes(), hash_bytes)
    names = (name for name, mode in entries if not only_links or stat.S_ISLNK(mode))
    return _folded(decode_names(b"\0".join((b"", *names, b""))))


def _entries(index: bytes, hash_bytes: int) -> Iterator[tuple[bytes, int]]:
    """Yield each file's name and mode."""
    version, count = int.from_bytes(index[4:8]), int.from_bytes(index[8:12])
    if index[:4] != b"DIRC" or version not in (2, 3, 4):
        raise ValueError("not an index that Soul knows")
    entry, name = HEADER_BYTES, b""
    for _ in range(count):
        mode = int.from_bytes(index[entry + MODE_AT : entry + MODE_AT + 4]) & 0xFFFF
        flags = entry + STATUS_BYTES + hash_bytes
        start = flags + (4 if index[flags] & EXTENDED else 2)
        if version == 4:  # a name says how much to drop from the one before
            dropped, start = _number_at(index, start)
            end = index.index(0, start)
            name, entry = name[: len(name) - dropped] + index[start:end], end + 1
        else:  # an entry is padded to a multiple of eight bytes
            end = index.index(0, start)
            name, entry = index[start:end], end + 8 - (end - entry) % 8
        yield name, mode


def _number_at(index: bytes, start: int) -> tuple[int, int]:
    """Read one variable-length number; return it and the offset after it."""
    number = -1
    for at in range(start, start + 4):
        number = (number + 1) << 7 | index[at] & 0x7F
        if index[at] < 0x80:
            return number, at + 1
    raise ValueError("longer than any name")


def _folded(names: str) -> str:
    return unicodedata.normalize("NFC", names).casefold()
