"""Settings and files that change what a client loads, and what the hook then makes up for."""

import pytest

from soul.model.memory.destinations import OnlyMe
from tests.model.briefing.helpers import read, write
from tests.model.briefing.quirks import QUIRKS, lay_out, probes_in, set_up

pytestmark = pytest.mark.real_agents

TEAM, ONLY_ME = "Prices are in cents.", "My port is 5544."


@pytest.mark.parametrize("quirk", QUIRKS)
def test_the_client_loads_what_the_forecast_is_tested_for(agents, home, project, quirk):
    agent, folder, arriving = set_up(quirk, home, project)
    assert probes_in(agents.run(agent, folder).text) == arriving


@pytest.mark.parametrize(
    ("agent", "files"),
    [
        ("claude", {".claude/settings.json": {"disableAllHooks": True}}),
        ("codex", {".codex/config.toml": "features.hooks = false"}),
        ("gemini", {".gemini/settings.json": {"hooksConfig": {"enabled": False}}}),
        ("copilot", {".github/copilot/settings.json": {"disableAllHooks": True}}),
        ("copilot", {".claude/settings.json": {"disableAllHooks": True}}),
    ],
)
def test_a_project_that_switches_hooks_off_is_named(soul, agents, project, agent, files):
    write(soul.memory.file_of(OnlyMe(project)), ONLY_ME)
    agents.connect(soul, agent, project)
    lay_out(project, files)
    (miss,) = soul.forecast.arrival(agent, project).misses
    assert (str(miss.label), agents.run(agent, project).count(ONLY_ME)) == ("Hooks off here", 0)


def test_an_excluded_file_is_supplied(soul, agents, project):
    settings = {"claudeMdExcludes": ["**/AGENTS.md"]}
    lay_out(project, {"AGENTS.md": TEAM, ".claude/settings.json": settings})
    agents.connect(soul, "claude", project)
    assert agents.run("claude", project).count(TEAM) == 1


def test_an_untrusted_projects_file_is_supplied(soul, agents, home, project):
    write(project / "AGENTS.md", TEAM)
    agents.connect(soul, "codex", project)
    config = home / ".codex/config.toml"
    write(config, read(config).replace('"trusted"', '"untrusted"'))
    assert soul.forecast.sees("codex", project).supplied == {project / "AGENTS.md"}
    assert agents.run("codex", project).count(TEAM) == 1


def test_a_rule_with_paths_arrives_once_such_a_file_is_read(soul, agents, project):
    lay_out(project, {".claude/rules/a.md": f"---\npaths: src/**\n---\n{TEAM}", "src/a.py": "pass"})
    (rule,) = soul.forecast.sees("claude", project).files
    tools = [{"name": "Read", "input": {"file_path": str(project / "src/a.py")}}]
    run = agents.run("claude", project, tools=tools)
    assert (rule.status, run.count(TEAM), run.last.count(TEAM)) == ("on_demand", 0, 1)
