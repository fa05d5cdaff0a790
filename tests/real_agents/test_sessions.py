"""Everything arrives once: at the start, on resuming, after a compaction, and in subagents."""

import json
from functools import partial

import pytest
from msgspec.structs import replace

from soul.model.agents.openclaw.hooks import STATE_REMINDER
from soul.model.memory.destinations import RULES
from soul.model.projects.project import Reference
from tests.model.briefing.helpers import write
from tests.real_agents import CLIENTS
from tests.real_agents.test_logs import has_answered
from tests.support.logs import ClaudeLog

pytestmark = pytest.mark.real_agents

PARTS = {
    "about you": "I read diffs before prose.",
    "rules": "Never push on a Friday.",
    "project memory": "Prices are stored in cents.",
    "extra prompt": "Mind the tills.",
    "reference": "the supplier's manuals",
    "state": "Move the basket to cents",
}
RECENT_TURN = "Round the totals down"
ONCE = dict.fromkeys(PARTS, 1)
OLD_PROMPT = "The shop sells tea. " * 400
FULL_CONTEXT = ["--input-tokens", "900000"]
TASK = "Count the shelves."
PAUSE = {"name": "exec", "input": "text(await tools.exec_command({cmd: 'sleep 2'}))"}


def codex_subagent(fork):
    arguments = {"task_name": "count", "message": TASK, "fork_turns": fork}
    return [{"name": "spawn_agent", "namespace": "collaboration", "input": arguments}, PAUSE, PAUSE]


def delegation(tool, **arguments):
    return [{"name": tool, "input": {"description": "Count", "prompt": TASK, **arguments}}]


def counts(request):
    return {part: request.count(words) for part, words in PARTS.items()}


@pytest.fixture(autouse=True)
def _memory(soul, home, project):
    write(soul.memory.about_you_file, PARTS["about you"])
    write(soul.memory.file_of(RULES), PARTS["rules"])
    write(project / "AGENTS.md", PARTS["project memory"])
    write(project / "SESSION_STATE.md", f"---\ntask: {PARTS['state']}\n---\n")
    references = (Reference(home / "manuals", PARTS["reference"]),)
    listed = soul.memory.projects.update(project, lambda p: replace(p, reference_dirs=references))
    soul.memory.set_extra_prompt(listed, PARTS["extra prompt"])
    log = ClaudeLog(home, project).turn(RECENT_TURN)
    soul.upkeep.scan()
    log.path.unlink()


@pytest.mark.parametrize("agent", CLIENTS)
def test_at_the_start_and_on_resuming(soul, agents, project, agent):
    agents.connect(soul, agent, project)
    first = agents.run(agent, project)
    assert counts(first.text) == ONCE
    assert first.count(RECENT_TURN) == 1
    soul.upkeep.scan()
    assert counts(agents.run(agent, project, "Go on", resume=True).text) == ONCE
    assert soul.storage.notices.all() == []


def test_after_claude_codes_compact_command(soul, agents, project):
    agents.connect(soul, "claude", project)
    agents.run("claude", project, OLD_PROMPT)
    write(project / "SESSION_STATE.md", f"---\ntask: {PARTS['state']}\nstatus: blocked\n---\n")
    soul.upkeep.scan()
    agents.run("claude", project, "/compact", resume=True)
    run = agents.run("claude", project, "Go on", resume=True)
    assert OLD_PROMPT.strip() not in run.text
    assert counts(run.text) == ONCE
    assert run.count("status: blocked") == 1
    assert (run.count("[Turn 1] "), run.count(RECENT_TURN)) == (1, 0)


@pytest.mark.parametrize(
    ("agent", "tool"),
    [
        ("codex", {"name": "exec", "input": "text('ok')"}),
        ("opencode", {"name": "glob", "input": {"pattern": "*"}}),
        ("gemini", {"name": "glob", "input": {"pattern": "*"}}),
    ],
)
def test_after_a_compaction(soul, agents, project, agent, tool):
    agents.connect(soul, agent, project)
    agents.run(agent, project, OLD_PROMPT, options=["--reply", "Early answer."])
    agents.run(agent, project, "Look around", resume=True, tools=[tool], options=FULL_CONTEXT)
    run = agents.run(agent, project, "Go on", resume=True)
    assert "Early answer." not in run.last
    assert counts(run.last) == ONCE


def test_after_copilots_compact_command(soul, agents, project):
    """In its terminal, since a new process would start with the hook anyway."""
    agents.connect(soul, "copilot", project)
    agents.run("copilot", project, options=["--reply", "Early answer."])
    with agents.terminal("copilot", project, ["--resume"]) as terminal:
        terminal.wait_for("ManualApproval")
        terminal.press("Look around", "\r")
        terminal.wait_until(partial(has_answered, soul, "Look around"))
        terminal.press("/compact", "\r")
        terminal.wait_for("Compactioncompleted")
        for prompt in ("Go on", "And on"):
            terminal.press(prompt, "\r")
            terminal.wait_until(partial(has_answered, soul, prompt))
            assert "assistant\nEarly answer." not in agents.requests()[-1]
            assert counts(agents.requests()[-1]) == ONCE
    assert counts(agents.run("copilot", project, "Go on", resume=True).text) == ONCE


def test_on_resuming_what_copilot_has_compacted(soul, agents, project):
    agents.connect(soul, "copilot", project)
    agents.run("copilot", project, options=["--reply", "Early answer."])
    agents.run("copilot", project, "/compact", resume=True)
    run = agents.run("copilot", project, "Go on", resume=True)
    assert (run.count("Early answer."), counts(run.text)) == (0, ONCE)


def test_openclaw_is_reminded_before_a_compaction_and_briefed_after(
    soul, cli, agents, home, project
):
    eager = {"mode": "default", "keepRecentTokens": 10, "maxActiveTranscriptBytes": 8000}
    eager["memoryFlush"] = {"forceFlushTranscriptBytes": 8000}
    write(
        home / ".openclaw/openclaw.json",
        json.dumps({"agents": {"defaults": {"compaction": eager}}}),
    )
    cli("settings", "set", "openclawStateReminder", "true")
    agents.connect(soul, "openclaw", project)
    first = agents.run("openclaw", project, OLD_PROMPT)
    second = agents.run("openclaw", project, "Look around the shop and report. " * 5, resume=True)
    run = agents.run("openclaw", project, "Go on", resume=True)
    assert any(STATE_REMINDER in text for text in first.requests + second.requests + run.requests)
    (answer,) = (text for text in run.requests if "Go on" in text and STATE_REMINDER not in text)
    assert OLD_PROMPT.strip() not in answer
    assert counts(answer) == ONCE


@pytest.mark.parametrize(
    ("agent", "tools"),
    [
        ("claude", delegation("Agent", subagent_type="general-purpose", run_in_background=False)),
        ("codex", codex_subagent("none")),
        ("codex", codex_subagent("all")),
        ("opencode", delegation("task", subagent_type="general")),
        ("copilot", delegation("task", agent_type="general-purpose", name="count")),
    ],
)
def test_in_a_subagent(soul, agents, project, agent, tools):
    agents.connect(soul, agent, project)
    run = agents.run(agent, project, tools=tools)
    assert len(run.requests) >= 3
    assert [counts(request) for request in run.requests] == [ONCE] * len(run.requests)


def test_a_gemini_subagent_gets_the_files_but_runs_no_hook(soul, agents, project):
    agents.connect(soul, "gemini", project)
    tools = [
        {"name": "invoke_agent", "input": {"agent_name": "generalist", "prompt": TASK}},
        {"name": "complete_task", "input": {"result": {"response": "Twelve."}}},
    ]
    subagent = agents.run("gemini", project, tools=tools).requests[1]
    assert counts(subagent) == ONCE | {"extra prompt": 0, "reference": 0, "state": 0}
