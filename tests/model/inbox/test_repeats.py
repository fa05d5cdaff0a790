"""A clause that is no rule when said once gets a card when it is said in another session."""

import time

import pytest

from soul.model.base.records import with_field
from soul.model.history.ingest import scanner
from soul.model.inbox.sources import examiner
from tests.model.inbox.test_proportion import steps_to_examine_new_logs
from tests.support.logs import ClaudeLog

FIRST = "Sort the invoices by date, keep the diff minimal"
SECOND = "Rename the walrus page, keep the diff minimal."
HABIT = "keep the diff minimal"


def cards_of(pending):
    return [(card.content, card.tier, card.times_said) for card in pending]


def stored_remarks(soul):
    return repr([tuple(row) for row in soul.storage.database.rows("SELECT data FROM remarks")])


@pytest.mark.parametrize(
    ("first", "second", "habit"),
    [
        (FIRST, SECOND, HABIT),
        ("把发票按日期排序，解释要通俗", "给首页换个标题，解释要通俗", "解释要通俗"),
        ("請求書を並べ替えて。簡潔に説明して", "題名を変えて。簡潔に説明して", "簡潔に説明して"),
    ],
)
def test_a_way_of_working_beside_two_tasks_is_suggested_without_them(say, first, second, habit):
    assert say(first) == []
    (card,) = say(second)
    assert cards_of([card]) == [(habit, "suggested", 2)]
    assert [source.quote for source in card.sources] == [habit, habit]


def test_clauses_that_are_repeated_together_are_one_card(say):
    habit = "keep the diff minimal, explain it step by step"
    say(f"Sort the invoices, {habit}")
    assert cards_of(say(f"Rename the page, {habit}")) == [(habit, "suggested", 2)]


def test_it_takes_two_sessions_of_the_persons_own(say, soul, home, project):
    ClaudeLog(home, project).turn(FIRST).turn(SECOND)
    assert say(SECOND, headless=True) == []


def test_a_large_first_scan_looks_for_repeats_in_the_newest_turns(
    say, soul, home, project, monkeypatch
):
    monkeypatch.setattr(scanner, "LARGE_BACKLOG", 0)
    monkeypatch.setattr(examiner, "NEWEST_FOR_REPEATS", 2)
    old = [f"{task}, explain it step by step" for task in ("Sort the invoices", "Rename the page")]
    for days, prompt in enumerate(reversed([*old, FIRST, SECOND]), 1):
        ClaudeLog(home, project, start=time.time() - days * 86400).turn(prompt)
    soul.upkeep.scan()
    assert cards_of(soul.inbox.pending()) == [(HABIT, "suggested", 2)]
    say(old[0])
    assert len(say(old[1])) == 2


def test_a_resent_task_lifts_nothing(say):
    task = "Move the importer to the new queue. Don't touch the tests. Then tell me what is left."
    say(task)
    assert [card.tier for card in say(task)] == ["maybe"]


def test_a_maybe_inside_two_different_tasks_is_lifted(say):
    say("Move the importer over to the new queue. Don't add docstrings.")
    pending = say("Show the totals under the invoice table. Don't add docstrings.")
    assert cards_of(pending) == [("Don't add docstrings.", "suggested", 2)]


def test_a_dismissed_habit_stays_dismissed(say, soul):
    say(FIRST)
    soul.inbox.decisions.dismiss(say(SECOND))
    assert say("Add a footer, and keep that diff minimal") == []
    assert say("Drop the footer, keep the diff minimal") == []


def test_going_over_the_turns_again_changes_nothing(say, soul):
    say(FIRST)
    before, remarks = say(SECOND), stored_remarks(soul)
    soul.storage.database.set_fact("detector", 0)
    soul.upkeep.scan()
    assert (soul.inbox.pending(), stored_remarks(soul)) == (before, remarks)


def test_going_over_reviewed_turns_lifts_nothing(say, soul):
    say(FIRST)
    (card,) = say(SECOND)
    soul.inbox.store.set_tier(card.id, "maybe")
    soul.storage.database.execute("INSERT INTO reviewed_turns SELECT id, 99, 0 FROM turns")
    soul.storage.database.set_fact("detector", 0)
    soul.upkeep.scan()
    assert cards_of(soul.inbox.pending()) == [(HABIT, "maybe", 2)]


def test_a_forgotten_remark_leaves_no_words_and_cannot_recur(say, soul, home, project):
    ClaudeLog(home, project, "first").turn(SECOND)
    soul.upkeep.scan()
    assert "walrus" in stored_remarks(soul)
    soul.upkeep.forget(session="first")
    assert b"walrus" not in soul.storage.database.path.read_bytes()
    assert soul.storage.database.rows("SELECT * FROM remark_keys") == []
    assert say(FIRST) == []


def test_an_expired_remark_leaves_no_words(say, soul, clock):
    say(SECOND)
    soul.storage.settings.update(lambda now: with_field(now, "retention_days", 7))
    for _ in range(4):
        clock.advance(days=2)
        soul.upkeep.scan()
    assert stored_remarks(soul) == "[]"


def test_a_habit_costs_the_same_however_often_it_was_said(soul, home, project):
    def cost_of_saying_it(times):
        for number in range(times):
            ClaudeLog(home, project).turn(f"Fix ticket {number} of {times}, {HABIT}")
        return steps_to_examine_new_logs(soul)

    cost_of_saying_it(12)
    early = cost_of_saying_it(10)
    cost_of_saying_it(300)
    assert cost_of_saying_it(11) < 1.5 * early
    assert cards_of(soul.inbox.pending()) == [(HABIT, "suggested", 333)]


@pytest.mark.parametrize("is_scanned_between", [False, True])
def test_a_correction_that_interrupts_the_agent_is_suggested(
    is_scanned_between, soul, home, project
):
    log = ClaudeLog(home, project).prompt("Set up the project.").run("npm install")
    log.prompt("[Request interrupted by user]")
    if is_scanned_between:
        soul.upkeep.scan()
    log.turn("use bun, not node")
    soul.upkeep.scan()
    assert cards_of(soul.inbox.pending()) == [("use bun, not node", "suggested", 1)]
