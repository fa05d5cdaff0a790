"""Times All projects in the window, for row_overview.py. It fills the home that it runs in."""

import json
import subprocess
import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from soul.gui.main import THREAD_SWITCH_SECONDS
from soul.gui.shell.desktop import Desktop
from soul.model.base.locations import Locations
from soul.model.core import Soul
from tests.benchmarks.harness import p95
from tests.gui.screenshots import settle
from tests.support.demo import crowd


def probe(projects):
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    with Soul(Locations.detect()) as soul:
        crowd(soul, projects)
        for folder in (Path.home() / "work").iterdir():
            subprocess.run(["git", "init", "-q", folder], check=True)
        desktop = Desktop(QApplication(["soul", "-platform", "offscreen"]), soul)
        window = desktop.show_window()
        settle(3)
        started = time.perf_counter()
        window.pages.toggle_overview()
        while window.pages.overview.rows.rowCount() < projects:
            settle(0.001)
        window.repaint()
        listed, late = time.perf_counter() - started, []
        while desktop.overview.busy:
            before = time.perf_counter()
            time.sleep(0.001)
            QApplication.processEvents()
            late.append(time.perf_counter() - before)
        print(json.dumps([listed, time.perf_counter() - started, p95(late)]))
        desktop.shut_down()


if __name__ == "__main__":
    probe(int(sys.argv[1]))
