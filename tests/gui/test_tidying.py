from functools import partial

import pytest
from PySide6.QtGui import QGuiApplication

from soul.gui.inbox.card import Act
from soul.model.review.messages import TIDY_REQUEST
from tests.gui.driving import (
    click,
    click_card,
    click_row,
    press,
    top_dialog,
    wait_for_cards,
    wait_for_text,
)
from tests.support.tidying import edit, place, propose

STALE, PUSH = "- Run `npm test`.", "- Never run `git push`."
TEAM = f"# Shop\n\n{STALE}\n{PUSH}\n"


@pytest.fixture
def team(soul, project):
    (project / "AGENTS.md").write_text(TEAM)
    soul.memory.projects.work_in(project)
    return partial(place, project, "AGENTS.md")


def test_the_button_opens_it_and_an_edit_is_accepted_and_undone(qtbot, soul, team, window, project):
    click(qtbot, window.project, "Tidy…")
    click(qtbot, top_dialog(window).tidy, "Start and copy")
    qtbot.waitUntil(lambda: soul.review.status().is_tidying)
    assert QGuiApplication.clipboard().text() == str(TIDY_REQUEST)
    top_dialog(window).close()
    propose(soul, project, edit("reword", team(STALE, "- Test.")))
    cards = window.inbox.cards
    (card,) = wait_for_cards(qtbot, cards, 1)
    assert cards.cards.entries[0].title.startswith("Tidy AGENTS.md · 1 · −")
    click_card(cards, card, Act.ACCEPT)
    qtbot.waitUntil(lambda: "- Test." in window.project.editor.edit.text)
    click(qtbot, window.toast, "Undo")
    wait_for_text(qtbot, project / "AGENTS.md", TEAM)
    wait_for_cards(qtbot, cards, 1)


def test_a_guard_opens_its_form_and_a_conflict_its_line(qtbot, soul, team, window, project):
    guard = edit("guard", team(PUSH), guard={"command": "git push"})
    propose(soul, project, guard, edit("conflict", team(PUSH), team(STALE)))
    cards = window.inbox.cards
    by_action = {card.kind.action: card for card in wait_for_cards(qtbot, cards, 2)}
    click_row(cards, by_action["conflict"])
    press(cards, "A")
    assert window.project.editor.edit.textCursor().blockNumber() == 3
    click_card(cards, by_action["guard"], Act.GUARD)
    assert soul.guards.all() == []
    dialog = top_dialog(window)
    qtbot.waitUntil(dialog.switch_on.isEnabled)
    dialog.switch_on.click()
    assert wait_for_cards(qtbot, cards, 1) == [by_action["conflict"]]
    assert (len(soul.guards.all()), (project / "AGENTS.md").read_text()) == (1, TEAM)
