"""The session-start hook and `soul prefix`, with a full database, beside a bare interpreter."""

import json
import sys

from msgspec.structs import replace

from soul.model.projects.project import Reference
from soul.model.state.service import SessionStates
from tests.benchmarks.harness import ratio_row, typical

ROUNDS = 30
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
    for name, cost in zip(("Session-start hook", "`soul prefix`"), ours, strict=True):
        assert all(section in cost.output for section in SECTIONS), cost.output
        yield ratio_row(
            f"{name}, CPU",
            cost.cpu * 1000,
            bare.cpu * 1000,
            most=6,
            unit="ms",
            against="`python -c pass`",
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
