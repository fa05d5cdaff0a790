from soul.model.memory.destinations import ABOUT_YOU
from tests.support.leaks import KEY, files_holding


def test_no_part_of_a_proposal_or_a_rewording_is_stored_in_clear(soul):
    card = soul.inbox.propose(
        f"Push with {KEY}.", ABOUT_YOU, "claude", quote=f"use {KEY}", reason=f"{KEY} works"
    )
    assert files_holding(KEY, soul.storage.locations.data) == []
    soul.inbox.reword(card, f"Always push with {KEY}.")
    assert soul.inbox.get(card).content == "Always push with [redacted]."
    assert files_holding(KEY, soul.storage.locations.data) == []
