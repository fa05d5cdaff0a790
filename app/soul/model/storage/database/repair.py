"""Replaces the content of a damaged database with what can be salvaged from it.

The file itself stays, and the new content goes into it as one SQLite transaction. So a kill leaves
the old content or the new, and every open connection sees the new one with its next statement.
"""

import mmap
import os
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from soul.model.base.messages import SoulError
from soul.model.storage.database import forgotten
from soul.model.storage.database.pages import HEADER_BYTES, Pages, fresh_header
from soul.model.storage.database.salvage import format_in, salvage
from soul.model.storage.database.upgrade import format_of


class Repair:
    """Rebuilds a damaged database. The caller keeps other repairs out."""

    def __init__(self, path: Path, wait_seconds: float, usual_page_size: int) -> None:
        self._path = path
        self._copy = Path(f"{path}.damaged-partial")
        self._scratch = Path(f"{path}.damaged-salvage")
        self._wait_seconds = wait_seconds
        self._usual_page_size = usual_page_size
        self._is_whole: bool | None = None

    def run(self, kept: Path) -> bool:
        """Leaves the damaged content at `kept`, and says whether every row was saved."""
        old_header = b"" if self._has_header() else self._replace_header()
        try:
            for file in (self._copy, self._scratch):
                file.unlink(missing_ok=True)
                file.touch(0o600)
            with closing(self._open_damaged()) as damaged, closing(_open_new(self._scratch)) as new:
                self._swap(damaged, new)
                with self._copy.open("r+b") as copy:
                    copy.write(old_header)
                self._copy.replace(kept)
                damaged.execute("PRAGMA busy_timeout = 0")
                with suppress(sqlite3.OperationalError):  # the log is as large as the file by now
                    damaged.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            for file in (self._copy, self._scratch):
                file.unlink(missing_ok=True)
        return bool(self._is_whole)

    def _swap(self, damaged: sqlite3.Connection, new: sqlite3.Connection) -> None:
        """Put the salvaged database in the damaged one's place, with SQLite's backup.

        A backup locks its target from its first page to its last, and follows its source. So the
        salvage runs after the first page, and nobody can write what it would miss.
        """
        format_of(damaged, self._path)
        (page_size,) = damaged.execute("PRAGMA page_size").fetchone()
        new.executescript(f"PRAGMA page_size = {page_size}; CREATE TABLE second_page (unused)")
        deadline = time.monotonic() + self._wait_seconds

        def after_each_page(status: int, *_: int) -> None:
            if status == sqlite3.SQLITE_OK and self._is_whole is None:
                self._is_whole = self._fill(new)
            elif status == sqlite3.SQLITE_BUSY and time.monotonic() > deadline:
                raise SoulError("Another Soul process is busy writing. Try again.")

        new.backup(damaged, pages=1, progress=after_each_page)

    def _fill(self, new: sqlite3.Connection) -> bool:
        with closing(self._open_damaged()) as damaged, closing(_open_new(self._copy)) as copy:
            damaged.backup(copy)  # page by page, with those that are still in the log
        with self._copy.open("rb") as file, _mapped(file.fileno()) as image, new:
            pages = Pages(image, self._usual_page_size)
            found = format_in(pages)
            new.execute("BEGIN")
            new.execute("DROP TABLE second_page")
            new.execute(f"PRAGMA user_version = {found}")
            is_whole = salvage(pages, new, found)
            forgotten.join_lists(new, self._path)
            _have_work_redone(new, is_whole)
        return is_whole

    def _open_damaged(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=self._wait_seconds, isolation_level=None)
        connection.execute("PRAGMA writable_schema = ON")  # or it refuses a file that was cut short
        return connection

    def _has_header(self) -> bool:
        try:
            with closing(self._open_damaged()) as damaged:
                format_of(damaged, self._path)
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError):  # busy, say
                raise
            return False
        return True

    def _replace_header(self) -> bytes:
        """Write a fresh header, which SQLite needs to lock the file, and give the old one."""
        # On POSIX, closing a file drops all of this process's locks on it, other threads' too.
        descriptor = os.open(self._path, os.O_RDWR | getattr(os, "O_BINARY", 0))
        with os.fdopen(descriptor, "r+b", closefd=os.name == "nt") as file:
            image = file.read()
            pages = Pages(image, self._usual_page_size)
            cookie = int.from_bytes(os.urandom(3))  # so that no connection trusts its old schema
            file.seek(0)
            file.write(fresh_header(pages.size, format_in(pages), cookie))
        return image[:HEADER_BYTES]


def _open_new(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None)
    connection.execute("PRAGMA journal_mode = MEMORY")
    return connection


def _mapped(descriptor: int) -> mmap.mmap:
    return mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)


def _have_work_redone(new: sqlite3.Connection, is_whole: bool) -> None:
    """After a loss, the logs are read again and the stored turns are searched for rules again."""
    if not is_whole:
        new.execute("DELETE FROM logs")
    if new.execute("SELECT 1 FROM sqlite_master WHERE name = 'facts'").fetchone():
        new.execute("DELETE FROM facts WHERE name = 'search index'")
        new.execute("UPDATE facts SET value = random() WHERE name = 'identity'")
        if not is_whole:
            new.execute("UPDATE facts SET value = 0 WHERE name IN ('detector', 'likeness')")
