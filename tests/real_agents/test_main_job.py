"""Say it once, accept it in the window, and the next session knows it."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from soul.gui.inbox.card import Act
from tests.gui.driving import LEFT, click, click_card, shown_cards, top_dialog, wait_for_cards
from tests.gui.test_agents_page import page_of

pytestmark = pytest.mark.real_agents

RULE = "Always use pnpm, never npm."


@pytest.mark.parametrize("agent", ["claude", "codex", "copilot", "gemini", "opencode", "openclaw"])
def test_a_rule_in_the_log_is_accepted_and_reaches_the_next_session(
    qtbot, launch, agents, soul, home, project, agent
):
    window = launch().window
    agents.run(agent, project, RULE)

    cards = window.inbox.cards
    qtbot.waitUntil(lambda: bool(cards.cards.entries), timeout=20_000)
    if not shown_cards(cards):  # it waits under Maybe where the log says that the turn was headless
        QTest.mouseClick(cards.viewport(), LEFT, pos=QPoint(40, 10))
    (card,) = wait_for_cards(qtbot, cards, 1)
    click_card(cards, card, Act.ACCEPT)
    click(qtbot, page_of(qtbot, window, agent), "Connect…")
    click(qtbot, top_dialog(window), "Apply")

    # In another project, so that only About You can have brought it.
    (elsewhere := home / "elsewhere").mkdir()
    assert agents.run(agent, elsewhere).count(RULE) == 1
    soul.upkeep.scan()
    assert soul.inbox.pending() == []
