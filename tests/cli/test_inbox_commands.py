import os
import subprocess
import sys

from tests.support.logs import ClaudeLog

SOUL = [sys.executable, "-m", "soul"]


def test_scan_list_accept_and_undo(cli, home, project):
    log = ClaudeLog(home, project).turn("记住：提交信息用中文")
    cli("scan")
    (card,) = cli("candidates", "--json").json
    assert (card["content"], card["layer"], card["kind"]) == ("提交信息用中文", "system", "rule")
    assert card["sources"][0]["session"] == log.session
    cli("accept", card["id"], "--layer", "project", "--text", "提交用中文")
    assert (project / "AGENTS.md").read_text(encoding="utf-8") == "- 提交用中文\n"
    assert cli("candidates", "--json").json == []
    cli("undo")
    cli("dismiss", card["id"])
    assert cli("candidates", "--json").json == []
    cli("restore", card["id"])
    assert cli("candidates", "--json").json == [card]


def test_mistakes_are_one_line_that_names_the_cause(cli, home):
    assert cli("accept", "nope") == (1, "", "soul: There is no card nope.\n")
    assert cli("undo") == (1, "", "soul: There is nothing to undo.\n")
    assert "text is empty" in cli("remember", " ").err
    assert "no folder" in cli("remember", "x", "--project", home / "typo").err


def test_twenty_parallel_calls_leave_twenty_lines(soul):
    lines = [f"Line {number}" for number in range(20)]
    calls = [subprocess.Popen([*SOUL, "remember", line]) for line in lines]
    assert [call.wait() for call in calls] == [0] * 20
    saved = soul.memory.about_you_file.read_text().splitlines()
    assert sorted(saved) == sorted(f"- {line}" for line in lines)


def test_chinese_goes_in_and_out_as_utf8_in_an_ascii_locale(soul):
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output([*SOUL, "remember", "用中文回答"], env=ascii_only)
    assert "用中文回答" in printed.decode()
    assert soul.memory.about_you_file.read_bytes().decode() == "- 用中文回答\n"


def test_a_damaged_database_is_mentioned_by_the_command_that_finds_it(cli, soul):
    soul.storage.database.path.parent.mkdir(parents=True)
    soul.storage.database.path.write_bytes(b"damage" * 1000)
    outcome = cli("remember", "Be brief.")
    assert (outcome.status, "was damaged" in outcome.err) == (0, True)
    assert cli("candidates").err == ""


def test_shared_options_may_come_first(cli, project):
    assert cli("--json", "--project", project, "remember", "--", "-5 is cold").json == {
        "message": "Remembered “-5 is cold”",
        "file": str(project / "AGENTS.md"),
    }
    cli("state", "--project", project, "set", "task", "Ship")
    assert cli("state", "--json", "show").json["task"] == "Ship"


def test_a_line_that_a_connected_agent_will_miss_gets_a_warning(cli, project):
    cli("connect", "claude", "--yes")
    (project / "AGENTS.md").write_text("- Shared.\n")
    (project / "CLAUDE.md").write_text("- Only for Claude.\n")
    (project / ".claude").mkdir()
    (project / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    assert "Claude Code will not get it" in cli("remember", "New.", "--project", project).err
    assert cli("remember", "New.").err == ""


def test_a_scan_brings_codex_an_about_you_that_was_edited_elsewhere(cli, soul, home):
    cli("remember", "Old.")
    cli("connect", "codex", "--yes")
    soul.memory.about_you_file.write_text("- Newer.\n")
    cli("scan")
    assert "- Newer." in (home / ".codex" / "AGENTS.md").read_text()
