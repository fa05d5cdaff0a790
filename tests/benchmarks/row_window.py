"""Typing in the window, on a real X server. Linux only."""

import json
import shutil
import sys
from pathlib import Path

from tests.benchmarks.harness import p95, ratio_row, skipped_row
from tests.support.screen import Screen

PROBE = Path(__file__).with_name("window_probe.py")
FILE_BYTES = 30_000


def measure(bench):
    if sys.platform != "linux" or not shutil.which("Xvfb"):
        yield skipped_row("Typing", "≤ 2×", "needs Linux with Xvfb")
        return
    home = bench.scanned(10)
    about_you = home.path / ".config/do-what/shared/system.md"
    about_you.parent.mkdir(parents=True, exist_ok=True)
    home.config.mkdir(parents=True, exist_ok=True)
    (home.config / "window.ini").write_text("[dismissed]\nwelcome=true\n", encoding="utf-8")
    with Screen(home.path) as screen:

        def probe(mode):
            display = f"DISPLAY={screen.environment['DISPLAY']}"
            return json.loads(home.run("env", display, sys.executable, "-P", PROBE, mode).output)

        about_you.write_text(memory_text(FILE_BYTES), encoding="utf-8")
        idle = [seconds * 1000 for seconds, _ in probe("typing")["samples"]]
        about_you.write_text(memory_text(FILE_BYTES), encoding="utf-8")
        shutil.rmtree(home.data)
        busy = [seconds * 1000 for seconds, scanning in probe("typing")["samples"] if scanning]
    about_you.unlink()
    title = "Keystroke p95 in 30 KB during the first scan"
    if len(busy) < 20:
        yield skipped_row(title, "≤ 2×", "the scan was over too soon")
    else:
        yield ratio_row(title, p95(busy), p95(idle), most=2, unit="ms", against="idle")


def memory_text(size):
    lines = []
    while sum(map(len, lines)) < size:
        topic, part = divmod(len(lines), 8)
        rule = f"- Keep `module_{topic}.py` **small**, and test part {part} of it first.\n"
        lines.append(rule if part else f"\n## Topic {topic}\n")
    return "".join(lines)
