"""The window keeps up with a sync tool and a first scan."""

import threading

from soul.model.history.ingest.batches import Ingest
from soul.model.memory.destinations import OnlyMe
from tests.gui.driving import settle, wait_for_text
from tests.model.briefing.helpers import write
from tests.support.logs import ClaudeLog, CodexLog


def test_a_conflict_copy_is_merged_with_a_notice_and_can_be_undone(qtbot, desktop, soul):
    file = write(soul.memory.about_you_file, "- Tea.\n")
    write(file.with_name("system (conflicted copy 2026-03-04).md"), "- Coffee.\n")
    wait_for_text(qtbot, file, "- Tea.\n- Coffee.\n")
    qtbot.waitUntil(lambda: "conflict copy" in desktop.window.trouble.text)
    desktop.app.undo()
    settle()
    assert file.read_text() == "- Tea.\n"


def test_a_first_launch_ends_on_the_latest_project(
    qtbot, launch, home, project, blog, clock, monkeypatch
):
    ClaudeLog(home, project, start=clock() - 9000).turn("fix the cart")
    CodexLog(home, blog).turn("add a footer")
    read, go_on = Ingest.read, threading.Event()

    def read_slowly(ingest, *arguments):
        read(ingest, *arguments)
        ingest.commit()
        go_on.wait(20)

    monkeypatch.setattr(Ingest, "read", read_slowly)
    app = launch().app
    qtbot.waitUntil(lambda: app.project is not None)
    assert app.project.path == project
    go_on.set()
    qtbot.waitUntil(lambda: app.project.path == blog)


def test_an_open_only_me_follows_the_memory_folder(qtbot, desktop, soul, project, home):
    soul.lines.remember("Port 4100.", OnlyMe(project))
    desktop.window.project.tabs.setCurrentIndex(1)
    desktop.monitor.look()
    soul.upkeep.folder_move.move(str(home / "sync"), soul.storage.memory_folder)
    file = soul.memory.projects.private_file(project)
    qtbot.waitUntil(lambda: file in [document.path for document in desktop.app.documents])
