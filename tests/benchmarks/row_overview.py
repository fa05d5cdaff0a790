"""All projects in the window, with 500 git repositories."""

import json
import sys
from pathlib import Path

from tests.benchmarks.harness import Row

PROJECTS = 500


def measure(bench):
    home = bench.home("overview")
    probe = (sys.executable, "-m", "tests.benchmarks.overview_probe", str(PROJECTS))
    done = home.run(*probe, cwd=Path(__file__).parents[2])
    listed, filled, late = json.loads(done.output)
    title = f"All projects with {PROJECTS} repositories"
    for name, figure, most in (("listed", listed, 500), ("lag while filling in, p95", late, 50)):
        shown = f"{figure * 1000:.0f} ms"
        baseline = f"{filled:.0f} s to fill in"
        yield Row(f"{title}, {name}", shown, baseline, shown, f"≤ {most} ms", figure * 1000 <= most)
