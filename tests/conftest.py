import json
import os
import sys
import time
from datetime import timedelta
from typing import NamedTuple

import hypothesis
import pytest

from soul.__main__ import main
from soul.model.base.locations import Locations
from soul.model.core import Soul

os.environ["QT_QPA_PLATFORM"] = "offscreen"
hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

AGENT_VARIABLES = ("CLAUDE", "ANTHROPIC", "CODEX", "OPENAI", "OPENCODE", "GEMINI", "OPENCLAW")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets a scratch home, so that none can reach the agents of whoever runs it."""
    home = tmp_path_factory.mktemp("home").resolve()
    for name in list(os.environ):
        if name.startswith((*AGENT_VARIABLES, "XDG_", "SOUL_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    if sys.platform == "win32":  # where platformdirs asks the system, not HOME
        for name in ("APPDATA", "LOCAL_APPDATA"):
            monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(home / "AppData" / name))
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
def launch(qapp, qtbot, soul):
    """Starts Soul as `main` does, once the test has set its scene."""
    from PySide6.QtCore import QEvent

    from soul.gui.shell.desktop import Desktop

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
        if popup := qapp.activePopupWidget():
            popup.close()
        desktop.shut_down()
        desktop.language.use("en")
        desktop.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
