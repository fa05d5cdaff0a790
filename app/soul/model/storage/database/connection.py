"""Soul's SQLite store: history, candidates, decisions and the undo journal."""

import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import make_private_folder, refuse_name
from soul.model.storage.database import forgotten
from soul.model.storage.database.upgrade import NEWEST_FORMAT, discard_copy, format_of, upgrade
from soul.model.storage.notices import Notices

Result = TypeVar("Result")
Parameters = Sequence[object] | Mapping[str, object]

WAIT_SECONDS, HURRIED_WAIT_SECONDS = 30.0, 1.0  # for another writer
CACHE_KILOBYTES = 512  # for each of the window's threads; the system caches the file anyway
PAGE_BYTES = 8192  # a turn's row is over 1 KB, so a seventh of the usual 4 KB page stays empty
SHARED_MEMORY_BYTES = 32 * 1024
ROWS_PER_FETCH = 100
DAMAGE_TOPIC = "database"
DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
IN_LIST = "IN (SELECT value FROM json_each(?))"  # takes what `as_list` gives
GARBLED_TEXT = "Could not decode to UTF-8"  # Python's own complaint, which has no code


class DatabaseDamagedError(SoulError):
    """The database has been repaired, so the same call can be tried again."""


class _ThreadState(threading.local):
    connection: sqlite3.Connection | None = None
    inode = 0
    is_writing = False  # inside `transaction`


class Database:
    """The SQLite database, opened on first use in each thread. Failures are `SoulError`s.

    Damage is repaired where it is met, while `repair_lock` keeps other repairs out. A `hurried` one
    only reads turns: it hardly waits, and leaves damage and an older format to the others.
    """

    def __init__(
        self,
        path: Path,
        notices: Notices,
        clock: Callable[[], float],
        repair_lock: Callable[[], AbstractContextManager[None]],
        *,
        hurried: bool,
    ) -> None:
        self.path = path
        self.wait_seconds = HURRIED_WAIT_SECONDS if hurried else WAIT_SECONDS
        self._hurried = hurried
        self._notices = notices
        self.clock = clock
        self._repair_lock = repair_lock
        self._repair_mark = Path(f"{path}.needs-repair")
        self._thread = _ThreadState()

    def rows(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        return self._run_alone(lambda connection: connection.execute(sql, parameters).fetchall())

    def stream(self, sql: str, parameters: Parameters = ()) -> Iterator[sqlite3.Row]:
        """Yield rows one at a time, for a caller that may stop early."""
        with closing(self.execute(sql, parameters)) as cursor:
            while rows := self._run(lambda _: cursor.fetchmany(ROWS_PER_FETCH)):
                yield from rows

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def execute(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        return self._run_alone(lambda connection: connection.execute(sql, parameters))

    def execute_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        self._run(lambda connection: connection.executemany(sql, rows))

    def fact(self, name: str) -> Any:
        """Read a note about the whole store, such as the version that last went over it."""
        return self.value("SELECT value FROM facts WHERE name = ?", (name,))

    def set_fact(self, name: str, value: int | str) -> None:
        self.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Open a transaction, or join the one that is open."""
        connection = self._connection()
        if connection.in_transaction:
            yield connection
            return
        self._thread.is_writing = True
        try:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error
        finally:
            self._thread.is_writing = False

    def prepare_for_logs(self) -> None:
        """Repair the damage that a hook has met, and make sure of what has been forgotten."""
        self._repair_if_marked()
        if not self._run_alone(lambda connection: forgotten.is_in_step(connection, self.path)):
            with self.transaction() as connection:
                forgotten.join_lists(connection, self.path)

    def finish_forgetting(self) -> None:
        """Record the forgotten ids a second time, and delete the copies that repairs have left."""
        self.prepare_for_logs()
        with self._repair_lock():
            for copy in self.path.parent.glob(f"{self.path.name}.damaged-*"):
                copy.unlink()

    def close(self) -> None:
        """Close this thread's connection. The next call opens a new one."""
        connection, self._thread.connection = self._thread.connection, None
        if connection:
            connection.close()

    def _run_alone(self, call: Callable[[sqlite3.Connection], Result]) -> Result:
        # A statement outside a transaction is run again after a repair.
        connection = self._thread.connection
        is_alone = not (connection and connection.in_transaction)
        try:
            return self._run(call)
        except DatabaseDamagedError:
            if is_alone:
                return self._run(call)
            raise

    def _run(self, call: Callable[[sqlite3.Connection], Result]) -> Result:
        connection = self._connection()
        try:
            return call(connection)
        except UnicodeEncodeError as error:
            refuse_name(error)
            raise
        except sqlite3.DatabaseError as error:
            if self._thread.is_writing:
                raise  # `transaction` explains it, once it has rolled back
            raise self._explain(error) from error

    def _connection(self) -> sqlite3.Connection:
        connection = self._thread.connection
        if connection and (connection.in_transaction or self._is_same_file()):
            return connection
        self.close()
        self._repair_if_marked()
        try:
            return self._open()
        except DatabaseDamagedError:
            return self._open()

    def _is_same_file(self) -> bool:
        # The person may have deleted it, or put a backup in its place.
        try:
            return self.path.stat().st_ino == self._thread.inode
        except OSError:
            return False

    def _open(self) -> sqlite3.Connection:
        try:
            if not self.path.exists():  # a touch would drop this process's locks on an open file
                make_private_folder(self.path.parent)
                self.path.touch(0o600)
            self._thread.inode = self.path.stat().st_ino
            connection = sqlite3.connect(self.path, timeout=self.wait_seconds, isolation_level=None)
            self._thread.connection = connection
            connection.row_factory = sqlite3.Row
            self._upgrade(connection)
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute(f"PRAGMA cache_size = -{CACHE_KILOBYTES}")
        except (sqlite3.DatabaseError, OSError, SoulError) as error:
            self.close()
            if isinstance(error, SoulError):
                raise
            raise self._explain(error) from error
        return connection

    def _upgrade(self, connection: sqlite3.Connection) -> None:
        found = format_of(connection, self.path)
        if self._hurried and found:
            return
        if found < NEWEST_FORMAT:
            connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")  # only a new file takes it
            self._use_write_ahead_log(connection)
            upgrade(connection, self.path)
        discard_copy(self.path)

    def _use_write_ahead_log(self, connection: sqlite3.Connection) -> None:
        # SQLite does not wait for the lock that this needs, and first runs can be parallel.
        deadline = time.monotonic() + self.wait_seconds
        while True:
            try:
                connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _explain(self, error: Exception) -> SoulError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in DAMAGE_CODES or str(error).startswith(GARBLED_TEXT):
            return self._meet_damage()
        return self._failure(error)

    def _failure(self, error: Exception) -> SoulError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL or self._is_out_of_room():
            return SoulError("Cannot save {path}: the disk is full.", path=self.path)
        return SoulError("Cannot use Soul's database {path}: {cause}.", path=self.path, cause=error)

    def _is_out_of_room(self) -> bool:
        # With no room for its shared memory, SQLite only says "disk I/O error".
        from shutil import disk_usage  # noqa: PLC0415 - it is slow for a hook to import

        with suppress(OSError):
            return disk_usage(self.path.parent).free < SHARED_MEMORY_BYTES
        return False

    def _meet_damage(self) -> SoulError:
        # The mark outlasts a kill, and tells whoever waited for the lock if work is left.
        self.close()
        try:
            self._repair_mark.touch(0o600)
        except OSError as error:
            return self._failure(error)
        if self._hurried:
            return SoulError("Soul's database is damaged. The window or `soul scan` repairs it.")
        self._repair_if_marked()
        return DatabaseDamagedError("Soul's database was damaged and has been repaired. Try again.")

    def _repair_if_marked(self) -> None:
        if self._hurried or not self._repair_mark.exists():
            return
        self.close()
        try:
            with self._repair_lock():
                if self._repair_mark.exists() and self.path.exists():
                    self._repair()
                self._repair_mark.unlink(missing_ok=True)
        except (sqlite3.DatabaseError, OSError) as error:
            raise self._failure(error) from error

    def _repair(self) -> None:
        from soul.model.storage.database.repair import Repair  # noqa: PLC0415 - never in a hook

        kept = Path(f"{self.path}.damaged-{int(self.clock() * 1000)}")
        if Repair(self.path, self.wait_seconds, PAGE_BYTES).run(kept):
            note = Message(
                "Soul's database was damaged and has been repaired. Nothing was lost. "
                "The damaged copy is {path}.",
                path=kept,
            )
        else:
            note = Message(
                "Soul's database was damaged. All that could be read has been kept, and the logs "
                "are read again. Your memory files are untouched. The damaged copy is {path}.",
                path=kept,
            )
        self._notices.post(DAMAGE_TOPIC, note)


def as_list(values: Iterable[object]) -> str:
    """The parameter for `IN (SELECT value FROM json_each(?))`, which takes any number of values."""
    return json.dumps(list(values))
