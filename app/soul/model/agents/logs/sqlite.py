"""Read another program's database: read-only, and only its transcript tables."""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from soul.model.agents.logs.reader import Log, LogError, file_logs

WAIT_SECONDS = 2.0
MAGIC = b"SQLite format 3\0"

_HARMLESS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_TRANSACTION)


@contextmanager
def reading(path: str, tables: Collection[str]) -> Iterator[sqlite3.Connection]:
    """Open a database for these tables only, since the same files hold logins."""

    def authorize(action: int, table: str | None, *_: str | None) -> int:
        readable = action == sqlite3.SQLITE_READ and (table in tables or table == "sqlite_master")
        return sqlite3.SQLITE_OK if readable or action in _HARMLESS else sqlite3.SQLITE_DENY

    # No journal means no writer, and an ordinary reader would leave files in the agent's folder.
    in_use = any(Path(path + suffix).exists() for suffix in ("-wal", "-journal"))
    address = f"{Path(path).absolute().as_uri()}?mode=ro{'' if in_use else '&immutable=1'}"
    try:
        with closing(sqlite3.connect(address, timeout=WAIT_SECONDS, uri=True)) as connection:
            connection.text_factory = lambda data: data.decode("utf-8", "replace")
            connection.set_authorizer(authorize)
            connection.execute("BEGIN")
            yield connection
    except sqlite3.Error as error:
        raise LogError("{cause}", cause=str(error)) from error


def table_names(connection: sqlite3.Connection) -> set[str]:
    return {row[0] for row in connection.execute("SELECT name FROM sqlite_master")}


def columns(connection: sqlite3.Connection, table: str) -> set[str]:
    return {
        column[0] for column in connection.execute(f"SELECT * FROM {table} LIMIT 0").description
    }


class SessionLists:
    """The sessions in databases, listed again only when a file has changed."""

    def __init__(self, list_sessions: Callable[[str], list[Log]]) -> None:
        self._list_sessions = list_sessions
        self._known: dict[str, tuple[object, list[Log]]] = {}

    def __call__(self, paths: Iterable[str]) -> Iterator[Log]:
        """List the sessions. A file that cannot be listed is one log, whose reading says why."""
        for file in file_logs(paths):
            journals = [(log.size, log.modified) for log in file_logs([f"{file.path}-wal"])]
            stamp = (file.signature, journals)
            if file.size and self._known.get(file.path, [None])[0] != stamp:
                try:
                    self._known[file.path] = (stamp, self._list_sessions(file.path))
                except LogError:
                    yield file._replace(size=0)
                    continue
            yield from self._known[file.path][1] if file.size else ()
