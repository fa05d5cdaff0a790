"""Writes to the turns table, keeping the search index and the queue in step."""

from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Row

import msgspec
import zstandard

from soul.model.history.queue import Fate, TurnQueue
from soul.model.history.recent import OWN_AGENT
from soul.model.history.records import TurnRecord
from soul.model.history.search.indexing import TurnIndex, readable
from soul.model.storage.database.connection import IN_LIST, Database, as_list

ROWS_PER_TRANSACTION = 1000
SessionNumbers = dict[tuple[str, str], set[int]]  # the turn numbers taken, by session and agent


class TurnStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._queue = TurnQueue(database)
        self.index = TurnIndex(database)

    def get(self, turn_id: str) -> TurnRecord | None:
        rows = self._database.rows("SELECT * FROM turns WHERE id = ?", (turn_id,))
        return TurnRecord.from_row(rows[0]) if rows else None

    def readable(self, turn_ids: Sequence[str]) -> dict[str, TurnRecord]:
        """Load turns by id. A damaged one is passed over, so that it holds up no other."""
        return {row["id"]: record for row, record in _decoded(self._rows_of(turn_ids))}

    def save(self, records: Sequence[TurnRecord]) -> list[TurnRecord]:
        """Add or update turns, and return those that changed anything."""
        ids, numbers, saved = [record.turn.id for record in records], SessionNumbers(), []
        with self.index.changing():
            stored, forgotten = self._among("turns", ids), self._among("forgotten_turns", ids)
            for new in records:
                if new.turn.id in stored:
                    (row,) = self._rows_of([new.turn.id])
                    if (old := readable(row)) and not _supersede(old, new):
                        continue
                    self._delete(row["serial"], old)
                elif new.turn.id in forgotten:
                    continue
                else:
                    new.turn.number = self._free_number(new, numbers)
                    stored.add(new.turn.id)
                self._insert(new)
                saved.append(new)
            self._queue.add((r.turn.id for r in saved if r.agent != OWN_AGENT), "stored")
        return saved

    def remove(self, condition: str, parameters: Sequence[object], fate: Fate) -> list[str]:
        """Delete the turns that meet an SQL condition, and return their ids."""
        removed: list[str] = []
        sql = f"SELECT * FROM turns WHERE {condition} LIMIT {ROWS_PER_TRANSACTION}"
        while self._database.rows(sql, parameters):
            with self.index.changing() as connection:
                rows = connection.execute(sql, parameters).fetchall()
                for row in rows:
                    self._delete(row["serial"], readable(row))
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
        with self.index.changing():
            for row, old in _decoded(self._rows_of(list(by_id))):
                if (new := by_id[row["id"]]) != old:
                    self._delete(row["serial"], old)
                    self._insert(new)
                    self._queue.add([row["id"]], "stored")

    def _rows_of(self, turn_ids: Sequence[str]) -> list[Row]:
        sql = f"SELECT * FROM turns WHERE id {IN_LIST}"
        return self._database.rows(sql, (as_list(turn_ids),))

    def _among(self, table: str, ids: list[str]) -> set[str]:
        sql = f"SELECT id FROM {table} WHERE id {IN_LIST}"
        return {row[0] for row in self._database.rows(sql, (as_list(ids),))}

    def _free_number(self, new: TurnRecord, numbers: SessionNumbers) -> int:
        # A session that goes on in a second log starts counting again.
        key = (new.turn.session, new.agent)
        if key not in numbers:
            sql = "SELECT number FROM turns WHERE session = ? AND agent = ?"
            numbers[key] = {row[0] for row in self._database.rows(sql, key)}
        taken = numbers[key]
        taken.add(number := max(taken) + 1 if new.turn.number in taken else new.turn.number)
        return number

    def _insert(self, new: TurnRecord) -> None:
        turn = new.turn
        identity = (turn.id, new.agent, turn.session, turn.number, new.project, turn.started)
        digest = (new.tokens, new.summary, "\n".join(new.insights), new.rewritten)
        serial = self._database.execute(
            "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*identity, *digest, zstandard.compress(msgspec.json.encode(turn), level=1)),
        ).lastrowid
        assert serial
        self.index.add(serial, new)

    def _delete(self, serial: int, old: TurnRecord | None) -> None:
        self.index.remove(serial, old)
        self._database.execute("DELETE FROM turns WHERE serial = ?", (serial,))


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
