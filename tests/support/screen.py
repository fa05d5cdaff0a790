"""A real X server with a window manager and, if wanted, a tray."""

import os
import subprocess
import time
from contextlib import AbstractContextManager

TOOLS = ("Xvfb", "openbox", "trayer", "xdotool")
WIDTH, HEIGHT = 1600, 1000


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


class Screen(AbstractContextManager):
    """Programs get `environment` and nothing else, so they never meet the real desktop."""

    def __init__(self, home):
        self.environment = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        self._started = []
        size = f"{WIDTH}x{HEIGHT}x24"
        # Without -noreset, the first xdotool to leave would disconnect a starting window manager.
        options = ("-noreset", "-displayfd", "1", "-screen", "0", size)
        server = self.start("Xvfb", *options, stdout=subprocess.PIPE)
        self.environment["DISPLAY"] = f":{int(server.stdout.readline())}"
        self.start("openbox", stdout=subprocess.DEVNULL)
        wait_until(lambda: self.xdotool("get_num_desktops", check=False) not in ("", "0"))

    def start(self, *command, **options):
        options.setdefault("stderr", subprocess.DEVNULL)
        self._started.append(subprocess.Popen(command, env=self.environment, **options))
        return self._started[-1]

    def start_tray(self):
        self.start("trayer", "--edge", "bottom", "--align", "left", "--height", "32")
        wait_until(lambda: self.find("--class", "trayer"))

    def xdotool(self, *arguments, check=True):
        command = ["xdotool", *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, capture_output=True, text=True, check=check
        )
        return done.stdout.strip()

    def find(self, *criteria):
        """The ids of the visible windows that match."""
        return self.xdotool("search", "--onlyvisible", *criteria, check=False).split()

    def window(self, title):
        return wait_until(lambda: self.find("--name", f"^{title}$"))[-1]

    def has_focus(self, title):
        return self.xdotool("getactivewindow", "getwindowname", check=False) == title

    def __exit__(self, *_):
        for process in reversed(self._started):
            process.terminate()
            process.communicate(timeout=30)
