"""Folding the side panes, ticking steps, and where a toast stands."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest

from soul.gui.panes.project import STATE
from tests.gui.driving import click, press, settle


def area_of(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def test_side_panes_give_their_room_to_the_project_and_stay_folded(qtbot, launch):
    desktop = launch()
    window, before = desktop.window, desktop.window.project.width()
    press(window, "Ctrl+Alt+1")
    click(qtbot, window, "Hide Pending Candidates")
    qtbot.waitUntil(lambda: window.project.width() > before + 500)
    desktop.shut_down()
    window = launch().window
    assert (window.about_you.isVisible(), window.inbox.isVisible()) == (False, False)
    click(qtbot, window, "Show Pending Candidates")
    press(window, "Ctrl+1")
    assert (window.inbox.isVisible(), window.about_you.editor.edit.hasFocus()) == (True, True)


def test_a_long_toast_covers_no_pane_and_no_dot(desktop, window):
    window.resize(1024, 640)
    desktop.app.toast("Codex will not get it. " * 12, [("Undo", print)], "warning")
    settle()
    settle()
    others = (window.about_you, window.project, window.inbox, window.status.dots)
    assert not any(area_of(window.toast).intersects(area_of(other)) for other in others)
    assert window.rect().contains(area_of(window.toast))


def test_a_long_task_wraps_and_a_ticked_step_becomes_the_last_action(qtbot, soul, project, launch):
    soul.memory.projects.add(project)
    path = project / "SESSION_STATE.md"
    soul.states.write(
        path, {"task": "Move checkout " * 15, "last_action": "Start", "next_steps": ["A", "B"]}
    )
    pane = launch().window.project
    pane.tabs.setCurrentIndex(STATE)
    tab = pane.state_tab
    qtbot.waitUntil(lambda: tab.task.height() > 1.5 * tab.last_action.height())

    def is_saved(last_action, steps):
        fields = soul.states.read(path).fields
        return (fields.last_action, fields.next_steps) == (last_action, steps)

    box = tab.steps.list.visualItemRect(tab.steps.list.item(0))
    QTest.mouseClick(
        tab.steps.list.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(14, box.center().y())
    )
    qtbot.waitUntil(lambda: is_saved("A", ("B",)))
    tab.steps.list.setCurrentRow(0)
    press(tab.steps.list, "Space")
    qtbot.waitUntil(lambda: is_saved("Start", ("A", "B")))
