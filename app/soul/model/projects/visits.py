"""The folders of excluded projects that a hook has run in.

Agents often delete a worktree or a clone before a scan sees it. Its log must stay unread.
"""

import os
from binascii import crc32
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from soul.model.base.git_files import small_text
from soul.model.base.paths import make_private_folder


class Visits:
    """Each is a small file, which needs no lock and no database."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def note(self, key: str, checkout: Path) -> None:
        name = os.fsencode(checkout)
        with suppress(OSError):
            (make_private_folder(self._folder) / f"{key}.{crc32(name):08x}").write_bytes(name)

    def all(self) -> Iterator[tuple[str, Path]]:
        """Each with its repository's key."""
        return ((file.stem, Path(small_text(file))) for file in self._folder.glob("*"))
