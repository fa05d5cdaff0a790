import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from soul.model.memory.destinations import RULES, OnlyMe
from tests.gui.driving import (
    LEFT,
    click,
    pick,
    press,
    settle,
    top_dialog,
    trigger,
    type_at_end,
    wait_for_text,
)
from tests.support.leaks import KEY

FILE = "# shop\n\n## Build\n- Use make.\n\n### Fast\n- Use ninja.\n\n## `Test`\n- Use pytest.\n"
TWICE = b"- Keep the build green.\n- Ship small changes often.\n" * 2


def hidden_lines(edit):
    blocks = map(edit.document().findBlockByNumber, range(edit.blockCount()))
    return [block.blockNumber() for block in blocks if not block.isVisible()]


@pytest.fixture
def handed_over(monkeypatch):
    """What the desktop was asked to open."""
    asked = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: asked.append(url) or True)
    return lambda: [url.toLocalFile() or url.toString() for url in asked]


def test_the_outline_follows_the_cursor_jumps_and_gives_way(qtbot, window, showing):
    panel = showing(FILE.encode())
    outline = panel.outline
    rows = [("AGENTS.md", ""), ("Build", "11"), ("Fast", "6"), ("Test", "6")]
    qtbot.waitUntil(lambda: [(row.title, row.aside) for row in outline.rows] == rows)
    panel.go_to_line(6)
    assert outline.isVisible()
    assert outline.currentRow() == 2
    press(outline, "Down", "Return")
    assert (panel.edit.line, panel.edit.hasFocus()) == (8, True)
    press(panel.edit, "Ctrl+G")
    pick("build")
    assert panel.edit.line == 2
    window.resize(1024, 640)
    qtbot.waitUntil(outline.isHidden)


def test_a_fold_hides_a_section_until_a_search_finds_something_in_it(showing):
    panel = showing(FILE.encode())
    press(panel.edit, "Ctrl+Shift+T")
    assert hidden_lines(panel.edit) == [3, 4, 5, 6, 9]
    press(panel.edit, "Ctrl+F")
    QTest.keyClicks(panel.find_bar.query, "pyt")
    assert (hidden_lines(panel.edit), panel.edit.text) == ([3, 4, 5, 6], FILE)


def test_a_section_moves_with_what_is_under_it_and_one_undo_brings_it_back(showing):
    edit = showing(FILE.encode()).edit
    edit.go_to_line(2)
    press(edit, "Ctrl+T", "Alt+Down", "Alt+Down")
    moved = (
        "# shop\n\n## `Test`\n- Use pytest.\n\n## Build\n- Use make.\n\n### Fast\n- Use ninja.\n"
    )
    assert (edit.text, edit.line, hidden_lines(edit)) == (moved, 5, [6, 7, 8, 9])
    press(edit, "Ctrl+Z")
    assert edit.text == FILE


def test_selected_lines_move_and_stay_selected(qtbot, showing, path):
    edit = showing("a\r\n😀\r\nc\r\nd\r\n".encode()).edit
    press(edit, "Ctrl+Home", "Shift+Down", "Shift+Down", "Alt+Down", "Alt+Down", "Alt+Down")
    qtbot.waitUntil(lambda: path.read_bytes() == "c\r\nd\r\na\r\n😀\r\n".encode())


def test_a_section_is_sent_to_another_file_with_one_undo(showing, soul, project, path):
    edit, private = showing(FILE.encode()).edit, soul.memory.file_of(OnlyMe(project))
    edit.go_to_line(2)
    press(edit, "Ctrl+Shift+M")
    pick("only me")
    assert private.read_text() == "## Build\n- Use make.\n\n### Fast\n- Use ninja.\n"
    assert path.read_text() == "# shop\n\n## `Test`\n- Use pytest.\n"
    press(edit, "Ctrl+Alt+Z")
    assert (path.read_text(), soul.memory.read(private)) == (FILE, "")


def test_an_item_is_sent_to_a_heading_of_its_own_file(showing, path):
    edit = showing(b"## A\n- one\n  - sub\n- two\n\n## Zed\n- three\n").edit
    edit.go_to_line(1)
    press(edit, "Ctrl+Shift+M")
    pick("team zed")
    assert path.read_text() == "## A\n- two\n\n## Zed\n- three\n- one\n  - sub\n"


def test_what_a_line_repeats_in_its_old_file_does_not_hold_it_back(showing, soul, project):
    edit = showing(b"- Use uv, never pip.\n- Use uv and not pip.\n").edit
    edit.go_to_line(1)
    press(edit, "Ctrl+Shift+M")
    pick("only me")
    assert soul.memory.file_of(OnlyMe(project)).read_text() == "- Use uv and not pip.\n"


def test_a_secret_in_sent_code_is_shown_first(window, showing, soul):
    edit = showing(f"```\nexport KEY={KEY}\n```\n".encode()).edit
    press(edit, "Ctrl+A", "Ctrl+Shift+M")
    pick("about you")
    assert "is not saved yet" in window.toast.text
    assert not soul.memory.about_you_file.exists()


def test_replacing_one_and_then_all_which_is_one_step_of_undo(qtbot, showing):
    panel = showing(b"npm a\nnpm b\nNPM c\n")
    press(panel.edit, "Ctrl+Home", "Ctrl+R")
    QTest.keyClicks(panel.find_bar.query, "npm")
    QTest.keyClicks(panel.find_bar.replacement, "pnpm")
    press(panel.find_bar.replacement, "Return")
    assert panel.edit.text == "pnpm a\nnpm b\nNPM c\n"
    click(qtbot, panel.find_bar, "All")
    assert panel.edit.text == "ppnpm a\npnpm b\npnpm c\n"
    press(panel.edit, "Ctrl+Z")
    assert panel.edit.text == "pnpm a\nnpm b\nNPM c\n"


def test_problems_are_compared_and_fixed_from_their_list(qtbot, showing, path):
    panel = showing(TWICE)
    problems = panel.marks.list
    qtbot.waitUntil(lambda: len(problems.rows) == 2)
    press(panel.edit, "Ctrl+Home", "Ctrl+Shift+L")
    press(problems, "Down", "Shift+F8")
    assert panel.edit.line == 1
    end = problems.visualItemRect(problems.item(0)).topRight() + QPoint(-20, 8)
    QTest.mouseClick(problems.viewport(), LEFT, pos=end)
    qtbot.waitUntil(lambda: len(problems.rows) == 1)
    press(problems, "Home", "Ctrl+.")
    assert path.read_bytes() == TWICE[: len(TWICE) // 2]


def test_compare_goes_to_another_file(qtbot, window, showing, soul):
    soul.memory.prepare(soul.memory.file_of(RULES))
    soul.memory.file_of(RULES).write_text("# Rules\n- Always use pip, never uv.\n")
    panel = showing(b"- Use uv, never pip.\n")
    qtbot.waitUntil(lambda: bool(panel.marks.problems))
    press(panel.edit, "Shift+F8")
    other = window.about_you.editor.edit
    assert (other.source.path, other.line) == (soul.memory.file_of(RULES), 1)


def test_links_lead_to_the_browser_to_soul_or_to_a_folder(window, showing, project, handed_over):
    (project / "bin").mkdir()
    (project / "bin/run.sh").write_text("#!/bin/sh\n")
    (project / "a b.md").write_text("linked\n")
    edit = showing(
        b"[x](https://a.example/b)\n`bin/run.sh`\n[y](#end)\n[z](a%20b.md)\n# End\n"
    ).edit
    press(edit, "Ctrl+Home", "Ctrl+Return", "Down", "Ctrl+Return", "Down", "Ctrl+Return")
    assert (handed_over(), edit.line) == (["https://a.example/b", str(project / "bin")], 4)
    link = edit.cursorRect(edit.span(3, 1, 1)).center()
    QTest.mouseClick(edit.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, link)
    settle()
    assert top_dialog(window).editor.edit.text == "linked\n"


@pytest.mark.parametrize("address", ["~/outside.md", "../../outside.md", "file:///", "ssh://host"])
def test_a_teams_file_points_nowhere_else(window, showing, home, handed_over, address):
    (home / "outside.md").write_text("private\n")
    press(showing(f"[x]({address})".encode()).edit, "Ctrl+Return")
    assert window.toast.text.startswith(address)
    assert handed_over() == []


def test_the_file_is_saved_and_opened_elsewhere(window, showing, path, handed_over):
    type_at_end(showing(b"a").edit, "b")
    trigger(window, "Open in my editor")
    assert path.read_text() == "ab"
    trigger(window, "Show in folder")
    assert handed_over() == [str(path), str(path.parent)]


def test_a_link_that_no_program_opens_says_so_in_the_preview(window, showing, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: False)
    showing(b"<https://a.example>").preview.anchorClicked.emit(QUrl("https://a.example"))
    assert window.toast.text == "No program is set to open https://a.example."


def test_a_path_is_completed_inside_backticks(qtbot, window, project, path):
    (project / "lib/routes").mkdir(parents=True)
    type_at_end(window.project.editor.edit, "- See `lib/r")
    qtbot.waitUntil(lambda: QApplication.activePopupWidget() is not None)
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
    wait_for_text(qtbot, path, "- See `lib/routes/\n")


def test_the_preview_opens_where_the_text_is(qtbot, showing):
    panel = showing("".join(f"Paragraph {n}\n\n" for n in range(300)).encode())
    panel.go_to_line(300)
    panel.preview_toggle.click()
    panel.preview.show_markdown(panel.edit.text)  # as after a change that came just then
    for _ in range(2):
        settle()
        top = panel.preview.cursorForPosition(QPoint(5, 8)).block().text()
        assert top in ("Paragraph 148", "Paragraph 149", "Paragraph 150")
        panel.preview.show_markdown(panel.edit.text)
