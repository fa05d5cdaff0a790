from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit

from soul.gui.panes.references import ReferencesEditor
from soul.model.base.messages import Message
from tests.gui.driving import LEFT, click, press, settle, trigger, type_at_end
from tests.support.leaks import KEY

AT_ODDS = b"- Always use npm.\n- Never use npm.\n"


def click_link(problems, from_right):
    at = problems.visualItemRect(problems.item(0)).topRight() + QPoint(-from_right, 8)
    QTest.mouseClick(problems.viewport(), LEFT, pos=at)


def test_a_problem_is_dismissed_undone_and_brought_back(qtbot, desktop, window, showing, path, cli):
    panel = showing(AT_ODDS)
    marks = panel.marks
    qtbot.waitUntil(lambda: len(marks.list.rows) == 1)
    press(panel.edit, "Ctrl+Shift+D")
    qtbot.waitUntil(marks.count.isHidden)
    assert (cli("check").status, path.read_bytes()) == (0, AT_ODDS)
    desktop.app.undo()
    click(qtbot, panel, "1 problem")
    click_link(marks.list, 90)
    qtbot.waitUntil(marks.isHidden)
    trigger(window, "Show or hide dismissed problems")
    assert [row.aside for row in marks.list.rows] == ["Bring back"]
    click_link(marks.list, 20)
    qtbot.waitUntil(lambda: marks.count.isVisible())
    assert cli("check").status == 1


def test_a_change_is_made_to_the_text_as_it_was_just_typed(desktop, soul, showing, path):
    edit, seen = showing(b"- One.\n").edit, []
    type_at_end(edit, "Typed.")

    def add(text):
        seen.append(text)
        return f"{text}\n- Two.\n"

    desktop.app.change(lambda: soul.memory.change(Message("Added"), {path: add}))
    settle()
    assert seen == ["- One.\nTyped.\n"]


def test_a_secret_in_a_references_note_is_warned_of_as_it_is_typed(qtbot, desktop, blog):
    editor = ReferencesEditor(desktop.app)
    qtbot.addWidget(editor)
    editor.show_project(desktop.app.project)
    editor.add([blog])
    editor.show()

    def warnings():
        return [w for w in editor.findChildren(QLabel) if w.isVisible() and "API key" in w.text()]

    note = editor.findChild(QLineEdit)
    QTest.keyClicks(note, KEY)
    qtbot.waitUntil(lambda: len(warnings()) == 1)
    note.selectAll()
    QTest.keyClicks(note, "docs")
    assert warnings() == []
