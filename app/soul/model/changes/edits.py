"""The record of edits to memory files, Soul's own among them."""

from collections.abc import Collection, Iterable
from pathlib import Path
from sqlite3 import Row
from typing import Literal, NamedTuple

import msgspec

from soul.model.agents.registry import agent_name
from soul.model.base.messages import Message
from soul.model.base.records import Record, decode_path
from soul.model.changes.delta import Delta, key_of
from soul.model.storage.database.connection import IN_LIST, as_list
from soul.model.storage.storage import Storage

LAPSE_SECONDS = 14 * 24 * 3600
IS_WAITING = "before NOT NULL AND decision IS NULL AND seen_at > ?"


class Author(Record, frozen=True, omit_defaults=True):
    kind: Literal["agent", "commit", "you", "unknown"]
    agent: str = ""
    session: str = ""
    turn: str = ""
    commit: str = ""
    author: str = ""  # of the commit

    @property
    def name(self) -> Message:
        if self.kind == "commit":
            return Message("{author} in {commit}", author=self.author, commit=self.commit[:7])
        if self.kind == "agent":
            return Message("{name}", name=agent_name(self.agent))
        return Message("you") if self.kind == "you" else Message("outside Soul")

    @property
    def occasion(self) -> tuple[str, ...]:
        """What one session's, or one commit's, edits have in common."""
        return self.kind, self.agent, self.session, self.commit


YOU, UNKNOWN = Author("you"), Author("unknown")
STASH = Author("unknown", author="stash")  # never stored: what a stash brings back is no news


class Step(NamedTuple):
    """One author's way from one text to the next."""

    before: str
    after: str
    author: Author = UNKNOWN


class Edit(Record, frozen=True):
    subject: Path  # its file or, for a line of an index, the note that this is about
    project: Path | None
    at: float
    author: Author
    delta: Delta
    version: float = 0.0  # when the file's version that first had it was saved
    notes_of: str = ""  # the agent, if the file has its notes
    is_topic: bool = False  # its subject is one note


class StoredEdit(NamedTuple):
    serial: int
    file: Path
    seen_at: float
    edit: Edit
    before: str  # both are empty once it cannot be reverted
    after: str


_decode = msgspec.json.Decoder(Edit, dec_hook=decode_path).decode


class EditLog:
    def __init__(self, storage: Storage) -> None:
        self._database = storage.database
        self._clock = storage.clock

    def add(self, file: Path, edit: Edit, step: Step | None) -> None:
        """Store an edit. With its `step`, it waits for the person to keep or revert it."""
        data = msgspec.json.encode(edit, enc_hook=str).decode()
        texts = step[:2] if step else (None, None)
        sql = "INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?, NULL)"
        self._database.execute(sql, (str(file), self._clock(), data, *texts))

    def remove(self, serial: int) -> None:
        self._database.execute("DELETE FROM edits WHERE serial = ?", (serial,))

    def close(self, serial: int) -> None:
        """Let an edit stop waiting for the person. It stays in the lines' stories."""
        sql = "UPDATE edits SET before = NULL, after = NULL WHERE serial = ?"
        self._database.execute(sql, (serial,))

    def waiting(self) -> list[StoredEdit]:
        """The edits that the person has neither decided on nor let lapse, oldest first."""
        return self._select(IS_WAITING, self._clock() - LAPSE_SECONDS)

    def of(self, files: Iterable[Path]) -> list[StoredEdit]:
        """All edits of these files, oldest first."""
        return self._select(f"file {IN_LIST}", as_list([*map(str, files)]))

    def has_seen(self, file: Path, delta: Delta) -> bool:
        """Whether all of it was last done in just this way, and only git has undone it since."""
        is_there: dict[str, bool] = {}
        for known in (stored.edit.delta for stored in self.of([file])):
            is_there |= {key_of(text): False for text in known.removed}
            is_there |= {key_of(text): True for text in known.added}
        return all(is_there.get(key_of(text)) for text in delta.added) and all(
            is_there.get(key_of(text)) is False for text in delta.removed
        )

    def decide(self, serials: Collection[int], change: int) -> None:
        """Settle edits, until the journal's `change` is undone."""
        sql = f"UPDATE edits SET decision = ? WHERE decision IS NULL AND serial {IN_LIST}"
        self._database.execute(sql, (change, as_list(serials)))

    def drop_lapsed_texts(self) -> None:
        lapsed, since = "before NOT NULL AND seen_at <= ?", (self._clock() - LAPSE_SECONDS,)
        if self._database.value(f"SELECT 1 FROM edits WHERE {lapsed}", since):
            sql = f"UPDATE edits SET before = NULL, after = NULL WHERE {lapsed}"
            self._database.execute(sql, since)

    def _select(self, condition: str, value: object) -> list[StoredEdit]:
        rows = self._database.rows(f"SELECT * FROM edits WHERE {condition}", (value,))
        return sorted(map(_stored, rows), key=lambda stored: stored.serial)


def _stored(row: Row) -> StoredEdit:
    texts = (row["before"] or "", row["after"] or "")
    return StoredEdit(
        row["serial"], Path(row["file"]), row["seen_at"], _decode(row["data"]), *texts
    )
