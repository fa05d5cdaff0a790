from msgspec.structs import replace
from PySide6.QtTest import QTest

from tests.gui.driving import choose, press, settle, type_at_end, wait_for_cards
from tests.support.logs import ClaudeLog
from tests.support.waiting import let_go_round


def open_menu(tray):
    tray.contextMenu().aboutToShow.emit()
    return tray.contextMenu()


def test_a_jotted_line_goes_to_the_chosen_project(desktop, project):
    desktop.show_quick()
    press(desktop.quick.line, "Down")
    QTest.keyClicks(desktop.quick.line, "Prices are in cents.\r")
    settle()
    assert (project / "AGENTS.md").read_text() == "- Prices are in cents.\n"
    assert not desktop.quick.isVisible()


def test_a_line_that_cannot_be_saved_stays_in_the_field(desktop, project):
    (project / "AGENTS.md").touch(0o444)
    desktop.show_quick()
    press(desktop.quick.line, "Down")
    QTest.keyClicks(desktop.quick.line, "Kept.\r")
    settle()
    assert (desktop.quick.isVisible(), desktop.quick.line.text()) == (True, "Kept.")
    assert "read-only" in desktop.quick.banner.text


def test_both_windows_type_into_one_document(desktop, window, soul):
    type_at_end(window.about_you.editor.edit, "- main")
    desktop.show_quick()
    desktop.quick.tabs.setCurrentIndex(1)
    type_at_end(desktop.quick.about_you, "\nquick")
    press(desktop.quick.about_you, "Escape")
    assert soul.memory.about_you_file.read_text() == "- main\n- quick\n"
    assert window.about_you.editor.edit.text == "- main\n- quick\n"


def test_the_top_candidate_is_decided_in_the_quick_window(qtbot, desktop, soul, home, project):
    ClaudeLog(home, project).turn("Always use tabs.")
    desktop.show_quick()
    wait_for_cards(qtbot, desktop.quick.cards, 1)
    assert desktop.tray.count == 1
    press(desktop.quick.cards, "A")
    assert (soul.memory.about_you_file.read_text(), desktop.tray.count) == (
        "- Always use tabs.\n",
        0,
    )


def test_pausing_holds_new_turns_until_resumed(qtbot, desktop, soul, home, project):
    qtbot.waitUntil(lambda: desktop.monitor.scan is not None)
    choose(open_menu(desktop.tray), "Pause watching")
    ClaudeLog(home, project).turn("Always use tabs.")
    let_go_round(desktop.monitor._watcher)
    assert soul.history.catalog.turns() == []
    assert (desktop.window.status.watching.text(), desktop.tray.count) == ("Watching is paused", 0)
    choose(open_menu(desktop.tray), "Resume watching")
    qtbot.waitUntil(lambda: desktop.tray.count == 1)


def test_notifications_are_batched_and_can_be_switched_off(qtbot, desktop, soul, home, project):
    told = []
    desktop.tray.showMessage = lambda title, text: told.append(text)  # there is no tray offscreen
    desktop.window.hide()
    for rule in ("Always use tabs.", "Never commit unless I ask."):
        ClaudeLog(home, project).turn(rule)
    qtbot.waitUntil(lambda: desktop.tray.count == 2)
    desktop.tray.batch.timeout.emit()
    soul.storage.settings.update(lambda now: replace(now, notifications=False))
    ClaudeLog(home, project).turn("Always answer in English.")
    qtbot.waitUntil(lambda: desktop.tray.count == 3)
    desktop.tray.batch.timeout.emit()
    assert told == ["2 new things to remember"]


def test_escape_closes_the_list_of_places_and_keeps_the_line(qapp, desktop):
    desktop.show_quick()
    desktop.quick.place.click()
    press(qapp.activePopupWidget().query, "Escape")
    assert (qapp.activePopupWidget(), desktop.quick.isVisible()) == (None, True)
