"""Brings a database to the newest format, all or nothing."""

import sqlite3
from contextlib import closing
from importlib import import_module
from pathlib import Path

from soul.model.base.messages import SoulError
from soul.model.base.text import first_id

# The module format_N turns format N-1 into N. A released one never changes: add another.
NEWEST_FORMAT = 3
COPY_SUFFIX = ".before-upgrade"


def format_of(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > NEWEST_FORMAT:
        raise SoulError(
            "{path} comes from a newer Soul (format {version}) and was left alone. "
            "Update Soul to use it.",
            path=path,
            version=version,
        )
    return version


def upgrade(connection: sqlite3.Connection, path: Path) -> None:
    """Migrate to the current format. A copy stands beside it until that is committed."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        found = format_of(connection, path)  # again, since another process may have been first
        if 0 < found < NEWEST_FORMAT:
            _make_copy(path)
        take_steps(connection, found, NEWEST_FORMAT)
        connection.execute(f"PRAGMA user_version = {NEWEST_FORMAT}")


def take_steps(connection: sqlite3.Connection, old: int, new: int) -> None:
    connection.create_function("first_id", 1, first_id)  # for format 3
    for number in range(old + 1, new + 1):
        for statement in import_module(f"{__package__}.format_{number}").STATEMENTS:
            connection.execute(statement)


def discard_copy(path: Path) -> None:
    """Delete the upgrade's copy, or it would keep what the person later forgets."""
    Path(f"{path}{COPY_SUFFIX}").unlink(missing_ok=True)


def _make_copy(path: Path) -> None:
    # The caller keeps writers out. A file under the copy's name is always whole.
    partial = Path(f"{path}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    try:
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(partial)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            source.backup(copy)
        partial.replace(f"{path}{COPY_SUFFIX}")
    finally:
        partial.unlink(missing_ok=True)
