"""Real desktops without a monitor: an X server with a window manager, or a Wayland compositor."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import AbstractContextManager
from pathlib import Path

import pytest

from soul.model.base.locations import soul_command

TOOLS = ("Xvfb", "openbox", "trayer", "xdotool")
WAYLAND_TOOLS = ("sway", "swaymsg", "wtype")
WIDTH, HEIGHT = 1600, 1000
NOBODY = 65534
SWAY_SETTINGS = f"xwayland disable\nswaybg_command -\noutput * resolution {WIDTH}x{HEIGHT}\n"
BUS_SETTINGS = """<busconfig>
  <type>session</type><listen>unix:tmpdir=/tmp</listen>
  <policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>"""


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


def needs(*tools):
    are_there = sys.platform == "linux" and all(map(shutil.which, tools))
    return pytest.mark.skipif(not are_there, reason=f"needs {', '.join(tools)}")


class Session(AbstractContextManager):
    """Programs get `environment` and nothing else, so they never meet the real desktop."""

    def __init__(self, home):
        self.environment = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        self._started = []

    def start(self, *command, **options):
        options.setdefault("stderr", subprocess.DEVNULL)
        options.setdefault("env", self.environment)
        self._started.append(subprocess.Popen(command, **options))
        return self._started[-1]

    def start_soul(self, *arguments, stderr=None, **variables):
        environment = self.environment | variables
        return self.start(*soul_command(), *arguments, stderr=stderr, env=environment)

    def run(self, *command, check=True):
        done = subprocess.run(
            list(map(str, command)),
            env=self.environment,
            capture_output=True,
            text=True,
            check=check,
        )
        return done.stdout.strip()

    def start_bus(self):
        """A session bus that starts no service by itself, so that none outlives the test."""
        settings = Path(self.environment["HOME"], "bus.conf")
        settings.write_text(BUS_SETTINGS, encoding="utf-8")
        options = (f"--config-file={settings}", "--print-address")
        bus = self.start("dbus-daemon", *options, stdout=subprocess.PIPE, text=True)
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()

    def __exit__(self, *_):
        for process in reversed(self._started):
            process.terminate()
            process.communicate(timeout=30)


class Screen(Session):
    def __init__(self, home):
        super().__init__(home)
        size = f"{WIDTH}x{HEIGHT}x24"
        # Without -noreset, the first xdotool to leave would disconnect a starting window manager.
        options = ("-noreset", "-displayfd", "1", "-screen", "0", size)
        server = self.start("Xvfb", *options, stdout=subprocess.PIPE)
        self.environment["DISPLAY"] = f":{int(server.stdout.readline())}"
        self.start("openbox", stdout=subprocess.DEVNULL)
        wait_until(lambda: self.xdotool("get_num_desktops", check=False) not in ("", "0"))

    def start_tray(self):
        self.start("trayer", "--edge", "bottom", "--align", "left", "--height", "32")
        wait_until(lambda: self.find("--class", "trayer"))

    def xdotool(self, *arguments, check=True):
        return self.run("xdotool", *arguments, check=check)

    def find(self, *criteria):
        """The ids of the visible windows that match."""
        return self.xdotool("search", "--onlyvisible", *criteria, check=False).split()

    def window(self, title):
        return wait_until(lambda: self.find("--name", f"^{title}$"))[-1]

    def has_focus(self, title):
        return self.xdotool("getactivewindow", "getwindowname", check=False) == title


class WaylandScreen(Session):
    def __init__(self, home):
        super().__init__(home)
        self._folder = folder = Path(tempfile.mkdtemp(prefix="soul-sway-"))
        (folder / "config").write_text(SWAY_SETTINGS, encoding="utf-8")
        owner = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
        if owner:  # sway does not run as root
            shutil.chown(folder, **owner)
        self.environment |= {
            "XDG_RUNTIME_DIR": str(folder),
            "SWAYSOCK": str(folder / "control"),
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
        }
        self.start("sway", "--config", folder / "config", **owner)
        wait_until(lambda: self.run("swaymsg", "-t", "get_version", check=False))
        self.environment["WAYLAND_DISPLAY"] = next(folder.glob("wayland-?")).name
        self.start("wtype", "-s", "600000")  # without a keyboard, no window would have the focus

    def windows(self):
        nodes = [json.loads(self.run("swaymsg", "-t", "get_tree"))]
        for node in nodes:
            nodes += node["nodes"] + node["floating_nodes"]
        return {node["name"]: node for node in nodes if "app_id" in node}

    def has_focus(self, title):
        return self.windows().get(title, {}).get("focused", False)

    def type(self, text):
        self.run("wtype", "-s", 100, text, "-s", 100)

    def __exit__(self, *_):
        super().__exit__()
        shutil.rmtree(self._folder)
