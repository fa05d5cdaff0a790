"""Writes to the turns table, keeping the search index and the queue in step."""

from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection, Row

import msgspec
import zstandard

from soul.model.history.queue import Fate, TurnQueue
from soul.model.history.recent import OWN_AGENT
from soul.model.history.records import TurnRecord
from soul.model.history.search.indexing import TurnIndex, readable
from soul.model.storage.database.connection import Database, as_list

ROWS_PER_TRANSACTION = 1000


class TurnStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._queue = TurnQueue(database)
        self.index = TurnIndex(database)

    def get(self, turn_id: str) -> TurnRecord | None:
        rows = self._database.rows("SELECT * FROM turns WHERE id = ?", (turn_id,))
        return TurnRecord.from_row(rows[0]) if rows else None

    def readable(self, turn_ids: Sequence[str]) -> dict[str, TurnRecord]:
        """By id. A damaged turn is passed over, so that it holds up no other."""
        return {row["id"]: record for row, record in _decoded(self._rows_of(turn_ids))}

    def save(self, records: Sequence[TurnRecord]) -> list[TurnRecord]:
        """Add or update turns, and return those that changed anything."""
        with self.index.changing() as connection:
            writer = _Writer(connection, self.index, [record.turn.id for record in records])
            saved = [record for record in records if writer.save(record)]
            self._queue.add((r.turn.id for r in saved if r.agent != OWN_AGENT), "stored")
        return saved

    def remove(self, condition: str, parameters: Sequence[object], fate: Fate) -> list[str]:
        """Delete the turns that meet an SQL condition, and return their ids."""
        removed: list[str] = []
        sql = f"SELECT * FROM turns WHERE {condition} LIMIT {ROWS_PER_TRANSACTION}"
        while self._database.rows(sql, parameters):
            with self.index.changing() as connection:
                rows = connection.execute(sql, parameters).fetchall()
                writer = _Writer(connection, self.index, [])
                for row in rows:
                    writer.delete(row["serial"], readable(row))
                self._queue.add((row["id"] for row in rows), fate)
            removed += (row["id"] for row in rows)
        return removed

    def mask_again(self, after: int) -> int | None:
        """Mask the next batch of turns after a serial. Gives its last serial; None at the end."""
        sql = f"SELECT * FROM turns WHERE serial > ? ORDER BY serial LIMIT {ROWS_PER_TRANSACTION}"
        rows = self._database.rows(sql, (after,))
        outdated = [row["id"] for row, record in _decoded(rows) if record.holds_a_secret]
        with self._database.transaction():  # as they are by now
            self.replace([record.rebuilt() for record in self.readable(outdated).values()])
        return rows[-1]["serial"] if rows else None

    def replace(self, records: Sequence[TurnRecord]) -> None:
        """Put other versions in the place of turns that are stored."""
        by_id = {record.turn.id: record for record in records}
        with self.index.changing() as connection:
            writer = _Writer(connection, self.index, [])
            for row, old in _decoded(self._rows_of(list(by_id))):
                if (new := by_id[row["id"]]) != old:
                    writer.delete(row["serial"], old)
                    writer.insert(new)
                    self._queue.add([row["id"]], "stored")

    def _rows_of(self, turn_ids: Sequence[str]) -> list[Row]:
        sql = "SELECT * FROM turns WHERE id IN (SELECT value FROM json_each(?))"
        return self._database.rows(sql, (as_list(turn_ids),))


class _Writer:
    """Saves turns within one transaction."""

    def __init__(self, connection: Connection, index: TurnIndex, ids: list[str]) -> None:
        self._connection = connection
        self._index = index
        self._compress = zstandard.ZstdCompressor(level=1).compress
        self._numbers: dict[tuple[str, str], set[int]] = {}
        self._stored = self._among("turns", ids)
        self._forgotten = self._among("forgotten_turns", ids)

    def save(self, new: TurnRecord) -> bool:
        turn_id = new.turn.id
        if turn_id in self._stored:
            row = self._connection.execute(
                "SELECT * FROM turns WHERE id = ?", (turn_id,)
            ).fetchone()
            old = readable(row)
            if old and not _supersede(old, new):
                return False
            self.delete(row["serial"], old)
        elif turn_id in self._forgotten:
            return False
        else:
            new.turn.number = self._free_number(new)
            self._stored.add(turn_id)
        self.insert(new)
        return True

    def _among(self, table: str, ids: list[str]) -> set[str]:
        sql = f"SELECT id FROM {table} WHERE id IN (SELECT value FROM json_each(?))"
        return {row[0] for row in self._connection.execute(sql, (as_list(ids),))}

    def _free_number(self, new: TurnRecord) -> int:
        """A session that goes on in a second log starts counting again."""
        key = (new.turn.session, new.agent)
        if key not in self._numbers:
            sql = "SELECT number FROM turns WHERE session = ? AND agent = ?"
            self._numbers[key] = {row[0] for row in self._connection.execute(sql, key)}
        taken = self._numbers[key]
        number = max(taken) + 1 if new.turn.number in taken else new.turn.number
        taken.add(number)
        return number

    def insert(self, new: TurnRecord) -> None:
        turn = new.turn
        identity = (turn.id, new.agent, turn.session, turn.number, new.project, turn.started)
        digest = (new.tokens, new.summary, "\n".join(new.insights), new.rewritten)
        serial = self._connection.execute(
            "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*identity, *digest, self._compress(msgspec.json.encode(turn))),
        ).lastrowid
        assert serial
        self._index.add(serial, new)

    def delete(self, serial: int, old: TurnRecord | None) -> None:
        self._index.remove(serial, old)
        self._connection.execute("DELETE FROM turns WHERE serial = ?", (serial,))


def _supersede(old: TurnRecord, new: TurnRecord) -> bool:
    """Make `new` fit the place of `old`, unless it adds nothing. The first session keeps a turn."""
    is_copy = new.turn.copied or new.turn.session != old.turn.session
    if is_copy and new.tokens <= old.tokens and not new.rewritten:
        return False
    new.turn.session, new.turn.number = old.turn.session, old.turn.number
    if new.turn.cwd == old.turn.cwd:
        new.project = old.project or new.project  # a worktree may be gone by now
    if old.rewritten and not new.rewritten and new.tokens == old.tokens:
        new.summary, new.insights, new.rewritten = old.summary, old.insights, True
    return new != old


def _decoded(rows: Iterable[Row]) -> Iterator[tuple[Row, TurnRecord]]:
    return ((row, record) for row in rows if (record := readable(row)))
