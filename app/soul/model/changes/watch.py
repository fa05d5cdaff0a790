"""How the files of one place stood at the last look. A place is a project, or else everywhere."""

from contextlib import suppress
from typing import Any

import msgspec

from soul.model.base.paths import file_signature
from soul.model.base.records import Record
from soul.model.storage.database.connection import Database


class GitMark(Record, frozen=True):
    """How far a checkout had come."""

    newest: str = ""  # its reflog's entry
    entries: int = 0
    stashes: tuple[str, ...] = ()


class Watch(Record, frozen=True):
    occasion: str  # changes when the place is used, and so may have files that no stamp foresees
    stamps: dict[str, str]  # the signature of each file, and of each folder that may gain one
    files: dict[str, float]  # for each, the time of its last version that has been gone over
    links: dict[str, str]  # what each link leads to, since an editor may replace it by a file
    looked_at: float
    clone: str = ""
    is_excluded: bool = False
    git: GitMark | None = None
    troubles: tuple[dict[str, Any], ...] = ()  # messages about notes that could not be read

    def is_current(self, occasion: str) -> bool:
        stamps = self.stamps.items()
        return occasion == self.occasion and all(file_signature(p) == s for p, s in stamps)


_decode = msgspec.json.Decoder(Watch).decode


def stored_watches(database: Database) -> dict[str, Watch]:
    watches = {}
    for place, state in database.rows("SELECT * FROM watched"):
        with suppress(ValueError):  # a garbled one is seen anew
            watches[place] = _decode(state)
    return watches


def store_watch(database: Database, place: str, watch: Watch) -> None:
    sql = "INSERT OR REPLACE INTO watched VALUES (?, ?)"
    database.execute(sql, (place, msgspec.json.encode(watch)))
