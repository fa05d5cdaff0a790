"""The hooks and `soul prefix`, with a full database, beside a bare interpreter."""

import json
import sys

from msgspec.structs import replace

from soul.model.guards.store import Guard
from soul.model.projects.project import Reference
from soul.model.state.session_states import SessionStates
from tests.benchmarks.harness import ratio_row, typical

ROUNDS = 30
GUARDS = (
    Guard("Use pnpm, not npm.", "npm"),
    Guard("Never commit unless I ask.", "git commit", ask=True),
    Guard("Never edit .env.", write=".env"),
)
SECTIONS = ("<system_memory>", "<reference_directories>", "<session_state>", "<recent_turns>")


def measure(bench):
    home = bench.scanned(10)
    project = furnish(home)
    request = home.path / "hook-request.json"
    request.write_text(json.dumps({"cwd": str(project), "source": "startup"}), encoding="utf-8")

    def hook():
        with request.open("rb") as stdin:
            return home.soul("hook", "claude", "start", stdin=stdin)

    def one_round():  # together, so that a busy moment costs all three alike
        return home.run(sys.executable, "-c", "pass"), hook(), home.soul("prefix", cwd=project)

    bare, *ours = map(typical, zip(*(one_round() for _ in range(ROUNDS)), strict=True))
    targets = {"Session-start hook": 4.5, "`soul prefix`": 6}
    for (name, most), cost in zip(targets.items(), ours, strict=True):
        assert all(section in cost.output for section in SECTIONS), cost.output
        yield _row(name, cost, bare, most)
    yield from measure_tool_calls(home, project)


def measure_tool_calls(home, project):
    """With guards that do not concern the calls, and the sandbox on in another project."""
    with home.open() as soul:
        for guard in GUARDS:
            soul.guards.add(guard, None)
        other = home.path / "sandboxed"
        other.mkdir(exist_ok=True)
        soul.memory.projects.update(other, lambda now: replace(now, sandbox=True))
    request = home.path / "tool-request.json"

    def hook(tool, **arguments):
        call = {"cwd": str(project), "tool_name": tool, "tool_input": arguments}
        request.write_text(json.dumps(call), encoding="utf-8")
        with request.open("rb") as stdin:
            return home.soul("hook", "claude", "tool", stdin=stdin)

    def one_round():
        return (
            home.run(sys.executable, "-c", "pass"),
            hook("Bash", command="cd web && git status && pnpm test | tail"),
            hook("Write", file_path=str(project / "web/till.js"), content="process.env\n" * 500),
        )

    bare, *ours = map(typical, zip(*(one_round() for _ in range(ROUNDS)), strict=True))
    assert "deny" in hook("Bash", command="npm test").output
    for name, cost in zip(("command", "write"), ours, strict=True):
        assert not cost.output
        yield _row(f"Tool hook, an unguarded {name}", cost, bare, most=2.5)


def _row(name, cost, bare, most):
    milliseconds = (cost.cpu * 1000, bare.cpu * 1000)
    return ratio_row(
        f"{name}, CPU", *milliseconds, most=most, unit="ms", against="`python -c pass`"
    )


def furnish(home):
    """Give the latest project everything that a prefix can hold."""
    with home.open() as soul:
        project = soul.memory.projects.all()[0].path
        assert project.is_relative_to(home.path), project
        project.mkdir(parents=True, exist_ok=True)
        soul.memory.prepare(soul.memory.about_you_file)
        soul.memory.about_you_file.write_text("- I read diffs first.\n" * 100, encoding="utf-8")
        references = (Reference(home.path / "manuals", "the supplier's manuals"),)
        soul.memory.projects.update(project, lambda now: replace(now, reference_dirs=references))
        states = SessionStates(soul.storage, soul.memory.projects)
        states.write(states.nearest(project), {"task": "Move to cents", "next_steps": ["A", "B"]})
    return project
