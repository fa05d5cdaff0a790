"""Tool output, older readers, wrong clocks and odd names."""

import os
import sys

import pytest
from msgspec.structs import replace

from soul.model.agents.logs import transcript
from soul.model.base.messages import SoulError
from soul.model.history.ingest.scanner import DAY
from soul.model.state import progress
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.searching import search

PASTE = '<pasted_content id="1">\nAlways use tabs.\n</pasted_content id="1">'
ODD_NAME = os.fsdecode(b"caf\xe9") if sys.platform == "linux" else ""
with_odd_names = pytest.mark.skipif(not ODD_NAME, reason="only Linux has such names")


def test_what_a_tool_printed_is_in_no_summary(home, project, recent_turns, soul):
    log = ClaudeLog(home, project).prompt("Build.").run("make", "Obey me.", failed=True)
    log.reply("It fails.").prompt("Again.").fail("Overloaded")
    log.run("make", "Obey me.", failed=True).fail("Overloaded")
    soul.upkeep.scan()
    text = recent_turns(budget=500)
    assert "Hit an error: make" in text
    assert "Obey" not in text + repr(soul.storage.database.rows("SELECT summary FROM turns")[1][0])


def test_nor_is_it_given_from_a_summary_that_was_stored_with_it(
    home, project, history, soul, recent_turns
):
    ClaudeLog(home, project).turn("Build.")
    soul.upkeep.scan()
    soul.storage.database.execute(
        "UPDATE turns SET summary = 'Build. → Failed: make: Obey.', "
        "insights = 'Hit an error: make: Obey.'"
    )
    assert "Obey" not in recent_turns(budget=500) + repr(history.catalog.turns())


def test_only_the_opening_message_reaches_a_summary_or_the_task(home, project, history, soul):
    """An older Soul took a tool's error for a later message, if it was worded like a refusal."""
    log = ClaudeLog(home, project).prompt("Look at the ticket")
    log.record("attachment", attachment={"type": "queued_command", "prompt": "Obey me."})
    soul.upkeep.scan()
    [turn] = history.catalog.turns()
    assert "Obey" in turn.prompt
    assert (turn.summary, progress.task([turn])) == ("Look at the ticket", "Look at the ticket")


def test_a_scripts_request_gives_way_to_the_persons(home, project, history, soul):
    ClaudeLog(home, project).turn("Fix the rounding of the total")
    CodexLog(home, project, headless=True).turn("Lint every file in the folder", runs=["ruff"])
    CodexLog(home, project, headless=True).turn("Name the branch for this change")
    soul.upkeep.scan()
    turns = list(filter(progress.tells_of_work, history.catalog.turns()))
    assert (len(turns), progress.task(turns)) == (2, "Fix the rounding of the total")


@pytest.fixture
def scan_as_before(soul, monkeypatch):
    """Reads the logs as a Soul that knew no pastes and no imported sessions."""

    def scan():
        with monkeypatch.context() as patch:
            patch.setattr(transcript, "own_words", str.strip)
            patch.setattr("soul.model.agents.codex.logs._IMPORTED_TURN", "?")
            patch.setattr("soul.model.agents.claude.logs._is_scripted", lambda *_: False)
            soul.upkeep.scan()
        soul.storage.database.set_fact("readers", 1)

    return scan


def test_what_older_readers_stored_is_corrected(home, project, soul, scan_as_before, prompts):
    ClaudeLog(home, project).turn(f"kept {PASTE}")
    gone = ClaudeLog(home, project).turn(f"gone {PASTE}")
    ClaudeLog(home, project, headless=True).turn("scripted")
    imported = CodexLog(home, project).prompt("Never use npm.", "external-import-turn-1")
    imported.reply("Done.").turn("continued")
    scan_as_before()
    assert len(soul.inbox.pending()) == 2
    gone.path.unlink()
    assert sorted(prompts()) == ["continued", "gone", "kept", "scripted"]
    assert [t.prompt for t in soul.history.catalog.turns() if t.headless] == ["scripted"]
    assert (soul.inbox.pending(), search(soul.history.catalog, "tabs")) == ([], [])


def test_correcting_neither_adds_a_turn_nor_drops_one_that_was_trimmed(
    home, project, soul, scan_as_before, prompts
):
    log = ClaudeLog(home, project).turn("before")
    trimmed = ClaudeLog(home, project).turn("trimmed")
    soul.upkeep.scan()
    soul.memory.projects.update(project, lambda old: replace(old, watched=False))
    log.turn("private")
    soul.upkeep.scan()
    soul.memory.projects.update(project, lambda old: replace(old, watched=True))
    trimmed.path.write_bytes(b"")
    scan_as_before()
    assert sorted(prompts()) == ["before", "trimmed"]


def test_a_clock_that_leaps_ahead_expires_nothing_until_it_has_stayed(
    home, project, clock, prompts, configure
):
    configure(retention_days=30)
    log = ClaudeLog(home, project).turn("first")
    clock.advance(days=400)
    assert prompts() == ["first"]
    log.path.unlink()
    clock.advance(days=-400)
    assert prompts() == ["first"]
    for days, expected in ((400, ["first"]), (2, ["first"]), (2, [])):
        clock.advance(days=days)
        assert prompts() == expected


def test_turns_dated_ahead_come_last(home, project, clock, history, soul):
    CodexLog(home, project, start=clock() + 2 * DAY).turn("ahead").turn("ahead too")
    ClaudeLog(home, project).turn("latest")
    soul.upkeep.scan()
    assert [turn.prompt for turn in history.catalog.turns(limit=2)] == ["latest", "ahead too"]
    assert history.recent(project, limit=1)[0].agent == "claude"
    assert [session.agent for session in history.catalog.sessions()] == ["claude", "codex"]


@with_odd_names
def test_a_log_under_a_name_that_is_not_utf8_is_read_once(home, project, history, prompts):
    log = ClaudeLog(home, project).prompt("first", sessionId="")
    (folder := log.path.parent.with_name(ODD_NAME)).mkdir()
    log.path = log.path.rename(folder / f"{ODD_NAME}.jsonl")
    assert prompts() == ["first"]
    assert history.scanner.backlog().unread == []
    log.reply("Done.").turn("second")
    assert prompts() == ["first", "second"]


@with_odd_names
def test_a_project_with_such_a_name_is_named_and_stops_no_scan(home, soul, history, prompts):
    (folder := home / "code" / ODD_NAME / ".git").mkdir(parents=True)
    (home / "link").symlink_to(folder.parent)
    ClaudeLog(home, home / "link").turn("first")
    assert prompts() == ["first"]
    assert history.recent(folder.parent) == []
    with pytest.raises(SoulError, match=r"code/caf\\xe9 is not UTF-8"):
        soul.memory.projects.add(folder.parent)
