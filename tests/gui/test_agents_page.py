import re
from pathlib import Path

from PySide6.QtWidgets import QLabel

from soul.model.guards.store import Guard
from tests.gui.driving import button_in, choose, click, press, settle, top_dialog
from tests.model.briefing.helpers import connect, write


def page_of(qtbot, window, agent):
    window.pages.show_agents(agent)
    page = window.pages.agents
    qtbot.waitUntil(lambda: page.agents.value == agent)
    settle()
    return page


def listed(page):
    return [f"{row.title} {row.note}".strip() for row in page.given.rows]


def words_in(widget):
    return " | ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def test_it_lists_all_that_an_agent_is_given_with_the_exact_text(qtbot, window, soul, project):
    connect(soul, "claude")
    write(project / "CLAUDE.md", "- Shared.\n")
    write(project / ".cursor/rules/ui.mdc", "---\nglobs: src/**\n---\n- Use hooks.\n")
    write(soul.memory.about_you_file, "- Never push.\n")
    soul.guards.add(Guard("Never push.", "git push"), None)
    page = page_of(qtbot, window, "claude")
    assert listed(page) == [
        *("At the start of a session", "CLAUDE.md", "About You from Soul"),
        *("When it touches a file", ".cursor/rules/ui.mdc src/**, from Soul"),
        *("Held to", "1 guard"),
    ]
    press(page.given, "Down")
    assert page.text.toPlainText() == "<system_memory>\n- Never push.\n</system_memory>"
    press(page.given, "Esc")
    assert window.project.isVisible()


def test_files_that_are_links_to_one_are_one(qtbot, window, soul, project, cli):
    connect(soul, "claude")
    write(project / "AGENTS.md", "- Shared.\n")
    for name in ("CLAUDE.md", "GEMINI.md"):
        (project / name).symlink_to("AGENTS.md")
    page = page_of(qtbot, window, "claude")
    assert listed(page)[1:] == ["AGENTS.md through its link, CLAUDE.md"]
    assert cli("sees", "claude").out.count("loaded") == 1


def test_any_file_opens_in_the_main_editor(qtbot, window, soul, home, project):
    connect(soul, "claude")
    write(project / "AGENTS.md", "- Shared.\n")
    write(home / ".claude" / "CLAUDE.md", "- My own.\n")
    press(page_of(qtbot, window, "claude").given, "Return")
    memory = window.project.memory
    assert (memory.editor.edit.text, memory.crumb.text()) == (
        "- My own.\n",
        str(Path("~/.claude/CLAUDE.md")),
    )
    assert memory.editor.edit.hasFocus()
    click(qtbot, memory, "Close this file")
    assert memory.editor.edit.text == "- Shared.\n"


def test_a_file_opens_even_without_a_project(launch, home):
    desktop = launch()
    desktop.app.file_requested.emit(write(home / "notes.md", "- Mine.\n"), 0)
    edit = desktop.window.project.editor.edit
    assert (edit.text, edit.isVisible()) == ("- Mine.\n", True)


def test_a_dead_hook_is_noticed_and_repaired(qtbot, window, soul, home):
    connect(soul, "claude")
    settings = home / ".claude" / "settings.json"
    settings.write_text(re.sub(r"[/\\]+soul", "/moved/soul", settings.read_text()))
    click(qtbot, page_of(qtbot, window, "claude"), "Repair…")
    click(qtbot, top_dialog(window), "Apply")
    assert soul.connections.status("claude").state == "connected"


def test_a_shadowed_file_is_shown_until_it_is_fixed(qtbot, window, soul, project):
    connect(soul, "claude")
    write(project / "AGENTS.md", "- Shared.\n")
    write(project / "CLAUDE.md", "- Only for Claude.\n")
    page = page_of(qtbot, window, "claude")
    assert "Soul supplies what is missing of AGENTS.md" in words_in(page)
    click(qtbot, page, "Fix…")
    click(qtbot, top_dialog(window), "Apply")
    qtbot.waitUntil(lambda: "AGENTS.md imported by CLAUDE.md" in listed(page))


def test_an_agent_that_is_not_found_connects_and_cursor_is_untried(qtbot, window):
    page = page_of(qtbot, window, "cursor")
    click(qtbot, page, "Connect anyway…")
    click(qtbot, top_dialog(window), "Apply")
    qtbot.waitUntil(lambda: page.agents.rows[0].dot == "good")
    assert page.agents.rows[0].title == "Cursor (untried)"
    qtbot.waitUntil(lambda: button_in(window.status, "Cursor (untried)") is not None)


def test_a_home_is_added_and_dropped(qtbot, window, soul, home):
    (work := home / "work").mkdir()
    page = page_of(qtbot, window, "codex")
    page.homes.menu().aboutToShow.emit()
    choose(page.homes.menu(), "Add a home…")
    top_dialog(window).fileSelected.emit(str(work))
    top_dialog(window).close()
    qtbot.waitUntil(lambda: page.homes.text() == "2 homes")
    page.homes.menu().aboutToShow.emit()
    choose(page.homes.menu(), f"Drop {Path('~/.codex')}")
    assert soul.homes.folders("codex") == [work]
