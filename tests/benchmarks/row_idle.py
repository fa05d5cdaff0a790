"""The tray at rest with 5,000 log files, and its memory while 10,000 turns arrive. Linux only."""

import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

from soul.model.base.locations import soul_command
from tests.benchmarks.harness import Row, skipped_row
from tests.benchmarks.row_changes import PROJECTS, furnish
from tests.support.screen import TOOLS, Screen

FILES = 5000
SETTLE_SECONDS = 8
IDLE_SECONDS = 90  # the time from one sweep to the next
TURNS = 10_000
WARM_UP_TURNS = 2000
BURST = 100
FLAT = 1.1


def measure(bench):
    name = f"Idle in the tray, {FILES:,} log files of {PROJECTS} projects"
    if sys.platform != "linux" or not all(map(shutil.which, TOOLS)):
        yield skipped_row(name, "≤ 0.5%", f"needs Linux with {', '.join(TOOLS)}")
        return
    home = bench.home("idle")
    logs = furnish(home, FILES // PROJECTS)
    with Screen(home.path) as screen:
        screen.start_tray()
        tray = screen.start(*soul_command(), "--tray")
        time.sleep(SETTLE_SECONDS)
        start = cpu_seconds(tray.pid)
        time.sleep(IDLE_SECONDS)
        share = (cpu_seconds(tray.pid) - start) / IDLE_SECONDS
        append_turns(home, logs, WARM_UP_TURNS)
        before = resident_megabytes(tray.pid)
        append_turns(home, logs, TURNS)
        after = resident_megabytes(tray.pid)
    yield Row(name, f"{share:.2%} of a core", "", f"{share:.2%}", "≤ 0.5%", share <= 0.005)
    figures = f"{after:.0f} MB", f"{before:.0f} MB before", f"{after / before:.2f}×"
    yield Row(f"Memory after {TURNS:,} more turns", *figures, f"≤ {FLAT}×", after <= FLAT * before)


def append_turns(home, logs, count):
    """In bursts small enough for the tray's own process to read them."""
    with closing(sqlite3.connect(home.data / "soul.db")) as database:

        def stored():
            return database.execute("SELECT count(*) FROM turns").fetchone()[0]

        for burst in range(count // BURST):
            wanted, deadline = stored() + BURST, time.monotonic() + 60
            for number in range(BURST):
                logs[burst].turn(f"Fix test {number} of {wanted}.", runs=["pytest"])
            while stored() < wanted:
                assert time.monotonic() < deadline, "the tray is not reading the logs"
                time.sleep(0.05)


def cpu_seconds(pid):
    """With that of finished child processes."""
    fields = Path(f"/proc/{pid}/stat").read_text(encoding="utf-8").rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def resident_megabytes(pid):
    pages = Path(f"/proc/{pid}/statm").read_text(encoding="ascii").split()[1]
    return int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6
