"""Which agents the person works with."""

from collections.abc import Collection
from typing import NamedTuple

from soul.model.history.ingest.retention import DAY
from soul.model.history.service import History

RECENT_SECONDS = 90 * DAY


class Use(NamedTuple):
    last: float | None  # None for an agent that has left no session
    is_recent: bool


def use_of(agents: Collection[str], history: History, now: float) -> dict[str, Use]:
    """A log that has not been read yet counts by its file's time, so no scan is waited for."""
    unread = [found for found, _ in history.scanner.backlog().unread] if agents else []
    uses = {}
    for agent in agents:
        times = [found.log.modified for found in unread if found.agent == agent]
        times += [turn.started for turn in history.catalog.turns(agent=agent, limit=1)]
        last = max(times, default=0.0)
        uses[agent] = Use(last or None, now - last < RECENT_SECONDS)
    return uses
