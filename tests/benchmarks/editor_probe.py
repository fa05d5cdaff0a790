"""The measured side of `row_editor`. Prints one line of JSON, in seconds of the GUI thread."""

import json
import sys
import time
from pathlib import Path
from statistics import fmean, median

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from soul.gui.shell.desktop import Desktop
from soul.model.memory.destinations import ABOUT_YOU, RULES
from tests.benchmarks.harness import Home
from tests.benchmarks.row_window import memory_text

ROUNDS = 5
WORDS = " and check that the build is still green"


def wait(milliseconds):
    """`QTest.qWait` holds the GIL, which would put the window's reads off into the timed keys."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def cost(action):
    start = time.thread_time()
    action()
    QApplication.processEvents()
    QApplication.processEvents()
    return time.thread_time() - start


def key_cost(edit, line):
    edit.activateWindow()
    edit.setFocus()
    cursor = QTextCursor(edit.document().findBlockByNumber(line))
    cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
    edit.setTextCursor(cursor)
    wait(100)
    return fmean(cost(lambda key=key: QTest.keyClicks(edit, key)) for key in WORDS)


def rest(app):
    wait(1500)
    while app.busy:
        time.sleep(0.02)
        QApplication.processEvents()


def main(size):
    application, text = QApplication(["soul"]), memory_text(size)
    with Home(Path.home()).open() as soul:
        soul.memory.prepare(soul.memory.file_of(RULES))
        soul.memory.file_of(RULES).write_text(text, encoding="utf-8")
        desktop = Desktop(application, soul)
        window = desktop.show_window()
        window.pages.show_panes()
        panel, bare = window.about_you.editor, QPlainTextEdit()
        rest(desktop.app)
        bare.resize(panel.edit.size())
        bare.move(window.geometry().topRight())
        # Without the rounded frame of Soul's style sheet, which would slow the baseline.
        bare.setStyleSheet("border: none; border-radius: 0; padding: 0; font-size: 14px")
        bare.show()
        opening, keys = [], []
        for _ in range(ROUNDS):
            panel.show_file(ABOUT_YOU)
            bare.clear()
            rest(desktop.app)
            opening.append(
                (cost(lambda: panel.show_file(RULES)), cost(lambda: bare.setPlainText(text)))
            )
        for number in range(ROUNDS):
            rest(desktop.app)
            line = 203 + number * 900
            keys.append([key_cost(edit, line) for edit in (bare, panel.edit)][::-1])
        desktop.shut_down()
    print(json.dumps([list(map(median, zip(*pairs, strict=True))) for pairs in (keys, opening)]))


if __name__ == "__main__":
    main(int(sys.argv[1]))
