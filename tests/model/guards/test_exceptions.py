"""Where a guard does not hold: in one project, and for one call that the person allows."""

import pytest
from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.guards.store import Guard
from tests.support.hooked import HookedSession
from tests.support.logs import ClaudeLog

NPM = Guard("Use pnpm, not npm.", "npm")
ENV = Guard("Never edit .env.", write=".env")
PUSH = Guard("Never push unless I ask.", "git push", ask=True)


def test_a_guard_can_be_off_in_one_project(soul, home, project, blog):
    ClaudeLog(home, blog).turn("Install.", runs=["npm i"])
    soul.upkeep.scan()
    guards = [soul.guards.add(guard, None) for guard in (NPM, ENV)]
    for guard in guards:
        soul.guards.set_exception(guard.id, blog)
    here, there = (HookedSession(soul, "claude", at) for at in (project, blog))
    scripts = ("npm i", "touch a > .env", f"cd {blog} && npm i", f"rm {project}/.env")
    assert [here.run(script).decision for script in scripts] == ["deny", "deny", None, "deny"]
    assert [there.run(script).decision for script in scripts] == [None, None, None, "deny"]
    assert soul.guards.breaches(soul.guard_file.all(), None) == 0
    assert soul.guards.add(replace(NPM, unless=("ci",)), None).id == guards[0].id
    assert there.run("npm i").decision is None
    soul.guards.set_exception(guards[0].id, blog, is_off=False)
    assert there.run("npm i").decision == "deny"
    soul.memory.undo()
    assert there.run("npm i").decision is None


def test_a_projects_own_guard_takes_no_exception(soul, project):
    with pytest.raises(SoulError, match="remove it instead"):
        soul.guards.set_exception(soul.guards.add(NPM, project).id, project)


@pytest.mark.parametrize(
    ("line", "departs"),
    [
        ("Use npm, not pnpm.", True),
        ("Install with `npm ci`.", True),
        ("Never run `npm publish`.", False),
        ("Use `pnpm install`, not `npm install`.", False),
        ("The package is published on npm.", False),
    ],
)
def test_a_projects_line_may_depart_from_a_guarded_one(soul, project, line, departs):
    guard = soul.guards.add(NPM, None)
    assert soul.guards.departed_from(line, project) == [guard] * departs


def test_a_yes_lets_one_call_through_and_the_agent_is_not_told_how(soul, project):
    guard, codex = soul.guards.add(PUSH, None), HookedSession(soul, "codex", project)
    refusal = codex.run(f"git push -o {'a' * 85} https://dev:hunter2hunter2@example.com/shop")
    assert (refusal.decision, guard.id in refusal.said, "allow" in refusal.said) == (
        "deny",
        False,
        False,
    )
    question = str(soul.guards.stops.questions()[guard.id].message)
    assert ("Codex was refused “git push" in question, "hunter2" in question) == (True, False)
    assert codex.run(f"soul guard allow {guard.id}").decision == "deny"
    soul.guards.allow_once(guard.id)
    assert soul.guards.stops.questions() == {}
    assert [codex.run("git push").decision for _ in range(2)] == [None, "deny"]


def test_a_yes_is_for_one_guard_the_owner_and_an_hour(soul, project, clock):
    guard, codex = soul.guards.add(PUSH, None), HookedSession(soul, "codex", project)
    soul.guards.add(NPM, None)
    soul.guards.allow_once(guard.id)
    stranger = HookedSession(soul, "openclaw", project, is_owner=False)
    assert [codex.run("npm test && git push").decision, stranger.run("git push").decision] == [
        "deny"
    ] * 2
    assert codex.run("git push").decision is None
    soul.guards.allow_once(guard.id)
    clock.advance(minutes=61)
    assert codex.run("git push").decision == "deny"
    clock.advance(minutes=61)
    assert soul.guards.stops.questions() == {}
