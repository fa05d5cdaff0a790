"""The rows of the inbox's tables. Exports hold the same records, so they are a released format."""

import json
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from sqlite3 import Row
from typing import Annotated, Any, Self, cast

from msgspec import Meta

from soul.model.base.records import Record, from_json, to_json
from soul.model.inbox.candidate import Source, Status, Tier
from soul.model.inbox.kinds import StoredKind


class CandidateRecord(Record, frozen=True):
    id: str
    content: str
    destination: str  # its key, with a clone's id for the root
    kind: StoredKind
    score: float
    tier: Tier
    seen_at: float
    detector: Annotated[int, Meta(ge=0, le=10**9)]
    pinned: bool = False
    placed: bool = False
    heading: str | None = None

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return cls(
            *(row["id"], row["content"], row["destination"], _kind(row["kind_data"])),
            *(row["score"], row["tier"], row["seen_at"], row["detector"]),
            *(bool(row["pinned"]), bool(row["placed"]), row["heading"]),
        )


class SourceRecord(Record, frozen=True):
    project: str  # a clone's id, or empty
    turn: str
    agent: str
    session: str
    quote: str
    said_at: float
    headless: bool

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return cls(
            *(row["project"], row["turn"], row["agent"], row["session"]),
            *(row["quote"], row["said_at"], bool(row["headless"])),
        )

    @classmethod
    def of(cls, source: Source, clone: str) -> Self:
        return cls(
            *(clone, source.turn, source.agent, source.session),
            *(source.quote, source.said_at, source.headless),
        )

    def source(self, folder_of: Callable[[str], Path]) -> Source:
        return Source(
            *(self.agent, self.quote, self.said_at, self.session, self.turn),
            project=folder_of(self.project) if self.project else None,
            headless=self.headless,
        )


class DecisionRecord(Record, frozen=True):
    status: Status = "pending"
    decided_at: float = 0.0
    line: str = ""  # as it was saved


def kind_columns(kind: StoredKind) -> dict[str, str]:
    return {"kind": kind.name, "kind_data": json.dumps(to_json(kind))}


def kind_from_json(value: object) -> StoredKind:
    kind: StoredKind = from_json(cast(Any, StoredKind), value)
    return kind


@lru_cache(maxsize=256)
def _kind(stored: str) -> StoredKind:
    return kind_from_json(json.loads(stored))
