import pytest
from msgspec.structs import replace

from soul.model.history.service import History


class Listener:
    def __init__(self):
        self.stored, self.removed, self.forgot = [], [], []

    def turns_stored(self, turns):
        self.stored += turns

    def turns_removed(self, turn_ids):
        self.removed += turn_ids

    def forgotten(self, project):
        self.forgot.append(project)


@pytest.fixture
def listener():
    return Listener()


@pytest.fixture
def history(soul, listener):
    return History(soul.storage, soul.memory.projects, listener)


@pytest.fixture
def prompts(history):
    """Scans, and gives every stored prompt, oldest first."""

    def scan():
        history.scan()
        return [turn.prompt for turn in reversed(history.catalog.turns())]

    return scan


@pytest.fixture
def configure(soul):
    return lambda **values: soul.storage.settings.update(lambda old: replace(old, **values))
