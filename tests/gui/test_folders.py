import pytest

from soul.model.memory.destinations import OnlyMe
from tests.gui.driving import click, drop, pick, settle, top_dialog
from tests.support.repositories import clone, repository

NOTE = "My port is 4100."


@pytest.fixture
def first(soul, home):
    root = repository(home / "acme")
    soul.lines.remember(NOTE, OnlyMe(root))
    return root


def test_the_window_asks_about_a_lookalike_and_undo_asks_again(
    qtbot, first, desktop, window, soul, home
):
    banner, second = window.project.lookalike, clone(first, home / "globex")
    drop(window.about_you.editor.edit.viewport(), second)
    qtbot.waitUntil(lambda: "~/globex looks like ~/acme" in banner.text)
    assert window.trouble.text == ""
    click(qtbot, banner, "Join")
    qtbot.waitUntil(lambda: (banner.text, window.project.switch.text()) == ("", "acme"))
    assert NOTE in soul.prefix(second).text
    click(qtbot, window.toast, "Undo")
    settle()
    desktop.app.select_project(second)
    qtbot.waitUntil(lambda: bool(banner.text))
    click(qtbot, banner, "Keep apart")
    qtbot.waitUntil(lambda: banner.text == "")
    assert NOTE not in soul.prefix(second).text


def test_the_window_says_at_once_that_a_lookalike_is_excluded(qtbot, first, window, cli, home):
    cli("project", "set", "watched", "false", "--project", first)
    cli("project", "show", clone(first, home / "globex"))
    qtbot.waitUntil(lambda: "The exclusion of one holds for both" in window.trouble.text)


def test_a_projects_settings_join_and_part_its_folders(
    qtbot, first, desktop, window, soul, project
):
    desktop.app.add_projects([project])
    settle()
    window.project.edit_project()
    settle()
    folders = top_dialog(window).folders
    folders.joiner.click()
    pick("acme")
    settle()
    assert NOTE in soul.prefix(project).text
    settle()
    click(qtbot, folders, "Keep apart")
    settle()
    assert NOTE not in soul.prefix(project).text
    assert len(desktop.app.projects) == 2
