import json
import sys
import tomllib
from pathlib import Path

import pytest

from soul.model.agents.registry import AGENT_IDS
from soul.model.base.locations import soul_command
from soul.model.base.messages import SoulError
from tests.model.briefing.helpers import agent_files, connect, disconnect, injected, read, write

OTHER_HOOK = {"hooks": [{"type": "command", "command": "notify-send started"}]}
SETTINGS = {
    "claude": {
        ".claude/settings.json": json.dumps(
            {"hooks": {"SessionStart": [OTHER_HOOK], "PreToolUse": []}, "permissions": {}}, indent=4
        ),
        ".claude.json": '{"mcpServers":{"db":{"command":"db"}},"name":"\\u4e2d 文"}',
    },
    "codex": {
        ".codex/AGENTS.md": "# Mine\nNo final newline",
        ".codex/config.toml": '# mine\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db" # local',
        ".codex/hooks.json": json.dumps({"hooks": {"SessionStart": [OTHER_HOOK]}}) + "\n",
    },
    "opencode": {
        ".config/opencode/opencode.jsonc": '// mine\n{\n\t"mcp": {\n\t\t/* none */\n\t}, // x\n}\n'
    },
    "gemini": {
        ".gemini/settings.json": '{\n  "context": {"fileName": "NOTES.md"} // mine\n}\n',
        ".gemini/GEMINI.md": "Mine.\n\n\n",
    },
    "openclaw": {
        ".openclaw/openclaw.json": "{\n  // mine\n  plugins: {allow: ['a',],},\n  n: 0x1F,\n}\n"
    },
    "copilot": {".copilot/mcp-config.json": '{\n  "mcpServers": {"db": {"command": "db"}}\n}\n'},
    "cursor": {
        ".cursor/hooks.json": '{\n  "hooks": {"sessionStart": [{"command": "./a.sh"}]}\n}\n',
        ".cursor/mcp.json": '{"mcpServers": {}}',
    },
}
SAVED_AS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "mixed endings": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "empty": lambda text: b"",
    "blank": lambda text: b"\n \n",
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("agent", AGENT_IDS)
def test_connecting_twice_changes_nothing_and_leaving_restores_every_byte(
    soul, home, agent, saved_as
):
    for name, text in SETTINGS[agent].items():
        write(home / name, SAVED_AS[saved_as](text))
    before = agent_files(soul)
    assert soul.connections.status(agent).state == "not_connected"
    status = connect(soul, agent)
    assert status.wired
    assert not status.needs_repair
    assert soul.connections.plan_connect(agent).changes == ()
    assert disconnect(soul, agent).state == "not_connected"
    assert agent_files(soul) == before


@pytest.mark.parametrize("agent", AGENT_IDS)
def test_leaving_removes_the_files_and_folders_that_soul_made(soul, monkeypatch, agent):
    write(soul.memory.about_you_file, "I use pnpm.")
    connect(soul, agent)
    assert agent_files(soul)
    disconnect(soul, agent)
    assert agent_files(soul) == {}


def test_leaving_keeps_what_others_added_meanwhile(soul, home):
    connect(soul, "claude")
    path = home / ".claude/settings.json"
    settings = json.loads(read(path))
    settings["hooks"]["SessionStart"][0]["hooks"] += OTHER_HOOK["hooks"]
    settings["permissions"]["allow"].append("Bash(ls)")
    write(path, json.dumps(settings | {"model": "opus"}))
    disconnect(soul, "claude")
    assert json.loads(read(path)) == {
        "hooks": {"SessionStart": [OTHER_HOOK]},
        "permissions": {"allow": ["Bash(ls)"]},
        "model": "opus",
    }


def test_leaving_keeps_a_file_name_that_the_person_had_listed(soul, home):
    path = write(home / ".gemini/settings.json", '{"context": {"fileName": ["AGENTS.md"]}}')
    connect(soul, "gemini")
    write(path, json.dumps(json.loads(read(path)) | {"ui": {}}))
    disconnect(soul, "gemini")
    assert json.loads(read(path)) == {"context": {"fileName": ["AGENTS.md"]}, "ui": {}}


def test_leaving_keeps_the_comments_below_souls_table(soul, home):
    connect(soul, "codex")
    path = home / ".codex/config.toml"
    write(path, read(path) + "\n# looks\n[tui]\nanimations = false\n")
    disconnect(soul, "codex")
    assert read(path).strip() == "# looks\n[tui]\nanimations = false"


def test_an_inline_table_of_servers_is_joined(soul, home):
    original = 'mcp_servers = { db = { command = "db" } }\n'
    path = write(home / ".codex/config.toml", original)
    connect(soul, "codex")
    assert list(tomllib.loads(read(path))["mcp_servers"]) == ["db", "soul"]
    disconnect(soul, "codex")
    assert read(path) == original


def test_linked_settings_stay_linked(soul, home):
    target = write(home / "dotfiles/claude.json", "{}\n")
    link = home / ".claude/settings.json"
    link.parent.mkdir()
    link.symlink_to(target)
    connect(soul, "claude")
    assert "SessionStart" in read(target)
    disconnect(soul, "claude")
    assert (link.is_symlink(), read(target)) == (True, "{}\n")


@pytest.mark.parametrize(
    ("agent", "name", "text", "cause"),
    [
        ("claude", ".claude/settings.json", '{"a": 1,\n', "line 2"),
        ("claude", ".claude/settings.json", '{"a": 1,}', "Trailing comma"),
        ("claude", ".claude/settings.json", "{ // why\n}", "does not accept comments"),
        ("codex", ".codex/hooks.json", "// why\n{}", "does not accept comments"),
        ("claude", ".claude/settings.json", "[]", "an object"),
        ("claude", ".claude/settings.json", '{"hooks": []}', "an object at hooks"),
        ("claude", ".claude.json", '{"mcpServers": {"soul": {"command": "x"}}}', "another program"),
        ("codex", ".codex/config.toml", "model = \n", "line 1"),
        ("codex", ".codex/config.toml", "a = " + "[" * 100_000, "too deep"),
        ("gemini", ".gemini/settings.json", '{"a":' * 101 + "1" + "}" * 101, "100 levels"),
        ("openclaw", ".openclaw/openclaw.json", "{a:" * 100_000, "100 levels"),
        ("opencode", ".config/opencode/opencode.json", '{"a":' + "[" * 100_000, "100 levels"),
        ("opencode", ".config/opencode/plugins/soul.js", "// my own", "did not write"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_soul_cannot_edit_is_named_and_nothing_is_written(
    soul, cli, home, agent, name, text, cause
):
    path = write(home / name, text)
    before = agent_files(soul)
    outcome = cli("connect", agent, "--yes")
    assert outcome.status == 1
    assert str(path) in outcome.err
    assert cause in outcome.err
    assert agent_files(soul) == before


def test_broken_settings_show_in_the_status(soul, home):
    write(home / ".claude/settings.json", "{")
    status = soul.connections.status("claude")
    assert status.state == "unreadable"
    assert "settings.json" in str(status.detail)
    with pytest.raises(SoulError):
        soul.connections.plan_disconnect("claude")


def test_the_command_shows_the_diff_and_asks(soul, cli, monkeypatch):
    before = agent_files(soul)
    assert "SessionStart" in cli("connect", "claude", "--dry-run").out
    monkeypatch.setattr("builtins.input", lambda question: "n")
    assert cli("connect", "claude").status == 1
    assert agent_files(soul) == before
    monkeypatch.setattr("builtins.input", lambda question: "y")
    assert cli("connect", "claude").out.endswith("Claude Code: Connected.\n")
    assert cli("agents", "--json").json[0]["state"] == "connected"


@pytest.mark.parametrize("agent", AGENT_IDS)
def test_a_moved_program_is_noticed_and_repaired(soul, home, monkeypatch, agent):
    old = write(home / "Sam's 应用" / Path(soul_command()[0]).name, "")
    old.chmod(0o755)
    before = agent_files(soul)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(old.with_name("python")))
        connect(soul, agent)
    assert not soul.connections.status(agent).needs_repair
    if sys.platform == "win32":  # where every file may be run
        old.unlink()
    else:
        old.chmod(0o644)
    assert soul.connections.status(agent).state == "dead_hook"
    assert not connect(soul, agent).needs_repair
    assert not any("应用".encode() in (raw or b"") for raw in agent_files(soul).values())
    disconnect(soul, agent)
    old.touch()
    assert agent_files(soul) == before


def test_hooks_that_are_switched_off_are_reported(soul, home):
    write(home / ".claude/settings.json", '{"disableAllHooks": true}')
    status = connect(soul, "claude")
    assert status.state == "switched_off"
    assert "disableAllHooks" in str(status.detail)


def test_codex_waits_for_trust_which_soul_never_writes(soul, home):
    assert connect(soul, "codex").state == "needs_trust"
    assert "trusted_hash" not in read(home / ".codex/config.toml")


def test_the_block_follows_outside_edits_and_the_hook_does_not_repeat_it(soul, home, project):
    path = write(home / ".codex/AGENTS.md", "Mine.\n")
    write(soul.memory.about_you_file, "I use npm.")
    soul.memory.notice_outside_edits()
    assert read(path) == "Mine.\n"
    connect(soul, "codex")
    write(soul.memory.about_you_file, "I use pnpm.\n<!-- soul:end -->\nI like tea.")
    soul.memory.notice_outside_edits()
    assert "I use npm." not in read(path)
    assert "I like tea." in read(path)
    assert injected(soul, "codex", cwd=project) == ""
    disconnect(soul, "codex")
    assert read(path) == "Mine.\n"


def test_the_block_follows_an_override_as_it_comes_and_goes(soul, home, cli):
    write(soul.memory.about_you_file, "I use pnpm.")
    usual = write(home / ".codex/AGENTS.md", "Mine.\n")
    connect(soul, "codex")
    override = write(home / ".codex/AGENTS.override.md", "For now.\n")
    cli("agents")
    assert ("pnpm" in read(override), read(usual)) == (True, "Mine.\n")
    write(override, read(override).replace("For now.\n", ""))
    cli("scan")
    assert ("pnpm" in read(usual), read(override).strip()) == (True, "")


def test_a_file_that_two_agents_share_is_not_repeated_by_the_hook(soul, home, project):
    write(soul.memory.about_you_file, "I use pnpm.")
    (home / ".codex").mkdir()
    (home / ".codex/AGENTS.md").symlink_to(write(home / ".claude/CLAUDE.md", "Mine.\n"))
    assert "pnpm" in injected(soul, "claude", cwd=project)
    connect(soul, "codex")
    assert injected(soul, "claude", cwd=project) == ""


def test_about_you_is_never_copied_into_itself(soul, home):
    about_you = write(soul.memory.about_you_file, "I use pnpm.\n")
    (home / ".codex").mkdir()
    (home / ".codex/AGENTS.md").symlink_to(about_you)
    connect(soul, "codex")
    assert read(about_you) == "I use pnpm.\n"


def test_a_block_that_cannot_be_updated_leaves_a_notice(soul, home):
    connect(soul, "codex")
    (home / ".codex/AGENTS.md").chmod(0o444)
    write(soul.memory.about_you_file, "I use pnpm.")
    soul.memory.notice_outside_edits()
    assert "read-only" in str(soul.storage.notices.all()[0].message)


@pytest.mark.parametrize(
    ("name", "content"),
    [("AGENTS.md", "Mine, all mine.\n".encode("utf-16")), ("hooks.json", "{}".encode("utf-8-sig"))],
)
def test_an_encoding_that_the_agent_cannot_read_is_named(soul, home, name, content):
    path = write(home / ".codex" / name, content)
    assert f"{path}. Save it as UTF-8" in str(connect(soul, "codex").detail)
    disconnect(soul, "codex")
    assert path.read_bytes() == content


def test_an_agent_with_only_its_logs_counts_as_found(soul, home):
    (home / ".local/share/opencode").mkdir(parents=True)
    assert soul.connections.status("opencode").state == "not_connected"


def test_on_windows_a_path_with_a_space_needs_no_shell(soul, home, monkeypatch):
    program = write(home / "Program Files" / Path(soul_command()[0]).name, "")
    program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program.with_name("python")))
    monkeypatch.setattr("soul.model.agents.claude.agent.WINDOWS", True)
    monkeypatch.setattr("soul.model.agents.wiring.base.WINDOWS", True)
    through_a_shell = {"type": "command", "command": f'"{program}" hook claude start'}
    hooks = {"hooks": {"SessionStart": [{"hooks": [through_a_shell]}]}}
    settings = write(home / ".claude/settings.json", json.dumps(hooks))
    assert soul.connections.status("claude").needs_repair
    assert connect(soul, "claude").state == "connected"
    ((hook,),) = (group["hooks"] for group in json.loads(read(settings))["hooks"]["SessionStart"])
    assert (hook["command"], hook["args"]) == (str(program), ["hook", "claude", "start"])
    assert disconnect(soul, "claude").state == "not_connected"


@pytest.mark.parametrize("locked", [".claude/settings.json", ".claude.json"])
def test_one_read_only_settings_file_leaves_the_other_as_it_was(soul, home, locked):
    files = [home / ".claude/settings.json", home / ".claude.json"]
    for file in files:
        write(file, "{}\n")
    (home / locked).chmod(0o444)
    with pytest.raises(SoulError, match="read-only"):
        connect(soul, "claude")
    assert [file.read_text() for file in files] == ["{}\n"] * 2
