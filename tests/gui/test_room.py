"""Room to write, few controls, and a window that holds still."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QTabBar

from soul.gui.kit.inline import Styled
from soul.model.memory.destinations import RULES
from tests.gui.driving import LEFT, click, pick, press, settle, trigger, type_at_end
from tests.model.briefing.helpers import write
from tests.support.demo import furnish

PROSE = "Migrations are append-only, so make a new one when a column must be made wider."
TABLE = f"| Name | Means |\n| --- | --- |\n| `a` | {PROSE * 2} |\n| b | Short. |\n"
AT_ODDS = b"- Always use npm.\n- Never use npm.\n- Last.\n"


def block_of(edit, line):
    return edit.document().findBlockByNumber(line)


def colours_in(edit, line):
    formats = block_of(edit, line).layout().formats()
    return {span.format.foreground().color().name() for span in formats}


def test_eighty_columns_fit_and_the_outline_waits_for_room_to_spare(window, showing):
    panel = showing(f"{PROSE}.\n```\n{'m' * 80}\n```\n".encode() + b"# More\n" * 80)
    settle()
    rows = [block_of(panel.edit, line).layout().lineCount() for line in (0, 2)]
    assert (rows, panel.outline.isVisible()) == ([1, 1], False)
    trigger(window, "Hide or show Pending Candidates")
    assert panel.outline.isVisible()


def test_the_breadcrumb_names_the_place_and_opens_the_outline(qtbot, window, showing):
    showing(b"## Git\n- Rebase.\n## The `db` folder\n- Append.\n").go_to_line(1)
    crumb = window.project.memory.crumb
    click(qtbot, window, "AGENTS.md  ›  Git")
    pick("folder")
    assert (crumb.text(), window.project.editor.edit.line) == ("AGENTS.md  ›  The db folder", 2)


def test_a_table_wraps_in_its_cells_and_a_click_edits_the_source(qtbot, showing, path):
    edit = showing(TABLE.encode()).edit
    settle()
    head, dashes, long, short = (edit.area_of(block_of(edit, line)) for line in range(4))
    assert dashes.height() < 5 < head.height() == short.height() < long.height()
    QTest.mouseClick(edit.viewport(), LEFT, pos=QPoint(200, round(short.center().y())))
    QTest.keyClicks(edit, "!")
    press(edit, "Ctrl+S")
    assert path.read_text() == TABLE.replace("Short.", "Short.!")


def test_tab_goes_through_a_table_and_adds_a_row_without_a_jump(qtbot, showing):
    edit = showing(("- Line.\n" * 40 + TABLE).encode()).edit
    edit.go_to_line(43)
    press(edit, "End", "Tab")
    tops = set()
    for key in "c\tLast.":
        QTest.keyClicks(edit, key)
        tops.add(edit.cursorRect().top())
        settle()
        tops.add(edit.cursorRect().top())
    assert (edit.text.endswith("| c | Last. |\n"), len(tops), edit.hasFocus()) == (True, 1, True)


def test_rows_become_a_table_when_its_dashes_are_typed(showing):
    edit = showing(b"| a | b |\n").edit
    settle()
    before = edit.area_of(block_of(edit, 0)).height()
    type_at_end(edit, "|-|-|")
    settle()
    assert edit.area_of(block_of(edit, 0)).height() > before


def test_code_and_callouts_have_their_colours(desktop, showing):
    edit = showing(b'```py\nx = """a\nb"""\n```\n```nonsense\nif\n```\n> [!WARNING]\n> Hot.\n').edit
    settle()
    good, warning, accent = (
        desktop.app.theme.colour(c).name() for c in ("good", "warning", "accent")
    )
    assert (good in colours_in(edit, 2), accent in colours_in(edit, 5)) == (True, False)
    assert warning in colours_in(edit, 8)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("Use `uv`, **never** _pip_", "Use uv, never pip"),
        ("Lint src/**/*.ts and db/** and __init__.py", None),
        ("Read [the guide](https://example.com/x)", None),
    ],
)
def test_a_card_hides_marks_but_no_part_of_a_path_or_address(source, shown):
    assert Styled.of(source).text == (shown or source)


def test_undo_does_not_leave_the_cursor_in_a_fold(showing):
    edit = showing(b"## One\n- a\n- b\n## Two\n").edit
    edit.go_to_line(1)
    QTest.keyClicks(edit, "x")
    press(edit, "Ctrl+T", "Ctrl+Z")
    assert (edit.line, edit.textCursor().block().isVisible()) == (1, True)


def test_a_problem_stands_at_its_line_in_room_that_is_kept_for_it(
    qtbot, desktop, showing, launch, monkeypatch
):
    def top_of_last_line(edit):
        return edit.cursorRect(edit.span(2)).top()

    panel = showing(AT_ODDS)
    qtbot.waitUntil(lambda: any("Compare" in n.text() for n in panel.edit.findChildren(QLabel)))
    qtbot.wait(600)  # for the guards' notes too
    assert not panel.marks.list.isVisible()
    settled = top_of_last_line(panel.edit)
    desktop.app.window_state.sync()
    monkeypatch.setattr(type(panel.marks), "_check", lambda *_: None)
    again = launch().window.project.editor
    assert (again.marks.problems, top_of_last_line(again.edit)) == ([], settled)


@pytest.mark.parametrize("reason", ["rules", "brief"])
def test_rules_is_a_tab_only_for_someone_with_a_use_for_it(reason, qtbot, window, soul):
    assert not window.about_you.tabs.isVisible()
    if reason == "rules":
        write(soul.memory.file_of(RULES), "- Never push.\n")
    else:
        soul.storage.settings.update(lambda now: replace(now, brief=True))
    qtbot.waitUntil(window.about_you.tabs.isVisible)


def test_there_are_few_controls_and_menu_items(qtbot, launch, soul):
    furnish(soul)
    window = launch().window
    qtbot.waitUntil(window.project.editor.marks.count.isVisible)
    menus = [action.menu() for action in window.menu_bar.actions()]
    items = [action for menu in menus for action in menu.actions() if not action.isSeparator()]
    buttons = [
        one
        for one in window.findChildren(QAbstractButton)
        if one.isVisible() and one.property("role") not in ("cover", "pill")  # of a card or a line
    ]
    tabs = sum(bar.count() for bar in window.findChildren(QTabBar) if bar.isVisible())
    assert len(menus) + len(buttons) + tabs <= 22
    assert len(items) <= 40 < len(window.actions())
