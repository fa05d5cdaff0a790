"""Writes to the turns table, keeping the search index in step."""

import json
from collections.abc import Sequence
from sqlite3 import Connection

import msgspec
import zstandard

from soul.model.history.records import Snapshot
from soul.model.history.search import index
from soul.model.storage.database.connection import Database

ROWS_PER_TRANSACTION = 1000


class TurnStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, turn_id: str) -> Snapshot | None:
        rows = self._database.rows("SELECT * FROM turns WHERE id = ?", (turn_id,))
        return Snapshot.from_row(rows[0]) if rows else None

    def save(self, snapshots: Sequence[Snapshot]) -> list[Snapshot]:
        """Add or update turns, and return those that changed anything."""
        with self._database.transaction() as connection:
            writer = _Writer(connection, [snapshot.turn.id for snapshot in snapshots])
            return [snapshot for snapshot in snapshots if writer.save(snapshot)]

    def remove(self, condition: str, parameters: Sequence[object]) -> list[str]:
        """Delete the turns that meet an SQL condition, and return their ids."""
        removed: list[str] = []
        sql = f"SELECT * FROM turns WHERE {condition} LIMIT {ROWS_PER_TRANSACTION}"
        while self._database.rows(sql, parameters):
            with self._database.transaction() as connection:
                for row in connection.execute(sql, parameters).fetchall():
                    _delete(connection, row["serial"], Snapshot.from_row(row))
                    removed.append(row["id"])
        return removed


class _Writer:
    """Saves turns within one transaction."""

    def __init__(self, connection: Connection, ids: list[str]) -> None:
        self._connection = connection
        self._compress = zstandard.ZstdCompressor(level=1).compress
        self._numbers: dict[tuple[str, str], set[int]] = {}
        self._stored = self._among("turns", ids)
        self._forgotten = self._among("forgotten_turns", ids)

    def save(self, new: Snapshot) -> bool:
        turn_id = new.turn.id
        if turn_id in self._stored:
            row = self._connection.execute(
                "SELECT * FROM turns WHERE id = ?", (turn_id,)
            ).fetchone()
            old = Snapshot.from_row(row)
            if not _supersede(old, new):
                return False
            _delete(self._connection, row["serial"], old)
        elif turn_id in self._forgotten:
            return False
        else:
            new.turn.number = self._free_number(new)
            self._stored.add(turn_id)
        self._insert(new)
        return True

    def _among(self, table: str, ids: list[str]) -> set[str]:
        sql = f"SELECT id FROM {table} WHERE id IN (SELECT value FROM json_each(?))"
        return {row[0] for row in self._connection.execute(sql, (json.dumps(ids),))}

    def _free_number(self, new: Snapshot) -> int:
        """A session that goes on in a second log starts counting again."""
        key = (new.turn.session, new.agent)
        if key not in self._numbers:
            sql = "SELECT number FROM turns WHERE session = ? AND agent = ?"
            self._numbers[key] = {row[0] for row in self._connection.execute(sql, key)}
        taken = self._numbers[key]
        number = max(taken) + 1 if new.turn.number in taken else new.turn.number
        taken.add(number)
        return number

    def _insert(self, new: Snapshot) -> None:
        turn = new.turn
        identity = (turn.id, new.agent, turn.session, turn.number, new.project, turn.started)
        digest = (new.tokens, new.summary, "\n".join(new.insights), new.rewritten)
        serial = self._connection.execute(
            "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*identity, *digest, self._compress(msgspec.json.encode(turn))),
        ).lastrowid
        self._connection.execute(
            "INSERT INTO turn_index (rowid, asked, answered) VALUES (?, ?, ?)",
            (serial, *index.columns(turn, new.model_summary)),
        )


def _supersede(old: Snapshot, new: Snapshot) -> bool:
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


def _delete(connection: Connection, serial: int, old: Snapshot) -> None:
    connection.execute(
        "INSERT INTO turn_index (turn_index, rowid, asked, answered) VALUES ('delete', ?, ?, ?)",
        (serial, *index.columns(old.turn, old.model_summary)),
    )
    connection.execute("DELETE FROM turns WHERE serial = ?", (serial,))
