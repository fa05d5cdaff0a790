from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from soul.gui.panes.project import HISTORY, STATE
from tests.gui.driving import choose, click, drop, overlay, press, settle, top_dialog, type_at_end
from tests.support.logs import ClaudeLog, CodexLog


def onward(window, title):
    settle()
    menu = window.project.state_tab.onward.menu()
    menu.aboutToShow.emit()
    choose(menu, title)


def test_projects_come_from_logs_and_the_latest_is_selected(qtbot, launch, home, project):
    ClaudeLog(home, home / "gone", start=1e9).turn("Hello there.")
    CodexLog(home, project / "src").turn("Hello there.")
    window = launch().window
    qtbot.waitUntil(lambda: window.project.switch.text() == "shop")
    qtbot.waitUntil(lambda: "Watching 2 sessions" in window.status.watching.text())
    window.project.switch.click()
    switcher = QApplication.activePopupWidget()
    assert [(r.title, r.aside) for r in switcher.list.rows] == [
        ("shop", ""),
        ("gone", "Folder missing"),
    ]
    QTest.keyClicks(switcher.query, "GON\r")
    qtbot.waitUntil(lambda: "no longer exists" in window.project.editor.banner.text)


def test_dropped_folders_are_added_once_and_the_rest_get_a_reason(window, soul, home, project):
    folder = home / "我的 项目"
    folder.mkdir()
    (folder / "CLAUDE.md").write_text("# Mine\n")
    (home / "photo.png").touch()
    drop(window.about_you.editor.edit.viewport(), folder / "CLAUDE.md", project, home / "photo.png")
    assert sorted(p.title for p in soul.memory.projects.all()) == ["shop", "我的 项目"]
    assert window.project.editor.edit.text == "# Mine\n"
    assert "photo.png is not a folder" in window.toast.text
    assert window.about_you.editor.edit.text == ""
    assert not (project / "AGENTS.md").exists()


def test_the_state_form_writes_only_what_changed(qtbot, window, soul, project):
    path = project / "SESSION_STATE.md"
    path.write_text("---\ntask: Old  # why\nstatus: active\nnext_steps:\n  - A\n  - B\n---\nBody\n")
    window.project.tabs.setCurrentIndex(STATE)
    tab = window.project.state_tab
    tab.steps.list.setCurrentRow(1)
    press(tab.steps.list, "Alt+Up")
    type_at_end(tab.body, "More")
    soul.states.write(path, {"status": "blocked"})  # an agent, meanwhile
    qtbot.waitUntil(lambda: soul.states.read(path).fields.next_steps == ("B", "A"))
    state = soul.states.read(path)
    assert (state.fields.status, state.body.strip()) == ("blocked", "Body\nMore")
    assert "task: Old  # why" in state.text
    assert tab.status.currentText() == "Blocked"


def test_continuing_in_another_agent_refreshes_the_state_and_copies_the_command(
    qtbot, desktop, window, soul, home, project
):
    ClaudeLog(home, project).turn("Move checkout to the new payment API.", writes=["pay.py"])
    (home / ".codex").mkdir()
    soul.upkeep.scan()
    desktop.app.refresh_agents()
    window.project.tabs.setCurrentIndex(STATE)
    onward(window, "Codex")
    copied = QApplication.clipboard().text()
    assert (str(project) in copied, 'codex "Read SESSION_STATE.md' in copied) == (True, True)
    qtbot.waitUntil(lambda: "payment API" in window.project.state_tab.task.text())
    click(qtbot, window.toast, "Undo")
    assert not (project / "SESSION_STATE.md").exists()


def test_broken_state_is_named_and_opens_as_text(qtbot, window, project):
    (project / "SESSION_STATE.md").write_text("---\ntask: [open\n---\n")
    window.project.tabs.setCurrentIndex(STATE)
    assert not window.project.state_tab.task.isEnabled()
    click(qtbot, window.project, "Open the file")
    assert "[open" in window.project.editor.edit.text


def test_refresh_is_previewed_before_it_writes(qtbot, window, soul, home, project):
    ClaudeLog(home, project).turn("Move checkout to the new payment API.")
    soul.upkeep.scan()
    window.project.tabs.setCurrentIndex(STATE)
    onward(window, "Only refresh the state…")
    assert "payment API" in top_dialog(window).diff.toPlainText()
    assert not (project / "SESSION_STATE.md").exists()
    click(qtbot, top_dialog(window), "Apply")
    qtbot.waitUntil(lambda: "payment API" in window.project.state_tab.task.text())
    click(qtbot, window.project, "Ask agents to keep it current")
    assert "SESSION_STATE.md" in (project / "AGENTS.md").read_text()


def test_references_are_dropped_noted_flagged_and_removed(qtbot, window, soul, home, project):
    (docs := home / "docs").mkdir()
    window.project.edit_project()
    tab = top_dialog(window).references
    drop(tab, docs, docs)
    assert "on the list already" in tab.banner.text
    QTest.keyClicks(tab.findChild(QLineEdit), "API notes")
    click(qtbot, tab, "Sandbox mode")
    click(qtbot, top_dialog(window), "Save")
    stored = soul.memory.projects.get(project)
    assert ([(r.path, r.note) for r in stored.reference_dirs], stored.sandbox) == (
        [(docs, "API notes")],
        True,
    )
    docs.rmdir()
    window.project.edit_project()
    assert "The folder is missing." in [
        label.text() for label in top_dialog(window).findChildren(QLabel)
    ]
    click(qtbot, top_dialog(window), "Remove")
    click(qtbot, top_dialog(window), "Save")
    assert soul.memory.projects.get(project).reference_dirs == ()


def test_a_new_project_takes_a_name(qtbot, window, soul, home):
    window.project.edit_project(new=True)
    dialog = top_dialog(window)
    dialog.name.setText("R&D")
    dialog.path.setText("~/lab")
    click(qtbot, dialog, "Save")
    assert "no folder" in dialog.banner.text
    (home / "lab").mkdir()
    click(qtbot, dialog, "Save")
    assert soul.memory.projects.get(home / "lab").name == "R&D"
    assert window.project.switch.text() == "R&&D"


def test_history_opens_a_turn_and_a_selection_becomes_memory(qtbot, window, home, project):
    CodexLog(home, project).turn("How is money stored?", "Money is integer cents.")
    window.project.tabs.setCurrentIndex(HISTORY)
    rows = window.project.history.list
    qtbot.waitUntil(lambda: len(rows.rows) == 2)
    rows.setCurrentRow(1)
    press(rows, "Return")
    reader = overlay(window).detail.reader
    assert reader.transcript.find("Money is integer cents.")
    click(qtbot, reader, "Remember selection")
    click(qtbot, reader, "Remember")
    assert (project / "AGENTS.md").read_text() == "- Money is integer cents.\n"


def test_state_typing_that_cannot_be_saved_outlasts_a_switch(desktop, window, soul, home, project):
    path = project / "SESSION_STATE.md"
    soul.states.write(path, {"task": "Old"})
    path.chmod(0o444)
    window.project.tabs.setCurrentIndex(STATE)
    tab = window.project.state_tab
    type_at_end(tab.body, "Typed")
    QTest.keyClicks(tab.steps.new_step, "A step")
    (home / "other").mkdir()
    desktop.app.add_projects([home / "other"])
    settle()
    assert (tab.steps.steps, tab.steps.new_step.text()) == ((), "")
    path.chmod(0o644)
    desktop.app.select_project(project)
    settle()
    state = soul.states.read(path)
    assert ("Typed" in state.body, state.fields.next_steps) == (True, ("A step",))
