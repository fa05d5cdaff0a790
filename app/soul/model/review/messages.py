"""The typed messages that a review may read, as a model gets them."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path
from sqlite3 import Row
from typing import NamedTuple

from soul.model.base.arguments import Json
from soul.model.base.messages import Message
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import CHARACTERS_PER_TOKEN, estimate_tokens, one_line, short_id
from soul.model.history.history import History
from soul.model.history.recent import OWN_AGENT
from soul.model.history.recent import scope as scope_of
from soul.model.history.turns import StoredTurn
from soul.model.history.withheld import Withheld
from soul.model.inbox.candidate import Source
from soul.model.projects.projects import Projects
from soul.model.storage.storage import Storage

DAY = 24 * 3600
# Of a long message, in tokens. The middle is mostly something pasted.
HEAD, TAIL = 90, 50
CODE, CUT = "[code]", "[…]"  # stand for what is left out
TURNS_PER_READ = 200
REQUEST = Message(
    "Review my history with Soul: call its review_next tool, answer with review_submit, "
    "and repeat until no messages are left."
)

_IS_REQUEST = re.compile(r".{0,60}review_next.{0,30}review_submit.{0,60}")  # in any language
_CODE_BLOCK = re.compile(r"(`{3,16}|~{3,16}).*?\1")


class Scope(NamedTuple):
    project: Path | None = None  # None is every watched project, and turns that have none
    days: int = 0  # 0 is all of the past


class Typed(NamedTuple):
    """The part of a turn's prompt that no model has read yet."""

    turn: StoredTurn
    start: int
    end: int

    @property
    def text(self) -> str:
        return one_line(mask_secrets(self.turn.prompt[self.start : self.end]))

    @property
    def shown(self) -> str:
        return _clipped(one_line(_CODE_BLOCK.sub(CODE, self.text)))

    def to_json(self, n: int) -> Json:
        return {"n": n, "session": short_id(self.turn.session)[:4], "text": self.shown}


class Limits(NamedTuple):
    """A scope, less what the person has excluded."""

    project: Path | None
    since: float
    withheld: Withheld

    def includes(self, source: Source) -> bool:
        return self.project in (None, source.project) and source.said_at >= self.since


class Messages:
    def __init__(self, storage: Storage, projects: Projects, history: History) -> None:
        self._storage = storage
        self._projects = projects
        self._history = history

    def limits(self, scope: Scope, now: float) -> Limits:
        return Limits(
            scope.project and self._projects.main_of(scope.project),
            now - scope.days * DAY if scope.days else 0,
            self._history.withheld(),
        )

    def unread(self, limits: Limits) -> Iterator[Typed]:
        """Yield the messages that no model has read, newest first."""
        return self._select(limits, "coalesce(r.end, 0), NULL", "r.tokens IS NOT t.tokens")

    def latest(self, limits: Limits) -> Iterator[Typed]:
        """Yield the messages, newest first, read or not."""
        return self._select(limits, "0, NULL", "1")

    def in_batch(self, limits: Limits, batch: int) -> dict[int, Typed]:
        """Give a batch's messages by number, less what was forgotten or excluded since."""
        sql = "SELECT turn, n FROM review_messages WHERE batch = ?"
        numbers = {row["turn"]: row["n"] for row in self._storage.database.rows(sql, (batch,))}
        found = self._select(limits, "m.start, m.end", f"m.batch = {batch:d}")
        return dict(sorted((numbers[t.turn.id], t) for t in found if t.turn.id in numbers))

    def _select(self, limits: Limits, span: str, condition: str) -> Iterator[Typed]:
        clones = self._history.catalog.ids_of(limits.project)
        allowed, values = scope_of(clones, withheld=limits.withheld)
        rows = self._storage.database.rows(
            f"SELECT t.id, {span} FROM turns t LEFT JOIN reviewed_turns r ON r.turn = t.id "
            f"LEFT JOIN review_messages m ON m.turn = t.id WHERE {condition} AND {allowed} "
            "AND t.started >= ? AND t.agent != ? ORDER BY t.started DESC, t.number DESC",
            [*values, limits.since, OWN_AGENT],
        )
        for first in range(0, len(rows), TURNS_PER_READ):
            yield from self._typed_in(rows[first : first + TURNS_PER_READ])

    def _typed_in(self, rows: Sequence[Row]) -> Iterator[Typed]:
        turns = self._history.stored([turn_id for turn_id, _, _ in rows])
        for turn_id, start, end in rows:
            turn = turns.get(turn_id)
            text = one_line(turn.prompt[start:end]) if turn and not turn.headless else ""
            if turn and text and not _IS_REQUEST.fullmatch(text):
                yield Typed(turn, start, end or len(turn.prompt))


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _clipped(text: str) -> str:
    if estimate_tokens(text) <= HEAD + TAIL:
        return text
    return f"{_first_tokens(text, HEAD)} {CUT} {_first_tokens(text[::-1], TAIL)[::-1]}"


def _first_tokens(text: str, tokens: int) -> str:
    longest = min(len(text), tokens * CHARACTERS_PER_TOKEN)
    return text[: bisect_left(range(longest), tokens, key=lambda n: estimate_tokens(text[:n]))]
