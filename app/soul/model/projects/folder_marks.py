"""Knows a folder again without git: after a move, or after its repository was replaced."""

import os
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

from soul.model.base.paths import is_folder
from soul.model.base.records import Record

MOST_ENTRIES = 200


class FolderMark(Record, frozen=True):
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
