"""Groups, compact rows, the open card's exchange, and the filter."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from soul.gui.inbox.card import Act
from soul.gui.inbox.rows import MaybeHeader
from soul.model.inbox.candidate import Candidate, Finding, Source
from soul.model.inbox.kinds import TypedRule
from soul.model.memory.destinations import ABOUT_YOU, ProjectMemory
from tests.gui.driving import (
    LEFT,
    button_in,
    click_row,
    pick,
    press,
    settle,
    shown_cards,
    wait_for_cards,
)
from tests.support.logs import ClaudeLog

RULE = "Never commit unless I ask."


@pytest.fixture
def cards(window):
    return window.inbox.cards


@pytest.fixture
def offer(desktop, soul):
    """Adds cards that are listed in the order given."""

    def offer(destination, *lines, tier="suggested", reviewer="", source=None):
        for rank, line in enumerate(lines):
            seen = source or Source("claude", "", 1, project=destination.project)
            kind = TypedRule("standing", reviewer)
            soul.inbox.collector.add(Finding(kind, line, destination, tier, seen, -rank, line))
        desktop.feed.reload()
        settle()

    return offer


@pytest.fixture
def two_groups(offer, project):
    offer(ProjectMemory(project), "Three.", "Four.")
    offer(ABOUT_YOU, "One.", "Two.")
    offer(ABOUT_YOU, "Perhaps.", tier="maybe")


def rows_of(cards):
    return [e.content if isinstance(e, Candidate) else e.title for e in cards.cards.entries]


def open_texts(cards):
    return [piece.text for piece in cards.layout_of(cards.opened).pieces]


def highlighted(cards):
    (said,) = (piece for piece in cards.layout_of(cards.opened).pieces if piece.look == "said")
    return said.text, said.text[slice(*said.marked)]


def double_click(cards, point):
    """Through the window, which is what turns a second press into a double click."""
    window = cards.window()
    QTest.mouseDClick(window.windowHandle(), LEFT, pos=cards.viewport().mapTo(window, point))
    settle()


def test_cards_are_grouped_and_the_keys_skip_the_headers(cards, two_groups):
    assert rows_of(cards) == [
        *("About You · 2", "One.", "Two."),
        *("shop · 2", "Three.", "Four."),
        "Maybe · 1",
    ]
    for keys, text in (("Home", "One."), ("Up", "One."), ("Down", "Two."), ("Down", "Three.")):
        press(cards, keys)
        assert cards.opened.content == text
    press(cards, "Up", "Shift+Down")
    assert ([card.content for card in cards.selected], cards.opened) == (["Two.", "Three."], None)
    press(cards, "End", "Return", "Down")
    assert cards.opened.content == "Perhaps."
    press(cards, "PgUp")
    assert cards.opened.content == "One."


def test_the_cursor_crosses_a_group_that_empties_and_stops_short_of_maybe(qtbot, cards, two_groups):
    press(cards, "Home", "D", "D")
    assert (rows_of(cards)[0], cards.opened.content) == ("shop · 2", "Three.")
    press(cards, "Ctrl+Z")
    wait_for_cards(qtbot, cards, 3)
    assert cards.opened.content == "Two."
    press(cards, "End", "Return", "Up", "D")
    assert cards.opened.content == "Three."
    press(cards, "D", "D")
    assert isinstance(cards.current, MaybeHeader)


def test_a_card_sent_elsewhere_changes_group_and_keeps_the_cursor(cards, two_groups):
    press(cards, "Home", "M")
    pick("shop team")
    assert rows_of(cards)[:3] == ["About You · 1", "Two.", "shop · 3"]
    assert cards.opened.content == "One."


def test_a_dozen_cards_fit(window, cards, offer, project):
    window.resize(1360, 780)
    offer(ABOUT_YOU, *(f"Mine {number}." for number in range(6)))
    offer(ProjectMemory(project), *(f"Ours {number}." for number in range(6)))
    assert cards.viewport().rect().contains(cards.row_area(shown_cards(cards)[11]))


def test_a_click_opens_a_row_and_control_adds_another(cards, two_groups):
    _, two, _, four = listed = shown_cards(cards)
    click_row(cards, two)
    QTest.mouseClick(cards.viewport(), LEFT, pos=QPoint(40, 10))  # a header
    assert (cards.opened, shown_cards(cards)) == (two, listed)
    click_row(cards, four, Qt.KeyboardModifier.ControlModifier)
    assert cards.selected == [two, four]


def test_a_double_click_never_acts_on_a_card_that_came_under_it(cards, offer):
    offer(ABOUT_YOU, *(f"Rule {number}." for number in range(6)))
    first, second, *_ = listed = shown_cards(cards)
    press(cards, "Home")
    double_click(cards, QPoint(40, cards.row_area(second).top() + 2))
    assert (cards.opened, shown_cards(cards)) == (second, listed)
    assert QApplication.activePopupWidget() is None
    press(cards, "Home")
    double_click(cards, cards.area_of(first, Act.ACCEPT).center())
    assert [card.id for card in shown_cards(cards)] == [card.id for card in listed[1:]]


def test_the_open_card_shows_its_exchange(qtbot, cards, home, project):
    log = ClaudeLog(home, project).turn("Fix it.", "A long story. " * 20 + "Committed\u202e it.")
    log.turn(f"🙂 Undo that.\n{RULE} Is it green?")
    wait_for_cards(qtbot, cards, 1)
    settle()
    assert highlighted(cards) == (f"You: 🙂 Undo that. {RULE} Is it green?", RULE)
    (before,) = (text for text in open_texts(cards) if text.startswith("Claude Code: …"))
    assert before.endswith("story. Committed⟨U+202E⟩ it.")
    assert "shop · " in open_texts(cards)


def test_a_models_wording_is_marked_and_has_the_quote_though_its_turn_is_gone(cards, offer):
    for turn in ("gone", "also gone"):
        source = Source("codex", "pls no commits", 1, turn, turn)
        offer(ABOUT_YOU, RULE, reviewer="qwen3", source=source)
    assert [piece.text for piece in cards.row_pieces_of(cards.opened)] == [RULE, "AI", "2×"]
    assert {"Worded by qwen3 in a review", "1 more"} <= set(open_texts(cards))
    assert highlighted(cards) == ("You: pls no commits", "pls no commits")


def test_the_filter_is_searched_by_typing(qtbot, window, cards, two_groups):
    def search(text):
        window.inbox.filter.click()
        popup = QApplication.activePopupWidget()
        QTest.keyClicks(popup.query, text)
        settle()
        return popup

    search("SHO\r")
    assert rows_of(cards) == ["shop · 2", "Three.", "Four."]
    search("dism\r")
    assert (rows_of(cards), window.inbox.filter.text()) == ([], "Dismissed")
    assert search("no such thing\r").empty.isVisible()
    QApplication.activePopupWidget().close()
    search("all proj\r")
    assert len(shown_cards(cards)) == 4


def test_the_toast_says_where_lines_went(window, cards, offer, project):
    (project / "AGENTS.md").write_text("# shop\n## Git\n- Rebase.\n## Other\n")
    offer(ProjectMemory(project), RULE, "Three.")
    press(cards, "Home", "A")
    assert window.toast.text == f"Saved to shop › Git: “{RULE}”"
    assert button_in(window.toast, "Undo")
    offer(ABOUT_YOU, "One.")
    press(cards, "Ctrl+A", "A")
    assert window.toast.text == "Saved 2 lines to About You, shop"
