"""What looking for changes adds to a rescan, with 500 repositories that have files and notes."""

import subprocess
import sys

from tests.benchmarks.harness import ratio_row
from tests.support.logs import ClaudeLog
from tests.support.notes import add_note

PROJECTS, NOTES, ROUNDS = 500, 3, 31
RESCAN = """
import sys
from soul.__main__ import main
from soul.model.changes.lookout import Lookout
if sys.argv.pop() == "without":
    Lookout.look = lambda _: []
sys.exit(main())
"""


def measure(bench):
    home = bench.home("changes")
    furnish(home)

    def rescan(way):
        return home.run(sys.executable, "-c", RESCAN, "scan", way).cpu * 1000

    pairs = [(rescan("with"), rescan("without")) for _ in range(ROUNDS)]
    name = f"Rescan of {PROJECTS} projects, looking for changes, CPU"
    times = sorted(pairs, key=lambda pair: pair[0] / pair[1])[ROUNDS // 2]
    yield ratio_row(name, *times, most=1.2, unit="ms", against="without looking")


def furnish(home, logs=1):
    """Make the projects, each with that many sessions, and have Soul look at them once."""
    sessions = []
    for number in range(PROJECTS):
        folder = home.path / f"project-{number}"
        subprocess.run(["git", "init", "-q", folder], check=True)
        (folder / "AGENTS.md").write_text(f"- Build it with `make p{number}`.\n", encoding="utf-8")
        for note in range(NOTES):
            add_note(home.path, folder, f"note-{note}", f"Stage {note} is slow.", "project")
        sessions += (ClaudeLog(home.path, folder).turn("Look at the tests.") for _ in range(logs))
    home.soul("scan")
    return sessions
