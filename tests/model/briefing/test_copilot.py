"""Copilot CLI's hooks. tests/real_agents holds the same against the client."""

import json

import pytest
from msgspec.structs import replace

from soul.model.guards.store import Guard
from tests.model.briefing.helpers import call_hook, connect, read, write

COMPACTED = {"type": "session.compaction_complete", "data": {"success": True}}


@pytest.fixture
def start(soul, home, project):
    """Calls the hook after these events, and logs its reply as the client does."""
    write(project / "SESSION_STATE.md", "Busy.")
    log = write(home / ".copilot/session-state/s1/events.jsonl", "")

    def append(*events):
        lines = (json.dumps(event, separators=(",", ":")) + "\n" for event in events)
        write(log, read(log) + "".join(lines))

    def start(*events, **payload):
        append(*events)
        reply = call_hook(soul, "copilot", "start", cwd=project, sessionId="s1", **payload)
        kind = "userPromptSubmitted" if "prompt" in payload else "sessionStart"
        append({"type": "hook.end", "data": {"hookType": kind, "output": reply}})
        return "Busy." in str(reply)

    return start


def test_a_prompt_brings_back_only_what_a_compaction_took(start):
    assert [start(source="new"), start(prompt="a"), start(source="resume")] == [True, False, True]
    assert not start(COMPACTED | {"agentId": "helper"}, prompt="b")
    assert not start(COMPACTED | {"data": {"success": False}}, prompt="c")
    assert [start(COMPACTED, prompt="d"), start(prompt="e")] == [True, False]
    assert not start(source="resume")
    assert start(COMPACTED, {"type": "session.shutdown"}, source="resume")
    assert not start(prompt="f")


def test_only_souls_harmless_tools_are_approved(soul, project):
    def reply(tool):
        return call_hook(soul, "copilot", "tool", cwd=project, toolName=tool, toolArgs={})

    assert reply("soul-propose_memory")["permissionDecision"] == "allow"
    assert [reply("soul-session_state_write"), reply("bash")] == [None, None]


def test_the_sandbox_leaves_it_its_own_session_only(soul, home, project):
    soul.memory.projects.update(project, lambda now: replace(now, sandbox=True))

    def reply(session):
        path = home / ".copilot/session-state" / session / "plan.md"
        call = {"toolName": "create", "toolArgs": {"path": path}}
        return call_hook(soul, "copilot", "tool", cwd=project, sessionId="s1", **call)

    assert (reply("s1"), reply("s2")["permissionDecision"]) == (None, "deny")


def test_on_windows_a_missing_soul_refuses_no_tool_call(soul, home, monkeypatch):
    monkeypatch.setattr("soul.model.agents.copilot.agent.WINDOWS", True)
    assert connect(soul, "copilot").state == "connected"
    (hook,) = json.loads(read(home / ".copilot/hooks/soul.json"))["hooks"]["preToolUse"]
    assert hook["powershell"].endswith(" hook copilot tool; exit 0")


@pytest.mark.parametrize("encode", [dict, json.dumps])
def test_its_shell_is_hooked_and_held_while_there_is_a_guard(soul, home, project, encode):
    connect(soul, "copilot")
    hooks = home / ".copilot/hooks/soul.json"
    assert "|bash|" not in read(hooks)
    soul.guards.add(Guard("Use pnpm.", "npm", ask=True), None)
    assert "|bash|" in read(hooks)
    call = {"cwd": project, "toolName": "bash", "toolArgs": encode({"command": "npm i"})}
    assert call_hook(soul, "copilot", "tool", **call)["permissionDecision"] == "ask"
