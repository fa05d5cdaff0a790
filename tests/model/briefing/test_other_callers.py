"""Cursor and VS Code run Claude Code's hooks. Their requests here follow their documentation."""

import pytest
from msgspec.structs import replace

from tests.model.briefing.helpers import call_hook, connect, disconnect, injected, write

ABOUT_YOU = "<system_memory>\nI use pnpm.\n</system_memory>\n\n"
STATE = "<session_state>"


@pytest.fixture(autouse=True)
def _memory(soul, home, project, monkeypatch):
    write(soul.memory.about_you_file, "I use pnpm.")
    write(home / ".claude/CLAUDE.md", "I use pnpm.")
    write(project / "AGENTS.md", "Prices are in cents.")
    write(project / "CLAUDE.md", "Use plan mode.")
    write(project / "SESSION_STATE.md", "Busy.")
    monkeypatch.chdir(home / ".claude")


def test_cursor_is_answered_for_its_workspace_in_its_own_shape(soul, project):
    reply = call_hook(soul, "claude", "start", workspace_roots=[project], cwd="")
    assert reply["additional_context"].startswith(ABOUT_YOU + STATE)
    assert soul.connections.status("claude").last_delivery is None


@pytest.mark.parametrize("roots", [[], None, [3]])
def test_cursor_without_a_workspace_gets_about_you(soul, roots):
    reply = call_hook(soul, "claude", "start", workspace_roots=roots)
    assert reply == {"additional_context": ABOUT_YOU}


def test_the_sandbox_holds_for_cursor(soul, home, project):
    soul.memory.projects.update(project, lambda now: replace(now, sandbox=True))
    call = {"workspace_roots": [project], "tool_name": "Write"}
    assert call_hook(soul, "claude", "tool", tool_input={"file_path": "a.py"}, **call) is None
    reply = call_hook(soul, "claude", "tool", tool_input={"file_path": home / "a.py"}, **call)
    assert reply["permission"] == "deny"


def test_vs_code_is_not_taken_for_claude_code(soul, home, project):
    call = {"cwd": project, "timestamp": "2026-05-01T10:00:00Z"}
    assert injected(soul, "claude", **call).startswith(ABOUT_YOU + STATE)
    assert soul.connections.status("claude").last_delivery is None
    log = home / ".claude/projects/shop/1.jsonl"
    assert injected(soul, "claude", transcript_path=log, **call).startswith("<session_state>")


def test_cursor_is_answered_once_when_both_are_connected(soul, project):
    def replies():
        agents = ("claude", "cursor")
        return [call_hook(soul, agent, "start", workspace_roots=[project]) for agent in agents]

    connect(soul, "claude")
    through_claude, _ = replies()
    connect(soul, "cursor")
    assert replies() == [None, through_claude]
    assert injected(soul, "claude", cwd=project).startswith(STATE)
    disconnect(soul, "cursor")
    assert replies()[0] == through_claude


def test_cursor_is_given_no_more_than_it_takes(soul, project):
    write(soul.memory.about_you_file, "记" * 20_000)
    reply = call_hook(soul, "claude", "start", workspace_roots=[project])
    assert 9000 < len(reply["additional_context"]) <= 10_000


def test_vs_code_is_answered_once_when_both_are_connected(soul, project):
    call = {"cwd": project, "timestamp": "2026-05-01T10:00:00Z", "hook_event_name": "SessionStart"}
    connect(soul, "claude")
    connect(soul, "copilot")
    assert injected(soul, "claude", **call) == ""
    assert injected(soul, "copilot", **call).startswith(ABOUT_YOU + STATE)
    assert injected(soul, "copilot", **call | {"hook_event_name": "UserPromptSubmit"}) == ""
    assert soul.connections.status("copilot").last_delivery is None
