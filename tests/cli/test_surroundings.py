"""However Soul is started, with a shell's variables or without, it uses the same folders."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from soul.model.agents import wsl
from soul.model.base.locations import soul_command
from soul.model.base.messages import SoulError
from tests.support.logs import ClaudeLog

xdg = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no XDG folders")


@pytest.fixture
def in_shell(cli, monkeypatch):
    def in_shell(variables, *words):
        with monkeypatch.context() as patch:
            for name, folder in variables.items():
                patch.setenv(name, str(folder))
            return cli(*words)

    return in_shell


@pytest.fixture
def work(home, project):
    """A second home of Claude Code, with one session."""
    ClaudeLog(home / "elsewhere", project).turn("Ship the refunds.")
    return Path(shutil.move(home / "elsewhere" / ".claude", home / ".claude-work"))


def claude(cli):
    return cli("agents", "--json").json[0]


def test_a_home_that_was_shown_once_is_read_and_connected(cli, in_shell, work, home):
    in_shell({"CLAUDE_CONFIG_DIR": work}, "agents")
    assert cli("scan", "--json").json["sessions"] == 1
    cli("connect", "claude", "--yes")
    assert ((work / "settings.json").exists(), (home / ".claude").exists()) == (True, False)
    assert claude(cli)["state"] == "connected"


def test_two_homes_are_both_read_and_one_unconnected_is_named(cli, in_shell, work, home, project):
    ClaudeLog(home, project).turn("Fix my blog.")
    in_shell({"CLAUDE_CONFIG_DIR": work}, "connect", "claude", "--yes")
    assert not (home / ".claude" / "settings.json").exists()
    assert cli("scan", "--json").json["sessions"] == 2
    assert claude(cli)["detail"] == f"Its home {home / '.claude'} is not connected."
    cli("connect", "claude", "--yes")
    assert claude(cli)["state"] == "connected"
    in_shell({"CLAUDE_CONFIG_DIR": work}, "disconnect", "claude", "--yes")
    cli("disconnect", "claude", "--yes")
    assert [*work.glob("*.json"), *(home / ".claude").glob("*.json")] == []


def test_about_you_reaches_the_copy_in_each_home(cli, in_shell, home):
    for name in ("one", "two"):
        (home / name).mkdir()
        in_shell({"CODEX_HOME": home / name}, "connect", "codex", "--yes")
    in_shell({"CODEX_HOME": home / "one"}, "remember", "Answer briefly.")
    assert "Answer briefly." in (home / "two" / "AGENTS.md").read_text(encoding="utf-8")


def test_a_home_is_added_by_its_folder_and_a_dropped_one_is_not_read(soul, cli, work, home):
    (gemini := home / "job" / ".gemini").mkdir(parents=True)
    soul.homes.add("gemini", gemini)
    assert soul.homes.folders("gemini") == [home / ".gemini", gemini]
    with pytest.raises(SoulError, match="cannot be told"):
        soul.homes.add("gemini", work)
    soul.homes.add("claude", work)
    soul.homes.drop("claude", work)
    assert cli("scan", "--json").json["sessions"] == 0


@xdg
@pytest.mark.parametrize("shell_first", [True, False])
def test_there_is_one_database_and_one_memory(shell_first, in_shell, home, project):
    variables = {"XDG_DATA_HOME": home / "data", "XDG_CONFIG_HOME": home / "config"}
    first, second = (variables, {}) if shell_first else ({}, variables)
    ClaudeLog(home, project).turn("Ship the refunds.")
    in_shell(first, "scan")
    in_shell(first, "remember", "Answer briefly.")
    in_shell(first, "settings", "set", "theme", "dark")
    assert "Answer briefly." in in_shell(second, "prefix").out
    assert "dark" in in_shell(second, "settings").out
    in_shell(second, "scan")
    assert [len([*home.rglob(name)]) for name in ("soul.db", "shared")] == [1, 1]


@xdg
def test_two_databases_from_an_earlier_soul_both_stay_and_are_named(cli, in_shell, soul, home):
    cli("scan")
    shutil.copytree(soul.storage.locations.data, home / "data" / "soul-memory")
    told = [in_shell({"XDG_DATA_HOME": home / "data"}, "scan").err for _ in range(2)]
    assert ["another database" in text for text in told] == [True, False]


def test_no_hook_is_written_into_wsl(cli, in_shell, soul, monkeypatch):
    monkeypatch.setattr("soul.model.briefing.connect.connections.is_in_wsl", lambda _: True)
    assert "Install Soul inside WSL" in cli("connect", "claude", "--yes").err
    assert not (soul.storage.locations.home / ".claude").exists()


@pytest.mark.parametrize("share", ["wsl$", "wsl.localhost", "WSL.localhost"])
def test_a_path_into_wsl_is_known_by_its_share(share):
    assert wsl.is_in_wsl(Path(f"//{share}/Ubuntu/home/me/.claude"))
    assert not wsl.is_in_wsl(Path(f"//server/{share}/.claude"))


def test_an_agent_that_lives_in_wsl_is_recognised(cli, home, monkeypatch):
    (home / "ubuntu" / ".claude").mkdir(parents=True)
    monkeypatch.setattr(wsl, "wsl_users", lambda: [home / "ubuntu"])
    monkeypatch.setenv("PATH", "")
    assert (claude(cli)["state"], "lives in WSL" in claude(cli)["detail"]) == ("not_found", True)
    assert "lives in WSL" in cli("scan", "--json").json["warnings"][0]


def test_soul_adds_itself_to_the_menu_and_leaves_it(cli, soul, home, monkeypatch):
    monkeypatch.setenv("APPDATA", str(home / "roaming"))
    cli("menu")
    (entry,) = (*home.rglob("*.desktop"), *home.rglob("Soul.lnk"), *home.rglob("open-soul"))
    assert os.fsencode(Path(soul_command("soul-app")[0]).name) in entry.read_bytes()
    cli("menu", "--remove")
    assert not entry.exists()
