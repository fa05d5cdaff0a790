"""A second list of the forgotten turns' ids, in a file beside the database.

The logs still hold those turns. With only one list, one bad page would bring them back.
"""

import sqlite3
from contextlib import suppress
from pathlib import Path

SUFFIX = ".forgotten"


def is_in_step(connection: sqlite3.Connection, database: Path) -> bool:
    size = 0
    with suppress(FileNotFoundError):
        size = Path(f"{database}{SUFFIX}").stat().st_size
    sql = "SELECT total(length(CAST(id AS BLOB)) + 1) FROM forgotten_turns"
    return bool(connection.execute(sql).fetchone()[0] == size)


def join_lists(connection: sqlite3.Connection, database: Path) -> None:
    """Copy the forgotten ids between both lists, less those that an import has brought back.

    The caller keeps other writers out.
    """
    path, partial = Path(f"{database}{SUFFIX}"), Path(f"{database}{SUFFIX}.partial")
    with suppress(FileNotFoundError):
        listed = path.read_bytes().decode(errors="replace").split()
        connection.executemany(
            "INSERT OR IGNORE INTO forgotten_turns SELECT :id "
            "WHERE :id NOT IN (SELECT id FROM turns)",
            ({"id": turn} for turn in listed),
        )
    rows = connection.execute("SELECT id FROM forgotten_turns")
    partial.touch(0o600)
    partial.write_bytes("".join(f"{turn}\n" for (turn,) in rows).encode())
    partial.replace(path)
