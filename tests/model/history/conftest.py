from typing import get_args

import pytest
from msgspec.structs import replace

from soul.model.history.queue import Fate
from soul.model.history.recent import recent_text


@pytest.fixture
def queued(soul):
    """Reads the logs, and gives the ids of the turns that then wait for the inbox, by fate."""

    def read_logs():
        scanner, queue = soul.history.scanner, soul.history.queue
        scanner.work_off(scanner.backlog())
        waiting = queue.take(queue.first(100))
        return {fate: [w.turn for w in waiting if w.fate == fate] for fate in get_args(Fate)}

    return read_logs


@pytest.fixture
def history(soul):
    return soul.history


@pytest.fixture
def prompts(history, soul):
    """Scans, and gives every stored prompt, oldest first."""

    def scan():
        soul.upkeep.scan()
        return [turn.prompt for turn in reversed(history.catalog.turns())]

    return scan


@pytest.fixture
def configure(soul):
    return lambda **values: soul.storage.settings.update(lambda old: replace(old, **values))


@pytest.fixture
def recent_turns(soul, project):
    """The text that a session in the project starts with."""

    def recent_turns(budget, session=None):
        return recent_text(soul.storage, soul.memory.projects, project, session, budget)

    return recent_turns
