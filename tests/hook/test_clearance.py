"""A call that the quick way clears is one that the full hook passes, whatever has changed."""

import json
import random
import shutil
import sys
from contextlib import suppress

import pytest
from msgspec.structs import replace

from soul.model.agents.registry import AGENT_IDS, AGENTS
from soul.model.agents.spec import FileTool, PatchTool
from soul.model.base.messages import SoulError
from soul.model.briefing.hooks.clearance import is_cleared
from soul.model.storage.guard_file import Guard
from tests.model.briefing.helpers import hook_reply, read, write

ROUNDS, CALLS = 20, 4
GUARDS = (
    Guard("No npm.", "npm"),
    Guard("No force.", "git push --force", ask=True),
    Guard("No signature.", "git commit", "Made By"),
    Guard("No secrets.", write=".env"),
    Guard("No schema.", write="db/*.sql"),
    Guard("No notes.", write="~/my notes"),
)
COMMANDS = (
    *("ls", "pnpm i", "git status", "npm i", "git push -f", "n'p'm i", "np$'m' i", "# a\\\nnpm i"),
    *("git commit -m Made >log By", "apply_patch <<E\n*** Add File: .env\nE"),
)
PATHS = (
    *("a.py", "src/a.py", ".env", "db/1.sql", "link", "door/a.py", "door/../.env", "../a.py"),
    *("%2Eenv", "@.env", " .env ", ".e\0nv", "file://{here}/%2Eenv", ".env</arg_value>"),
    *("~/my notes/a", "~/my\xa0notes/a", "{here}/a.py", "{home}/docs/a.py", "vendor/a.py", "b.py"),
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
        for change in (self.add_guard, self.add_guard, self.reshape, self.reshape):
            change()

    def change(self):
        rare = (
            self.remove_guard,
            self.set_sandbox,
            self.add_reference,
            self.harm,
            self.move_memory,
        )
        with suppress(SoulError):
            self.rng.choice((self.add_guard, *rare, *[self.reshape, self.relink] * 3))()

    def clone(self, folder, origin):
        url = f"https://example.com/team/{origin.name}.git"
        write(folder / ".git/config", f'[remote "origin"]\nurl = {url}\n')
        for name in ("a.py", "src/a.py", "vendor/a.py"):
            write(folder / name, "")

    def reshape(self):
        folder, origin = self.rng.choice(self.loose), self.rng.choice(self.repositories)
        folder.unlink() if folder.is_symlink() else shutil.rmtree(folder, ignore_errors=True)
        match self.rng.choice(["worktree", "worktree", "link", "clone", "plain", "gone"]):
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
        self.soul.guarding.add(self.rng.choice(GUARDS), self.rng.choice([None, *self.repositories]))

    def remove_guard(self):
        if guards := self.soul.storage.guards.all():
            self.soul.guarding.remove(self.rng.choice(guards).id)

    def set_sandbox(self):
        root = self.rng.choice(self.repositories)
        self.soul.memory.projects.update(root, lambda now: replace(now, sandbox=not now.sandbox))

    def add_reference(self):
        root = self.rng.choice(self.repositories)
        places = [self.home / "docs"] * 4 + [root / "vendor"]
        self.soul.memory.projects.add_reference(root, self.rng.choice(places))

    def harm(self):
        path = self.soul.storage.guards.path
        if path.exists():
            write(path, "" if read(path) else json.dumps({"guards": []}))

    def move_memory(self):
        old, new = self.soul.memory.folder, self.rng.choice(["", "~/drive"])
        self.soul.upkeep.folder_move.move(new, old if self.rng.random() < 0.5 else None)


def request_for(agent, tool, here, other, text):
    match AGENTS[agent].spec.file_tools.get(tool):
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


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("agent", AGENT_IDS)
def test_a_cleared_call_is_one_that_the_full_hook_passes(soul, home, monkeypatch, agent, seed):
    rng, spec = random.Random(f"{agent} {seed}"), AGENTS[agent].spec
    world = World(soul, home, rng)
    if seed:
        world.set_sandbox()
        monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(world.loose[0]))
        soul = type(soul)(type(soul.storage.locations).detect())
    other = world.loose[:seed]
    situations = [
        (tool, here)
        for tool in (spec.shell_tools[0], *spec.file_tools)
        for here in (*world.loose, world.repositories[0])
    ]
    cleared = stopped = 0
    for _ in range(ROUNDS):
        chosen = [*situations[:2], *rng.sample(situations, CALLS)]
        for tool, here in chosen:  # which leaves clearances
            hook_reply(soul, agent, "tool", request_for(agent, tool, here, other, "a.py").encode())
        world.change()
        quick = []  # all before the full hook can renew a clearance
        for tool, here in chosen:
            for text in rng.sample(COMMANDS if tool in spec.shell_tools else PATHS, CALLS):
                request = request_for(agent, tool, here, other, text.format(here=here, home=home))
                quick.append((request, is_cleared(agent, request.encode())))
        for request, is_quick in quick:
            if is_quick or not stopped:
                reply = hook_reply(soul, agent, "tool", request.encode())
                assert not (is_quick and reply), f"{request} is cleared, but gets {reply}"
                cleared, stopped = cleared + is_quick, stopped + bool(reply)
    assert cleared
    assert stopped
