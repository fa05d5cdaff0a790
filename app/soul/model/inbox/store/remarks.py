"""The remarks of stored turns, kept so that one is noticed when it is said again.

They are deleted with their turn's row, so whatever removes or masks a turn takes them too.
"""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import msgspec

from soul.model.inbox.candidate import Source
from soul.model.rules.detection.remarks import Remark
from soul.model.rules.likeness.overlap import lookup_keys
from soul.model.rules.recurrence import MOST_COMPARED, Saying
from soul.model.storage.database.connection import Database, as_list

_decode = msgspec.json.Decoder(Remark).decode


class RemarkStore:
    def __init__(self, database: Database, folder_of: Callable[[str], Path]) -> None:
        self._folder_of = folder_of
        self._database = database

    def clear(self, turns: Collection[str]) -> None:
        sql = "DELETE FROM remarks WHERE turn IN (SELECT value FROM json_each(?))"
        self._database.execute(sql, (as_list(turns),))

    def replace(self, turn: str, remarks: Sequence[Remark]) -> None:
        self.clear([turn])
        for remark in remarks:
            serial = self._database.execute(
                "INSERT INTO remarks VALUES (NULL, ?, ?)", (turn, msgspec.json.encode(remark))
            ).lastrowid
            keys = [(key, serial) for key in lookup_keys(remark.terms)]
            self._database.execute_many("INSERT OR IGNORE INTO remark_keys VALUES (?, ?)", keys)

    def near(self, remark: Remark) -> dict[Saying, str]:
        """The latest few that share each key with it, and their turns."""
        rows = self._database.rows(
            "SELECT data, turn, session, started FROM remarks "
            "CROSS JOIN turns ON id = turn WHERE remarks.serial IN ("
            "  SELECT found.remark FROM json_each(?) wanted CROSS JOIN remark_keys found"
            "  ON found.key = wanted.value AND found.remark IN ("
            "    SELECT remark FROM remark_keys WHERE key = wanted.value"
            "    ORDER BY remark DESC LIMIT ?))",
            (msgspec.json.encode(lookup_keys(remark.terms)).decode(), MOST_COMPARED),
        )
        return {Saying(_decode(data), session, at): turn for data, turn, session, at in rows}

    def source(self, turn: str, quote: str) -> Source:
        sql = "SELECT agent, started, session, project FROM turns WHERE id = ?"
        agent, started, session, clone = self._database.rows(sql, (turn,))[0]
        return Source(agent, quote, started, session, turn, clone and self._folder_of(clone))
