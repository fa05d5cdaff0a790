"""Brings the prompts that earlier readers stored in line with today's."""

from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from soul.model.agents.logs.reader import Log, LogError
from soul.model.agents.logs.templates import Templates
from soul.model.agents.logs.transcript import Transcript, Turn
from soul.model.agents.logs.wrappers import own_words
from soul.model.agents.registry import SPECS, agent_named
from soul.model.history.records import TurnRecord
from soul.model.history.store import TurnStore
from soul.model.history.withheld import Withheld
from soul.model.projects.projects import Projects
from soul.model.storage.database.connection import IN_LIST, as_list
from soul.model.storage.storage import Storage

# Raise it when the readers tell typed from generated text differently, or store more of the calls.
READER_VERSION = 3
TURNS_PER_TRANSACTION = 500


class LogContents(NamedTuple):
    turns: dict[str, Turn]
    passed_over: set[str]
    ignored: bool

    def disowns(self, turn_id: str) -> bool:
        # A turn that is merely missing may have been trimmed from the log, and stays.
        return turn_id not in self.turns and (self.ignored or turn_id in self.passed_over)


class Corrections:
    """Corrects stored prompts from their logs. It adds no turn that was left out."""

    def __init__(self, storage: Storage, projects: Projects, store: TurnStore) -> None:
        self._storage = storage
        self._database = storage.database
        self._projects = projects
        self._store = store

    @property
    def are_due(self) -> bool:
        return (self._database.fact("readers") or 1) < READER_VERSION

    def make(self) -> None:
        """Correct all turns. It can be stopped at any moment, and goes on from there."""
        reached = f"readers {READER_VERSION} reached"
        # A session's turns come one after another, so its log is read once.
        read = lru_cache(maxsize=2)(partial(_read, Templates(self._storage.locations)))
        sql = "SELECT id, session FROM turns WHERE session >= ? ORDER BY session, agent, number"
        rows = self._database.rows(sql, (self._database.fact(reached) or "",))
        withheld = Withheld(self._storage, self._projects.exclusion())
        for first in range(0, len(rows), TURNS_PER_TRANSACTION):
            batch = rows[first : first + TURNS_PER_TRANSACTION]
            corrected, disowned = [], []
            stored = self._store.readable([row["id"] for row in batch])
            for turn_id, old in sorted(stored.items(), key=lambda item: item[1].turn.log):
                may_read = old.agent in SPECS and not withheld.covers(old.agent, None, turn_id)
                reading = read(old.agent, *old.turn.log) if may_read else None
                if reading and reading.disowns(turn_id):
                    disowned.append(turn_id)
                else:
                    corrected.append(_corrected(old, reading and reading.turns.get(turn_id)))
            with self._database.transaction():
                listed = f"id {IN_LIST}"
                self._store.remove(listed, [as_list(disowned)], "removed")
                self._store.replace(corrected)
                self._database.set_fact(reached, batch[-1]["session"])
        self._database.set_fact("readers", READER_VERSION)


def _read(templates: Templates, agent: str, path: str, part: str) -> LogContents | None:
    turns: dict[str, Turn] = {}

    def collect(transcript: Transcript) -> None:
        for turn in transcript.take()[0]:
            turns[turn.id] = replace(turn, replies=[], failures=[])

    transcript = Transcript(SPECS[agent], deliver=collect, templates=templates)
    with suppress(OSError, ValueError, LogError):
        agent_named(agent).logs.read(Log(path, part, "", 0, 0), transcript)
        transcript.close()
        transcript.deliver()
        return LogContents(turns, transcript.passed_over, transcript.cursor.ignored)
    return None


def _corrected(old: TurnRecord, now: Turn | None) -> TurnRecord:
    # Without its log, a prompt still loses whatever its own text gives away.
    if now:
        turn = replace(old.turn, typed=now.typed, trigger=now.trigger, headless=now.headless)
        turn = replace(
            turn, commands=now.commands, not_run=now.not_run, files=now.files, steps=now.steps
        )
    else:
        turn = replace(old.turn, typed=list(filter(None, map(own_words, old.turn.typed))))
    return replace(old, turn=turn).rebuilt()
