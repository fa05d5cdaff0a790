"""A line is left out of the prefix only where the agent is sure to have it."""

import pytest

from soul.model.agents.codex import instructions as codex
from soul.model.agents.registry import AGENT_IDS
from soul.model.base.locations import Locations
from soul.model.core import Soul
from tests.model.briefing.helpers import call_hook, connect, injected, read, write
from tests.model.briefing.switches import (
    ABOUT_YOU,
    CASES,
    LAYOUTS,
    LINES,
    TEAM,
    USER,
    Case,
    add_files,
    choice,
    set_up,
)
from tests.model.briefing.test_arrival import labels
from tests.model.welcome.test_own_rules import bring_in


@pytest.fixture
def started_with(monkeypatch):
    """Gives a Soul that was started with these environment variables."""

    def start(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))
        return Soul(Locations.detect())

    return start


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_hook_gives_what_a_setting_keeps_from_the_agent(started_with, home, project, case):
    with started_with(case.variables) as soul:
        connect(soul, case.agent)
        set_up(case, soul, home, project)
        given = injected(soul, case.agent, cwd=project)
        assert tuple(line for line in LINES if line in given) == case.given
        assert soul.forecast.sees(case.agent, project).prefix.text == given


def test_an_administrators_settings_outrank_the_persons(soul, home, project):
    files = {
        USER: choice("claude-md-or-agents-md"),
        "~/managed/managed-settings.d/1.json": choice("claude-md"),
    }
    set_up(Case("claude", (), files), soul, home, project)
    assert TEAM in injected(soul, "claude", cwd=project)


def test_an_openclaw_agent_with_its_own_workspace_is_given_about_you(soul, home, project):
    files = {"~/.openclaw/workspace/USER.md": ABOUT_YOU}
    set_up(Case("openclaw", (), files), soul, home, project)
    assert ABOUT_YOU not in injected(soul, "openclaw", cwd=project)
    settings = {"agents": {"entries": {"main": {"workspace": "~/other"}}}}
    add_files({"~/.openclaw/openclaw.json": settings}, home, project)
    assert ABOUT_YOU in injected(soul, "openclaw", cwd=project)


@pytest.mark.parametrize("kind", ["Explore", "Plan", "my-reviewer", None])
def test_a_subagent_that_may_load_no_files_is_given_everything(soul, home, project, kind):
    set_up(Case("claude", ()), soul, home, project)
    given = injected(soul, "claude", cwd=project, hook_event_name="SubagentStart", agent_type=kind)
    assert [given.count(line) for line in LINES] == [1, 1, 1]


@pytest.mark.parametrize(
    "front",
    ["paths: [a", "paths:\n  - **/*.ts", "paths: {a: b}", "paths: " + "[" * 5000],
    ids=range(4),
)
def test_a_rule_whose_front_matter_cannot_be_read_holds_no_line_back(soul, project, front):
    write(project / ".claude/rules/a.md", f"---\n{front}\n---\n{TEAM}")
    write(project / "GEMINI.md", TEAM)
    assert TEAM in injected(soul, "claude", cwd=project)


@pytest.mark.parametrize(
    ("front", "status"),
    [
        ("alwaysApply: false # was true", "on_demand"),
        ("description: Use: always\nglobs: *.ts\nalwaysApply: true # for now", "loaded"),
    ],
)
def test_cursors_front_matter_is_read_as_yaml(soul, project, front, status):
    write(project / ".cursor/rules/a.mdc", f"---\n{front}\n---\n{TEAM}")
    assert [file.status for file in soul.forecast.sees("cursor", project).files] == [status]


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("agent", AGENT_IDS)
def test_the_teams_text_arrives_once_whichever_main_file_has_it(soul, home, project, agent, files):
    connect(soul, agent)
    add_files(files, home, project)
    seen = soul.forecast.sees(agent, project)
    own = "".join(file.received for file in seen.files if agent != "openclaw")
    given = str(
        call_hook(
            soul,
            agent,
            "start",
            **{"workspace_roots": [project]} if agent == "cursor" else {"cwd": project},
        )
    )
    assert (own + given).count(TEAM) == 1


def test_a_file_that_only_imports_agents_md_adds_nothing(soul, home, project):
    add_files(
        {"AGENTS.md": TEAM, "CLAUDE.md": "@AGENTS.md\n", "CLAUDE.local.md": "Mine."}, home, project
    )
    assert injected(soul, "codex", cwd=project) == ""


def test_a_line_is_not_said_to_arrive_because_a_longer_one_holds_its_words(soul, project):
    write(project / "CLAUDE.md", "- Never push on Fridays.\n")
    (reach,) = soul.forecast.reach(project / "AGENTS.md", project, "push on Fridays.", ["claude"])
    assert not reach.arrives


@pytest.mark.parametrize(
    ("agent", "files", "variables"),
    [
        ("claude", {USER: {"env": {"CLAUDE_CODE_SIMPLE": "1"}}}, {}),
        ("claude", {}, {"CLAUDE_CODE_SAFE_MODE": "1"}),
        ("claude", {"~/managed/managed-settings.d/1.json": {"disableAllHooks": True}}, {}),
        ("opencode", {}, {"OPENCODE_PURE": "1"}),
        ("gemini", {}, {"GEMINI_CLI_TRUST_WORKSPACE": "false"}),
        (
            "gemini",
            {"~/system.json": {"hooksConfig": {"enabled": False}}},
            {"GEMINI_CLI_SYSTEM_SETTINGS_PATH": "~/system.json"},
        ),
    ],
)
def test_no_dot_is_green_while_hooks_are_off(started_with, home, project, agent, files, variables):
    with started_with(variables) as soul:
        connect(soul, agent)
        add_files(files, home, project)
        assert labels(soul, agent, project) == ["Hooks off here"]


@pytest.mark.parametrize(
    ("own", "system", "is_off"),
    [
        ("codex_hooks = false", {}, True),
        ("codex_hooks = false\nhooks = true", {}, False),
        ("", {"config.toml": "features.hooks = false"}, True),
        ("hooks = true", {"config.toml": "features.hooks = false"}, False),
        ("hooks = true", {"managed_config.toml": "features.hooks = false"}, True),
        ("", {"requirements.toml": "allow_managed_hooks_only = true"}, True),
    ],
)
def test_codex_is_not_green_before_its_hooks_can_run(
    soul, home, project, monkeypatch, own, system, is_off
):
    monkeypatch.setattr(codex, "SYSTEM_FOLDER", home / "etc")
    connect(soul, "codex")
    config = home / ".codex/config.toml"
    write(config, f"{read(config)}\n[features]\n{own}\n")
    add_files(system, home, home / "etc")
    assert labels(soul, "codex", project) == [
        "Hooks off here" if is_off else "Waiting for your trust"
    ]


@pytest.mark.parametrize(
    ("rules", "is_trusted"),
    [
        ({"code/shop": "DO_NOT_TRUST"}, False),
        ({"code": "DO_NOT_TRUST", "": "TRUST_FOLDER"}, False),
        ({"code": "DO_NOT_TRUST", "code/blog": "TRUST_PARENT"}, True),
        ({"code/sho": "DO_NOT_TRUST"}, True),
    ],
)
def test_gemini_gets_nothing_in_a_folder_that_it_does_not_trust(
    soul, home, project, rules, is_trusted
):
    connect(soul, "gemini")
    trust = {str(home / name): level for name, level in rules.items()}
    add_files({"~/.gemini/trustedFolders.json": trust, "AGENTS.md": TEAM}, home, project)
    assert labels(soul, "gemini", project) == ([] if is_trusted else ["Hooks off here"])
    seen = soul.forecast.sees("gemini", project)
    assert (seen.status.state == "connected") == is_trusted
    file = seen.files[-1]
    assert (file.path.name, bool(file.received)) == ("AGENTS.md", is_trusted)


@pytest.mark.parametrize(
    "text",
    [
        "# Me\n\n* I use pnpm.\n",
        "# CLAUDE.md\n\n- I use pnpm.\n",
        "# Me\n\n## Go\n\n### Testing\n\nAlways:\n- Use tables.\n\n## Git\n- Rebase.\n  - Often.\n",
    ],
)
def test_rules_brought_in_at_first_launch_are_not_given_back(soul, home, project, text):
    write(home / ".claude/CLAUDE.md", text)
    assert bring_in(soul)
    assert injected(soul, "claude", cwd=project) == ""
