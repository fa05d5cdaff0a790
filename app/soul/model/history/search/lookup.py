"""Questions put to a full-text table: the stored one of turns, or one of any texts."""

import re
import sqlite3
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import msgspec

from soul.model.history.search.index import searchable
from soul.model.history.search.indexing import TurnIndex
from soul.model.storage.database.connection import Database, as_list

Rows = Callable[[str, Sequence[object]], Sequence[Any]]

_TOKENIZER = "porter unicode61 remove_diacritics 2"  # that of turn_index


class Lookup:
    def __init__(self, rows: Rows, table: str) -> None:
        self._rows = rows
        self._table = table

    def rows_with(self, expression: str) -> set[int]:
        sql = f"SELECT json_group_array(rowid) FROM {self._table}(?)"
        return set(msgspec.json.decode(self._rows(sql, [expression])[0][0]))

    def known(self, expressions: Iterable[str], times: int = 1) -> set[str]:
        """Keep the expressions that at least so many rows match."""
        sql = f"""SELECT value FROM json_each(?)
            WHERE (SELECT 1 FROM {self._table}(value) LIMIT 1 OFFSET ?)"""
        return {row[0] for row in self._rows(sql, [as_list(expressions), times - 1])}

    def stems_around(self, part: str) -> list[str]:
        return re.findall(f"(?m)^.*{re.escape(part)}.*", self.stems())

    def stems(self) -> str:
        """List every indexed word, one to a line. This reads the whole index."""
        words = f"temp.{self._table}_words"
        source = f"fts5vocab(main, {self._table}, row)"
        self._rows(f"CREATE VIRTUAL TABLE IF NOT EXISTS {words} USING {source}", [])
        return self._rows(f"SELECT group_concat(term, char(10)) FROM {words}", [])[0][0] or ""


class TurnLookup(Lookup):
    def __init__(self, database: Database) -> None:
        super().__init__(self._current_rows, "turn_index")
        self._database = database
        self._index = TurnIndex(database)
        self._read: tuple[object, str] = (None, "")

    def stems(self) -> str:
        # Kept until a turn is stored, which always makes it the last row.
        last = self._rows("SELECT serial, id, tokens FROM turns ORDER BY serial DESC LIMIT 1", [])
        if self._read[0] != last:
            self._read = (last, super().stems())
        return self._read[1]

    def _current_rows(self, sql: str, values: Sequence[object]) -> Sequence[Any]:
        # Checked afterwards, since the question itself may meet damage and so empty the index.
        rows = self._database.rows(sql, values)
        if self._index.is_current:
            return rows
        self._index.bring_up_to_date()
        return self._database.rows(sql, values)


class TextLookup(Lookup):
    """Indexes texts in memory, as turns are on disk. Their rows count from 0."""

    def __init__(self, texts: Iterable[str]) -> None:
        connection = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, connection.close)
        options = f"content='', tokenize='{_TOKENIZER}'"
        connection.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, {options})")
        insert = "INSERT INTO texts (rowid, text) SELECT key, value FROM json_each(?)"
        connection.execute(insert, [as_list(map(searchable, texts))])
        connection.commit()
        super().__init__(lambda sql, values: connection.execute(sql, values).fetchall(), "texts")


def indexed_stem(word: str) -> str:
    return TextLookup([word]).stems()
