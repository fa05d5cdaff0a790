from pathlib import Path

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QLabel

from soul.gui.dialogs.review import ReviewDialog
from soul.gui.shell.window import MainWindow
from tests.gui.driving import button_in, click, press, settle, top_dialog, trigger
from tests.model.briefing.helpers import agent_files, connect, read, write
from tests.support.demo import furnish_newcomer
from tests.support.logs import ClaudeLog


@pytest.fixture
def window(qtbot, launch, soul):
    furnish_newcomer(soul)
    window = launch(welcomed=False).window
    qtbot.waitUntil(lambda: "9 sessions in 3 projects" in window.pages.welcome.found.text())
    settle()
    return window


def wired(soul):
    return [status.agent for status in soul.overview.connected_agents()]


def test_one_step_brings_the_rules_in_and_connects_the_agents_in_use(qtbot, window, soul, home):
    click(qtbot, window, "Bring in 6 rules and connect 2 agents")
    assert wired(soul) == ["claude", "codex"]
    assert "## Python\n- Use `uv`" in window.about_you.editor.edit.text
    assert "提交信息用中文" in read(home / ".codex" / "AGENTS.md")
    assert window.about_you.isVisible()
    click(qtbot, window.toast, "Undo")
    assert not soul.memory.about_you_file.exists()


def test_only_what_is_ticked_is_done(qtbot, window, soul):
    for box in ("5 rules from Claude Code", "Claude Code", "Codex", "Gemini CLI"):
        click(qtbot, window.pages.welcome, box)
    click(qtbot, window, "Bring in 2 rules and connect 1 agent")
    assert wired(soul) == ["gemini"]
    assert "Python" not in read(soul.memory.about_you_file)


def test_looking_and_leaving_write_nothing_and_it_comes_back_only_when_asked(
    qtbot, window, soul, launch
):
    before, sheet = agent_files(soul), window.pages.welcome
    press(QApplication.focusWidget(), "Return", "Space", "A")
    click(qtbot, sheet, "What it reads")
    assert str(Path("~/.claude/projects")) in sheet.folders.text
    for link, shown in (("Show them", "+ ## Python"), ("Show the exact changes", "SessionStart")):
        click(qtbot, sheet, link)
        assert shown in top_dialog(window).diff.toPlainText()
        top_dialog(window).close()
    press(sheet, "Esc")
    assert window.inbox.isVisible()
    assert (agent_files(soul), soul.memory.about_you_file.exists()) == (before, False)
    window.hide()
    again = launch(welcomed=False).window
    assert again.pages.welcome is None
    trigger(again, "Get started")
    assert again.pages.welcome.isVisible()


def test_new_sessions_are_counted_and_the_ticks_stay(qtbot, window, home):
    sheet = window.pages.welcome
    click(qtbot, sheet, "Codex")
    for _ in range(4):
        ClaudeLog(home, home / "code" / "shop").turn("Never use emojis in answers.")
    qtbot.waitUntil(lambda: "13 sessions" in sheet.found.text(), timeout=15_000)
    settle()
    assert not button_in(sheet, "Codex").isChecked()


@pytest.mark.parametrize("is_wanted", [True, False])
def test_it_ends_by_offering_a_review_and_opens_none(qtbot, window, soul, is_wanted):
    if not is_wanted:
        click(qtbot, window.pages.welcome, "Then offer me a review")
    click(qtbot, window, "Bring in 6 rules and connect 2 agents")
    assert bool(window.findChildren(ReviewDialog)) == is_wanted
    assert soul.review.status().state == "none"


def test_cursor_is_offered_as_untried(qtbot, launch, home):
    (home / ".cursor").mkdir()
    sheet = launch(welcomed=False).window.pages.welcome
    qtbot.waitUntil(lambda: button_in(sheet, "Cursor") is not None)
    assert "Untried" in button_in(sheet, "Cursor").parent().findChild(QLabel).text()


def test_an_agent_that_fails_is_named_and_the_rest_is_done(qtbot, window, soul, home):
    write(home / ".claude" / "settings.json", "{broken")
    window.pages.welcome.confirm.click()
    settle()
    assert "Claude Code was not connected" in window.pages.welcome.trouble.text
    assert (wired(soul), window.pages.welcome.confirm.text()) == (["codex"], "Continue")


@pytest.mark.parametrize("who", ["no agents", "connected", "welcome"])
def test_it_is_only_for_a_newcomer_with_agents(launch, soul, home, who):
    if who != "no agents":
        (home / ".claude").mkdir()
    if who == "connected":
        connect(soul, "claude")
    elif who != "no agents":  # they have been through it
        file = soul.storage.locations.config / "window.ini"
        QSettings(str(file), QSettings.Format.IniFormat).setValue(f"dismissed/{who}", True)
    assert launch(welcomed=False).window.pages.welcome is None


def test_it_is_there_from_the_first_paint_and_so_takes_no_key_from_the_panes(
    launch, soul, monkeypatch
):
    furnish_newcomer(soul)
    at_first, show = [], MainWindow.show
    monkeypatch.setattr(MainWindow, "show", lambda w: (at_first.append(w.pages.welcome), show(w)))
    window = launch(welcomed=False).window
    assert at_first[0] is window.pages.welcome is not None
