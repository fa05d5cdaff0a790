import time

from PySide6.QtWidgets import QPushButton

from soul.model.agents.registry import AGENT_IDS
from soul.model.base.messages import Message
from soul.model.briefing.reports import Arrival, Miss
from tests.gui.driving import button_in, click, settle, top_dialog
from tests.model.briefing.helpers import connect, write
from tests.model.briefing.test_last_session import backdate, claude
from tests.support.demo import DAY
from tests.support.logs import ClaudeLog, CodexLog

TOO_LONG = "".join(f"- Rule number {n} is rather long.\n" for n in range(3000))


def entries(window):
    return [b for b in window.status.dots.findChildren(QPushButton) if b.isVisible()]


def is_green(window, name):
    return button_in(window.status, f"{name}: Everything arrives") is not None


def test_a_dot_follows_the_open_project_and_its_saves(qtbot, launch, soul, project, blog):
    write(project / "AGENTS.md", "- Be brief.\n")
    write(blog / "CLAUDE.md", "- Be brief.\n")
    write(blog / "AGENTS.md", TOO_LONG)
    soul.memory.projects.add(blog)
    soul.memory.projects.add(project)
    connect(soul, "claude")
    desktop = launch()
    window = desktop.window
    qtbot.waitUntil(lambda: is_green(window, "Claude Code"))
    desktop.app.select_project(blog)
    qtbot.waitUntil(lambda: button_in(window.status, "Fix") is not None)
    assert not is_green(window, "Claude Code")
    assert "AGENTS.md" in entries(window)[0].toolTip()
    window.project.editor.edit.selectAll()
    window.project.editor.edit.insertPlainText("- Be brief.")
    qtbot.waitUntil(lambda: is_green(window, "Claude Code"))
    entries(window)[0].click()
    qtbot.waitUntil(lambda: window.pages.agents.name.text() == "Claude Code")


def test_only_agents_in_use_have_a_dot_and_fix_connects_one(qtbot, launch, soul, home, project):
    ClaudeLog(home, project).turn("Hello there.")
    CodexLog(home, project, start=time.time() - 240 * DAY).turn("Hello there.")
    (home / ".gemini").mkdir()
    soul.upkeep.scan()
    window = launch().window
    qtbot.waitUntil(lambda: len(entries(window)) == 2)
    assert entries(window)[0].text() == "Claude Code: Not connected"
    click(qtbot, window.status, "Fix")
    click(qtbot, window.pages.agents, "Connect…")
    assert soul.overview.connected_agents() == []
    click(qtbot, top_dialog(window), "Apply")
    qtbot.waitUntil(lambda: is_green(window, "Claude Code"))


def test_all_agents_in_trouble_fit_a_small_window(qtbot, launch, soul, home, project, monkeypatch):
    def arrival(agent, _):
        label = Message("Misses {name}", name=f"packages/{agent}/AGENTS.override.md")
        return Arrival(agent, 0, (Miss(label, label),))

    monkeypatch.setattr(soul.forecast, "arrival", arrival)
    soul.memory.projects.add(project)
    for agent in AGENT_IDS:
        connect(soul, agent)
    window = launch().window
    window.resize(1024, 640)
    qtbot.waitUntil(lambda: len(entries(window)) == 2 * len(AGENT_IDS))
    settle()
    assert window.width() == 1024
    assert [e.text() for e in entries(window) if e.width() < e.sizeHint().width()] == []
    assert "Misses" in entries(window)[0].toolTip()
    window.resize(1400, 640)
    qtbot.waitUntil(lambda: "Misses" in entries(window)[0].text())


def test_a_dot_is_amber_when_the_last_session_lacked_a_file(qtbot, launch, soul, home, project):
    connect(soul, "claude")
    write(project / "AGENTS.md", "- Be brief.\n")
    soul.memory.projects.add(project)
    backdate(home)
    claude(home, project, "")
    soul.upkeep.scan()
    window = launch().window
    qtbot.waitUntil(lambda: len(entries(window)) == 2)
    assert entries(window)[0].text() == "Claude Code: Did not load AGENTS.md"
    entries(window)[0].click()
    given = window.pages.agents.given
    qtbot.waitUntil(lambda: any("Missed last time" in row.aside for row in given.rows))
