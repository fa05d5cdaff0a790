import pytest

from soul.model.inbox.decisions import Acceptance
from soul.model.memory.destinations import ABOUT_YOU, OnlyMe
from tests.model.briefing.helpers import read, write
from tests.support.lines import move

RULES = "# Mine\n\n- Prefer rg over grep.\n- Answer briefly.\n"


@pytest.fixture
def original(soul, home):
    """A global file whose rules were brought in at the first launch."""
    file = write(home / ".claude/CLAUDE.md", RULES)
    soul.upkeep.catch_up()
    soul.welcome.bring_in(soul.welcome.survey().rules)
    return file


def type_in(soul, old, new):
    soul.storage.files.update(soul.memory.about_you_file, lambda t: t.replace(old, new), "typed")
    assert all(card.kind.name == "tied" for card in soul.inbox.pending())  # also before a look
    soul.upkeep.catch_up()


def accept_all(soul):
    soul.inbox.decisions.accept([*map(Acceptance.as_offered, soul.inbox.pending())])
    soul.upkeep.catch_up()


def test_a_rewording_is_offered_to_the_original_and_never_taken_back(soul, original):
    type_in(soul, "rg over", "ag over")
    type_in(soul, "ag over", "ugrep over")
    (card,) = soul.inbox.pending()
    assert (card.kind.old, card.content) == ("Prefer rg over grep.", "Prefer ugrep over grep.")
    assert read(original) == RULES
    accept_all(soul)
    assert read(original) == RULES.replace("rg over", "ugrep over")
    assert (soul.inbox.pending(), soul.changes.unseen()) == ([], [])
    soul.memory.undo()
    soul.upkeep.catch_up()
    assert (read(original), [one.id for one in soul.inbox.pending()]) == (RULES, [card.id])


def test_a_change_to_the_original_is_offered_to_about_you(soul, original):
    write(original, RULES.replace("rg over", "ugrep over"))
    soul.upkeep.catch_up()
    assert [card.kind.name for card in soul.inbox.pending()] == ["tied"]
    accept_all(soul)
    saved = read(soul.memory.about_you_file)
    assert ("ugrep" in saved, "Prefer rg" in saved, soul.inbox.pending()) == (True, False, [])


def test_a_removal_is_offered_too_and_declining_ends_it(soul, original):
    type_in(soul, "- Answer briefly.\n", "")
    soul.inbox.decisions.dismiss(soul.inbox.pending())
    soul.upkeep.catch_up()
    assert soul.inbox.pending() == []
    soul.memory.undo()
    accept_all(soul)
    assert read(original) == "# Mine\n\n- Prefer rg over grep.\n"


def test_the_offer_goes_when_the_edit_is_taken_back(soul, original):
    type_in(soul, "rg over", "ag over")
    type_in(soul, "ag over", "rg over")
    assert soul.inbox.pending() == []


def test_moving_a_line_offers_nothing_and_undoing_its_coming_offers_it_again(
    soul, original, project
):
    soul.upkeep.catch_up()
    soul.memory.undo()
    soul.upkeep.catch_up()
    assert [card.kind.name for card in soul.inbox.pending()] == ["import", "import"]
    accept_all(soul)
    move(soul, "Answer briefly.", ABOUT_YOU, OnlyMe(project))
    soul.upkeep.catch_up()
    assert soul.inbox.pending() == []
