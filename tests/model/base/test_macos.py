"""What the model does on macOS, with each cause simulated."""

import errno
import os
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest

from soul.model.base import macos
from soul.model.base.messages import SoulError
from soul.model.projects.git import ask_git
from soul.model.storage import app_menu

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX system")


@pytest.fixture(autouse=True)
def on_a_mac(monkeypatch):
    for module in (macos, app_menu):
        monkeypatch.setattr(module, "IS_MAC", True)
    macos.git_is_a_stub.cache_clear()
    yield
    macos.git_is_a_stub.cache_clear()


def program(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("has_tools", [False, True])
def test_apples_git_is_run_only_with_the_developer_tools(has_tools, home, monkeypatch):
    monkeypatch.setattr(macos, "GIT_STUB", str(program(home / "bin/git", "echo ran")))
    program(home / "bin/xcode-select", f"echo {home}" if has_tools else "exit 2")
    monkeypatch.setenv("PATH", str(home / "bin"))
    assert ask_git(home, "status") == ("ran\n" if has_tools else None)


def test_a_denial_says_where_to_allow_it(soul, project, monkeypatch):
    def deny(_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    (project / "AGENTS.md").touch()
    monkeypatch.setattr(Path, "read_bytes", deny)
    with pytest.raises(SoulError, match="Privacy & Security"):
        soul.storage.files.read(project / "AGENTS.md")


def test_a_save_is_flushed_from_the_drives_cache(soul, project, monkeypatch):
    asked = []
    monkeypatch.setattr("fcntl.fcntl", lambda _, command, *rest: asked.append(command))
    soul.storage.files.update(project / "AGENTS.md", lambda _: "- One.\n")
    assert macos.FULL_FSYNC in asked


@pytest.mark.parametrize("place", ["/Volumes/Soul", "/private/var/T/AppTranslocation/1/d"])
def test_nothing_is_connected_from_a_place_that_will_not_last(place, cli, home, monkeypatch):
    command = [f"{place}/Soul.app/Contents/MacOS/soul"]
    monkeypatch.setattr("soul.model.briefing.connect.connections.soul_command", lambda: command)
    read_only = os.statvfs_result([0] * 8 + [os.ST_RDONLY, 0])
    monkeypatch.setattr(os, "statvfs", lambda _: read_only)
    assert "Move Soul to Applications" in cli("connect", "claude", "--yes").err
    assert not (home / ".claude").exists()


def test_the_app_for_launchpad_starts_soul_and_says_why_it_reads_folders(cli, home):
    cli("menu")
    contents = home / "Applications/Soul.app/Contents"
    facts = plistlib.loads((contents / "Info.plist").read_bytes())
    started = subprocess.check_output(
        [contents / "MacOS" / facts["CFBundleExecutable"], "--version"]
    )
    assert (started[:5], "NSDocumentsFolderUsageDescription" in facts) == (b"soul ", True)


def test_the_packaged_app_is_never_replaced_by_that_one(cli, home):
    (packaged := home / "Applications/Soul.app/Contents").mkdir(parents=True)
    assert (cli("menu", "--remove").status, packaged.exists()) == (1, True)
