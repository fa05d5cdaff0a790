import pytest


@pytest.fixture
def scan(soul):
    """Scans, expects no warning, and gives every stored turn, oldest first."""

    def scan():
        assert soul.upkeep.scan().warnings == ()
        return soul.history.catalog.turns()[::-1]

    return scan


@pytest.fixture
def prompts(scan):
    return lambda: [turn.prompt for turn in scan()]
