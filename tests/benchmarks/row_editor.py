"""A long file in the window's editor, on a real X server. Linux only."""

import json
import shutil
import sys
from pathlib import Path

from tests.benchmarks.harness import Row, ratio_row, skipped_row
from tests.support.screen import Screen

FILE_BYTES = 300_000
LONGEST_OPENING = 0.2


def measure(bench):
    title = "A key in 300 KB, CPU"
    if sys.platform != "linux" or not shutil.which("Xvfb"):
        yield skipped_row(title, "≤ 2×", "needs Linux with Xvfb")
        return
    home = bench.home("editor")
    with Screen(home.path) as screen:
        probe = (sys.executable, "-m", "tests.benchmarks.editor_probe", str(FILE_BYTES))
        display = f"DISPLAY={screen.environment['DISPLAY']}"
        done = home.run("env", display, *probe, cwd=Path(__file__).parents[2])
    (key, bare_key), (opening, bare_opening) = json.loads(done.output)
    against = "bare `QPlainTextEdit`"
    yield ratio_row(title, key * 1000, bare_key * 1000, most=2, unit="ms", against=against)
    shown, baseline = f"{opening * 1000:.0f} ms", f"{bare_opening * 1000:.0f} ms {against}"
    target = f"≤ {LONGEST_OPENING * 1000:.0f} ms"
    yield Row("Opening 300 KB, CPU", shown, baseline, shown, target, opening <= LONGEST_OPENING)
