import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from soul.gui.shell.desktop import Desktop


@pytest.fixture
def launch(qapp, qtbot, soul):
    """Starts Soul as `main` does, once the test has set its scene."""
    running = []

    def launch(resized=True, loaded=True):
        desktop = Desktop(qapp, soul)
        running.append(desktop)
        window = desktop.show_window()
        if resized:
            window.resize(1360, 780)
        qtbot.waitUntil(lambda: desktop.tray is not None and window.isActiveWindow())
        qtbot.waitUntil(lambda: desktop.feed.loaded == loaded)
        return desktop

    yield launch
    for desktop in running:
        if popup := QApplication.activePopupWidget():
            popup.close()
        desktop.shut_down()
        desktop.language.use("en")
        desktop.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def desktop(launch, soul, project):
    """Running, with the shop project selected."""
    soul.memory.projects.add(project)
    return launch()


@pytest.fixture
def window(desktop):
    return desktop.window
