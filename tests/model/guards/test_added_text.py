import pytest
from msgspec.structs import replace

from soul.model.agents.registry import AGENT_IDS
from soul.model.guards.store import Guard
from tests.model.briefing.helpers import write
from tests.support.hooked import HookedSession
from tests.support.logs import ClaudeLog

LOG = Guard("Use the logger, not console.log.", write="src/**/*.ts", adding="console.log")
CALL = "console.log(total);\n"


@pytest.fixture
def session(soul, project):
    soul.guards.add(replace(LOG, unless=("*.test.ts",)), project)
    write(project / "src/old.ts", CALL)
    return HookedSession(soul, "claude", project)


@pytest.mark.usefixtures("session")
@pytest.mark.parametrize("agent", AGENT_IDS)
def test_the_agent_is_told_the_rule_and_not_refused(soul, project, agent):
    session = HookedSession(soul, agent, project)
    assert LOG.rule not in session.write(project / "src/a.ts", "log(total);\n").said
    assert session.write(project / "src/a.ts", "log(total);\n").was_quick
    told = session.write(project / "src/a.ts", CALL)
    assert (told.decision, told.said.count(LOG.rule), "src/a.ts" in told.said) == (None, 1, True)
    for name in ("scripts/a.ts", "src/a.test.ts"):
        assert LOG.rule not in session.write(project / name, CALL).said


def test_only_added_text_counts(session, project):
    def edit(old, new):
        arguments = {"file_path": "src/old.ts", "old_string": old, "new_string": new}
        return session.call("Edit", arguments)

    kept = [
        edit(CALL, f"a();\n{CALL}"),
        edit(CALL, ""),
        session.write(project / "src/old.ts", f"a();\n{CALL}"),
        session.run("grep console.log src/old.ts > src/found.ts"),
        session.run("sed -i '/console.log/d; s/console.log/log/' src/old.ts"),
        session.run("sed -i '/a console.log/d' src/old.ts"),
    ]
    added = [
        edit("a();", CALL),
        session.write(project / "src/old.ts", CALL * 2),
        session.run(f"cd src && cat >> old.ts <<'EOF'\n{CALL}EOF"),
        session.run("echo 'console.log(1)' | tee src/b.ts"),
        session.run(r"sed -i 's/log(/console\.log(/' src/old.ts"),
    ]
    assert [LOG.rule in one.said for one in kept + added] == [False] * 6 + [True] * 5


def test_a_patch_is_read_file_by_file(soul, session, project):
    patch = "*** Update File: src/old.ts\n-{0}+a();\n*** Update File: {1}\n {0}+{0}"
    codex = HookedSession(soul, "codex", project)
    said = [
        codex.call("apply_patch", {"command": patch.format(CALL, name)}).said
        for name in ("b.js", "src/b.ts")
    ]
    assert [LOG.rule in text for text in said] == [False, True]


def test_it_can_refuse_instead(soul, project):
    soul.guards.add(replace(LOG, refuse=True), None)
    assert (
        HookedSession(soul, "claude", project).write(project / "src/a.ts", CALL).decision == "deny"
    )


def test_history_has_the_writes_that_added_it(soul, home, project):
    log = ClaudeLog(home, project).prompt("Add totals.")
    for name, old, failed in (("a", "x", False), ("kept", CALL, False), ("failed", "x", True)):
        arguments = {"file_path": f"src/{name}.ts", "old_string": old, "new_string": CALL}
        log.tool("Edit", arguments, failed=failed)
    log.run("echo 'console.log(1)' >> src/b.ts").reply("Done.")
    soul.upkeep.scan()
    assert [call.what for call in soul.guards.evidence.past_calls(LOG, project)] == [
        "src/b.ts",
        "src/a.ts",
    ]
