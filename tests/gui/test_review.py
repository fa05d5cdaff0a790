import json

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication

from soul.model.reflection.reflection import Reflection
from soul.model.review.messages import REQUEST
from soul.model.review.verdicts import ProposedRule, Quote
from tests.gui.driving import button_in, click, top_dialog, wait_for_cards
from tests.support.logs import ClaudeLog
from tests.support.model_server import SILENCE, ModelServer, refuses, says

RULE = {
    "rule": "Write dates as ISO 8601.",
    "sure": True,
    "quotes": [{"n": 40, "text": "ISO dates"}],
}


@pytest.fixture
def history(soul, home, project):
    log = ClaudeLog(home, project)
    for number in range(39):
        log.turn(f"Look at ticket {number}")
    log.turn("hm, ISO dates")
    soul.upkeep.scan()


@pytest.fixture
def server(soul):
    with ModelServer() as server:
        Reflection(soul).set_up(server.url, "tiny")
        yield server


def opened(qtbot, window):
    window.dialogs.review()
    dialog = top_dialog(window)
    qtbot.waitUntil(lambda: dialog.rules.extent.text().startswith("40 new messages, about"))
    return dialog


def test_it_is_offered_opened_and_followed_while_an_agent_does_it(qtbot, soul, history, window):
    offer, cards = window.inbox.hint, window.inbox.cards
    place = cards.mapTo(window, QPoint())
    qtbot.waitUntil(lambda: offer.text() == "40 messages not reviewed")
    assert cards.mapTo(window, QPoint()) == place
    dialog = opened(qtbot, window)
    assert soul.review.next_batch().messages == []
    click(qtbot, dialog, "Start and copy")
    qtbot.waitUntil(lambda: offer.text() == "A review waits for your agent.")
    assert QGuiApplication.clipboard().text() == str(REQUEST)
    rule = ProposedRule(RULE["rule"], (Quote(40, "ISO dates"),), sure=True)
    soul.review.submit(soul.review.next_batch().batch, [rule], "Codex")
    assert wait_for_cards(qtbot, window.inbox.cards, 1)[0].content == RULE["rule"]
    done = "The review is done. Messages read: 40 of 40. Rules found: 1."
    qtbot.waitUntil(lambda: dialog.rules.progress.news.text() == done)
    qtbot.waitUntil(lambda: not button_in(dialog, "Start and copy").isEnabled())


def test_the_endpoint_goes_on_after_a_failure(qtbot, history, server, window):
    server.script(refuses(401, "who are you"), says(json.dumps([RULE])))
    dialog = opened(qtbot, window)
    assert ("to tiny" in dialog.rules.disclosure.text(), server.requests) == (True, [])
    click(qtbot, dialog, "Agree and send")
    qtbot.waitUntil(lambda: "wants a key" in dialog.rules.progress.news.text())
    click(qtbot, dialog, "Run")
    dialog.close()
    (card,) = wait_for_cards(qtbot, window.inbox.cards, 1)
    assert str(card.reason) == "Worded by tiny in a review"


@pytest.mark.parametrize("here", [True, False], ids=["in the window", "elsewhere"])
def test_stop_hangs_up_and_closes_the_review(here, qtbot, soul, history, server, window):
    server.script(SILENCE)
    dialog = opened(qtbot, window)
    click(qtbot, dialog, "Agree and send")
    qtbot.waitUntil(
        lambda: server.is_silent.is_set() and "0 of 40" in dialog.rules.progress.news.text()
    )
    click(qtbot, dialog, "Stop") if here else soul.review.stop()
    qtbot.waitUntil(lambda: server.was_hung_up_on.is_set() and soul.review.status().state == "none")
