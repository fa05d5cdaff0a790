import pytest
from msgspec.structs import replace

from soul.model.reflection.reflection import Reflection
from tests.support.keyrings import memory_keyring
from tests.support.logs import ClaudeLog
from tests.support.model_server import ModelServer


@pytest.fixture(autouse=True)
def ring():
    with memory_keyring() as ring:
        yield ring


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def reflection(soul, server):
    reflection = Reflection(soul)
    reflection.set_up(server.url, "tiny")
    reflection.agree()
    return reflection


@pytest.fixture
def configure(soul):
    def change(**values):
        soul.storage.settings.update(
            lambda now: replace(now, reflection=replace(now.reflection, **values))
        )

    return change


@pytest.fixture
def said(soul, home, project):
    """Stores one turn, and gives it."""

    def store(prompt, reply="Done.", folder=project, **options):
        log = ClaudeLog(home, folder, **options)
        log.turn(prompt, reply)
        soul.upkeep.scan()
        return soul.history.catalog.turns(session=log.session)[0]

    return store
