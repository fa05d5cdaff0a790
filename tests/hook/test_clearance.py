"""A call that the quick way clears is one that the full hook passes, whatever has changed."""

import json
import random
import shutil
import sys
import time
from contextlib import suppress

import pytest
from msgspec.structs import replace

from soul.hook.answering import answer
from soul.model.agents.registry import AGENT_IDS, SPECS
from soul.model.agents.spec import FileTool, PatchTool
from soul.model.base.locations import Locations
from soul.model.base.messages import SoulError
from soul.model.guards.clearance import is_cleared
from soul.model.guards.store import Guard
from tests.model.briefing.helpers import read, write

ROUNDS = 30
GUARDS = (
    Guard("No npm.", "npm"),
    Guard("No force.", "git push --force", ask=True),
    Guard("No signature.", "git commit", "Made By"),
    Guard("No secrets.", write=".env"),
    Guard("No schema.", write="db/*.sql"),
    Guard("No notes.", write="~/my notes"),
)
COMMANDS = ("ls", "npm i", "git push -f")
PATHS = ("a.py", "b.py", ".env", "db/1.sql", "link", "door/a.py", "../a.py", "vendor/a.py")
ODD_COMMANDS = (
    *("pnpm i", "n'p'm i", "np$'m' i", "# a\\\nnpm i", "git commit -m Made >log By"),
    "apply_patch <<E\n*** Add File: .env\nE",
)
ODD_PATHS = (
    *("%2Eenv", "@.env", " .env ", ".e\0nv", "file://{here}/%2Eenv", ".env</arg_value>"),
    *("~/my notes/a", "~/my\xa0notes/a", "door/../.env", "{here}/src/a.py", "{home}/docs/b.py"),
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses links")


class World:
    """Two repositories, and two folders that keep becoming something else."""

    def __init__(self, soul, home, rng):
        self.soul, self.home, self.rng = soul, home, rng
        self.repositories = [home / "code" / name for name in ("shop", "blog")]
        self.loose = [home / "code" / "fix", home / "work"]
        for folder in self.repositories:
            self.clone(folder, folder)
        write(home / "docs" / "b.py", "")
        self.reshape()

    def change(self):
        self.reshape()
        common = (self.add_guard, self.remove_guard, self.set_sandbox, self.relink)
        with suppress(SoulError):
            if self.rng.random() < 0.5:
                self.rng.choice((*common * 2, self.add_reference, self.harm, self.move_memory))()

    def clone(self, folder, origin):
        url = f"https://example.com/team/{origin.name}.git"
        write(folder / ".git/config", f'[remote "origin"]\nurl = {url}\n')
        for name in ("a.py", "src/a.py", "vendor/a.py"):
            write(folder / name, "")

    def reshape(self):
        for folder in self.loose:
            self.remake(folder, self.rng.choice(self.repositories))

    def remake(self, folder, origin):
        folder.unlink() if folder.is_symlink() else shutil.rmtree(folder, ignore_errors=True)
        match self.rng.choice([*["worktree"] * 5, "link", "clone", "plain", "gone"]):
            case "worktree":
                (origin / ".git/worktrees/fix").mkdir(parents=True, exist_ok=True)
                write(folder / ".git", f"gitdir: {origin}/.git/worktrees/fix\n")
            case "link":
                folder.symlink_to(origin)
            case "clone":
                self.clone(folder, origin)
            case "plain":
                write(folder / "AGENTS.md", "")

    def relink(self):
        folder = self.rng.choice([at for at in self.repositories + self.loose if at.exists()])
        link = folder / self.rng.choice(["link", "door"])
        link.unlink(missing_ok=True)
        link.symlink_to(self.rng.choice([".env", "a.py", "src", "vendor", self.home / "docs"]))

    def add_guard(self):
        self.soul.guards.add(self.rng.choice(GUARDS), self.rng.choice([None, *self.repositories]))

    def remove_guard(self):
        if guards := self.soul.guard_file.all():
            self.soul.guards.remove(self.rng.choice(guards).id)

    def set_sandbox(self):
        root = self.rng.choice(self.repositories)
        self.soul.memory.projects.update(root, lambda now: replace(now, sandbox=not now.sandbox))

    def add_reference(self):
        root = self.rng.choice(self.repositories)
        places = [self.home / "docs"] * 4 + [root / "vendor"]
        self.soul.memory.projects.add_reference(root, self.rng.choice(places))

    def harm(self):
        path = self.soul.storage.guards_file
        if path.exists():
            write(path, "" if read(path) else json.dumps({"guards": []}))

    def move_memory(self):
        old, new = self.soul.storage.memory_folder, self.rng.choice(["", "~/drive"])
        self.soul.upkeep.folder_move.move(new, old if self.rng.random() < 0.5 else None)


def request_for(agent, tool, here, other, text):
    match SPECS[agent].file_tools.get(tool):
        case None:
            arguments = {"command": text}
        case FileTool(path_keys=keys):
            arguments = {keys[0]: text}
        case PatchTool(text_keys=keys):
            arguments = {keys[0]: f"*** Begin Patch\n*** Update File: {text}\n*** End Patch"}
        case search:
            arguments = {search.folder_key: text, search.pattern_key: "*"}
    names = ("toolName", "toolArgs") if agent == "copilot" else ("tool_name", "tool_input")
    place = {"workspace_roots": [here, *other]} if agent == "cursor" else {"cwd": here}
    return json.dumps({**place, **dict(zip(names, (tool, arguments), strict=True))}, default=str)


@pytest.fixture
def world(soul, home, request):
    return World(soul, home, random.Random(request.node.name))


def full_reply(agent, request):
    return answer(Locations.detect(), time.time, agent, "tool", request.encode())


def hold_quick_against_full(agent, requests):
    """The quick way goes first, before the full hook can renew a clearance. Gives its passes."""
    cleared = [request for request in requests if is_cleared(agent, request.encode())]
    for request in cleared:
        assert full_reply(agent, request) == "", request
    return len(cleared)


@pytest.mark.parametrize("agent", AGENT_IDS)
def test_no_change_between_two_calls_lets_one_slip_through(world, agent, monkeypatch):
    soul, rng, spec = world.soul, world.rng, SPECS[agent]
    for guard in GUARDS:
        soul.guards.add(guard, world.repositories[0])
    world.set_sandbox()
    cleared = 0
    for _ in range(ROUNDS):
        here, other = rng.choice(world.loose), rng.sample(world.repositories, rng.choice([0, 0, 1]))
        monkeypatch.setenv("CLAUDE_PROJECT_DIR", str([*other, here][0]))
        tools = {spec.shell_tools[0]: COMMANDS, rng.choice([*spec.file_tools]): PATHS}
        for tool in [*tools] * 2:  # which leaves clearances
            full_reply(agent, request_for(agent, tool, here, other, "a.py"))
        world.change()
        calls = [request_for(agent, t, here, other, text) for t in tools for text in tools[t]]
        cleared += hold_quick_against_full(agent, calls)
    assert cleared


@pytest.mark.parametrize("is_fenced", [False, True])
@pytest.mark.parametrize("agent", AGENT_IDS)
def test_no_spelling_slips_through(world, home, agent, is_fenced):
    spec, here = SPECS[agent], world.repositories[0]
    for guard in GUARDS:
        world.soul.guards.add(guard, None)
    world.soul.memory.projects.update(here, lambda now: replace(now, sandbox=is_fenced))
    (here / "door").symlink_to(home / "docs")
    cleared = 0
    for tool in (*spec.shell_tools, *spec.file_tools):
        full_reply(agent, request_for(agent, tool, here, [], "a.py"))
        texts = ODD_COMMANDS if tool in spec.shell_tools else ODD_PATHS
        calls = (request_for(agent, tool, here, [], t.format(here=here, home=home)) for t in texts)
        cleared += hold_quick_against_full(agent, calls)
    assert cleared
