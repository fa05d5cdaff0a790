"""The measured side of the window's rows: python window_probe.py paint|typing

Prints one line of JSON. Soul starts through its real entry point, with a watcher added.
"""

import gc
import json
import os
import sys
import time

if __name__ == "__main__":  # what a launch does before it imports Qt
    gc.disable()
    from soul.gui.main import load_qt

    load_qt()

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

SETTLE_MILLISECONDS = 4000
KEY_GAP_MILLISECONDS = 30
KEYS = 300


def report(**figures):
    print(json.dumps(figures), flush=True)
    QApplication.exit()


def resident_megabytes():
    with open("/proc/self/statm", encoding="ascii") as status:  # noqa: PTH123
        return int(status.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


class FirstPaint(QObject):
    def __init__(self, window, is_filled):
        super().__init__(window)
        self.is_filled = is_filled
        window.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, self.finish)  # once its children have painted too
        return False

    def finish(self):
        if not self.is_filled():  # the project is looked up on another thread
            QTimer.singleShot(1, self.finish)
            return
        QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        cpu = time.process_time()
        QTimer.singleShot(
            SETTLE_MILLISECONDS,
            lambda: report(cpu=cpu, megabytes=resident_megabytes()),
        )


class Typist(QObject):
    """Times each key from when it was due until it is drawn, so a busy event loop counts."""

    def __init__(self, desktop):
        super().__init__(desktop)
        self.desktop, self.samples = desktop, []
        self.edit = desktop.window.about_you.editor.edit
        self.edit.go_to_line(200)
        QTimer.singleShot(1500, self.wait)

    def wait(self):
        self.due = time.perf_counter() + KEY_GAP_MILLISECONDS / 1000
        timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(self.press)
        timer.start(KEY_GAP_MILLISECONDS)

    def press(self):
        from PySide6.QtTest import QTest

        start = min(self.due, time.perf_counter())
        QTest.keyClicks(self.edit, "\r" if len(self.samples) % 40 == 39 else "x")
        QApplication.processEvents()
        scanning = type(self.desktop.monitor.scan).__name__ == "ScanProgress"
        self.samples.append((time.perf_counter() - start, scanning))
        self.wait() if len(self.samples) < KEYS else report(samples=self.samples)


def watch_paint(desktop):
    edits = [pane.editor.edit for pane in (desktop.window.about_you, desktop.window.project)]
    FirstPaint(desktop.window, lambda: all(edit.source for edit in edits))


def soul(attach):
    from soul.__main__ import main
    from soul.gui.shell.desktop import Desktop

    handle = Desktop.handle
    Desktop.handle = lambda desktop, request: (handle(desktop, request), attach(desktop))
    main([])


if __name__ == "__main__":
    {
        "paint": lambda: soul(watch_paint),
        "typing": lambda: soul(Typist),
    }[sys.argv[1]]()
