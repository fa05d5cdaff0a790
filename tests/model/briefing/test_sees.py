import pytest

from soul.model.agents.registry import AGENT_IDS
from tests.model.briefing.helpers import connect, injected, read, write
from tests.model.briefing.quirks import (
    QUIRKS,
    codex_limit_of_a_trusted_project,
    openclaw_total_limit,
    probes_in,
    set_up,
)


def statuses(soul, agent, folder):
    files = soul.forecast.sees(agent, folder).files
    return {file.path.name: file.status for file in files if file.path.is_relative_to(folder)}


def file_fixes(soul, agent, folder):
    return [problem.fix for problem in soul.forecast.sees(agent, folder).problems if problem.path]


def causes(soul, file, project, line=None):
    return {reach.agent: reach.cause for reach in soul.forecast.reach(file, project, line)}


@pytest.fixture
def _connected(soul):
    for agent in AGENT_IDS:
        connect(soul, agent)


def test_a_shadowed_file_has_a_previewed_fix_that_undo_takes_back(soul, project):
    write(project / "AGENTS.md", "Prices are in cents.\n")
    claude_md = write(project / "CLAUDE.md", b"Use plan mode.\r\n")
    assert statuses(soul, "claude", project) == {"CLAUDE.md": "loaded", "AGENTS.md": "shadowed"}
    (fix,) = file_fixes(soul, "claude", project)
    assert fix.changes[0].diff.endswith("+@AGENTS.md")
    fix.apply()
    assert statuses(soul, "claude", project) == {"CLAUDE.md": "loaded", "AGENTS.md": "loaded"}
    soul.memory.undo()
    assert claude_md.read_bytes() == b"Use plan mode.\r\n"


@pytest.mark.usefixtures("_connected")
@pytest.mark.parametrize("name", ["CLAUDE.md", ".claude/CLAUDE.md"])
def test_a_lone_claude_md_can_be_shared_with_every_agent(soul, project, name):
    lone = write(project / name, "Prices are in cents.\n")
    assert causes(soul, lone, project)["codex"] == "ignored"
    (fix,) = file_fixes(soul, "codex", project)
    write(lone, "Prices are in cents.\nAdded after the preview.\n")
    fix.apply()
    assert read(project / "AGENTS.md") == "Prices are in cents.\nAdded after the preview.\n"
    assert set(causes(soul, project / "AGENTS.md", project).values()) == {None}
    troubled = [agent for agent in AGENT_IDS if file_fixes(soul, agent, project)]
    assert troubled == ["copilot"] * (name == "CLAUDE.md")  # which then gets the text twice
    soul.memory.undo()
    assert not (project / "AGENTS.md").exists()


@pytest.mark.usefixtures("_connected")
def test_codex_shares_its_limit_between_folders_and_it_can_be_raised(soul, home, project):
    root = write(project / "AGENTS.md", ("x" * 98 + "\r\n") * 300)
    inner = write(project / "api/AGENTS.md", ("y" * 99 + "\n") * 100)
    seen = {file.path: file for file in soul.forecast.sees("codex", inner.parent).files}
    assert (seen[root].status, seen[inner].status) == ("loaded", "cut")
    assert (seen[inner].cut_at, seen[inner].cut_line) == (2768, 28)
    before = read(home / ".codex/config.toml")
    (fix,) = file_fixes(soul, "codex", inner.parent)
    fix.apply()
    assert statuses(soul, "codex", inner.parent) == {"AGENTS.md": "loaded"}
    soul.memory.undo()
    assert read(home / ".codex/config.toml") == before


def test_what_an_override_hides_can_be_copied_into_it(soul, project):
    memory_file = write(project / "AGENTS.md", "Shared.\n\nPrices are in cents.\n")
    override = write(project / "AGENTS.override.md", "Shared.\n")
    assert causes(soul, memory_file, project, "Prices are in cents.")["codex"] == "shadowed"
    (fix,) = file_fixes(soul, "codex", project)
    fix.apply()
    assert read(override) == "Shared.\n\nPrices are in cents.\n"
    assert causes(soul, memory_file, project, "Prices are in cents.")["codex"] is None


def test_imports_are_followed_but_not_in_code_or_in_circles(soul, project):
    write(project / "CLAUDE.md", "@docs/a.md\n`@b.md`\n```\n@b.md\n```\nme@b.md @../outside.md\n")
    write(project / "docs/a.md", "See @../CLAUDE.md and @missing.md")
    write(project / "b.md", "Not imported.")
    write(project.parent / "outside.md", "Outside.")
    files = soul.forecast.sees("claude", project).files
    assert [(file.path.name, file.status) for file in files] == [
        ("CLAUDE.md", "loaded"),
        ("a.md", "loaded"),
        ("outside.md", "ignored"),
    ]
    assert files[1].imported_by == project / "CLAUDE.md"


def test_an_import_that_gemini_no_longer_needs_is_pointed_out(soul, project):
    write(project / "AGENTS.md", "Prices are in cents.\n")
    gemini_md = write(project / "GEMINI.md", "@./AGENTS.md\nBe brief.\n")
    assert not file_fixes(soul, "gemini", project)
    connect(soul, "gemini")
    (fix,) = file_fixes(soul, "gemini", project)
    fix.apply()
    assert read(gemini_md) == "Be brief.\n"


def test_the_prefix_is_what_the_hook_gives(soul, project):
    write(soul.memory.about_you_file, "I use pnpm.")
    write(project / "AGENTS.md", "Prices are in cents.")
    assert soul.forecast.sees("openclaw", project).prefix.text == ""
    connect(soul, "openclaw")
    prefix = soul.forecast.sees("openclaw", project).prefix
    assert prefix.text == injected(soul, "openclaw", cwd=project)
    assert [section.name for section in prefix.sections] == ["system_memory", "project_memory"]


def test_about_you_past_claudes_cap_can_be_imported_instead(soul, project):
    connect(soul, "claude")
    about_you = write(soul.memory.about_you_file, "- A habit.\n" * 1000 + "- The last one.\n")
    assert causes(soul, about_you, None, "The last one.")["claude"] == "cut"
    (fix,) = file_fixes(soul, "claude", project)
    fix.apply()
    assert causes(soul, about_you, None, "The last one.")["claude"] is None
    assert injected(soul, "claude", cwd=project) == ""


def test_about_you_reaches_only_connected_agents_and_connecting_is_the_fix(soul):
    for reach in soul.forecast.reach(soul.memory.about_you_file, None):
        assert (reach.cause, reach.connected) == ("not_connected", False)
        assert reach.fix.changes
        reach.fix.apply()
    assert all(reach.arrives for reach in soul.forecast.reach(soul.memory.about_you_file, None))


def test_a_first_project_line_reaches_the_agents_that_read_agents_md(soul, project):
    assert causes(soul, project / "AGENTS.md", project) == {
        "claude": None,
        "codex": None,
        "opencode": None,
        "gemini": "not_connected",
        "openclaw": "not_connected",
        "copilot": None,
        "cursor": None,
    }


@pytest.mark.usefixtures("_connected")
def test_a_line_past_the_brief_cut_reaches_nobody(soul, cli):
    about_you = write(soul.memory.about_you_file, "- First.\n" + "- More.\n" * 100)
    soul.memory.notice_outside_edits()
    cli("settings", "set", "brief", "true")
    assert set(causes(soul, about_you, None, "First.").values()) == {None}
    assert set(causes(soul, about_you, None).values()) == {"cut"}


def test_the_command_lists_files_and_applies_a_fix(cli, project):
    write(project / "AGENTS.md", "Prices are in cents.\n")
    write(project / "CLAUDE.md", "Use plan mode.\n")
    cli("connect", "claude", "--yes")
    files = cli("sees", "claude", "--json").json["files"]
    assert {file["path"]: file["status"] for file in files}[
        str(project / "AGENTS.md")
    ] == "shadowed"
    assert "soul sees claude --fix 1" in cli("sees", "claude").out
    assert "+@AGENTS.md" in cli("sees", "claude", "--fix", 1, "--yes").out
    assert cli("sees", "claude", "--json").json["problems"] == []
    assert cli("sees", "claude", "--fix", 1).status == 1


def test_a_project_that_names_geminis_files_itself_gets_an_import(soul, project):
    connect(soul, "gemini")
    write(project / ".gemini/settings.json", '{"context": {"fileName": "GEMINI.md"}}')
    write(project / "AGENTS.md", "Prices are in cents.\n")
    (fix,) = file_fixes(soul, "gemini", project)
    fix.apply()
    assert statuses(soul, "gemini", project) == {"GEMINI.md": "loaded", "AGENTS.md": "loaded"}
    assert not file_fixes(soul, "gemini", project)


def test_gemini_is_told_how_to_reach_a_reference(soul, cli, home, project):
    connect(soul, "gemini")
    cli("ref", "add", write(home / "manuals/till.md", "").parent)
    (problem,) = soul.forecast.sees("gemini", project).problems
    assert f"/directory add {home / 'manuals'}" in str(problem.message)


def test_rules_that_link_in_circles_are_listed_once(soul, project):
    rule = write(project / ".claude/rules/style.md", "Be brief.")
    for name in ("a", "b"):
        rule.with_name(name).symlink_to(".")
    assert [file.path for file in soul.forecast.sees("claude", project).files] == [rule]


def test_a_linked_claude_md_is_reported_but_never_emptied(soul, project):
    (project / "CLAUDE.md").symlink_to(write(project / ".cursorrules", "Prices are in cents.\n"))
    assert file_fixes(soul, "codex", project) == [None]


@pytest.mark.parametrize("quirk", QUIRKS)
def test_an_agents_quirks_are_foreseen(soul, home, project, quirk):
    agent, folder, arriving = set_up(quirk, home, project)
    files = soul.forecast.sees(agent, folder).files
    assert probes_in("\n".join(file.received for file in files)) == arriving


@pytest.mark.parametrize("quirk", [codex_limit_of_a_trusted_project, openclaw_total_limit])
def test_the_limit_that_is_raised_is_the_one_that_cuts(soul, home, project, quirk):
    agent, folder, _ = set_up(quirk, home, project)
    (fix,) = file_fixes(soul, agent, folder)
    fix.apply()
    assert not file_fixes(soul, agent, folder)


def test_words_that_gemini_takes_for_imports_are_quoted_or_supplied(soul, home, project):
    write(
        soul.memory.about_you_file, "No @ts-ignore. Mail me@example.com; `a @b` 用 @scope/pkg。好"
    )
    team_file = write(project / "AGENTS.md", "Be brief.\nUse @tanstack/query.\n@notes.md\n")
    write(project / "notes.md", "")
    connect(soul, "gemini")
    block = "No `@ts-ignore`. Mail me@example.com; `a @b` 用 `@scope/pkg`。好"
    assert block in read(home / ".gemini/GEMINI.md")
    given = injected(soul, "gemini", cwd=project)
    assert given == "<project_memory>\nUse @tanstack/query.\n</project_memory>\n\n"
    (fix,) = file_fixes(soul, "gemini", project)
    fix.apply()
    assert read(team_file) == "Be brief.\nUse `@tanstack/query`.\n@notes.md\n"
    assert injected(soul, "gemini", cwd=project) == ""
