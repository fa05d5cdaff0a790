import time

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from soul.gui.editor.folding import blocks_in
from soul.gui.editor.line_layout import is_arranged
from soul.gui.saving.saver import Saver
from soul.model.guards.store import Guard
from soul.model.memory.destinations import ABOUT_YOU, ProjectMemory
from tests.gui.driving import (
    LEFT,
    button_in,
    choose,
    click,
    overlay,
    pick,
    press,
    settle,
    top_dialog,
    type_at_end,
    wait_for_cards,
)
from tests.model.briefing.helpers import call_hook, connect, read
from tests.support.hooked import HookedSession
from tests.support.logs import ClaudeLog

RULE = "Install with `pnpm install`, **never** npm."
TEXT = f"# shop\n\n- {RULE}\n- Money is cents.\n".encode()


def note_on(qtbot, edit, words):
    def find():
        labels = edit.viewport().findChildren(QLabel)
        return next(
            (n for n in labels if n.isVisible() and words in n.text().replace("&nbsp;", " ")), None
        )

    qtbot.waitUntil(lambda: find() is not None)
    return find()


def click_last_link(note):
    last_row = note.height() - note.fontMetrics().height() // 2
    hovered = []
    note.linkHovered.connect(hovered.append)
    for x in range(note.width(), 0, -4):
        QTest.mouseMove(note, QPoint(x, last_row))
        if any(hovered):
            QTest.mouseClick(note, LEFT, pos=QPoint(x, last_row))
            return settle()
    pytest.fail("It has no link.")


def answer(soul, project, command):
    reply = call_hook(
        soul, "claude", "tool", cwd=project, tool_name="Bash", tool_input={"command": command}
    )
    return reply and reply["hookSpecificOutput"]["permissionDecision"]


@pytest.fixture
def broken(soul, home, project, showing):
    panel = showing(TEXT)
    ClaudeLog(home, project).turn("Before the line.", runs=["npm i"])
    log = ClaudeLog(home, project, start=time.time() + 5)
    log.turn("Add the till.", runs=["cd web && npm ci"]).turn("Test it.", runs=["npm test"])
    return panel


def test_two_clicks_lead_from_a_broken_rule_to_a_working_guard(
    qtbot, soul, home, window, project, path, broken
):
    connect(soul, "claude")
    note = note_on(qtbot, broken.edit, "Broken 2 times since you saved it")
    below = broken.edit.cursorRect(broken.edit.span(3, 0, 0))
    assert (
        broken.edit.cursorRect(broken.edit.span(2)).bottom()
        <= note.y()
        < note.geometry().bottom()
        <= below.top()
    )
    click_last_link(note)
    dialog = top_dialog(window)
    assert [row.title for row in dialog.calls.rows] == ["npm test", "cd web && npm ci", "npm i"]
    assert answer(soul, project, "npm i") is None
    click(qtbot, dialog, "Switch on")
    assert answer(soul, project, "npm i") == "deny"
    qtbot.waitUntil(lambda: button_in(broken.edit, "Guarded") is not None)
    log = ClaudeLog(home, project, start=time.time() + 9).prompt("Again.")
    log.run("npm i", "Soul's guard refused this", failed=True).reply("I will use pnpm.")
    note_on(qtbot, broken.edit, "Broken 2 times since you saved it · Stopped 1 time")
    assert path.read_bytes() == TEXT


def test_it_cannot_be_switched_on_before_its_evidence_is_shown(qtbot, soul, window, broken):
    note_on(qtbot, broken.edit, "Broken 2")
    broken.go_to_line(2)
    press(broken.edit, "Ctrl+Shift+G")
    dialog = top_dialog(window)
    press(dialog.form.command, "End")
    QTest.keyClicks(dialog.form.command, " ci")
    press(dialog.form.command, "Return")
    assert soul.guard_file.all() == ()
    qtbot.waitUntil(dialog.switch_on.isEnabled)
    assert [row.title for row in dialog.calls.rows] == ["cd web && npm ci"]
    press(dialog.calls, "Down", "Return")
    press(overlay(window).query, "Esc")
    press(dialog.form.command, "Return")
    assert [guard.command for guard in soul.guard_file.all()] == ["npm ci"]


def test_notes_follow_their_lines_and_let_the_view_come_to_rest(qtbot, broken, showing):
    edit = showing(TEXT + b"- A.\n- B.\n- Never use npm.\n- C.\n").edit
    qtbot.waitUntil(lambda: len([n for n in edit.findChildren(QLabel) if n.isVisible()]) == 2)
    press(edit, "Ctrl+Home", "Return", "Return")

    def is_at_rest():
        tops = sorted(note.y() for note in edit.findChildren(QLabel) if note.isVisible())
        assert len(tops) == 2
        for top, line in zip(tops, (4, 8), strict=True):
            above, below = (edit.cursorRect(edit.span(n, 0, 0)) for n in (line, line + 1))
            assert above.bottom() < top < below.top() - above.height()
        assert all(map(is_arranged, blocks_in(edit.document(), range(edit.blockCount()))))

    qtbot.waitUntil(is_at_rest)


def test_a_doubtful_rule_gets_an_empty_form_that_names_bad_input(qtbot, window, showing):
    panel = showing(TEXT)
    panel.go_to_line(3)
    press(panel.edit, "Ctrl+Shift+G")
    dialog = top_dialog(window)
    assert (dialog.form.command.text(), dialog.switch_on.isEnabled()) == ("", False)
    QTest.keyClicks(dialog.form.command, "<b>a</b> && b")
    qtbot.waitUntil(lambda: "is not one command" in dialog.verdict.text())
    assert not dialog.switch_on.isEnabled()


def test_a_rule_that_names_two_commands_is_guarded_for_both(soul, window, showing):
    panel = showing(b"- Never commit or push unless I ask.\n")
    press(panel.edit, "Ctrl+Home", "Ctrl+Shift+G")
    dialog = top_dialog(window)
    press(dialog.form.command, "Return")
    assert dialog.form.command.text() == "git push"
    press(dialog.form.command, "Return")
    assert [guard.command for guard in soul.guard_file.all()] == ["git commit", "git push"]


def test_a_line_keeps_its_guard_while_it_is_reworded(qtbot, soul, project, showing):
    panel = showing(b"- Never use npm")
    soul.guards.add(Guard("Never use npm", "npm"), project)
    qtbot.waitUntil(lambda: button_in(panel.edit, "Guarded") is not None)
    type_at_end(panel.edit, " here")
    qtbot.waitUntil(lambda: soul.guard_file.all()[0].rule == "Never use npm here")
    assert answer(soul, project, "npm i") == "deny"
    qtbot.waitUntil(lambda: button_in(panel.edit, "Guarded") is not None)


def test_a_reversed_line_says_that_its_guard_is_off_and_can_keep_it(qtbot, soul, project, showing):
    showing(b"- Never use npm here")
    soul.guards.add(Guard("Never use npm here", "npm"), project)
    panel = showing(b"- Do use npm here")
    note = note_on(qtbot, panel.edit, "Reworded, so its guard is off")
    assert answer(soul, project, "npm i") is None
    note.linkActivated.emit("0")
    settle()
    assert answer(soul, project, "npm i") == "deny"
    assert [guard.rule for guard in soul.guard_file.all()] == ["Do use npm here"]


def test_a_guard_whose_line_is_gone_is_shown_and_can_be_removed(qtbot, soul, project, showing):
    showing(TEXT)
    soul.guards.add(Guard(RULE, "npm"), project)
    panel = showing(b"- Money is cents.\n")
    qtbot.waitUntil(lambda: RULE in panel.guards.text)
    click(qtbot, panel.guards, "Remove it")
    assert soul.guard_file.all() == ()
    qtbot.waitUntil(panel.guards.isHidden)


def test_two_keys_guard_a_rule_that_was_said_again_and_one_undo_takes_it_back(
    qtbot, soul, home, window, project, showing
):
    connect(soul, "claude")
    showing(b"- Never edit the .env file.\n")
    ClaudeLog(home, project, start=time.time() + 5).turn("Never edit the .env file!")
    cards = window.inbox.cards
    assert wait_for_cards(qtbot, cards, 1)[0].repeat
    press(cards, "G")
    press(top_dialog(window).form.files, "Return")
    assert [guard.write for guard in soul.guard_file.all()] == [".env"]
    wait_for_cards(qtbot, cards, 0)
    window.activateWindow()
    click(qtbot, window, "Undo")
    wait_for_cards(qtbot, cards, 1)
    assert soul.guard_file.all() == ()


def test_a_line_says_how_often_its_command_ran_first(qtbot, soul, home, window, project, showing):
    panel = showing(b"- Run `make lint` before every commit.\n")
    ClaudeLog(home, project).turn("Ship.", runs=["git commit -m a", "make lint && git commit -m b"])
    click_last_link(note_on(qtbot, panel.edit, "Followed in 1 of 2 commits"))
    dialog = top_dialog(window)
    assert [row.title for row in dialog.calls.rows] == ["git commit -m a"]
    QTest.keyClicks(dialog.form.after, ", make check")
    qtbot.waitUntil(dialog.switch_on.isEnabled)
    click(qtbot, dialog, "Switch on")
    assert [guard.after for guard in soul.guard_file.all()] == [("make lint", "make check")]


def test_the_form_makes_a_guard_on_added_text_that_is_off_here(qtbot, soul, window, project):
    soul.lines.remember("Keep the output clean.", ABOUT_YOU)
    edit = window.about_you.editor.edit
    qtbot.waitUntil(lambda: "clean" in edit.text)
    press(edit, "Ctrl+Home", "Ctrl+Shift+G")
    form = top_dialog(window).form
    QTest.keyClicks(form.command, "left behind")
    press(form.kind, "End")
    for field, text in (
        (form.adding, "print("),
        (form.files, "*.py"),
        (form.unless, "{a,b}.py, cli"),
    ):
        QTest.keyClicks(field, text)
    form.not_here.click()
    qtbot.waitUntil(top_dialog(window).switch_on.isEnabled)
    click(qtbot, top_dialog(window), "Switch on")
    (guard,) = soul.guard_file.all()
    assert (guard.effect, guard.command, guard.unless) == ("tell", "", ("{a,b}.py", "cli"))
    assert soul.guards.excepted_roots(guard) == [project]
    note_on(qtbot, edit, "Except in shop")


def test_a_projects_line_against_a_guard_offers_the_exception(
    qtbot, soul, window, project, showing
):
    soul.guards.add(Guard("Use pnpm, not npm.", "npm"), None)
    panel = showing(b"- Install with `npm ci`.\n")
    note = note_on(qtbot, panel.edit, "still holds here")
    assert answer(soul, project, "npm ci") == "deny"
    click_last_link(note)
    assert answer(soul, project, "npm ci") is None


def test_jotting_such_a_line_offers_it_too(qtbot, soul, desktop, window, project):
    soul.guards.add(Guard("Use pnpm, not npm.", "npm"), None)
    Saver(desktop.app, window).jot("Use npm, not pnpm.", ProjectMemory(project))
    click(qtbot, window, "Save anyway")
    click(qtbot, window, "Switch it off there")
    assert answer(soul, project, "npm ci") is None


def test_a_refused_call_is_allowed_once_from_the_window_or_the_tray(
    qtbot, soul, desktop, window, project, monkeypatch
):
    notices = []
    monkeypatch.setattr(desktop.tray, "showMessage", lambda _, text: notices.append(text))
    soul.guards.add(Guard("Never push unless I ask.", "git push", ask=True), None)
    codex = HookedSession(soul, "codex", project)
    assert codex.run("git push").decision == "deny"
    qtbot.waitUntil(lambda: bool(notices))
    desktop.tray.messageClicked.emit()
    assert (codex.run("git push").decision, "git push" in notices[0]) == ("deny", False)
    click(qtbot, window, "Allow once")
    assert [codex.run("git push").decision for _ in range(2)] == [None, "deny"]
    desktop.tray.contextMenu().aboutToShow.emit()
    choose(desktop.tray.contextMenu(), "Allow once: git push")
    assert codex.run("git push").decision is None


def test_a_section_is_sent_to_a_scoped_file(qtbot, project, path, showing):
    panel = showing(b"# shop\n\n## API\n\n- Validate bodies.\n")
    panel.go_to_line(4)
    press(panel.edit, "Ctrl+Shift+N")
    pick("api/**")
    assert "Validate bodies." in read(project / ".claude/rules/api.md")
    qtbot.waitUntil(lambda: "`api/**`, read `.claude/rules/api.md`" in panel.edit.text)
