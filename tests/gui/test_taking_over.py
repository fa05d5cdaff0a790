"""A newer Soul takes over from an older one. Each is a real process."""

import subprocess
import sys

import pytest

from tests.support.screen import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads the peer's process id")

# Types into About You and never saves by itself. Releases before 0.3 say "ok" to any line.
PROGRAM = """
import sys, soul
version = soul.__version__ = sys.argv[1]
from PySide6.QtTest import QTest
from soul.gui import documents, main
from soul.gui.shell import desktop, instance
if version == "0.2.0":
    instance.Instance._read = lambda _, peer: peer.canReadLine() and peer.write(b"ok\\n")
documents.AUTOSAVE_MILLISECONDS = 10**9
handle = desktop.Desktop.handle

def type_too(self, request):
    handle(self, request)
    QTest.keyClicks(self.window.about_you.editor.edit, version + ";")
    print("shown", flush=True)

desktop.Desktop.handle = type_too
sys.exit(main.open_window([], tray=False, quick=False))
"""


@pytest.fixture
def start():
    started = []

    def start(version, *, is_shown=True):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen([sys.executable, "-c", PROGRAM, version], **pipes))
        assert started[-1].stdout.readline() == "shown\n" * is_shown
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.mark.parametrize("older", ["0.2.0", "0.9.0"])
def test_the_older_one_saves_its_typing_and_gives_way(start, soul, older):
    old = start(older)
    assert not soul.memory.about_you_file.exists()
    new = start("1.0.0")
    assert (old.wait(30), new.poll()) == (0, None)
    assert soul.memory.about_you_file.read_text() == f"{older};\n"


@pytest.mark.parametrize("version", ["0.10.0", "0.9.0"])
def test_the_same_or_an_older_one_hands_its_request_over(start, version):
    running = start("0.10.0")
    assert start(version, is_shown=False).wait(30) == 0
    assert (running.stdout.readline(), running.poll()) == ("shown\n", None)


def test_a_process_that_only_the_lock_file_names_is_left_alone(start, soul):
    old = start("0.2.0")
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        lock = soul.storage.locations.data / "window.lock"
        lock.write_text(lock.read_text().replace(str(old.pid), str(bystander.pid), 1))
        new = start("0.3.0", is_shown=False)
        assert (new.wait(30), old.poll(), bystander.poll()) == (1, None, None)
        bystander.communicate(b"\n")
    assert "An older Soul is still running" in new.stderr.read()
    wait_until(lambda: [notice.topic for notice in soul.storage.notices.all()] == ["older-soul"])
