import io

import pytest

from tests.model.briefing.helpers import hook_reply
from tests.support.logs import ClaudeLog, CodexLog

KEYS = {"id", "agent", "session", "number", "project", "prompt", "summary", "insights", "tokens"}


@pytest.fixture(autouse=True)
def logs(home, project, cli):
    ClaudeLog(home, project, "here").turn("Choose a queue.", "Redis\x1b[2J.").turn("Thanks.")
    CodexLog(home, home / "gone", "there", start=1e9).turn("Choose a cache.")
    assert cli("scan", "--json").json == {"sessions": 2, "turns": 3, "warnings": []}


def prompts(outcome):
    return [turn["prompt"] for turn in outcome.json]


def test_history_lists_this_project_newest_first(cli, home):
    assert prompts(cli("history", "--json")) == ["Thanks.", "Choose a queue."]
    assert prompts(cli("history", "--json", "--limit", 1)) == ["Thanks."]
    assert prompts(cli("history", "--json", "--project", home / "gone")) == ["Choose a cache."]
    assert [set(turn) >= KEYS for turn in cli("history", "--all", "--json").json] == [True] * 3


def test_recall_by_keyword_id_and_number(cli):
    [turn] = cli("recall", "--keyword", "choose", "--json").json
    assert turn["context"] == "User: Choose a queue.\n\nAgent: Redis\x1b[2J."
    assert len(cli("recall", "--keyword", "choose", "--all", "--json").json) == 2
    assert cli("recall", "--id", turn["id"], "--json").json == [turn]
    pairs = ("--session", "there", "--turn", 1, "--session", "here", "--turn", 2)
    assert prompts(cli("recall", *pairs, "--json")) == ["Choose a cache.", "Thanks."]


@pytest.mark.parametrize("arguments", [["history"], ["recall", "--turn", 1]])
def test_logged_text_cannot_steer_the_terminal(arguments, cli):
    assert "Redis [2J." in cli(*arguments).out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["recall"], "Say what to recall"),
        (["history", "--limit", "-1"], "whole number"),
        (["forget"], "is required"),
        (["forget", "--session", "typo", "--yes"], "no session typo"),
        (["import", "missing.jsonl"], "There is no file"),
        (["export", "missing/soul.jsonl"], "folder"),
    ],
)
def test_a_mistake_is_one_line(arguments, cause, cli):
    outcome = cli(*arguments)
    assert outcome.status
    assert cause in outcome.err
    assert outcome.err.count("\n") == 1


def test_forget_asks_and_an_export_restores(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    assert cli("export", "soul.jsonl").status == 0
    assert cli("forget", "--all").status == 1
    assert cli("forget", "--all", "--yes", "--json").json == {"turns": 3}
    assert cli("scan", "--json").json["turns"] == 0
    assert cli("import", "soul.jsonl").status == 0
    assert cli("scan", "--json").json["turns"] == 3


def test_a_name_as_written_ranks_before_its_words(cli, home, project):
    ClaudeLog(home, project).turn("a py").turn(
        "Please go over the long notes and then fix a.py too."
    )
    cli("scan")
    assert [turn["number"] for turn in cli("recall", "--keyword", "a.py", "--json").json] == [2, 1]


def test_forgetting_also_erases_the_state_versions_that_quote_the_turns(cli, soul, home, project):
    ClaudeLog(home, project, "gone").turn("Rename the wombat module everywhere.")
    cli("state", "refresh")
    cli("state", "clear")
    cli("forget", "--session", "gone", "--yes")
    stored = [path for path in soul.storage.locations.data.rglob("*") if path.is_file()]
    assert [path for path in stored if b"wombat" in path.read_bytes()] == []


def test_a_scan_reports_damage_that_a_hook_came_upon(cli, soul):
    soul.storage.close()
    soul.storage.database.path.write_bytes(b"damage" * 1000)
    hook_reply(soul, "claude", "start", b"{}")
    assert "was damaged" in cli("scan", "--json").json["warnings"][0]
    assert cli("scan", "--json").json["warnings"] == []


def test_search_gives_lines_and_turns(cli, project):
    (project / "AGENTS.md").write_text("# shop\n- The queue is Redis.\n")
    found = cli("search", "which queue did we choose?", "--json").json
    line = {"file": str(project / "AGENTS.md"), "line": 2, "text": "- The queue is Redis."}
    assert found["memory"] == [line]
    assert found["turns"] == cli("history", "--json").json[1:]
    assert len(cli("search", "choose", "--all", "--json").json["turns"]) == 2
    assert len(cli("search", "choose", "--all", "--limit", 1, "--json").json["turns"]) == 1
    assert cli("search", "cache", "--json").json == {"memory": [], "turns": []}
    printed = cli("search", "redis").out
    assert "AGENTS.md:2: - The queue is Redis." in printed
    assert "\x1b" not in printed
