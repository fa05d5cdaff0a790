import time

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import LEFT, click, overlay, pick, press, settle
from tests.model.briefing.helpers import write
from tests.support.logs import ClaudeLog, CodexLog


@pytest.fixture
def search(window, soul):
    """Opens the overlay on what has been logged, with this typed into it."""

    def open_with(text):
        soul.upkeep.scan()
        press(window.inbox.cards, "Ctrl+K")
        overlay(window).query.setText(text)
        settle()
        return overlay(window)

    return open_with


def titles(found):
    return [row.title for row in found.results.rows]


def keys(*shortcuts):
    """To whatever has the focus."""
    for shortcut in shortcuts:
        press(QApplication.focusWidget(), shortcut)
        settle()


def in_view(text):
    cursor = text.cursorForPosition(QPoint(0, 0))
    end = text.cursorForPosition(text.viewport().rect().bottomRight())
    cursor.setPosition(end.position(), cursor.MoveMode.KeepAnchor)
    return cursor.selection().toPlainText()


def test_lines_and_sessions_are_listed_and_filtered_by_keyboard(search, home, project):
    write(project / "AGENTS.md", "# shop\n- 缓存 lives in Redis.\n")
    ClaudeLog(home, project, start=time.time() - 3 * 86400).turn("为什么缓存会失效").turn("缓存呢")
    CodexLog(home, project).turn("清理缓存目录")
    found = search("缓存")
    assert titles(found)[:3] == ["Memory", "缓存 lives in Redis.", "Sessions"]
    assert len(titles(found)) == 5
    assert [found.agent.itemData(at) for at in range(found.agent.count())] == [
        None,
        "claude",
        "codex",
    ]
    assert [mark.selectedText() for mark in found.detail.passage.marks] == ["缓存"]
    keys("Tab", "Tab", "Down")
    assert ["Claude Code" in row.detail for row in found.results.rows] == [False, True]
    assert found.results.rows[1].detail.endswith("2 matches")
    keys("Up", "Tab", "Down")
    assert titles(found) == ["Sessions", "清理缓存目录"]
    found.query.setText("kubernetes")
    settle()
    assert (titles(found), found.detail.currentWidget().text()) == ([], "No matches")


def test_enter_waits_for_the_results_and_opens_the_line(window, search, project):
    write(project / "AGENTS.md", "# shop\n- The cache lives in Redis.\n")
    QTest.keyClicks(search("").query, "redis\r")
    settle()
    assert overlay(window) is None
    assert window.project.editor.edit.textCursor().blockNumber() == 1


def test_commands_are_listed_with_their_keys_and_run(desktop, window, search):
    desktop.app.zoom(1)
    found = search("")
    shortcuts = {row.title: row.aside for row in found.results.rows}
    assert (shortcuts["Switch project"], shortcuts["Find"]) == ("Ctrl+P", "Ctrl+F")
    QTest.keyClicks(found.query, "actual size\r")
    settle()
    assert (overlay(window), desktop.app.theme.zoom) == (None, 0)


def test_the_keys_stay_in_the_overlay_until_it_goes(window, search, home, project):
    ClaudeLog(home, project).turn("Pick a queue")
    found = search("queue")
    visited = []
    for _ in range(8):
        keys("Tab")
        visited.append(QApplication.focusWidget())
    assert {found.query, found.detail.reader.transcript} <= set(visited)
    assert all(map(found.isAncestorOf, visited))
    assert not found.isWindow()
    keys("Esc")
    assert overlay(window) is None
    assert window.inbox.isAncestorOf(QApplication.focusWidget())
    search("queue")
    keys("Ctrl+1")
    assert overlay(window) is None


def test_a_long_session_opens_at_the_match_and_scrolls_to_both_ends(search, home, project):
    log = ClaudeLog(home, project)
    for number in range(1, 121):
        log.turn(f"Step {number}.", "The **quorum** 🙂 is three." if number in (60, 110) else "Ok.")
    reader = search("step 60 quorum").detail.reader
    text = reader.transcript
    assert "Step 60.\nClaude Code\nThe quorum 🙂 is three." in in_view(text)
    assert "quorum" in [mark.selectedText() for mark in text.marks]
    assert reader.facts.text().endswith("turn 60 of 120")
    assert "Step 1." not in text.toPlainText()
    seen = ""
    for action in ("SliderPageStepSub", "SliderPageStepAdd"):
        for _ in range(60):
            text.verticalScrollBar().triggerAction(text.verticalScrollBar().SliderAction[action])
            settle()
            seen += in_view(text)
    assert [n for n in range(1, 121) if f"Step {n}." not in seen] == []
    press(text, "Ctrl+Home")
    assert "Step 1." in in_view(text)


def test_n_goes_to_the_next_turn_that_matches(search, home, project):
    log = ClaudeLog(home, project).turn("The quorum")
    for number in range(50):
        log.turn(f"Step {number}.")
    log.turn("Lower the quorum of the cluster")
    text = search("quorum").detail.reader.transcript
    keys("Return", "N")
    assert "Lower the quorum" in in_view(text)


def test_tool_calls_are_folded_and_their_output_is_read_on_request(search, home, project):
    log = ClaudeLog(home, project).prompt("List it").run("ls vendor", "left-pad").reply("Done.")
    found = search("list it")
    text = found.detail.reader.transcript
    assert "1 tool call" in text.toPlainText()
    assert "ls vendor" not in text.toPlainText()
    keys("Return", "T")
    assert "ls vendor" in text.toPlainText()
    assert "left-pad" not in text.toPlainText()
    keys("O")
    assert "left-pad" in text.toPlainText()
    log.path.unlink()
    found.query.setText("vendor")
    settle()
    assert [mark.selectedText() for mark in text.marks] == ["vendor"]
    text.anchorClicked.emit(QUrl("output:0"))
    settle()
    assert "log is gone" in text.toPlainText()


def test_a_session_shows_no_html_or_image_and_launches_no_file(search, home, project, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    picture = QImage(200, 200, QImage.Format.Format_RGB32)
    picture.fill(QColor("red"))
    picture.save(file := str(home / "red.png"))
    said = f'<img src="{file}"> <h1>big</h1> ![chart]({file}) [run]({file})'
    ClaudeLog(home, project).turn(f"markup {said}", said)
    text = search("markup").detail.reader.transcript
    assert text.toPlainText().count("<h1>big</h1>") == 2
    assert "<img" not in text.toHtml()
    for link in (QUrl(file), QUrl.fromLocalFile(file), QUrl("tools:9"), QUrl("https://a.example")):
        text.anchorClicked.emit(link)
    assert opened == [QUrl("https://a.example")]


def test_the_command_to_resume_is_copied(qtbot, search, home, project):
    log = CodexLog(home, project).turn("Pick a queue")
    click(qtbot, search("queue"), "Copy the command to resume")
    assert f"codex resume {log.session}" in QApplication.clipboard().text()
    assert str(project) in QApplication.clipboard().text()


def test_words_are_reworded_and_remembered_where_the_person_says(
    qtbot, window, search, soul, home, project
):
    ClaudeLog(home, project).turn("postgres it is, no redis")
    box = search("postgres").detail.reader.box
    keys("Return", "Return", "Esc")
    assert (box.isVisible(), overlay(window).isVisible()) == (False, True)
    keys("Ctrl+Shift+Right", "Return")
    assert box.wording.text() == "postgres"
    QTest.keyClicks(box.wording, " runs the jobs.")
    box.place.click()
    pick("about you")
    QTest.keyClick(box.wording, Qt.Key.Key_Return)
    settle()
    assert soul.memory.about_you_file.read_text().lower() == "- postgres runs the jobs.\n"
    assert not box.isVisible()
    click(qtbot, overlay(window), "Undo")
    assert soul.memory.read(soul.memory.about_you_file) == ""


def test_a_turn_that_is_gone_says_so_and_a_click_outside_closes(desktop, window):
    desktop.app.turn_requested.emit("gone")
    settle()
    assert overlay(window).detail.currentWidget().text() == "That turn is no longer stored."
    QTest.mouseClick(overlay(window), LEFT, pos=QPoint(4, 4))
    assert overlay(window) is None
