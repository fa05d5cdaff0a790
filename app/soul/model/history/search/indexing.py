"""Keeps the search index in step with the stored turns, and builds it again when that is due."""

from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection, Row

from soul.model.base.messages import SoulError
from soul.model.history.queue import TurnQueue
from soul.model.history.records import TurnRecord
from soul.model.history.search import index
from soul.model.storage.database.connection import Database

FACT = "search index"  # its version, followed by the last serial so far while it is being built
ROWS_PER_TRANSACTION = 1000


class TurnIndex:
    """The search index. It holds no text, so only a turn's indexed version can remove it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @property
    def is_current(self) -> bool:
        return bool(self._database.fact(FACT) == index.VERSION)

    def bring_up_to_date(self) -> None:
        """Index what is missing. It resumes after a kill, and processes may share the work."""
        while not self.is_current:
            with self._database.transaction() as connection:
                if not self.is_current:
                    self._build_more(connection)

    @contextmanager
    def changing(self) -> Iterator[Connection]:
        """A transaction in which turns may be added and removed."""
        self.bring_up_to_date()
        with self._database.transaction() as connection:
            self.bring_up_to_date()  # again, since a repair may have come in between
            yield connection
            self.bring_up_to_date()

    def add(self, serial: int, record: TurnRecord) -> None:
        self._database.execute(
            "INSERT INTO turn_index (rowid, asked, answered) VALUES (?, ?, ?)",
            (serial, *index.columns(record.turn, record.model_summary)),
        )

    def remove(self, serial: int, record: TurnRecord | None) -> None:
        """Take a turn out. Without its text, that means building the index again."""
        if record is None:
            self._database.execute("DELETE FROM facts WHERE name = ?", (FACT,))
            return
        self._database.execute(
            "INSERT INTO turn_index (turn_index, rowid, asked, answered) "
            "VALUES ('delete', ?, ?, ?)",
            (serial, *index.columns(record.turn, record.model_summary)),
        )

    def _build_more(self, connection: Connection) -> None:
        version, _, reached = str(self._database.fact(FACT)).partition(" ")
        if version != str(index.VERSION):
            connection.execute("INSERT INTO turn_index (turn_index) VALUES ('delete-all')")
            reached = "0"
        sql = "SELECT * FROM turns WHERE serial > ? ORDER BY serial LIMIT ?"
        rows = connection.execute(sql, (int(reached), ROWS_PER_TRANSACTION)).fetchall()
        for row in rows:
            if record := readable(row):
                self.add(row["serial"], record)
            else:
                self._give_up(row)
        state = f"{index.VERSION} {rows[-1]['serial']}" if rows else index.VERSION
        self._database.set_fact(FACT, state)

    def _give_up(self, row: Row) -> None:
        # The logs are read again, since one of them may still have the turn.
        self._database.execute("DELETE FROM turns WHERE serial = ?", (row["serial"],))
        self._database.execute("DELETE FROM logs")
        TurnQueue(self._database).add([row["id"]], "expired")


def readable(row: Row) -> TurnRecord | None:
    try:
        return TurnRecord.from_row(row)
    except SoulError:
        return None
