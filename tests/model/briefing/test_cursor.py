"""Cursor cannot be run without an account. What is expected here follows its documentation."""

import json

import pytest

from soul.model.guards.store import Guard
from tests.model.briefing.helpers import call_hook, connect, disconnect, read, write
from tests.model.briefing.quirks import lay_out

THEIRS = {"command": "./audit.sh"}


def test_its_hooks_join_those_that_are_there(soul, home):
    before = json.dumps({"version": 1, "hooks": {"preToolUse": [THEIRS]}})
    path = write(home / ".cursor/hooks.json", before)
    assert connect(soul, "cursor").state == "connected"
    theirs, ours = json.loads(read(path))["hooks"]["preToolUse"]
    assert (theirs, ours["command"].endswith(" hook cursor tool")) == (THEIRS, True)
    disconnect(soul, "cursor")
    assert read(path) == before


def test_the_version_stays_for_a_hook_that_was_added_later(soul, home):
    connect(soul, "cursor")
    settings = json.loads(read(path := home / ".cursor/hooks.json"))
    settings["hooks"]["stop"] = [THEIRS]
    write(path, json.dumps(settings))
    disconnect(soul, "cursor")
    assert json.loads(read(path)) == {"version": 1, "hooks": {"stop": [THEIRS]}}


@pytest.mark.parametrize("through", ["cursor", "claude"])
def test_a_guard_refuses_where_it_would_ask(soul, home, project, through):
    connect(soul, through)
    soul.guards.add(Guard("Use pnpm.", "npm", ask=True), project)
    call = {"workspace_roots": [project], "cwd": "", "tool_name": "Shell"}
    reply = call_hook(soul, through, "tool", tool_input={"command": "npm i"}, **call)
    assert (reply["permission"], "Use pnpm." in reply["user_message"]) == ("deny", True)
    assert through == "claude" or "|Shell)" in read(home / ".cursor/hooks.json")


def test_only_a_rule_that_always_applies_is_loaded_at_the_start(soul, project):
    rules = {
        "a.mdc": "---\r\nalwaysApply: true\r\n---\r\nA",
        "b/b.mdc": "---\nglobs: *.py\nalwaysApply: false\n---\nB",
        "c.md": "C",
    }
    lay_out(project / ".cursor/rules", rules)
    files = soul.forecast.sees("cursor", project).files
    assert [file.status for file in files] == ["loaded", "on_demand", "ignored"]


def test_commands_say_that_it_is_untried(cli, project):
    assert [row["agent"] for row in cli("agents", "--json").json if row["untried"]] == ["cursor"]
    assert "Cursor: Not found. Untried" in cli("agents").out
    assert "Untried" in cli("sees", "cursor", "--project", str(project)).out
