"""A network mount that has stopped answering holds up nothing else."""

import io
import json
import os
import sys
import threading
import traceback

import pytest
from msgspec.structs import replace

from soul.hook.answering import answer
from soul.model.base import mounts
from tests.gui.driving import pick, press, settle, type_at_end, wait_for_text
from tests.model.briefing.helpers import connect
from tests.support.logs import ClaudeLog

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It stands in for Linux's mounts.")


class Mount:
    """Once it hangs, a knock waits. Any other call on it would too, and is noted instead."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self.back = threading.Event()
        self.back.set()
        self.would_have_hung = set()
        for owner, name in [
            (os, name) for name in ("stat", "lstat", "statvfs", "scandir", "listdir", "access")
        ] + [(io, "open")]:
            monkeypatch.setattr(owner, name, self._watched(getattr(owner, name)))

    def _watched(self, call):
        def watched(path=".", *arguments, **options):
            if not self.back.is_set() and f"{path}/".startswith(f"{self.folder}/"):
                if not isinstance(threading.current_thread(), mounts._MountProbe):
                    frames = (f for f in traceback.extract_stack() if "/soul/" in f.filename)
                    self.would_have_hung.add(tuple(f"{f.name}:{f.lineno}" for f in frames)[-3:])
                    raise OSError("hung")
                self.back.wait()
            return call(path, *arguments, **options)

        return watched


@pytest.fixture
def nas(soul, home, project, monkeypatch):
    """It has a project with a card and an unread log, a reference of shop, and a log folder."""
    mount = Mount(home / "my nas", monkeypatch)
    remote = mount.folder / "remote"
    (remote / ".git").mkdir(parents=True)
    (remote / "AGENTS.md").write_text("- Remote.\n")
    (home / "mounts").write_text(f"box:/ {home}/my\\040nas nfs4 rw 0 0\n")
    monkeypatch.setattr(mounts, "MOUNT_TABLE", home / "mounts")
    monkeypatch.setattr(mounts, "PATIENCE_SECONDS", 0.5)
    mounts._remote_mounts.cache_clear()
    ClaudeLog(home, remote).turn("In this repo, always write the migration first.")
    ClaudeLog(home, project).turn("Always use tabs.")
    soul.upkeep.scan()
    soul.memory.projects.add_reference(project, remote)
    soul.memory.projects.update(project, lambda now: replace(now, sandbox=True))
    soul.memory.projects.note_use(project)
    soul.storage.settings.update(lambda now: replace(now, extra_log_folders=(str(mount.folder),)))
    connect(soul, "claude")
    ClaudeLog(home, remote / "src").turn("Set up linting.", writes=["biome.json"])
    yield mount
    mount.back.set()
    mounts._remote_mounts.cache_clear()
    assert not mount.would_have_hung, "\n".join(map(str, mount.would_have_hung))


def test_commands_go_on(nas, cli, project):
    nas.back.clear()
    for command in (
        "scan",
        "candidates",
        "project list",
        "overview",
        "ref list",
        "sees claude",
        "prefix",
        "history --all",
        "check",
        "agents",
    ):
        assert cli(*command.split()).status == 0, command
    assert cli("remember", "Use pnpm.", "--project", project).status == 0
    assert "does not answer" in cli("remember", "Use pnpm.", "--project", nas.folder / "remote").err


def test_hooks_go_on_and_the_sandbox_holds(nas, soul, project):
    nas.back.clear()

    def hook(event, **payload):
        request = json.dumps({"cwd": str(project), **payload}).encode()
        return answer(soul.storage.locations, soul.storage.clock, "claude", event, request)

    assert "Always use tabs" in hook("start")
    write = {"file_path": str(nas.folder / "remote" / "a.py")}
    assert "deny" in hook("tool", tool_name="Write", tool_input=write)


def test_the_window_goes_on_and_the_project_comes_back(qtbot, nas, launch, project):
    desktop = launch()
    editor, remote = desktop.window.project.editor, nas.folder / "remote"
    desktop.app.select_project(remote)
    settle()
    nas.back.clear()
    qtbot.waitUntil(lambda: "does not answer" in editor.banner.text)
    for tab in reversed(range(desktop.window.project.tabs.count())):
        desktop.window.project.tabs.setCurrentIndex(tab)
        settle()
    desktop.app.select_project(project)
    type_at_end(editor.edit, "- Typed.")
    wait_for_text(qtbot, project / "AGENTS.md", "- Typed.\n")
    press(desktop.window.inbox.cards, "Home", "M")
    pick("only me")
    press(desktop.window, "Ctrl+5")
    qtbot.waitUntil(lambda: len(desktop.overview.reports) >= 2)
    nas.back.set()
    desktop.app.select_project(remote)
    desktop.window.pages.show_panes()
    qtbot.waitUntil(lambda: (editor.edit.text, editor.banner.text) == ("- Remote.\n", ""))


def test_a_link_to_it_is_not_followed_either(nas, home):
    (home / "shortcut").symlink_to("code/../my nas/remote")
    assert mounts.answers(home / "shortcut" / "AGENTS.md")
    nas.back.clear()
    assert not mounts.answers(home / "shortcut" / "AGENTS.md")
