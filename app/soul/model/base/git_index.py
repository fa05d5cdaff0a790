"""Whether git tracks a file, read from its index without starting git."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from soul.model.base.git_files import git_folder, own_git_folder, small_text
from soul.model.base.paths import file_signature

HEADER_BYTES, STATUS_BYTES = 12, 40
EXTENDED = 0x40  # in the first byte of an entry's flags


def is_tracked(path: Path, top: Path) -> bool | None:
    """None if that cannot be told. Letter case does not count, since it may not on this disk."""
    own, shared = own_git_folder(top), git_folder(top)
    if not (own and shared and os.path.isfile(own / "HEAD")):
        return None
    is_sha256 = re.search(r"(?i)objectformat\s*=\s*sha256", small_text(shared / "config"))
    indexes = filter(os.path.isfile, (own / "index", *own.glob("sharedindex.*")))
    try:
        listings = [_listing(at, file_signature(at), 32 if is_sha256 else 20) for at in indexes]
    except (OSError, ValueError, IndexError):
        return None
    line = _folded(f"\0{path.relative_to(top).as_posix()}\0")
    return any(line in listing for listing in listings)


@lru_cache(maxsize=8)
def _listing(index: Path, signature: str, hash_bytes: int) -> str:
    """Read again for each `signature`."""
    return _folded(os.fsdecode(b"\0".join((b"", *_names(index.read_bytes(), hash_bytes), b""))))


def _names(index: bytes, hash_bytes: int) -> Iterator[bytes]:
    version, count = int.from_bytes(index[4:8]), int.from_bytes(index[8:12])
    if index[:4] != b"DIRC" or version not in (2, 3, 4):
        raise ValueError("not an index that Soul knows")
    entry, name = HEADER_BYTES, b""
    for _ in range(count):
        flags = entry + STATUS_BYTES + hash_bytes
        start = flags + (4 if index[flags] & EXTENDED else 2)
        if version == 4:  # a name says how much to drop from the one before
            dropped, start = _number_at(index, start)
            end = index.index(0, start)
            name, entry = name[: len(name) - dropped] + index[start:end], end + 1
        else:  # an entry is padded to a multiple of eight bytes
            end = index.index(0, start)
            name, entry = index[start:end], end + 8 - (end - entry) % 8
        yield name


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
