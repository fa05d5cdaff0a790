import gzip
from pathlib import Path

import pytest

from tests.support.logs import ClaudeLog
from tests.support.searching import search

SAMPLES = Path(__file__).with_name("format_1")
PROJECT = Path("/srv/shop")


def open_store(soul):
    path = soul.storage.database.path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.decompress((SAMPLES / "soul.db.gz").read_bytes()))


def import_export(soul):
    soul.upkeep.transfer.import_(SAMPLES / "export.jsonl")
    assert [project.title for project in soul.memory.projects.all()] == ["Tea shop"]


@pytest.mark.parametrize("load", [open_store, import_export])
def test_data_of_the_first_format_can_be_read_extended_and_erased(load, home, soul):
    load(soul)
    history = soul.history
    [cart] = history.catalog.recall(keywords=["prices"])
    assert (cart.prompt, cart.summary) == ("Fix the cart.", "Prices are now rounded once.")
    assert (cart.failures, cart.todos[0].text) == (("pytest: 1 failed",), "Release")
    assert [hit.turn.number for hit in search(history.catalog, "提交")] == [2]
    assert "Always use pnpm, never npm." in [card.content for card in soul.inbox.pending()]
    assert [card.content for card in soul.inbox.dismissed()] == ["Never push to main."]

    ClaudeLog(home, PROJECT).turn("From now on, run the linter first.")
    assert soul.upkeep.scan().turns == 5
    soul.inbox.offer_existing()
    assert soul.upkeep.forget(session="claude-1") == 3
    # A match that is left over means that turns are no longer indexed as they were.
    sql = "SELECT count(*) FROM turn_index('pnpm OR cart OR prices OR 提')"
    assert soul.storage.database.value(sql) == 0
