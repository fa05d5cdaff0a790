"""Guards hold wherever a call comes from, and a hook keeps no agent waiting."""

import json
import shutil
import subprocess
import sys
import time

import pytest
from msgspec.structs import replace

from soul.model.agents.registry import AGENT_IDS, SPECS
from soul.model.briefing.connect.connection import LOCK
from soul.model.guards.store import Guard
from tests.hook.test_clearance import request_for
from tests.model.briefing.helpers import call_hook, connect, hook_reply, read, write

NPM = Guard("Use pnpm, not npm.", "npm")
ENV = Guard("Never edit .env.", write=".env")
HOOK = (sys.executable, "-m", "soul", "hook")


def is_refused(soul, agent, tool, arguments, **place):
    return "deny" in str(
        call_hook(soul, agent, "tool", tool_name=tool, tool_input=arguments, **place)
    )


def fence(soul, root):
    soul.memory.projects.update(root, lambda now: replace(now, sandbox=True))


@pytest.mark.parametrize(
    "folder", ["{}/gone/build", "{}/AGENTS.md", "{}/a\0b", "", None, 7, "C:\\x"]
)
@pytest.mark.parametrize("agent", AGENT_IDS)
def test_a_guard_holds_without_a_working_folder(soul, project, agent, folder):
    write(project / "AGENTS.md", "")
    is_in_project = isinstance(folder, str) and "{}" in folder
    for guard in (NPM, ENV):
        soul.guards.add(guard, project if is_in_project else None)
    spec, here = SPECS[agent], folder.format(project) if is_in_project else folder
    writer = next(name for name in spec.file_tools if spec.tool_effects().get(name.lower()))
    for tool, text in ((spec.shell_tools[0], "npm i"), (writer, str(project / ".env"))):
        request = request_for(agent, tool, here, [], text).encode()
        assert "deny" in hook_reply(soul, agent, "tool", request)


def test_the_sandbox_holds_in_a_folder_that_is_gone(soul, home, project):
    fence(soul, project)
    calls = ({"file_path": path} for path in (home / "a", project / "a"))
    answers = [is_refused(soul, "claude", "Write", call, cwd=project / "gone") for call in calls]
    assert answers == [True, False]


@pytest.mark.skipif(sys.platform == "win32", reason="a folder in use cannot be deleted there")
def test_a_guard_holds_when_the_hooks_own_folder_is_gone(soul, project, monkeypatch):
    soul.guards.add(NPM, None)
    monkeypatch.chdir(project)
    shutil.rmtree(project)
    assert is_refused(soul, "codex", "Bash", {"command": "npm i"})


@pytest.mark.parametrize(("marks", "codec"), [(2, "utf-8"), (3, "utf-8"), (2, "utf-16-le")])
def test_byte_order_marks_hide_no_call(soul, project, marks, codec):
    soul.guards.add(NPM, None)
    request = "\ufeff" * marks + request_for("cursor", "Shell", project, [], "npm i 商城") + "\r\n"
    assert "deny" in hook_reply(soul, "cursor", "tool", request.encode(codec))


@pytest.mark.parametrize(
    ("agent", "key"),
    [("opencode", "workdir"), ("gemini", "dir_path"), ("cursor", "working_directory")],
)
def test_a_command_that_names_its_folder_meets_that_projects_guard(soul, project, blog, agent, key):
    soul.guards.add(NPM, project)
    tool, place = SPECS[agent].shell_tools[0], {"cwd": blog, "workspace_roots": [blog]}
    calls = ({"command": "npm i", key: folder} for folder in ("../shop", "."))
    assert [is_refused(soul, agent, tool, call, **place) for call in calls] == [True, False]


def test_each_of_cursors_folders_has_its_guards_and_its_sandbox(soul, home, project, blog):
    soul.guards.add(NPM, project)
    fence(soul, project)

    def refuses(tool, cwd="", **arguments):
        return is_refused(soul, "cursor", tool, arguments, cwd=cwd, workspace_roots=[blog, project])

    assert [refuses("Shell", at, command="npm i") for at in (project, "", blog)] == [
        True,
        True,
        False,
    ]
    for _ in range(2):
        answers = [refuses("Write", file_path=at / "a") for at in (project, blog, home)]
        assert answers == [False, False, True]
        fence(soul, blog)


def test_a_link_in_the_main_checkout_makes_no_reference_of_a_worktrees_folder(
    soul, home, project, worktree
):
    fence(soul, project)
    soul.memory.projects.add_reference(project, write(home / "docs/a", "").parent)
    (project / "notes").symlink_to(home / "docs")
    calls = ({"file_path": at / "notes/a"} for at in (project, worktree))
    assert [is_refused(soul, "claude", "Write", c, cwd=worktree) for c in calls] == [True, False]


def test_a_linked_skill_can_be_read_but_opens_nothing_else(soul, home, project):
    fence(soul, project)
    skills, key = (
        write(home / ".claude/skills/plain/SKILL.md", "").parents[1],
        write(home / ".ssh/id", ""),
    )
    shared, mine = (write(home / at / "SKILL.md", "") for at in (".agents/skills/x", "dotfiles/y"))
    for file in (shared, mine):
        (skills / file.parent.name).symlink_to(file.parent)
    (skills / "plain/key").symlink_to(key)

    def refuses(tool, path):
        return is_refused(soul, "claude", tool, {"file_path": path}, cwd=project)

    readable = (skills / "x/SKILL.md", skills / "y/SKILL.md", shared, mine)
    assert [(refuses("Read", at), refuses("Write", at)) for at in readable] == [(False, True)] * 4
    assert [refuses("Read", at) for at in (skills / "plain/key", skills / "y/../z")] == [True, True]


def test_the_start_hook_ends_while_a_stale_block_is_locked_and_repairs_it_later(
    soul, home, project
):
    connect(soul, "codex")
    write(soul.memory.about_you_file, "I like tea.")
    block, request = home / ".codex/AGENTS.md", json.dumps({"cwd": str(project)}).encode()
    with soul.storage.files.lock(LOCK):
        done = subprocess.run([*HOOK, "codex", "start"], input=request, capture_output=True)
        assert b"I like tea." in done.stdout
    deadline = time.monotonic() + 60
    while not (block.exists() and "I like tea." in read(block)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
