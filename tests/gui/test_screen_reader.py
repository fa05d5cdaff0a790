"""What a screen reader is told, and can do."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleActionInterface
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget
from shiboken6 import invalidate

from tests.gui.driving import press, settle, wait_for_cards
from tests.support.demo import furnish

Text = QAccessible.Text
RULE = "Never run `git push` unless I ask."


class Told(NamedTuple):
    role: QAccessible.Role
    name: str
    description: str


def told_of(widget, pressing=None):
    """List all that can be reached from a widget, and press the button of that name."""
    waiting, told = [QAccessible.queryAccessibleInterface(widget)], []
    for element in waiting:
        if not element.state().invisible:
            told.append(
                Told(element.role(), element.text(Text.Name), element.text(Text.Description))
            )
            waiting += filter(None, map(element.child, range(element.childCount())))
            if told[-1][:2] == (QAccessible.Role.Button, pressing):
                actions = element.actionInterface()
                actions.doAction(QAccessibleActionInterface.pressAction())
                invalidate(actions)
    for element in waiting:  # PySide would take a later object at its address for this one
        invalidate(element)
    return told


def every_screen(desktop):
    window, dialogs = desktop.window, desktop.window.dialogs
    for tab in range(window.project.tabs.count()):
        window.project.tabs.setCurrentIndex(tab)
        yield window
    pages = (window.pages.show_agents, window.pages.toggle_overview, window.pages.show_welcome)
    sheets = (dialogs.settings, dialogs.search, dialogs.review, window.project.edit_project)
    for show in (*pages, *sheets):
        show()
        yield window
    desktop.show_quick()
    yield desktop.quick


def test_every_control_has_a_name_and_no_description_is_html(launch, soul):
    furnish(soul)
    for screen in every_screen(launch()):
        settle()
        nameless = [
            (type(widget).__name__, type(widget.parent()).__name__)
            for widget in screen.findChildren(QWidget)
            if widget.isVisible()
            and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            and not (widget.focusProxy() or isinstance(widget, QScrollArea))
            and not told_of(widget)[0].name
        ]
        said = [one.name + one.description for one in told_of(screen)]
        assert (nameless, [text for text in said if "</" in text]) == ([], [])


def test_a_card_is_read_out_and_accepted_by_its_button(qtbot, window, say, soul):
    say(f"Fix the till. {RULE}")
    say(f"Fix the till. {RULE}", later=True)
    rule = RULE.replace("`", "")
    said = f"Said 2 times. Save to: About You. You: Fix the till. {rule}"
    qtbot.waitUntil(lambda: any(said in one.name for one in told_of(window.inbox)))
    elements = told_of(window.inbox)
    *_, card = (one.name for one in elements if one.role == QAccessible.Role.Cell)
    assert card.startswith(f"{rule} {said}")
    buttons = {one.name for one in elements if one.role == QAccessible.Role.Button}
    assert {"Accept", "Dismiss", "Edit"} <= buttons
    press(window.inbox.cards, "Tab", "Tab")
    assert QApplication.focusWidget().accessibleName() == "Accept"
    told_of(window.inbox, pressing="Accept")
    wait_for_cards(qtbot, window.inbox.cards, 0)
    settle()
    assert soul.memory.about_you_file.read_text() == f"- {RULE}\n"
