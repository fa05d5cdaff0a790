"""Team, Only me and a project's other files, and the checks that every way of saving has."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from soul.gui.panes.project import ONLY_ME, STATE
from soul.model.memory.destinations import OnlyMe, ProjectFile, destinations_for
from tests.gui.driving import (
    click,
    drop,
    overlay,
    pick,
    press,
    settle,
    type_at_end,
    wait_for_cards,
    wait_for_text,
)
from tests.support.leaks import KEY
from tests.support.logs import ClaudeLog
from tests.support.repositories import commit, git

TEAM = "# shop\n\n## Tools\n- Use uv, never pip.\n"
NESTED = "packages/api/AGENTS.md"
RULE = "In this repo, always write the migration first."


@pytest.fixture(autouse=True)
def repository(soul, project):
    commit(project, {"AGENTS.md": TEAM, NESTED: "# API\n\n## Errors\n- Return them.\n"})
    soul.memory.projects.add(project)


@pytest.fixture
def cards(qtbot, window, home, project):
    ClaudeLog(home, project).turn(RULE)
    wait_for_cards(qtbot, window.inbox.cards, 1)
    return window.inbox.cards


def test_only_me_is_typed_in_the_same_editor_outside_the_repository(qtbot, window, soul, project):
    editor = window.project.editor
    qtbot.waitUntil(lambda: "In git: your team reads this" in editor.cost.text())
    window.project.tabs.setCurrentIndex(ONLY_ME)
    type_at_end(editor.edit, "Port 5544.")
    wait_for_text(qtbot, soul.memory.file_of(OnlyMe(project)), "Port 5544.\n")
    assert git(project, "status", "--short", "--ignored") == ""


def test_one_key_sends_a_card_to_only_me_and_back(cards, soul, project):
    press(cards, "P", "P", "P", "A")
    assert "migration first" in soul.memory.file_of(OnlyMe(project)).read_text()
    assert git(project, "status", "--short") == ""


def test_saving_into_a_tracked_file_says_so(window, cards):
    press(cards, "A")
    assert window.toast.text.startswith("Saved to shop › Notes, in git: ")


def test_the_picker_finds_a_heading_in_a_nested_file(cards, project):
    press(cards, "M")
    pick("api errors")
    press(cards, "A")
    assert "- Return them.\n- " in (project / NESTED).read_text()


def test_the_picker_has_every_one_of_many_projects_and_offers_a_new_heading(
    qtbot, desktop, cards, soul, home
):
    roots = [home / "many" / f"service-{number}" for number in range(30)]
    for root in roots:
        root.mkdir(parents=True)
        soul.memory.projects.add(root)
    qtbot.waitUntil(lambda: len(desktop.app.projects) == 31)
    press(cards, "M")
    listed = {row.value[0] for row in QApplication.activePopupWidget().list.rows}
    assert listed >= set(destinations_for(*roots))
    pick("Database")
    press(cards, "A")
    assert "## Database\n\n- " in (home / "code/shop/AGENTS.md").read_text()


def test_another_file_is_listed_edited_and_searched(qtbot, window, project):
    page = window.project.memory
    qtbot.waitUntil(
        lambda: [row.title for row in page.editor.outline.rows] == ["AGENTS.md", "Tools", NESTED]
    )
    press(window, "Ctrl+K")
    search = overlay(window)
    QTest.keyClicks(search.query, "return them")
    settle()
    press(search.query, "Return")
    assert page.destination == ProjectFile(project, NESTED)
    type_at_end(page.editor.edit, "More.")
    qtbot.waitUntil(lambda: "More." in (project / NESTED).read_text())


def test_a_dropped_package_opens_its_repository_at_its_file(desktop, project):
    drop(desktop.window, project / "packages" / "api")
    assert [known.path for known in desktop.app.projects] == [project]
    assert desktop.window.project.editor.edit.source.path == project / NESTED


@pytest.mark.parametrize(
    ("answer", "lines"),
    [
        ("Replace", "- Always use pip, never uv.\n"),
        ("Keep both", "- Use uv, never pip.\n- Always use pip, never uv.\n"),
    ],
)
def test_a_jot_shows_its_conflict_first(qtbot, desktop, project, answer, lines):
    desktop.show_quick()
    quick = desktop.quick
    QTest.keyClicks(quick.line, "Always use pip, never uv.")
    press(quick.line, "Down", "Return")
    assert "conflicts with “Use uv, never pip.”" in quick.banner.text
    assert (project / "AGENTS.md").read_text() == TEAM
    click(qtbot, quick, answer)
    assert (project / "AGENTS.md").read_text() == f"# shop\n\n## Tools\n{lines}"
    assert not quick.isVisible()


def test_a_jot_with_a_secret_is_saved_only_on_request(qtbot, desktop, project):
    desktop.show_quick()
    quick = desktop.quick
    QTest.keyClicks(quick.line, f"Push with {KEY}")
    press(quick.line, "Down", "Return")
    assert "“Push with [redacted]” is not saved yet. This looks like" in quick.banner.text
    assert (project / "AGENTS.md").read_text() == TEAM
    click(qtbot, quick, "Save anyway")
    assert KEY in (project / "AGENTS.md").read_text()


def test_a_secret_typed_into_a_card_holds_it_back(window, cards, project):
    press(cards, "E")
    field = QApplication.activePopupWidget().field
    field.setPlainText(f"Push with {KEY}")
    QTest.keyClick(field, Qt.Key.Key_Return)
    settle()
    assert "looks like an API key" in window.toast.text
    assert (project / "AGENTS.md").read_text() == TEAM


def test_an_edited_card_is_held_once_and_comes_back(qtbot, window, cards, project):
    press(cards, "E")
    field = QApplication.activePopupWidget().field
    field.setPlainText("Use uv and not pip.")
    QTest.keyClick(field, Qt.Key.Key_Return)
    settle()
    assert "duplicate of “Use uv, never pip.”" in window.toast.text
    assert (project / "AGENTS.md").read_text() == TEAM
    wait_for_cards(qtbot, cards, 1)
    press(cards, "A")
    assert "Use uv and not pip." in (project / "AGENTS.md").read_text()


@pytest.mark.parametrize(
    ("answer", "status"), [("Keep it out", ""), ("No", "?? SESSION_STATE.md\n")]
)
def test_keeping_the_state_out_of_git_is_offered_once(
    qtbot, desktop, soul, project, answer, status
):
    pane = desktop.window.project
    soul.states.write(project / "SESSION_STATE.md", {"task": "Ship"})
    pane.tabs.setCurrentIndex(STATE)
    click(qtbot, pane.state_tab.git_offer, answer)
    pane.state_tab.show_project(desktop.app.project)
    settle()
    assert (git(project, "status", "--short"), pane.state_tab.git_offer.text) == (status, "")
