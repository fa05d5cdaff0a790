"""The typed messages that a review may read, as a model gets them."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import lru_cache
from itertools import groupby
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
from soul.model.rules.detection.prefilter import may_hold_a_rule
from soul.model.rules.detection.sentences import typed_paragraphs
from soul.model.storage.storage import Storage

DAY = 24 * 3600
# In tokens: what a long message may keep, as far as a review's average allows.
ALLOWANCES = (400, 300, 200, 140, 100, 70)
SHORT_MESSAGE = 20  # tokens; it may mean little without the agent's words before it
LAST_WORDS = 22  # tokens
CODE, CUT = "[code]", "[…]"  # stand for what is left out
TURNS_PER_READ = 200
PREVIOUS = """SELECT id FROM turns p WHERE p.session = t.session AND p.agent = t.agent
    AND p.number = t.number - 1 AND p.project IS t.project"""
REQUEST = Message(
    "Review my history with Soul: call its review_next tool, answer with review_submit, "
    "and repeat until no messages are left."
)

TIDY_REQUEST = Message(
    "Tidy my memory files with Soul: call its review_next tool, answer with review_submit, "
    "and repeat until no files are left."
)
_IS_REQUEST = re.compile(r".{0,80}review_next.{0,30}review_submit.{0,60}")  # in any language
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_CODE_BLOCK = re.compile(r"(`{3,16}|~{3,16}).*?\1")


class Scope(NamedTuple):
    project: Path | None = None  # None is every watched project, and turns that have none
    days: int = 0  # 0 is all of the past


class Typed(NamedTuple):
    """The part of a turn's prompt that no model has read yet."""

    turn: StoredTurn
    start: int
    end: int
    before: str = ""  # the agent's last reply

    @property
    def text(self) -> str:
        return one_line(mask_secrets(self.turn.prompt[self.start : self.end]))

    def shown(self, allowance: int) -> str:
        text = one_line(_CODE_BLOCK.sub(CODE, self.text))
        if estimate_tokens(text) <= min(allowance, ALLOWANCES[-1]):
            return text
        return _abridged(mask_secrets(self.turn.prompt[self.start : self.end]), allowance)

    def to_json(self, n: int, allowance: int, earlier: "Typed | None" = None) -> Json:
        """What a model gets. The project and the day are left out where `earlier` has said them."""
        turn, text = self.turn, self.shown(allowance)
        found: Json = {"n": n, "session": short_id(turn.session)[:4]}
        if not (earlier and earlier._setting == self._setting):
            found |= {"project": Path(turn.project or "").name, "day": self._setting[-1]}
        if self.before and estimate_tokens(text) <= SHORT_MESSAGE:
            found["after"] = _last_tokens(one_line(mask_secrets(self.before)), LAST_WORDS)
        return found | {"text": text}

    @property
    def _setting(self) -> tuple[str, str | None, str]:
        return (
            self.turn.session,
            self.turn.project,
            date.fromtimestamp(self.turn.started).isoformat(),
        )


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
            f"SELECT t.id, {span}, ({PREVIOUS}) FROM turns t "
            "LEFT JOIN reviewed_turns r ON r.turn = t.id "
            f"LEFT JOIN review_messages m ON m.turn = t.id WHERE {condition} AND {allowed} "
            "AND t.started >= ? AND t.agent != ? ORDER BY t.started DESC, t.number DESC",
            [*values, limits.since, OWN_AGENT],
        )
        for first in range(0, len(rows), TURNS_PER_READ):
            yield from self._typed_in(rows[first : first + TURNS_PER_READ], limits.withheld)

    def _typed_in(self, rows: Sequence[Row], withheld: Withheld) -> Iterator[Typed]:
        turns = self._history.stored([*{turn for row in rows for turn in (row[0], row[3]) if turn}])
        for turn_id, start, end, previous_id in rows:
            turn, previous = turns.get(turn_id), None if start else turns.get(previous_id)
            if previous and withheld.covers(previous.agent, None, previous.id):
                previous = None
            text = one_line(turn.prompt[start:end]) if turn and not turn.headless else ""
            if turn and text and not _IS_REQUEST.fullmatch(text):
                before = "".join(previous.replies[-1:]) if previous else ""
                yield Typed(turn, start, end or len(turn.prompt), before)


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def as_json(batch: Mapping[int, Typed], allowance: int) -> list[Json]:
    earlier = [None, *batch.values()]
    return [typed.to_json(n, allowance, earlier[at]) for at, (n, typed) in enumerate(batch.items())]


@lru_cache(maxsize=1024)
def _abridged(prompt: str, allowance: int) -> str:
    """Leave out what was pasted, and then the sentences that are least likely to hold a rule."""
    rows = [row for paragraph in typed_paragraphs(prompt) for row in paragraph] or [
        one_line(prompt)
    ]
    parts = [part for row in rows for part in _SENTENCE_END.split(row) if part.strip()]
    ends = {0, len(parts) - 1}
    kept, left = {}, allowance
    for at in sorted(
        range(len(parts)), key=lambda at: (at not in ends, not may_hold_a_rule(parts[at]))
    ):
        part = _ends_of(parts[at], allowance // min(len(parts), 3))
        if estimate_tokens(part) <= left:
            kept[at] = part
            left -= estimate_tokens(part)
    pieces = (kept.get(at, CUT) for at in range(len(parts)))
    return one_line(" ".join(piece for piece, _ in groupby(pieces)))


def _ends_of(text: str, tokens: int) -> str:
    if estimate_tokens(text) <= tokens:
        return text
    half = (tokens - estimate_tokens(CUT)) // 2 - 1
    return f"{_first_tokens(text, half)}{CUT}{_last_tokens(text, half)}"


def _last_tokens(text: str, tokens: int) -> str:
    return _first_tokens(text[::-1], tokens)[::-1]


def _first_tokens(text: str, tokens: int) -> str:
    longest = min(len(text), tokens * CHARACTERS_PER_TOKEN)
    if estimate_tokens(text) <= tokens:
        return text
    return text[: bisect_left(range(longest), tokens, key=lambda n: estimate_tokens(text[:n]))]
