"""The little that undo keeps of an agent's settings file, which may hold credentials."""

import re
from pathlib import Path

from soul.model.projects.joins import JOINS_FILE
from soul.model.storage.last_good import GUARDS_FILE

SETTINGS_ENDINGS = (".toml", ".json", ".jsonc", ".json5")

_PIECES = re.compile(rb"\w+|\W")
_SETTING_NAME = re.compile(rb"""\w+["']?[ \t]*[:=][ \t]*\Z""")
_LONGEST_NAME = 80


def is_settings(path: Path) -> bool:
    return path.suffix.lower() in SETTINGS_ENDINGS and path.name not in (GUARDS_FILE, JOINS_FILE)


def excerpts(before: bytes | None, after: bytes | None) -> tuple[bytes | None, bytes | None]:
    """The stretch that differs, before and after. A changed value comes with its name."""
    if before is None or after is None:
        return before, after
    old, new = _PIECES.findall(before), _PIECES.findall(after)
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    named = _SETTING_NAME.search(b"".join(old[:head])[-_LONGEST_NAME:])
    name = named[0] if named else b""
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    return name + b"".join(old), name + b"".join(new)


def places_of(excerpt: bytes | None, file: bytes | None) -> list[tuple[int, int]]:
    """A limit of 6000 is not found in one of 60000."""
    pattern = re.escape(excerpt or b"") + rb"(?!(?<=\w)\w)"
    return [found.span() for found in re.finditer(pattern, file or b"")]


def _shared_start(old: list[bytes], new: list[bytes]) -> int:
    differing = (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(old), len(new)))
