import json
import os
import shutil

import pytest
from msgspec.structs import replace

from soul.model.agents.logs import jsonl
from soul.model.agents.logs.transcript import Transcript
from soul.model.base.messages import SoulError
from tests.support.logs import ClaudeLog, CodexLog

KEY = "ghp_" + "a1B2c3D4" * 5
both_agents = pytest.mark.parametrize("Log", [ClaudeLog, CodexLog])


@both_agents
def test_a_turn_keeps_what_was_asked_said_and_done(Log, home, project, history, soul):
    log = Log(home, project)
    log.turn("Add a linter.", "Added ruff.", writes=["ruff.toml"], runs=["ruff ."], seconds=40)
    report = soul.upkeep.scan()
    [turn] = soul.history.catalog.turns()
    assert (report.sessions, report.turns, report.warnings) == (1, 1, ())
    assert (turn.session, turn.number, turn.project) == (log.session, 1, str(project))
    assert (turn.prompt, turn.replies) == ("Add a linter.", ("Added ruff.",))
    assert (turn.files_written, turn.commands) == ((str(project / "ruff.toml"),), ("ruff .",))
    assert turn.ended - turn.started == pytest.approx(40, abs=1)
    assert (turn.finished, turn.failed, turn.headless) == (True, False, False)
    assert history.catalog.turn(turn.id) == turn


@both_agents
def test_an_error_ends_a_turn(Log, home, project, soul):
    Log(home, project, headless=True).turn("Deploy.", error="Overloaded")
    soul.upkeep.scan()
    [turn] = soul.history.catalog.turns()
    assert (turn.finished, turn.failed, turn.headless) == (True, True, True)
    assert turn.failures == ("Overloaded",)


@both_agents
def test_scanning_after_every_line_stores_the_same_turns(Log, home, project, history, soul):
    log = Log(home, project)
    log.turn(f"Use {KEY} here.", f"Used {KEY}.", writes=["a.py"], runs=[f"login {KEY}"])
    log.prompt("Test it.").run("pytest", "1 failed", failed=True).reply("One fails.")
    lines = log.path.read_bytes().splitlines(keepends=True)
    log.path.write_bytes(b"")
    for line in lines:
        for piece in (line[:20], line[20:-1], line[-1:]):
            with log.path.open("ab") as file:
                file.write(piece)
            assert not soul.upkeep.scan().warnings
    line_by_line = history.catalog.turns()
    soul.storage.database.execute("DELETE FROM logs")
    assert not soul.upkeep.scan().changed
    assert [turn.failures for turn in line_by_line] == [("pytest: 1 failed",), ()]


def test_only_new_lines_are_read(home, project, prompts):
    log = ClaudeLog(home, project)
    log.turn("first", "x" * 2000).turn("second", "x" * 2000)
    prompts()
    with log.path.open("r+b") as file:  # a change that a full read would see
        file.write(log.path.read_bytes().replace(b"second", b"SECOND"))
    log.turn("third")
    assert prompts() == ["first", "second", "third"]


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no change time")
def test_a_line_that_lands_during_a_scan_causes_no_full_read(
    home, project, history, monkeypatch, soul
):
    log = ClaudeLog(home, project).turn("first")
    backlog = history.scanner.backlog()
    log.turn("second")
    history.scanner.work_off(backlog)
    monkeypatch.delattr(Transcript, "restart")
    assert soul.upkeep.scan().turns == 2


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no change time")
def test_a_rewrite_is_noticed_though_size_time_and_inode_stay(home, project, prompts):
    log = ClaudeLog(home, project).turn("x" * 600 + "old" + "x" * 600)
    prompts()
    before, content = log.path.stat(), log.path.read_bytes()
    while log.path.stat().st_ctime_ns == before.st_ctime_ns:  # the system's clock is coarse
        log.path.write_bytes(content.replace(b"xoldx", b"xnewx"))
    os.utime(log.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert prompts() == ["x" * 600 + "new" + "x" * 600]


def test_turns_outlive_a_log_that_is_replaced_and_then_deleted(home, project, history, prompts):
    log = ClaudeLog(home, project).turn("first").turn("second")
    prompts()
    log.path.unlink()
    log.turn("third").turn("fourth").turn("fifth")
    prompts()
    log.path.unlink()
    assert prompts() == ["first", "second", "third", "fourth", "fifth"]
    assert [turn.number for turn in history.catalog.turns()] == [5, 4, 3, 2, 1]


def test_a_fork_counts_once_and_the_first_session_keeps_its_turns(home, project, history, soul):
    parent = ClaudeLog(home, project, "parent").turn("first")
    soul.upkeep.scan()
    fork = ClaudeLog(home, project, "fork")
    fork.path.write_bytes(parent.path.read_bytes().replace(b'parent"', b'fork"'))
    fork.turn("second")
    soul.upkeep.scan()
    found = {(turn.prompt, turn.session, turn.number) for turn in history.catalog.turns()}
    assert found == {("first", parent.session, 1), ("second", fork.session, 2)}


def test_an_archived_log_counts_once(home, project, prompts):
    log = CodexLog(home, project).turn("first")
    prompts()
    (home / ".codex" / "archived_sessions").mkdir()
    shutil.move(log.path, home / ".codex" / "archived_sessions")
    assert prompts() == ["first"]


def test_a_turn_taken_back_is_removed(home, project, prompts, queued):
    log = CodexLog(home, project).turn("keep").turn("oops")
    _, oops = queued()["stored"]
    log.event("thread_rolled_back", num_turns=1).turn("better")
    assert queued()["removed"] == [oops]
    assert prompts() == ["keep", "better"]


def test_secrets_are_masked_everywhere_that_soul_writes(home, project, history, soul):
    log = ClaudeLog(home, project).prompt(f"Use {KEY}").todos({f"rotate {KEY}": "pending"})
    log.run("x" * 480 + f" {KEY}", f"denied {KEY}", failed=True)
    log.record("queue-operation", operation="enqueue", content=f"or {KEY}")
    call = {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": f"echo {KEY}"}}
    log.record("assistant", message={"content": [call]})
    soul.upkeep.scan()
    [turn] = history.catalog.turns()
    assert turn.prompt == "Use [redacted]"
    assert "ghp_" not in repr(history.store.get(turn.id))
    for file in soul.storage.locations.data.glob("soul.db*"):
        assert b"a1b2c3d4" not in file.read_bytes().lower()


def test_excluded_projects_and_agents_are_not_stored(home, project, soul, prompts, configure):
    configure(excluded_agents=("codex",))
    soul.memory.projects.update(project, lambda old: replace(old, watched=False))
    ClaudeLog(home, project / "src").turn("private")
    CodexLog(home, home / "other").turn("from codex")
    ClaudeLog(home, home / "other").turn("public")
    assert prompts() == ["public"]


def test_an_extra_folder_may_hold_any_agents_logs(
    home, project, tmp_path, history, configure, soul
):
    ClaudeLog(tmp_path, project).turn("one")
    CodexLog(tmp_path, project).turn("two")
    (tmp_path / "notes.jsonl").write_text('{"note": "not a log"}\n')
    configure(extra_log_folders=(str(tmp_path), "~/nowhere"))
    [warning] = soul.upkeep.scan().warnings
    assert "nowhere does not exist" in str(warning)
    assert {turn.agent for turn in history.catalog.turns()} == {"claude", "codex"}
    assert [folder.path for folder in history.scanner.finder.folders()] == [tmp_path.resolve()]


@both_agents
def test_a_log_in_an_unknown_format_warns_until_it_has_turns(Log, home, project, soul):
    log = Log(home, project).append({"type": "utterance", "payload": {"words": "hello"}})
    [warning] = soul.upkeep.scan().warnings
    assert f"{log.path} has content but no turns" in str(warning)
    assert soul.upkeep.scan().warnings == (warning,)
    log.turn("hello")
    assert not soul.upkeep.scan().warnings


def test_logs_that_rightly_have_no_turns_do_not_warn(home, project, soul):
    ClaudeLog(home, project).append({"type": "summary", "summary": "A title"})
    ClaudeLog(home, project).prompt("<command-name>/exit</command-name>")
    ClaudeLog(home, project).path.touch()
    CodexLog(home, project)
    CodexLog(home, project, source={"subagent": "review"}).turn("Review this.")
    report = soul.upkeep.scan()
    assert (report.turns, report.warnings) == (0, ())


@pytest.mark.parametrize(
    "line",
    [b"not json", b'{"type": "user", "mess', b"[" * 100_000, b"\xff\xfe\x00", b"7", b"x" * 200_001],
    ids=["text", "torn", "nested", "binary", "number", "long"],
)
def test_a_bad_line_costs_only_itself(line, home, project, history, prompts, monkeypatch):
    monkeypatch.setattr(jsonl, "LONGEST_LINE", 200_000)
    log = ClaudeLog(home, project).turn("before")
    log.path.write_bytes(log.path.read_bytes() + line + b"\n")
    log.turn("after")
    assert prompts() == ["before", "after"]
    assert "were skipped (1)" in str(*history.scanner.warnings())


@pytest.mark.parametrize(
    ("damage", "prompt"),
    [
        (lambda line: line.replace(b"@", b"\\ud83d"), "a?b"),
        (lambda line: line.replace(b"@", b"\xff"), "a\ufffdb"),
        (lambda line: line.replace(b"@", "\u2028".encode()), "a\u2028b"),
        (lambda line: line.replace(b"{", b'{"cost": NaN, "isMeta": null, ', 1), "a@b"),
        (lambda line: b"\0" * 64 + line, "a@b"),
        (lambda line: b'{"type": "user", "message": {"content": "tor' + line, "a@b"),
        (lambda line: b"\xef\xbb\xbf\r\n\r\n" + line.replace(b"\n", b"\r\n"), "a@b"),
        (lambda line: line.decode().encode("utf-16"), "a@b"),
        (lambda line: json.dumps(json.loads(line) | {"timestamp": "soon"}).encode(), "a@b"),
    ],
)
def test_a_line_that_can_be_mended_is_read(damage, prompt, home, project, history, prompts):
    log = ClaudeLog(home, project, "s").prompt("a@b", cwd="/shop")
    log.path.write_bytes(damage(log.path.read_bytes()))
    assert prompts() == [prompt]
    assert not history.scanner.warnings()


def test_a_large_log_is_stored_in_several_batches(home, project, prompts, monkeypatch):
    monkeypatch.setattr(jsonl, "BYTES_PER_DELIVERY", 1000)
    log = ClaudeLog(home, project)
    for number in range(350):
        log.turn(f"step {number}")
    assert prompts() == [f"step {number}" for number in range(350)]


def test_a_turn_is_examined_later_when_that_fails_now(home, project, soul, monkeypatch):
    def refuse(*_):
        raise SoulError("No.")

    ClaudeLog(home, project).turn("Always use tabs.")
    with monkeypatch.context() as patch:
        patch.setattr(soul.inbox.collector, "add", refuse)
        with pytest.raises(SoulError):
            soul.upkeep.scan()
    soul.upkeep.scan()
    assert [card.content for card in soul.inbox.pending()] == ["Always use tabs."]


def test_old_turns_expire_and_stay_out(home, project, clock, prompts, configure, queued):
    log = ClaudeLog(home, project).turn("old")
    configure(retention_days=30)
    assert prompts() == ["old"]
    clock.advance(days=28)
    assert prompts() == ["old"]
    clock.advance(days=3)
    log.now = clock()
    log.turn("new")
    waiting = queued()
    assert (len(waiting["expired"]), waiting["removed"]) == (1, [])
    assert prompts() == ["new"]
    log.path.touch()
    assert prompts() == ["new"]


def test_projects_come_from_the_logs(home, project, soul, history):
    ClaudeLog(home, project / ".claude" / "worktrees" / "gone").turn("in a worktree")
    ClaudeLog(home, home).turn("at home")
    soul.upkeep.scan()
    assert [known.path for known in soul.memory.projects.all()] == [project]
    assert {turn.project for turn in history.catalog.turns()} == {str(project), None}
