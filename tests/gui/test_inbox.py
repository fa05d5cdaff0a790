import time

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from soul.gui.inbox.card import Act
from soul.model.inbox.candidate import Finding, Source
from soul.model.inbox.kinds import TypedRule
from soul.model.memory.destinations import ABOUT_YOU
from tests.gui.driving import (
    LEFT,
    click,
    click_card,
    click_row,
    overlay,
    pick,
    press,
    settle,
    shown_cards,
    top_dialog,
    wait_for_cards,
    wait_for_text,
)
from tests.model.briefing.helpers import connect
from tests.support.logs import ClaudeLog, CodexLog

RULE = "Never commit unless I ask."


@pytest.fixture
def cards(window):
    return window.inbox.cards


@pytest.fixture
def hear(qtbot, cards, home, project):
    """Types rules to an agent while Soul is running, and waits for their cards."""

    def hear(*rules, start=None):
        for rule in rules:
            ClaudeLog(home, project, start=start).turn(rule)
        return wait_for_cards(qtbot, cards, len(rules))

    return hear


def texts_on(cards, candidate):
    return [piece.text for piece in cards.layout_of(candidate).pieces]


def test_a_click_accepts_and_the_toast_undoes(qtbot, window, cards, hear, soul):
    (card,) = hear(RULE)
    click_card(cards, card, Act.ACCEPT)
    assert (
        window.about_you.editor.edit.text == soul.memory.about_you_file.read_text() == f"- {RULE}\n"
    )
    assert window.inbox.empty.isVisible()
    click(qtbot, window.toast, "Undo")
    assert wait_for_cards(qtbot, cards, 1) == [card]
    assert window.about_you.editor.edit.text == ""


def test_keys_walk_through_the_inbox(qtbot, cards, hear, soul):
    first, second = hear(RULE, "Always use tabs.")
    press(cards, "Home", "D", "A")
    assert soul.memory.about_you_file.read_text() == f"- {second.content}\n"
    press(cards, "Ctrl+Z", "Ctrl+Z")
    assert wait_for_cards(qtbot, cards, 2) == [first, second]


def test_edit_saves_the_new_wording(cards, hear, soul):
    hear(RULE)
    press(cards, "E")
    field = QApplication.activePopupWidget().field
    QTest.keyClicks(field, " Ever.\r")
    settle()
    assert soul.memory.about_you_file.read_text() == f"- {RULE} Ever.\n"


def test_the_first_card_gets_the_key_though_a_maybe_came_before_it(qtbot, cards, say, hear, soul):
    say("it always crashes")
    qtbot.waitUntil(lambda: len(cards.cards.entries) == 1)
    press(cards)
    hear(RULE)
    press(cards, "A")
    assert soul.memory.about_you_file.read_text() == f"- {RULE}\n"


def test_saving_a_rule_that_names_a_command_offers_its_guard(qtbot, window, cards, hear):
    hear("Never run `git push --force`.")
    press(cards, "A")
    click(qtbot, window.toast, "Guard this rule")
    assert top_dialog(window).form.command.text().startswith("git push")


def test_a_card_that_cannot_stand_as_typed_opens_for_editing(qtbot, cards, say, soul, desktop):
    say("it always crashes")
    desktop.feed.show(maybe_open=True)
    click_row(cards, wait_for_cards(qtbot, cards, 1)[0])
    press(cards, "A")
    assert QApplication.activePopupWidget().field.isVisible()
    assert soul.inbox.pending() != []


def test_the_destination_can_be_changed(cards, hear, project):
    (project / "AGENTS.md").write_text("# shop\n## Git\n- Rebase.\n## Other\n")
    (card,) = hear(RULE)
    click_card(cards, card, Act.DESTINATION)
    pick("shop team")
    assert "Team › Git" in texts_on(cards, card)
    press(cards, "A")
    assert f"- Rebase.\n- {RULE}\n" in (project / "AGENTS.md").read_text()


def test_several_are_dismissed_at_once_and_one_is_restored(qtbot, desktop, window, cards, hear):
    hear(RULE, "Always use tabs.")
    press(cards, "Ctrl+A")
    click(qtbot, window.inbox, "Dismiss")
    desktop.feed.show(dismissed=True)
    click_card(cards, restored := wait_for_cards(qtbot, cards, 2)[0], Act.RESTORE)
    desktop.feed.show(dismissed=False)
    qtbot.waitUntil(lambda: [card.id for card in shown_cards(cards)] == [restored.id])


def test_maybe_is_collapsed_and_outside_the_count(qtbot, desktop, window, cards, home, project):
    CodexLog(home, project).turn(RULE, writes=["biome.json"])
    qtbot.waitUntil(lambda: len(cards.cards.entries) == 3)
    assert (window.inbox.count.text(), desktop.tray.count) == ("1", 1)
    QTest.mouseClick(cards.viewport(), LEFT, pos=QPoint(40, cards.rowViewportPosition(2) + 10))
    assert wait_for_cards(qtbot, cards, 2)[1].kind.name == "config"


def test_replace_takes_the_place_of_the_contradicted_line(qtbot, cards, hear, project):
    (project / "AGENTS.md").write_text("- Install with `npm install`.\n")
    (card,) = hear("Always use pnpm, never npm.")
    click_card(cards, card, Act.REPLACE)
    wait_for_text(qtbot, project / "AGENTS.md", "- Always use pnpm, never npm.\n")


def test_markup_stays_text_and_hidden_characters_show(qtbot, desktop, cards, soul):
    soul.inbox.propose("<b>Be</b> brief\u202e", ABOUT_YOU, "codex")
    desktop.feed.reload()
    (card,) = wait_for_cards(qtbot, cards, 1)
    assert "<b>Be</b> brief⟨U+202E⟩" in texts_on(cards, card)


def test_the_source_opens_its_turn(window, cards, hear):
    (card,) = hear(f"The page is done. {RULE}")
    click_card(cards, card, Act.SOURCES)
    assert "The page is done." in overlay(window).detail.reader.transcript.toPlainText()


def test_a_saved_line_shows_its_source_and_moves(qtbot, window, cards, hear, project):
    hear(RULE)
    press(cards, "A")
    panel = window.about_you.editor
    press(panel.edit, "Ctrl+Home", "End")
    qtbot.waitUntil(lambda: panel.line_note.origin.text() == "Saved just now from Claude Code")
    click(qtbot, panel, "Move to Team")
    assert (panel.edit.text, (project / "AGENTS.md").read_text()) == ("", f"- {RULE}\n")


def test_accepting_warns_of_a_shadowed_file_and_offers_the_fix(
    qtbot, window, cards, hear, soul, project
):
    connect(soul, "claude")
    (project / "AGENTS.md").write_text("- Shared.\n")
    (project / "CLAUDE.md").write_text("- Only for Claude.\n")
    (project / ".claude").mkdir()
    (project / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    hear("In this repo, always run make lint before committing.")
    press(cards, "A")
    qtbot.waitUntil(lambda: "Claude Code will not get it" in window.toast.text)
    click(qtbot, window.toast, "Fix…")
    click(qtbot, top_dialog(window), "Apply")
    assert "@AGENTS.md" in (project / "CLAUDE.md").read_text()


def test_a_repeated_rule_names_the_cause_and_its_fix_connects(qtbot, window, cards, hear, soul):
    soul.lines.remember(RULE, ABOUT_YOU)
    (card,) = hear(RULE, start=time.time() + 1)
    assert {"You said it again", "Claude Code is not connected to Soul."} <= set(
        texts_on(cards, card)
    )
    click_card(cards, card, Act.FIX)
    click(qtbot, top_dialog(window), "Apply")
    assert soul.connections.status("claude").state == "connected"


def test_five_thousand_cards_lay_out_only_those_on_screen(qtbot, desktop, cards, soul):
    with soul.storage.database.transaction():
        for number in range(5000):
            source = Source("claude", "", number)
            finding = Finding(
                TypedRule("standing"),
                f"Rule {number}",
                ABOUT_YOU,
                "suggested",
                source,
                identity=str(number),
            )
            soul.inbox.collector.add(finding)
    laid_out, describe, headline = set(), cards._describe, cards._headline
    cards._describe = lambda candidate: laid_out.add(candidate.id) or describe(candidate)
    cards._headline = lambda candidate: laid_out.add(candidate.id) or headline(candidate)
    desktop.feed.reload()
    last = wait_for_cards(qtbot, cards, 5000)[-1]
    press(cards, "End", "A")
    assert soul.memory.about_you_file.read_text() == f"- {last.content}\n"
    assert len(laid_out) < 100


def test_a_never_replaces_and_an_exception_never_offers_to(qtbot, window, cards, hear, soul):
    soul.lines.remember("Use pnpm, not npm.", ABOUT_YOU)
    (card,) = hear("In this repo always use npm, not pnpm.")
    assert "About You says: Use pnpm, not npm." in texts_on(cards, card)
    press(cards, "R", "A")
    assert soul.memory.about_you_file.read_text() == "- Use pnpm, not npm.\n"
    assert "npm, not pnpm" in window.project.editor.edit.text


def test_the_cursor_goes_to_the_next_card_and_returns_with_an_undo(qtbot, cards, hear):
    _, second, _, fourth = hear(
        RULE, "Always use tabs.", "Always answer in English.", "Never use emojis in commits."
    )
    press(cards, "Home", "Down", "Shift+Down", "D")
    assert cards.selected == [fourth]
    press(cards, "Ctrl+Z")
    wait_for_cards(qtbot, cards, 4)
    assert cards.selected == [second]


def test_a_rewording_outlasts_a_click_elsewhere_but_not_escape(cards, hear):
    (card,) = hear(RULE)
    press(cards, "E")
    QTest.keyClicks(QApplication.activePopupWidget().field, " Ever.")
    QApplication.activePopupWidget().close()
    press(cards, "E")
    QTest.keyClicks(QApplication.activePopupWidget().field, " No.\x1b")
    assert f"{RULE} Ever." in texts_on(cards, card)


def test_a_click_on_a_tab_takes_the_keyboard_out_of_the_inbox(qtbot, window, cards):
    tabs = window.project.tabs
    for tab in range(tabs.count()):
        press(cards)
        QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(tab).center())
        qtbot.waitUntil(lambda: window.project.isAncestorOf(window.focusWidget()))
