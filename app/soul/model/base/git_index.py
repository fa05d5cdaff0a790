"""Whether git tracks a file, read from its index without starting git."""

import os
import re
import stat
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from soul.model.base.git_files import git_folder, own_git_folder, small_text
from soul.model.base.paths import file_signature

HEADER_BYTES, STATUS_BYTES, MODE_AT = 12, 40, 24
EXTENDED = 0x40  # in the first byte of an entry's flags


def is_tracked(path: Path, top: Path) -> bool | None:
    """None if that cannot be told. Letter case does not count, since it may not on this disk."""
    return _is_listed(path, top, only_links=False)


def is_tracked_as_link(path: Path, top: Path) -> bool | None:
    """Whether git has a symlink there, whatever is on the disk. None if that cannot be told."""
    return _is_listed(path, top, only_links=True)


def _is_listed(path: Path, top: Path, *, only_links: bool) -> bool | None:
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
    """Read again for each `signature`."""
    entries = _entries(index.read_bytes(), hash_bytes)
    names = (name for name, mode in entries if not only_links or stat.S_ISLNK(mode))
    return _folded(os.fsdecode(b"\0".join((b"", *names, b""))))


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
    """It, and where it ends."""
    number = -1
    for at in range(start, start + 4):
        number = (number + 1) << 7 | index[at] & 0x7F
        if index[at] < 0x80:
            return number, at + 1
    raise ValueError("longer than any name")


def _folded(names: str) -> str:
    return unicodedata.normalize("NFC", names).casefold()
