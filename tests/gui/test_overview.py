import threading

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

from tests.gui.driving import LEFT, button_in, click, press, settle, trigger
from tests.model.briefing.helpers import connect, read, write
from tests.support.demo import crowd

SHARED = "- Never push to main.\n"


@pytest.fixture
def desktop(launch, soul, project, blog):
    write(project / "AGENTS.md", SHARED)
    write(blog / "AGENTS.md", SHARED + "".join(f"- Post {n} is long.\n" for n in range(2500)))
    for folder in (blog, project):
        soul.memory.projects.add(folder)
    for agent in ("claude", "codex"):
        connect(soul, agent)
    return launch()


@pytest.fixture
def page(qtbot, window):
    click(qtbot, window, "All projects")
    return window.pages.overview


def column(page, title):
    model, place = page.table.model(), page.rows.titles.index(title)
    return [model.index(row, place).data() for row in range(model.rowCount())]


def texts(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def test_by_keyboard_it_opens_filters_and_leads_to_a_project(desktop, window, blog):
    press(window.about_you.editor.edit, "Ctrl+5")
    page = window.pages.overview
    assert column(page, "Project") == ["shop AGENTS.md", "blog AGENTS.md"]
    press(QApplication.focusWidget(), "Esc")
    assert (page.isVisible(), window.about_you.editor.edit.hasFocus()) == (False, True)
    press(window, "Ctrl+5")
    QTest.keyClicks(QApplication.focusWidget(), "BLOGS")
    assert "No project matches." in texts(page)
    press(page.filter, "Backspace", "Return")
    assert (desktop.app.project.path, window.project.isVisible()) == (blog, True)


def test_a_fault_in_a_connection_is_said_once(page):
    press(page.filter, "Down")
    assert column(page, "Codex") == ["–", "–"]
    assert texts(page.details).count("Codex: ") == 1


def test_it_leads_to_the_agents_of_a_project(qtbot, window, page):
    press(page.filter, "Down")
    click(qtbot, page, "Agents")
    qtbot.waitUntil(lambda: window.pages.agents.project.text() == "blog")


def test_a_heading_sorts_by_value_and_keeps_the_choice(page, project):
    for first in ("blog AGENTS.md", "shop AGENTS.md"):
        page.table.horizontalHeader().sectionClicked.emit(page.rows.titles.index("Tokens"))
        assert (column(page, "Project")[0], page.table.root) == (first, project)


def test_a_shared_line_is_added_to_about_you_and_the_teams_keep_it(qtbot, page, soul, project):
    click(qtbot, page, "Add to About You")
    assert (read(soul.memory.about_you_file), read(project / "AGENTS.md")) == (SHARED, SHARED)
    qtbot.waitUntil(lambda: button_in(page, "Add to About You") is None)
    click(qtbot, page.window().toast, "Undo")
    qtbot.waitUntil(lambda: button_in(page, "Add to About You") is not None)


def test_a_missing_folder_is_located(qtbot, window, blog):
    moved = blog.rename(blog.with_name("journal"))
    trigger(window, "All projects")
    page = window.pages.overview
    assert column(page, "Project")[1] == "blog folder is missing"
    table, index = page.table, page.table.model().index(1, 0)
    link = table.cell_painter.link_area(table.cell_at(index), table.visualRect(index))
    QTest.mouseClick(table.viewport(), LEFT, pos=link.center())
    page.findChild(QFileDialog).fileSelected.emit(str(moved))
    qtbot.waitUntil(lambda: "journal AGENTS.md" in column(page, "Project"))
    assert (table.root, len(column(page, "Project"))) == (moved, 2)


def test_a_slow_project_holds_up_neither_the_list_nor_other_reads_and_closing_stops(
    qtbot, desktop, window, soul, monkeypatch
):
    asked, go_on, report = [], threading.Event(), soul.overview.report

    def slowly(project, agents):
        asked.append(project)
        go_on.wait(20)
        return report(project, agents)

    monkeypatch.setattr(soul.overview, "report", slowly)
    window.pages.toggle_overview()
    qtbot.waitUntil(lambda: bool(asked))
    assert column(window.pages.overview, "Project") == ["shop …", "blog …"]
    others = []
    desktop.app.reads.run(window, lambda: "read", others.append)
    qtbot.waitUntil(lambda: bool(others))
    window.pages.toggle_overview()
    go_on.set()
    settle()
    assert len(asked) == 1


def test_all_agents_fit_a_small_window_and_tab_reaches_every_button(qtbot, launch, soul):
    crowd(soul, 8)
    window = launch().window
    window.resize(1024, 640)
    trigger(window, "All projects")
    page = window.pages.overview
    qtbot.waitUntil(lambda: page.table.horizontalScrollBar().maximum() == 0)
    assert window.width() == 1024
    reached = set()
    for _ in range(30):
        QTest.keyClick(QApplication.focusWidget(), "\t")
        reached.add(QApplication.focusWidget())
    wanted = [button_in(page, name) for name in ("Sort", "Open", "Add to About You")]
    assert reached >= {page.table, *wanted}


def test_the_rows_in_view_are_read_first(qtbot, launch, soul, home, monkeypatch):
    for number in range(60):
        soul.memory.projects.note_activity({home / f"gone-{number}": 1000 - number})
    asked, go_on, report = [], threading.Event(), soul.overview.report

    def when_let(project, agents):
        go_on.wait(20)
        asked.append(project.title)
        return report(project, agents)

    monkeypatch.setattr(soul.overview, "report", when_let)
    window = launch().window
    window.pages.toggle_overview()
    qtbot.waitUntil(lambda: window.pages.overview.rows.rowCount() == 60)
    window.pages.overview.table.scrollToBottom()
    go_on.set()
    settle()
    assert asked.index("gone-59") < asked.index("gone-20")
