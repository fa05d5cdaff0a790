"""Works the window as a person would."""

import time

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from soul.gui.search.overlay import SearchOverlay
from soul.model.inbox.candidate import Candidate

LEFT = Qt.MouseButton.LeftButton
RUNNING = []  # what has threads, in the apps that the `launch` fixture has started


def settle():
    """Until the window's reads and writes are done, and it has shown what came of them."""
    deadline = time.monotonic() + 20
    QApplication.processEvents()
    while any(app.busy for app in RUNNING):
        assert time.monotonic() < deadline, "The window's threads did not come to rest."
        time.sleep(0.001)
        QApplication.processEvents()


def press(widget, *shortcuts):
    widget.window().activateWindow()
    widget.setFocus()
    QApplication.processEvents()
    for keys in shortcuts:
        QTest.keySequence(widget, QKeySequence(keys))
        settle()


def type_at_end(edit, text):
    press(edit, "Ctrl+End")
    for number, line in enumerate(text.split("\n")):
        if number:
            press(edit, "Return")
        QTest.keyClicks(edit, line)


def button_in(parent, name):
    """The visible button with this text or accessible name, or None."""
    buttons = (b for b in parent.findChildren(QAbstractButton) if b.isVisible())
    return next((b for b in buttons if name in (b.text(), b.accessibleName())), None)


def click(qtbot, parent, name):
    qtbot.waitUntil(lambda: button_in(parent, name) is not None)
    found = button_in(parent, name)
    QTest.mouseClick(found, LEFT, pos=QPoint(8, found.height() // 2))
    settle()


def top_dialog(window):
    return [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()][-1]


def overlay(window):
    """The search overlay, or None while it is closed."""
    return next((found for found in window.findChildren(SearchOverlay) if found.isVisible()), None)


def choose(menu, title):
    next(action for action in menu.actions() if action.text() == title).trigger()
    menu.close()
    settle()


def pick(words):
    """Types into the open picker, and takes its first row."""
    query = QApplication.activePopupWidget().query
    settle()
    QTest.keyClicks(query, words)
    QTest.keyClick(query, Qt.Key.Key_Return)
    settle()


def trigger(window, title):
    """A command of the window."""
    next(action for action in window.actions() if action.text() == title).trigger()
    settle()


def shown_cards(cards):
    return [entry for entry in cards.cards.entries if isinstance(entry, Candidate)]


def wait_for_cards(qtbot, cards, count):
    qtbot.waitUntil(lambda: len(shown_cards(cards)) == count, timeout=10_000)
    return shown_cards(cards)


def click_row(cards, candidate, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(cards.viewport(), LEFT, modifier, cards.row_area(candidate).center())
    settle()


def click_card(cards, candidate, act):
    """Opens it first, if it is a compact row."""
    settle()
    if cards.opened != candidate:
        click_row(cards, candidate)
    QTest.mouseClick(cards.viewport(), LEFT, pos=cards.area_of(candidate, act).center())
    settle()


def drop(widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = (Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(widget, QDragEnterEvent(QPointF(20, 20), *how))
    QApplication.sendEvent(widget, QDropEvent(QPointF(20, 20), *how))
    settle()


def wait_for_text(qtbot, path, text):
    qtbot.waitUntil(lambda: path.exists() and path.read_text(encoding="utf-8") == text)
