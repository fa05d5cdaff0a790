import pytest

from soul.model.reflection.reflection import Reflection
from tests.gui.driving import button_in, click, top_dialog
from tests.support.model_server import SILENCE, ModelServer, finishes, refuses, thinks


@pytest.fixture
def server(soul):
    with ModelServer() as server:
        Reflection(soul).set_up(server.url, "tiny")
        yield server


@pytest.fixture
def dialog(qtbot, server, window):
    click(qtbot, window.inbox, "Review…")
    dialog = top_dialog(window)
    dialog.tabs.setCurrentIndex(2)
    return dialog


def test_it_says_what_is_sent_before_sending_and_shows_the_answer(qtbot, server, dialog):
    assert "sends text to tiny" in dialog.reflect.disclosure.text()
    assert server.requests == []
    server.script(thinks(), finishes("<b>All</b> tidy."))
    click(qtbot, dialog, "Agree and send")
    qtbot.waitUntil(lambda: dialog.reflect.answer.toPlainText() == "<b>All</b> tidy.")
    assert dialog.reflect.progress.text() == "Rounds 1 · recalls 0 · tokens 200"
    assert button_in(dialog, "Run")


def test_progress_is_live_and_cancel_stops_the_run(qtbot, server, dialog):
    server.script(thinks(True), SILENCE)
    click(qtbot, dialog, "Agree and send")
    qtbot.waitUntil(
        lambda: "tokens 100" in dialog.reflect.progress.text() and server.is_silent.is_set()
    )
    assert dialog.reflect.progress.isVisible()
    click(qtbot, dialog, "Cancel")
    qtbot.waitUntil(lambda: dialog.banner.text == "Cancelled.")


def test_a_refusal_is_shown_and_closing_ends_a_run(qtbot, server, dialog):
    server.script(refuses(401, "who are you"), SILENCE)
    click(qtbot, dialog, "Agree and send")
    qtbot.waitUntil(lambda: "wants a key" in dialog.banner.text)
    click(qtbot, dialog, "Run")
    qtbot.waitUntil(server.is_silent.is_set)
    click(qtbot, dialog, "Close")
    qtbot.waitUntil(server.was_hung_up_on.is_set)
