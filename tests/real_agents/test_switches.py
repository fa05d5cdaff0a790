"""Each line reaches the real client once, whatever its settings switch off."""

import pytest

from tests.model.briefing.helpers import read, write
from tests.model.briefing.switches import (
    CASES,
    LAYOUTS,
    LINES,
    ONLY_ME,
    TEAM,
    USER,
    Case,
    add_files,
    set_up,
)
from tests.model.briefing.test_arrival import labels
from tests.real_agents import CLIENTS
from tests.real_agents.test_sessions import delegation

pytestmark = pytest.mark.real_agents


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_each_line_arrives_once(soul, agents, home, project, case):
    agents.connect(soul, case.agent, project)
    set_up(case, soul, home, project)
    options = [f"--env={name}={value}" for name, value in case.variables.items()]
    run = agents.run(case.agent, project, options=options)
    assert [run.count(line) for line in LINES] == [1, 1, 1]


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("agent", CLIENTS)
def test_the_teams_text_arrives_whichever_main_file_has_it(
    soul, agents, home, project, agent, files
):
    agents.connect(soul, agent, project)
    add_files(files, home, project)
    assert (labels(soul, agent, project), agents.run(agent, project).count(TEAM)) == ([], 1)


@pytest.mark.parametrize(
    ("agent", "tools"),
    [
        ("claude", delegation("Agent", subagent_type="Explore", run_in_background=False)),
        ("claude", delegation("Agent", subagent_type="Plan", run_in_background=False)),
        ("copilot", delegation("task", agent_type="explore", name="count")),
    ],
)
def test_a_subagent_without_files_is_given_every_line(soul, agents, home, project, agent, tools):
    set_up(Case(agent, ()), soul, home, project)
    agents.connect(soul, agent, project)
    requests = agents.run(agent, project, tools=tools).requests
    assert len(requests) >= 3
    assert {text.count(line) for text in requests for line in LINES} == {1}


def test_codexs_former_switch_stops_the_hooks(soul, agents, home, project):
    agents.connect(soul, "codex", project)
    set_up(Case("codex", ()), soul, home, project)
    config = home / ".codex/config.toml"
    write(config, f"features.codex_hooks = false\n{read(config)}")
    assert "Hooks off here" in labels(soul, "codex", project)
    assert agents.run("codex", project).count(ONLY_ME) == 0


@pytest.mark.parametrize("variable", ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"])
def test_a_bare_claude_gets_nothing(soul, agents, home, project, variable):
    agents.connect(soul, "claude", project)
    set_up(Case("claude", (), {USER: {"env": {variable: "1"}}}), soul, home, project)
    assert labels(soul, "claude", project) == ["Hooks off here"] * 3
    assert not any(map(agents.run("claude", project).count, LINES))


def test_a_pure_opencode_runs_no_plugin(soul, agents, home, project):
    agents.connect(soul, "opencode", project)
    set_up(Case("opencode", ()), soul, home, project)
    assert agents.run("opencode", project, options=["--env=OPENCODE_PURE=1"]).count(ONLY_ME) == 0


def test_gemini_gets_only_its_block_in_a_folder_that_it_does_not_trust(soul, agents, home, project):
    set_up(Case("gemini", ()), soul, home, project)
    agents.connect(soul, "gemini", project)
    agents.gemini_trust = "DO_NOT_TRUST"
    with agents.terminal("gemini", project) as terminal:
        terminal.wait_for("Typeyourmessage")
        terminal.press("Hello", "\r")
        terminal.wait_until(agents.requests)
    assert [agents.requests()[0].count(line) for line in LINES] == [1, 0, 0]
    misses = soul.forecast.arrival("gemini", project).misses
    assert [miss.path.name for miss in misses][1:] == ["AGENTS.md"]


@pytest.mark.parametrize(
    ("agent", "extra"),
    [
        ("claude", ["--setting-sources", "user"]),
        ("codex", ["-c", "project_doc_max_bytes=0"]),
        ("copilot", ["--no-custom-instructions"]),
        ("gemini", None),
    ],
)
def test_the_log_shows_what_an_option_kept_out(soul, agents, home, project, agent, extra):
    set_up(Case(agent, ()), soul, home, project)
    agents.connect(soul, agent, project)
    write(
        project / "AGENTS.md",
        f"---\nby: us\n---\n# 商店 <b>\n<!-- a\nb -->\n- {TEAM}\n\n@./more.md\n",
    )
    write(project / "more.md", "Use `a && b`.\r\nNo @ts-ignore.\r\n")
    agents.run(agent, project)
    soul.upkeep.scan()
    assert soul.forecast.sees(agent, project).last_session.differences == ()
    if extra:
        assert agents.run(agent, project, extra=extra).count(TEAM) == 0
        soul.upkeep.scan()
        assert "Did not load AGENTS.md" in labels(soul, agent, project)
