"""The turns that have changed since the inbox last looked. History fills it; nothing calls up."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from soul.model.storage.database.connection import IN_LIST, Database, as_list

# Removed is retracted or forgotten: what came from the turn goes with it.
Fate = Literal["stored", "removed", "expired"]


class QueuedTurn(NamedTuple):
    ticket: int
    turn: str
    fate: Fate


class TurnQueue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def __len__(self) -> int:
        count: int = self._database.value("SELECT count(*) FROM turn_queue")
        return count

    def add(self, turns: Iterable[str], fate: Fate) -> None:
        """Queue turns, in the transaction that changes them."""
        sql = "INSERT OR REPLACE INTO turn_queue (turn, fate) VALUES (?, ?)"
        self._database.execute_many(sql, ((turn, fate) for turn in turns))

    def add_all(self) -> None:
        self._database.execute(
            "INSERT OR REPLACE INTO turn_queue (turn, fate) "
            "SELECT id, 'stored' FROM turns ORDER BY started, serial"
        )

    def first(self, count: int) -> list[QueuedTurn]:
        sql = "SELECT ticket, turn, fate FROM turn_queue ORDER BY ticket LIMIT ?"
        return [QueuedTurn(*row) for row in self._database.rows(sql, (count,))]

    def take(self, queued: Sequence[QueuedTurn]) -> list[QueuedTurn]:
        """Claim those of the queued turns that nobody has taken, and that have not changed."""
        rows = self._database.rows(
            f"DELETE FROM turn_queue WHERE ticket {IN_LIST} RETURNING ticket",
            (as_list(item.ticket for item in queued),),
        )
        taken = {row[0] for row in rows}
        return [item for item in queued if item.ticket in taken]
