"""Builds the Windows app and its installer in the prefix, and uses them as a person would."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bundling.installers import make_installer
from bundling.layout import ROOT

from under_wine.prefix import DRIVE, ENVIRONMENT, PYTHON, wine

SOURCE, PROJECT = DRIVE / "source", DRIVE / "shop"
RULE = "use pnpm instead of npm"
RUN_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run"
PATIENCE_SECONDS, DRAWING_SECONDS = 120, 5


def build_and_try() -> None:
    shutil.rmtree(SOURCE, ignore_errors=True)
    for name in ("packaging", "resources"):
        shutil.copytree(ROOT / name, SOURCE / name)
    shutil.copy(ROOT / "LICENSE", SOURCE)
    wine(PYTHON, "packaging/bundle.py", "--unpacked", cwd=SOURCE)
    try_installer(packed(SOURCE / "build" / "frozen" / "soul", "soul-setup.exe"))


def packed(programs: Path, name: str) -> Path:
    # Wine runs a 32-bit installer only with a package for another architecture.
    make_installer(programs, DRIVE / name, "amd64-unicode", "zlib")
    return DRIVE / name


def try_installer(setup: Path) -> None:
    with display() as number, ExitStack() as started:
        user = User(number, started)
        user.start_afresh()
        user.run(setup, "/S")
        window = user.do_the_main_job()
        server = user.start(user.installed / "soul.exe", "mcp")
        broken = _broken_installer()
        user.expect("a broken upgrade fails", lambda: user.run(broken, "/S").returncode)
        user.expect("and leaves the hook working", user.hook_delivers)
        (user.installed / "_internal").mkdir()  # as Soul 0.2.0 had
        user.keys("key", "ctrl+1", "ctrl+End", "type", "typed last")
        user.expect("the upgrade ends well", lambda: not user.run(setup, "/S").returncode)
        user.expect(
            "the old programs have ended", lambda: None not in (window.poll(), server.poll())
        )
        user.expect(
            "the typing is saved", lambda: "typed last" in user.about_you.read_text("utf-8")
        )
        user.expect("the old files are gone", lambda: len(list(user.installed.iterdir())) == 5)
        user.expect("the hook works after the upgrade", user.hook_delivers)
        user.open_window()
        user.start(user.installed / "soul.exe", "mcp")
        user.run("reg", "add", RUN_KEY, "/v", "soul-memory", "/d", "soul-app.exe --tray", "/f")
        user.run(user.installed / "uninstall.exe", "/S")
        user.expect("uninstalling leaves no file", lambda: not user.installed.exists())
        user.expect(
            "nor a start at login", lambda: "soul" not in user.run("reg", "query", RUN_KEY).stdout
        )
        user.expect("the memory stays", lambda: RULE in user.about_you.read_text("utf-8"))


@contextmanager
def display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        number = f":{server.stdout.readline().strip()}" if server.stdout else ""
        with subprocess.Popen(["openbox"], env={**ENVIRONMENT, "DISPLAY": number}):
            try:
                yield number
            finally:
                subprocess.run(["wineserver", "--kill"], env=ENVIRONMENT, check=False)
                server.terminate()


class User:
    """The prefix's one user, who has neither Python nor Soul on PATH."""

    def __init__(self, display: str, started: ExitStack) -> None:
        self._environment = {**ENVIRONMENT, "DISPLAY": display, "WINEPATH": ""}
        self._started = started
        self.home = next(at for at in (DRIVE / "users").iterdir() if at.name != "Public")
        self.installed = self.home / "AppData/Local/Programs/Soul"
        self.about_you = self.home / ".config/do-what/shared/system.md"

    def start_afresh(self) -> None:
        subprocess.run(["wineserver", "--kill"], env=ENVIRONMENT, check=False)  # it has no display
        for name in (".claude", ".config", "AppData/Local/soul-memory", self.installed):
            shutil.rmtree(self.home / name, ignore_errors=True)
        (PROJECT / ".git").mkdir(parents=True, exist_ok=True)

    def do_the_main_job(self) -> "subprocess.Popen[str]":
        """Say a rule to an agent, accept its card with the A key, and see the hook give it."""
        (log := self.home / ".claude/projects/shop/s.jsonl").parent.mkdir(parents=True)
        said = {"type": "user", "uuid": "1", "sessionId": "s", "cwd": "C:\\shop"}
        said["timestamp"] = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        log.write_text(json.dumps({**said, "message": {"content": f"Always {RULE}."}}) + "\n")
        soul = self.installed / "soul.exe"
        self.run(soul, "connect", "claude", "--yes")
        window = self.open_window()
        self.expect("it finds the rule", lambda: RULE in self.run(soul, "candidates").stdout)
        time.sleep(DRAWING_SECONDS)
        self.keys("key", "ctrl+3", "a")
        self.expect("the A key saves it", self.about_you.exists)
        self.expect("the hook gives it", self.hook_delivers)
        return window

    def open_window(self) -> "subprocess.Popen[str]":
        window = self.start(self.home / "AppData/Local/Programs/Soul/soul-app.exe")
        self.expect("the window opens", lambda: bool(self._window()))
        return window

    def hook_delivers(self) -> bool:
        settings = json.loads((self.home / ".claude/settings.json").read_bytes())
        command = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
        start = {"hook_event_name": "SessionStart", "source": "startup", "cwd": "C:\\shop"}
        bash = "C:/Python/Library/usr/bin/bash.exe"  # which Claude Code runs hooks with
        return RULE in self.run(bash, "-c", command, given=json.dumps(start)).stdout

    def keys(self, *words: str) -> None:
        command = ["xdotool", "windowactivate", "--sync", self._window(), *words]
        subprocess.run(command, env=self._environment, check=True)

    def run(self, *command: str | Path, given: str = "") -> "subprocess.CompletedProcess[str]":
        process = self.start(*command)
        output, _ = process.communicate(given, PATIENCE_SECONDS)
        return subprocess.CompletedProcess(command, process.returncode, output)

    def start(self, *command: str | Path) -> "subprocess.Popen[str]":
        process = subprocess.Popen(
            ["wine", *command],
            cwd=PROJECT,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            errors="replace",
        )
        self._started.callback(process.kill)
        return process

    def expect(self, what: str, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            if time.monotonic() > deadline:
                sys.exit(f"FAILED: {what}")
            time.sleep(1)
        print(f"ok: {what}", flush=True)

    def _window(self) -> str:
        search = ["xdotool", "search", "--onlyvisible", "--name", "^Soul$"]
        found = subprocess.run(search, env=self._environment, capture_output=True, text=True)
        return found.stdout.partition(os.linesep)[0]


def _broken_installer() -> Path:
    """Pack programs that do not start."""
    for name in ("soul.exe", "soul-app.exe", "session-state.exe", "_internal-broken/file"):
        (file := DRIVE / "broken" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b"broken")
    return packed(DRIVE / "broken", "broken.exe")
