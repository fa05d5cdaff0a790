import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtGui import QColor, QImage, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from soul.model.memory.destinations import RULES
from tests.gui.driving import click, press, settle, top_dialog, trigger, type_at_end, wait_for_text


def test_typing_creates_the_file_and_continues_lists(qtbot, window, path):
    assert not path.exists()
    type_at_end(window.project.editor.edit, "1. one\ntwo\n\n- [x] done\n\tnested\n\n\nprose")
    wait_for_text(qtbot, path, "1. one\n2. two\n- [x] done\n  - [ ] nested\n\nprose\n")


def test_a_list_inside_a_fence_is_not_continued_or_closed_by_a_shorter_fence(showing):
    edit = showing(b"````\n```\n- code").edit
    type_at_end(edit, "\nplain")
    assert edit.text.endswith("- code\nplain")


def test_untouched_text_keeps_its_bytes(qtbot, showing, path):
    odd = "\ufeffnb\u00a0sp 😀\r\nls\u2028ps\u2029nc\ufdd0\nlone\rend\r\n".encode()
    type_at_end(showing(odd).edit, "new")
    qtbot.waitUntil(lambda: path.read_bytes() == odd + b"new\r\n")


def test_gbk_is_edited_as_gbk_and_says_so(qtbot, showing, path):
    panel = showing("# 项目约定\n".encode("gbk"))
    type_at_end(panel.edit, "ok")
    qtbot.waitUntil(lambda: path.read_bytes() == "# 项目约定\nok\n".encode("gbk"))
    qtbot.waitUntil(lambda: "GBK" in panel.cost.text())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("ab😀\n", max_size=12), st.text("ab😀\n", max_size=12))
def test_catching_up_gives_exactly_the_new_text(window, old, new):
    edit = window.project.editor.edit
    edit.load(old)
    edit.catch_up(new)
    assert edit.toPlainText() == new


def test_an_outside_append_merges_with_typing_and_leaves_the_cursor(qtbot, showing, path):
    edit = showing(b"- one\n").edit
    type_at_end(edit, "- typ")
    path.write_bytes(b"- one\n- agent\n")
    qtbot.waitUntil(lambda: "agent" in edit.text)
    QTest.keyClicks(edit, "ed")
    wait_for_text(qtbot, path, "- one\n- agent\n- typed\n")


def test_a_conflict_keeps_both_and_says_so(qtbot, showing, path):
    panel = showing(b"wait 3")
    type_at_end(panel.edit, "0")
    path.write_bytes(b"wait 5")
    wait_for_text(qtbot, path, "wait 5\nwait 30")
    assert "Both texts are kept" in panel.banner.text
    click(qtbot, panel.banner, "OK")
    assert not panel.banner.isVisible()


def test_composition_holds_off_autosave_and_outside_edits(qtbot, desktop, showing, path):
    edit = showing(b"- one\n").edit
    type_at_end(edit, "- ")
    QApplication.sendEvent(edit, QInputMethodEvent("zhong", []))
    path.write_bytes(b"- zero\n- one\n")
    for _ in range(4):  # longer than autosave waits
        qtbot.waitSignal(desktop.app.pulsed).wait()
    assert (edit.text, path.read_bytes()) == ("- one\n- ", b"- zero\n- one\n")
    assert edit.textCursor().block().layout().preeditAreaText() == "zhong"
    commit = QInputMethodEvent()
    commit.setCommitString("中")
    QApplication.sendEvent(edit, commit)
    wait_for_text(qtbot, path, "- zero\n- one\n- 中\n")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.chmod(0o444), "read-only"),
        (lambda path: shutil.rmtree(path.parent), "no longer exists"),
    ],
)
def test_a_failed_save_names_the_cause_and_keeps_the_text(qtbot, showing, path, spoil, cause):
    panel = showing(b"old ")
    type_at_end(panel.edit, "typed")
    spoil(path)
    qtbot.waitUntil(lambda: cause in panel.banner.text and "text is kept" in panel.banner.text)
    assert panel.edit.text == "old typed"


def test_switching_project_and_quitting_save_at_once(desktop, window, soul, path, home):
    type_at_end(window.project.editor.edit, "project")
    (home / "other").mkdir()
    desktop.app.add_projects([home / "other"])
    settle()
    assert path.read_text() == "project\n"
    type_at_end(window.about_you.editor.edit, "me")
    desktop.shut_down()
    assert soul.memory.about_you_file.read_text() == "me\n"


def test_rules_are_a_second_file(qtbot, window, soul):
    window.about_you.tabs.setCurrentIndex(1)
    type_at_end(window.about_you.editor.edit, "Never push.")
    wait_for_text(qtbot, soul.memory.file_of(RULES), "Never push.\n")
    qtbot.waitUntil(lambda: "3 tokens" in window.about_you.editor.cost.text())


def test_find_steps_through_matches_and_wraps(showing):
    panel = showing(b"cat dog Cat")
    press(panel.edit, "Ctrl+F")
    QTest.keyClicks(panel.find_bar.query, "cat")
    counts = [panel.find_bar.count.text()]
    for _ in range(2):
        press(panel.find_bar.query, "Return")
        counts.append(panel.find_bar.count.text())
    assert counts == ["1 of 2", "2 of 2", "1 of 2"]


def test_the_preview_shows_html_as_text_and_loads_no_image(qtbot, showing, project):
    red = QImage(40, 40, QImage.Format.Format_RGB32)
    red.fill(QColor("red"))
    red.save(str(project / "red.png"))
    source = (project / "red.png").as_posix()
    panel = showing(f"# Title\n\n<b>raw</b> <img src='{source}'> ![alt]({source})".encode())
    panel.preview_toggle.click()
    qtbot.waitUntil(lambda: panel.preview.toPlainText().startswith("Title\n<b>raw</b> <img"))
    assert "<img" not in panel.preview.toHtml()


def test_an_earlier_version_can_be_compared_and_restored(qtbot, window, showing, path):
    showing(b"first\n")
    press(showing(b"second\n").edit)
    trigger(window, "Versions")
    dialog = top_dialog(window)
    assert "- second\n+ first" in dialog.diff.toPlainText()
    click(qtbot, dialog, "Restore")
    assert path.read_bytes() == b"first\n"


def test_a_cut_is_shaded_and_explained(qtbot, window, cli):
    panel = window.about_you.editor
    panel.edit.insertPlainText("x" * 500 + "lost")
    cli("settings", "set", "brief", "true")
    qtbot.waitUntil(lambda: "first 500 characters" in panel.marks.cut_note.text())
    assert [s.cursor.selectedText().strip() for s in panel.edit.extraSelections()] == ["lost"]


def test_a_problem_is_underlined_and_fixed_with_one_key(qtbot, showing, path):
    panel = showing(b"- Keep the build green.\n- Keep the build green.\n")
    qtbot.waitUntil(lambda: panel.marks.count.text() == "1 problem")
    assert len(panel.edit.extraSelections()) == 1
    press(panel.edit, "Ctrl+.")
    assert path.read_bytes() == b"- Keep the build green.\n"


def test_undo_takes_back_typing_and_never_what_an_agent_wrote(qtbot, showing, path):
    edit = showing(b"- one\n").edit
    type_at_end(edit, "typed")
    press(edit, "Ctrl+S")
    showing(b"- agent\n- one\ntyped\n")
    press(edit, "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    wait_for_text(qtbot, path, "- agent\n- one\n")
    for _ in range(3):
        edit.redo()
    assert edit.text.startswith("- agent\n- one\ntyped")


def test_the_cursor_stays_on_its_line_when_that_is_rewritten_outside(showing):
    edit = showing(b"one\ntwo\nthree\n").edit
    press(edit, "Ctrl+Home", "Down", "End")
    showing(b"ONE\nTWO!\nTHREE\n")
    QTest.keyClicks(edit, " more")
    assert edit.text == "ONE\nTWO! more\nTHREE\n"


def test_a_nested_numbered_list_starts_at_one(showing):
    edit = showing(b"1. one").edit
    type_at_end(edit, "\n\tsub")
    assert edit.text == "1. one\n   1. sub"
