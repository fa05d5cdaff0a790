"""The window stays live while another program holds a lock, and drops no write.

The `launch` fixture also fails any test in which the window's own thread could have waited.
"""

import sqlite3
import time
from contextlib import closing, contextmanager
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from soul.gui.panes.project import HISTORY, STATE
from soul.model.base.records import with_field
from soul.model.memory.destinations import RULES, ProjectMemory
from soul.model.memory.document import Document
from soul.model.projects.project import Project, Reference
from soul.model.storage.files.versions import file_key
from tests.gui.driving import (
    click,
    drop,
    pick,
    press,
    settle,
    shown_cards,
    top_dialog,
    wait_for_cards,
    wait_for_text,
)
from tests.model.briefing.helpers import write
from tests.support.logs import ClaudeLog
from tests.support.waiting import a_thread_waits_for_a_lock

RULE = "Never commit unless I ask."


@contextmanager
def database_held(soul):
    with closing(sqlite3.connect(soul.storage.database.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


def keys(widget, *shortcuts):
    """As `press`, without waiting for the window's threads."""
    widget.setFocus()
    for shortcut in shortcuts:
        QTest.keySequence(widget, QKeySequence(shortcut))
        QApplication.processEvents()


def test_decisions_and_typing_go_on_and_land_in_order(qtbot, desktop, window, soul, home, project):
    ClaudeLog(home, project).turn(RULE).turn("Always use tabs.").turn("Always answer in French.")
    cards, edit = window.inbox.cards, window.about_you.editor.edit
    first, second, third = wait_for_cards(qtbot, cards, 3)
    with database_held(soul):
        keys(cards, "A", "D")
        desktop.feed.reload()
        qtbot.waitUntil(lambda: not desktop.app.reads.busy)
        assert shown_cards(cards) == [third]
        keys(cards, "A", "Ctrl+Z")
        QTest.keyClicks(edit, "Typed")
        desktop.app.documents.save_all()
        QTest.keyClicks(edit, " on.")
        assert (edit.text, desktop.app.writes.busy) == ("Typed on.", True)
    wait_for_text(qtbot, soul.memory.about_you_file, f"- {first.content}\nTyped on.\n")
    assert wait_for_cards(qtbot, cards, 1) == [third]
    assert soul.inbox.dismissed() == [second]
    qtbot.waitUntil(lambda: edit.text == f"- {first.content}\nTyped on.\n")


def test_a_card_whose_write_fails_comes_back_with_the_cause(qtbot, window, soul, home, project):
    write(soul.memory.about_you_file, "").chmod(0o444)
    ClaudeLog(home, project).turn(RULE)
    listed = wait_for_cards(qtbot, window.inbox.cards, 1)
    press(window.inbox.cards, "A")
    assert (shown_cards(window.inbox.cards), "read-only" in window.toast.text) == (listed, True)


def test_three_sessions_are_forgotten_while_a_scan_holds_the_lock(
    qtbot, launch, soul, home, project
):
    for number in range(4):
        ClaudeLog(home, project).turn(f"Task {number}")
    soul.upkeep.scan()
    window = launch().window
    window.project.tabs.setCurrentIndex(HISTORY)
    settle()
    history = window.project.history
    *unwanted, kept = (row.value for row in history.list.rows if row.is_heading)
    with soul.history.scanner.exclusively():
        for session in unwanted:
            history._forget(session)
            qtbot.waitUntil(a_thread_waits_for_a_lock)
    settle()
    assert [session.id for session in soul.history.catalog.sessions()] == [kept.id]


def test_quitting_finishes_the_queue_and_keeps_word_of_a_failure(desktop, soul, project):
    (project / "AGENTS.md").touch(0o444)
    with database_held(soul):
        for destination in (ProjectMemory(project), RULES):
            desktop.app.change(partial(soul.lines.remember, RULE, destination))
    desktop.shut_down()
    assert soul.memory.file_of(RULES).read_text() == f"- {RULE}\n"
    assert "read-only" in str(soul.storage.notices.all()[0].message)


def test_the_project_dialog_writes_only_what_was_changed_in_it(qtbot, window, soul, project, blog):
    window.project.edit_project()
    dialog = top_dialog(window)
    dialog.name.setText("Tea shop")
    dialog.references.add([blog])
    click(qtbot, dialog, "Sandbox mode")
    soul.memory.projects.update(project, lambda now: with_field(now, "only_me", True))
    click(qtbot, dialog, "Save")
    assert soul.memory.projects.get(project) == Project(
        project, "Tea shop", (Reference(blog),), sandbox=True, only_me=True
    )


def test_the_project_dialog_keeps_what_a_command_has_just_added(qtbot, window, cli, home, blog):
    window.project.edit_project()
    (home / "docs").mkdir()
    cli("ref", "add", home / "docs")
    drop(top_dialog(window).references, blog)
    click(qtbot, top_dialog(window), "Save")
    assert [row["path"] for row in cli("ref", "list", "--json").json] == [
        str(home / "docs"),
        str(blog),
    ]


def test_leaving_a_settings_field_does_not_write_back_its_old_text(window, cli, soul):
    window.dialogs.settings()
    cli("settings", "set", "reflection.model", "newer")
    cli("settings", "set", "memoryFolder", "~/notes")
    before = soul.storage.settings.get()
    for line in top_dialog(window).findChildren(QLineEdit):
        line.editingFinished.emit()
    settle()
    assert soul.storage.settings.get() == before


def test_the_state_keeps_typing_that_overtakes_its_save(qtbot, desktop, window, soul, project):
    path = project / "SESSION_STATE.md"
    soul.states.write(path, {"task": "Old"}, "First.\n\nLast.\n")
    window.project.tabs.setCurrentIndex(STATE)
    tab = window.project.state_tab
    press(tab.body, "Ctrl+End")
    with soul.storage.files.lock(file_key(path)):
        QTest.keyClicks(tab.body, "One")
        tab.save()
        QTest.keyClicks(tab.body, " two")
        QTest.keyClicks(tab.task, " task")
        tab.save()
    settle()
    state = soul.states.read(path)
    assert (state.body.split()[-3:], "task" in state.fields.task) == (["Last.", "One", "two"], True)
    assert tab.body.text == state.body


def test_a_card_is_sent_to_the_rules_from_its_picker(qtbot, window, soul, home, project):
    ClaudeLog(home, project).turn(RULE)
    wait_for_cards(qtbot, window.inbox.cards, 1)
    press(window.inbox.cards, "M")
    pick("Rules")
    assert soul.inbox.pending()[0].destination == RULES
    press(window.inbox.cards, "A")
    assert soul.memory.file_of(RULES).read_text() == f"- {RULE}\n"


def test_undoing_a_queued_change_that_fails_takes_nothing_else_back(
    qtbot, window, soul, home, project
):
    soul.lines.remember("Never push.", RULES)
    write(soul.memory.about_you_file, "").chmod(0o444)
    ClaudeLog(home, project).turn(RULE).turn("Always use tabs.")
    wait_for_cards(qtbot, window.inbox.cards, 2)
    with database_held(soul):
        keys(window.inbox.cards, "A", "Ctrl+Z", "D")
    settle()
    assert (soul.memory.file_of(RULES).read_text(), len(soul.inbox.dismissed())) == (
        "- Never push.\n",
        1,
    )
    assert "read-only" in window.toast.text


def test_typing_that_is_taken_back_during_its_save_is_saved_too(qtbot, launch, soul):
    path = write(soul.memory.about_you_file, "- Keep me.\n")
    desktop = launch()
    edit = desktop.window.about_you.editor.edit
    with soul.storage.files.lock(file_key(path)):
        keys(edit, "Ctrl+A", "Delete")
        desktop.app.documents.save_all()
        qtbot.waitUntil(a_thread_waits_for_a_lock)
        keys(edit, "Ctrl+Z")
    desktop.shut_down()
    assert path.read_text() == "- Keep me.\n"


def test_typing_that_is_held_up_in_the_queue_is_kept_as_a_draft(
    qtbot, desktop, window, soul, project
):
    with database_held(soul):
        desktop.app.select_project(project)
        QTest.keyClicks(window.about_you.editor.edit, "Typed")
        reopened = partial(Document, soul.storage, soul.memory, soul.memory.about_you_file)
        qtbot.waitUntil(lambda: reopened().text == "Typed")
        assert not soul.memory.about_you_file.exists()
    settle()
    assert (reopened().text, reopened().has_draft) == ("Typed\n", False)


def test_a_line_that_joins_the_state_during_its_save_stays(qtbot, window, soul, project):
    path = project / "SESSION_STATE.md"
    soul.states.write(path, {"task": "Old"}, "First.\n\nLast.\n")
    window.project.tabs.setCurrentIndex(STATE)
    tab = window.project.state_tab
    press(tab.body, "Ctrl+Home")
    with soul.storage.files.lock(file_key(path)):
        QTest.keyClicks(tab.body, "Mine. ")
        tab.save()
        qtbot.waitUntil(a_thread_waits_for_a_lock)
        path.write_text(f"{path.read_text()}Theirs.\n")
    settle()
    assert soul.states.read(path).body.split() == ["Mine.", "First.", "Last.", "Theirs."]


def test_a_place_chosen_earlier_does_not_hold_a_repeat_back(
    qtbot, desktop, window, soul, home, project, blog
):
    ClaudeLog(home, project).turn(RULE)
    cards = window.inbox.cards
    desktop.feed.place(wait_for_cards(qtbot, cards, 1)[0], ProjectMemory(project), None)
    press(cards, "A")
    ClaudeLog(home, blog, start=time.time() + 60).turn(RULE)
    wait_for_cards(qtbot, cards, 1)
    press(cards, "A")
    assert soul.memory.about_you_file.read_text() == f"- {RULE}\n"
