"""What Soul does differently on macOS, as far as any system can show it."""

import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QSystemTrayIcon

from tests.gui.driving import click, settle
from tests.model.briefing.helpers import write
from tests.support.demo import furnish_newcomer

# In Qt's spelling, where Ctrl is Command and Meta is Control.
KEPT_BY_MACOS = """
    Ctrl+Tab Ctrl+Shift+Tab Ctrl+` Ctrl+Space Ctrl+Alt+Space Meta+Space Ctrl+Meta+Space
    Ctrl+H Ctrl+Alt+H Ctrl+M Ctrl+Alt+M Ctrl+Alt+D Ctrl+Alt+Esc Ctrl+Shift+Q Ctrl+Meta+Q
    Ctrl+Shift+3 Ctrl+Shift+4 Ctrl+Shift+5 Meta+Up Meta+Down Meta+Left Meta+Right F11
"""


@pytest.fixture(autouse=True)
def on_a_mac(monkeypatch):
    for module in ("kit.widgets", "shell.tray", "shell.desktop"):
        monkeypatch.setattr(f"soul.gui.{module}.IS_MAC", True)


def test_no_shortcut_is_one_that_the_system_keeps(desktop, window):
    desktop.show_quick()
    window.pages.toggle_overview()
    window.dialogs.search()
    used = set()
    for owner in (window, desktop.quick):
        used |= {shortcut.key() for shortcut in owner.findChildren(QShortcut)}
        used |= {keys for action in owner.findChildren(QAction) for keys in action.shortcuts()}
    assert QKeySequence("Meta+Tab") in used
    assert [keys for keys in KEPT_BY_MACOS.split() if QKeySequence(keys) in used] == []


def test_a_click_on_the_tray_opens_only_its_menu(desktop):
    desktop.tray.activated.emit(QSystemTrayIcon.ActivationReason.Trigger)
    assert desktop.quick is None


def test_a_closed_window_comes_back_from_the_dock(qapp, window, monkeypatch):
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda: True)
    window.close()
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    assert window.isVisible()


def test_only_three_commands_move_to_the_application_menu(window):
    moved = [one.text() for one in window.actions() if one.menuRole() != QAction.MenuRole.NoRole]
    assert moved == ["Settings", "About Soul", "Quit"]


def test_the_tray_icon_is_a_template(desktop):
    icon = desktop.tray.icon()
    assert (icon.isMask(), icon.pixmap(22).isNull()) == (True, False)


def test_the_first_launch_opens_no_project_file_on_the_windows_thread(qtbot, launch, soul, home):
    """macOS stops the thread that does, until the person has answered its question."""
    opened, is_watching = [], threading.Event()

    def note(event, arguments):
        if is_watching.is_set() and event in ("open", "os.listdir", "os.scandir"):
            is_ours = threading.current_thread() is threading.main_thread()
            opened.extend([arguments[0]] * (is_ours and str(home / "code") in str(arguments[0])))

    furnish_newcomer(soul)
    write(home / "code" / "shop" / "AGENTS.md", "- Be brief.\n")
    sys.addaudithook(note)
    is_watching.set()
    try:
        desktop = launch(welcomed=False)
        window = desktop.window
        qtbot.waitUntil(lambda: "9 sessions" in window.pages.welcome.found.text())
        qtbot.waitUntil(lambda: desktop.app.project is not None)
        settle()
    finally:
        is_watching.clear()
    assert opened == []
    click(qtbot, window, "Skip")
    assert window.project.editor.edit.isVisible()
