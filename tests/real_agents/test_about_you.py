import sys

import pytest

from soul.model.base.locations import soul_command
from soul.model.memory.destinations import RULES
from tests.model.briefing.helpers import connect, read, write
from tests.real_agents import CLIENTS
from tests.real_agents.test_tools import soul_tool

pytestmark = pytest.mark.real_agents

ABOUT_YOU = "I read diffs before prose. 提交信息用中文。"
RULE = "Never push on a Friday."


@pytest.fixture(autouse=True)
def _memory(soul):
    write(soul.memory.about_you_file, ABOUT_YOU)
    write(soul.memory.file_of(RULES), RULE)


@pytest.mark.parametrize("agent", CLIENTS)
def test_about_you_arrives_once_with_no_further_step(soul, agents, project, agent):
    connect(soul, agent)
    run = agents.run(agent, project)
    assert run.count(f"<system_memory>\n{ABOUT_YOU}\n</system_memory>") == 1
    assert (run.count(ABOUT_YOU), run.count(RULE)) == (1, 1)


def test_a_trusted_codex_hook_does_not_repeat_it(soul, agents, project):
    assert connect(soul, "codex").state == "needs_trust"
    agents.trust_codex(project)
    assert soul.connections.status("codex").state == "connected"
    assert agents.run("codex", project).count(ABOUT_YOU) == 1
    assert soul.connections.status("codex").last_delivery


def test_codex_gets_it_beside_an_override(soul, agents, home, project):
    write(home / ".codex/AGENTS.override.md", "Answer tersely.\n")
    connect(soul, "codex")
    run = agents.run("codex", project)
    assert (run.count(ABOUT_YOU), run.count("Answer tersely.")) == (1, 1)


def test_a_long_about_you_is_cut_to_what_claude_code_takes(soul, agents, project):
    write(soul.memory.about_you_file, "记🙂x" * 4000)
    connect(soul, "claude")
    prefix = soul.forecast.sees("claude", project).prefix
    assert prefix.cut == ("system_memory", "rules")
    assert prefix.text.strip() in agents.run("claude", project).text


def test_codex_takes_all_of_a_long_about_you_and_a_state_cut_to_its_cap(soul, agents, project):
    write(soul.memory.about_you_file, "记" * 20_000)
    write(project / "SESSION_STATE.md", "态" * 4000)
    agents.connect(soul, "codex", project)
    prefix, run = soul.forecast.sees("codex", project).prefix, agents.run("codex", project)
    assert prefix.cut == ("session_state",)
    assert all(section.text.strip() in run.text for section in prefix.sections)


@pytest.mark.parametrize("agent", ["codex", "copilot"])
def test_an_edit_made_while_soul_was_closed_reaches_a_block(soul, agents, project, agent):
    agents.connect(soul, agent, project)
    write(soul.memory.about_you_file, "I use bun now.")
    assert [agents.run(agent, project).count("I use bun now.") for _ in range(2)] == [1, 1]


def test_an_openclaw_group_gets_no_memory(soul, agents, project):
    connect(soul, "openclaw")
    group = ["--session-key", "agent:main:telegram:group:9"]
    run = agents.run("openclaw", project, tools=[soul_tool("openclaw", "read_memory")], extra=group)
    assert ABOUT_YOU not in run.last
    assert "for the owner's sessions only" in run.last


@pytest.mark.parametrize("agent", ["claude", "gemini", "opencode", "copilot"])
def test_an_agent_carries_on_when_soul_is_gone(soul, agents, home, project, monkeypatch, agent):
    program = write(home / "gone/soul", "")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(program.with_name("python")))
        connect(soul, agent)
    program.unlink()
    assert agents.run(agent, project, "Still there?").count("Still there?") == 1


@pytest.mark.parametrize(
    ("agent", "own_file"),
    [
        ("claude", ".claude/CLAUDE.md"),
        ("codex", ".codex/AGENTS.md"),
        ("opencode", ".config/opencode/AGENTS.md"),
        ("gemini", ".gemini/GEMINI.md"),
        ("openclaw", ".openclaw/workspace/USER.md"),
        ("copilot", ".copilot/copilot-instructions.md"),
    ],
)
def test_a_line_imported_from_its_own_file_arrives_once(
    soul, agents, home, project, agent, own_file
):
    write(soul.memory.file_of(RULES), f"## Git\n- {RULE}\n")
    write(home / own_file, f"# Me\n\n## Git\n\n* {RULE}\n")
    agents.connect(soul, agent, project)
    run = agents.run(agent, project)
    assert (run.count(ABOUT_YOU), run.count(RULE)) == (1, 1)


def test_opencode_gets_it_in_its_only_system_message(soul, agents, project):
    connect(soul, "opencode")
    agents.run("opencode", project)
    messages = agents.bodies()[0]["messages"]
    (system,) = (message for message in messages if message["role"] == "system")
    assert ABOUT_YOU in system["content"]


def test_gemini_gets_words_that_look_like_imports(soul, agents, project):
    write(soul.memory.about_you_file, "Never add @ts-ignore.")
    team_file = write(project / "AGENTS.md", "Fetch with @tanstack/react-query only.")
    connect(soul, "gemini")
    run = agents.run("gemini", project)
    assert (run.count("Never add `@ts-ignore`."), run.count(read(team_file))) == (1, 1)
    (problem,) = soul.forecast.sees("gemini", project).problems
    problem.fix.apply()
    run = agents.run("gemini", project)
    assert (run.count("Fetch with"), run.count("Import failed")) == (1, 0)


def test_claude_code_starts_a_hook_that_has_its_arguments_apart(
    soul, agents, home, project, monkeypatch
):
    """As on Windows, where no way of quoting a path suits both of its shells."""
    program = home / "Program Files/soul"
    program.parent.mkdir()
    program.symlink_to(soul_command()[0])
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(program.with_name("python")))
        patch.setattr("soul.model.agents.claude.agent.WINDOWS", True)
        patch.setattr("soul.model.agents.wiring.base.WINDOWS", True)
        assert connect(soul, "claude").state == "connected"
    assert '"start"' in read(home / ".claude/settings.json")
    assert agents.run("claude", project).count(ABOUT_YOU) == 1
