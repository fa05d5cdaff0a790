import json
import os
import sys
import threading
import time
import traceback
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import hypothesis
import pytest
from pytestqt.qtbot import QtBot

from soul.__main__ import main
from soul.model.base.locations import Locations
from soul.model.core import Soul
from soul.model.storage.database.connection import Database
from soul.model.storage.files.files import Files
from tests.support.logs import ClaudeLog
from tests.support.wine import IS_WINE, skip_under_wine

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # where that platform knows of no fonts
    os.environ["QT_QPA_FONTDIR"] = str(Path(os.environ["SYSTEMROOT"], "Fonts"))
if IS_WINE:  # where every file operation is several times slower
    QtBot.waitUntil.__kwdefaults__["timeout"] = 30_000
hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

AGENT_VARIABLES = (
    "CLAUDE",
    "ANTHROPIC",
    "CODEX",
    "OPENAI",
    "OPENCODE",
    "GEMINI",
    "OPENCLAW",
    "COPILOT",
    "CURSOR",
)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets a scratch home, so that none can reach the agents of whoever runs it."""
    home = tmp_path_factory.mktemp("home").resolve()
    for name in list(os.environ):
        if name.startswith((*AGENT_VARIABLES, "XDG_", "SOUL_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("SOUL_CLAUDE_MANAGED_DIR", str(home / "managed"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    if sys.platform == "win32":  # where platformdirs asks the system, not HOME
        for name in ("APPDATA", "LOCAL_APPDATA"):
            monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(home / "AppData" / name))
    if IS_WINE:  # which says that it made a link, and makes none
        monkeypatch.setattr(Path, "symlink_to", lambda *_, **__: skip_under_wine("symlinks"))
    return home


class Clock:
    """The real time, until a test moves it."""

    def __init__(self):
        self.offset = 0.0

    def __call__(self):
        return time.time() + self.offset

    def advance(self, **span):
        self.offset += timedelta(**span).total_seconds()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def soul(home, clock):
    with Soul(Locations.detect(), clock) as soul:
        yield soul


@pytest.fixture
def project(home):
    """An empty repository called shop."""
    folder = home / "code" / "shop"
    (folder / ".git").mkdir(parents=True)
    return folder


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch, project):
    """Runs `soul ARGUMENTS` in this process, from inside the project."""
    monkeypatch.chdir(project)

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def waits_on_the_gui_thread(monkeypatch):
    """Each time that the window's own thread opens the database or takes a file's lock."""
    found = []

    def watch(owner, name):
        original = getattr(owner, name)

        def watched(*arguments, **options):
            if threading.current_thread() is threading.main_thread():
                callers = (frame.f_globals["__name__"] for frame, _ in traceback.walk_stack(None))
                found.extend(module for module in callers if module.startswith("soul.gui"))
            return original(*arguments, **options)

        monkeypatch.setattr(owner, name, watched)

    watch(Database, "_connection")
    watch(Files, "lock")
    return found


@pytest.fixture
def launch(qapp, qtbot, soul, waits_on_the_gui_thread, monkeypatch):
    """Starts Soul as `main` does, once the test has set its scene."""
    from PySide6.QtCore import QEvent

    from soul.gui.shell.desktop import Desktop
    from soul.gui.shell.pages import WELCOMED
    from tests.gui.driving import RUNNING, settle

    if IS_WINE:  # or Undo has faded by the time that the window is at rest
        monkeypatch.setattr("soul.gui.shell.status_bar.NEWS_MILLISECONDS", 60_000)
    running = []

    def launch(resized=True, loaded=True, welcomed=True):
        desktop = Desktop(qapp, soul)
        if welcomed:
            desktop.app.window_state.setValue(WELCOMED, True)
        running.append(desktop)
        RUNNING.extend([desktop.app, desktop.overview])
        window = desktop.show_window()
        if resized:
            window.resize(1360, 780)
        qtbot.waitUntil(lambda: desktop.tray is not None and window.isActiveWindow())
        qtbot.waitUntil(lambda: desktop.feed.loaded == loaded)
        settle()
        return desktop

    yield launch
    RUNNING.clear()
    for desktop in running:
        if popup := qapp.activePopupWidget():
            popup.close()
        desktop.shut_down()
        desktop.language.use("en")
        desktop.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert waits_on_the_gui_thread == []


@pytest.fixture
def say(soul, home, project):
    """Types a prompt in a new session, scans, and gives what is pending."""

    def say(prompt, *, where=project, later=False, log=ClaudeLog, headless=False, **turn):
        start = time.time() + 60 if later else None
        log(home, where, start=start, headless=headless).turn(prompt, **turn)
        soul.upkeep.scan()
        return soul.inbox.pending()

    return say


@pytest.fixture
def blog(home):
    """A second repository."""
    (home / "code" / "blog" / ".git").mkdir(parents=True)
    return home / "code" / "blog"


@pytest.fixture
def worktree(home, project):
    """A second checkout of the project, outside it."""
    folder = home / "trees" / "shop-fix"
    folder.mkdir(parents=True)
    pointer = project / ".git" / "worktrees" / "fix"
    pointer.mkdir(parents=True)
    (folder / ".git").write_text(f"gitdir: {pointer}\n", encoding="utf-8")
    return folder
