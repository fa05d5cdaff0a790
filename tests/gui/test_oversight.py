"""Changed since you looked, the agents' notes, and a line's story."""

import time

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from soul.gui.inbox.card import Act
from soul.gui.panes.project import NOTES
from soul.model.changes.changes import Change
from soul.model.memory.destinations import ABOUT_YOU, OnlyMe
from tests.gui.driving import LEFT, click, click_card, press, settle, shown_cards, top_dialog
from tests.model.briefing.helpers import read, write
from tests.support.logs import ClaudeLog
from tests.support.notes import add_note

RULES = "- Never swallow <b>errors</b> in handlers.\n- Money is integer cents.\n"


@pytest.fixture
def overnight(soul, home, project, path):
    """An agent has reversed a rule and noted the opposite of another, while Soul was closed."""
    write(path, RULES)
    soul.lines.remember("Never force push.", ABOUT_YOU)
    ClaudeLog(home, project).turn("Always ask before adding a dependency.")
    soul.upkeep.catch_up()
    log = ClaudeLog(home, project, start=time.time()).prompt("Make the test pass")
    write(path, RULES.replace("Never swallow", "Swallow"))
    log.tool(
        "Edit", {"file_path": str(path), "old_string": "Never swallow", "new_string": "Swallow"}
    )
    return add_note(home, project, "push", "Always force push.\n\n**Why:** Tidy.", log=log)


def changes_in(qtbot, cards, count):
    def shown():
        return [entry for entry in cards.cards.entries if isinstance(entry, Change)]

    qtbot.waitUntil(lambda: len(shown()) == count, timeout=10_000)
    return shown()


def notes_tab(qtbot, window):
    window.project.show_tab(window.project.tabs, NOTES)
    qtbot.waitUntil(lambda: window.project.notes.list.opened is not None)
    return window.project.notes.list


def test_changes_lead_the_cards_are_counted_and_two_keys_revert_them(
    qtbot, launch, overnight, path
):
    desktop = launch()
    cards = desktop.window.inbox.cards
    first, second = changes_in(qtbot, cards, 2)
    assert (cards.opened, len(shown_cards(cards)), desktop.tray.count) == (first, 1, 3)
    texts = [piece.text for change in (first, second) for piece in cards.layout_of(change).pieces]
    assert {"Swallow <b>errors</b> in handlers.", "You: Make the test pass"} <= set(texts)
    assert "About You says: Never force push." in texts
    press(cards, "R", "R")
    assert (read(path), overnight.exists(), desktop.tray.count) == (RULES, False, 1)
    press(cards, "Ctrl+Z", "Ctrl+Z")
    assert (len(changes_in(qtbot, cards, 2)), overnight.exists()) == (2, True)


def test_keep_all_keeps_the_files_and_brings_out_the_notes_card(qtbot, launch, overnight, path):
    cards = launch().window.inbox.cards
    changes_in(qtbot, cards, 2)
    header = cards.visualRect(cards.cards.index(0))
    QTest.mouseClick(cards.viewport(), LEFT, pos=header.adjusted(0, 0, -12, -8).bottomRight())
    changes_in(qtbot, cards, 0)
    qtbot.waitUntil(lambda: len(shown_cards(cards)) == 2)
    assert read(path).startswith("- Swallow")
    (card,) = (card for card in shown_cards(cards) if card.kind.name == "note")
    click_card(cards, card, Act.REMOVE)
    assert (overnight.exists(), len(shown_cards(cards))) == (False, 1)


def test_a_change_leads_to_its_session(qtbot, launch, overnight):
    desktop = launch()
    cards = desktop.window.inbox.cards
    first, _ = changes_in(qtbot, cards, 2)
    with qtbot.waitSignal(desktop.app.turn_requested) as asked:
        press(cards, "S")
    assert asked.args == [first.turn.id]


def test_an_edit_in_another_editor_shows_while_the_window_is_open(
    qtbot, launch, soul, project, path
):
    write(path, RULES)
    soul.memory.projects.add(project)
    soul.upkeep.catch_up()
    cards = launch().window.inbox.cards
    write(path, RULES + "- Skip the tests.\n")
    assert changes_in(qtbot, cards, 1)[0].delta.added == ("Skip the tests.",)


def test_cards_that_came_since_the_last_look_are_marked_until_opened(qtbot, launch, say):
    (old,) = say("Never commit unless I ask.")
    desktop = launch()
    cards = desktop.window.inbox.cards
    press(cards, "Home")
    desktop.window.closed.emit()
    say("Always write the failing test first.")
    qtbot.waitUntil(lambda: len(shown_cards(cards)) == 2)

    def marked():
        dotted = (c for c in shown_cards(cards) if cards.row_pieces_of(c)[-1].look == "dot")
        return [card.content for card in dotted]

    new = next(card for card in shown_cards(cards) if card.id != old.id)
    assert marked() == [new.content]
    cards.go_to(new)
    assert marked() == []


def test_the_cursors_note_and_versions_name_the_author(qtbot, launch, overnight):
    window = launch().window
    changes_in(qtbot, window.inbox.cards, 2)
    editor = window.project.editor
    editor.go_to_line(1)
    editor.go_to_line(0)
    qtbot.waitUntil(editor.line_note.isVisible)
    assert editor.line_note.origin.text().startswith(
        "Changed by Claude Code just now · before that: “Never"
    )
    editor.show_versions()
    settle()
    assert top_dialog(window).list.rows[0].title == "Claude Code"


def test_a_note_is_given_to_every_agent_and_then_offered_for_removal(
    qtbot, window, soul, home, project
):
    file = add_note(home, project, "steps", "Commit in small steps.")
    notes = notes_tab(qtbot, window)
    press(notes, "G")
    assert (read(soul.memory.file_of(OnlyMe(project))), file.exists()) == (
        "- Commit in small steps.\n",
        True,
    )
    qtbot.waitUntil(lambda: notes.opened.state == "saved")
    click(qtbot, window.toast, "Remove the note")
    assert not file.exists()
    qtbot.waitUntil(notes.isHidden)


def test_a_note_is_edited_excused_and_removed_by_key(qtbot, window, soul, home, project):
    soul.lines.remember("Never force push.", ABOUT_YOU)
    file = add_note(home, project, "push", "Always force push.")
    notes = notes_tab(qtbot, window)
    window.project._app.store_changed.emit()
    settle()
    assert (window.project.conflicts.isVisible(), window.project.conflicts.text()) == (True, "1")
    press(notes, "X")
    qtbot.waitUntil(window.project.conflicts.isHidden)
    press(notes, "E")
    field = QApplication.activePopupWidget().field
    field.setPlainText("Push after each step.")
    press(field, "Return")
    qtbot.waitUntil(lambda: notes.opened.note.text == "Push after each step.")
    press(notes, "R")
    assert not file.exists()
    window.inbox.cards.setFocus()
    press(window.inbox.cards, "Ctrl+Z")
    assert "Push after each step." in read(file)


def test_rewording_a_rule_that_was_brought_in_offers_the_same_change(qtbot, launch, soul, home):
    original = write(home / ".claude/CLAUDE.md", "- Prefer rg over grep.\n")
    soul.welcome.bring_in(soul.welcome.survey().rules)
    soul.upkeep.catch_up()
    window = launch().window
    edit, cards = window.about_you.editor.edit, window.inbox.cards
    edit.find("rg")
    edit.insertPlainText("ugrep")
    qtbot.waitUntil(lambda: bool(shown_cards(cards)), timeout=10_000)
    assert [card.kind.name for card in shown_cards(cards)] == ["tied"]
    press(cards, "A")
    assert read(original) == "- Prefer ugrep over grep.\n"
