"""Runs the real clients through the rig, and reads what their model was sent."""

import fcntl
import json
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.model.briefing.helpers import connect
from tests.real_agents.rig.model_server import offers_tools

RIG = Path(__file__).with_name("rig")
TURN_SECONDS = 300
TERMINAL_CODES = re.compile(rb"\x1b\[[0-9;?<>= ]*[a-zA-Z]|\x1b\][^\x07\x1b]*|\s")


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


class Run(NamedTuple):
    requests: list[str]  # the text of each request that offers tools, so not titles or summaries
    output: str

    @property
    def text(self):
        return self.requests[0]

    @property
    def last(self):
        return self.requests[-1]

    def count(self, words):
        return self.text.count(words)


class Clients:
    def __init__(self, prefix, home, requests_file):
        self.gemini_trust = "TRUST_FOLDER"
        self._prefix = prefix
        self._home = home
        self._requests_file = requests_file

    def run(self, agent, cwd, prompt="Hello", *, tools=(), resume=False, options=(), extra=()):
        """One turn. `options` go to the rig and `extra` to the agent."""
        options = [*options, "--prompt", prompt, *(["--resume"] if resume else [])]
        done = subprocess.run(
            [*self._command(agent, cwd, tools), *options, "--", *extra],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        assert done.returncode == 0, done.stdout
        return Run(self.requests(), done.stdout)

    def requests(self):
        return ["\n".join(strings_in(body)) for body in self.bodies()]

    def bodies(self):
        """Those of the last run's requests that offer tools."""
        with self._requests_file.open(encoding="utf-8") as lines:
            return list(filter(offers_tools, (json.loads(line)["body"] for line in lines)))

    def connect(self, soul, agent, cwd):
        """Connect, and give the trust that the agent asks for."""
        if connect(soul, agent).state == "needs_trust":
            self.trust_codex(cwd)
        assert soul.connections.status(agent).state == "connected"

    def trust_codex(self, cwd):
        """Answer Codex's questions in its own terminal interface, as a person would."""
        config = self._home / ".codex" / "config.toml"
        with self.terminal("codex", cwd) as terminal:
            terminal.wait_for("Trustandcontinue")
            terminal.press("\r")
            terminal.wait_for("Trustallandcontinue")
            terminal.press("2", "\r")
            terminal.wait_until(lambda: "trusted_hash" in config.read_text(encoding="utf-8"))

    @contextmanager
    def terminal(self, agent, cwd, options=(), tools=(), extra=()):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
        command = [*self._command(agent, cwd, tools), *options, "--interactive", "--", *extra]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        with subprocess.Popen(command, start_new_session=True, **streams) as process:
            os.close(theirs)
            try:
                yield Terminal(ours)
            finally:
                process.kill()
                os.close(ours)

    def _command(self, agent, cwd, tools):
        """For a folder that the person has trusted."""
        if agent == "gemini":
            self._write(".gemini/trustedFolders.json", {str(cwd): self.gemini_trust})
        if agent == "copilot":
            self._write(".copilot/config.json", {"trustedFolders": [str(cwd)]})
        return [
            *(sys.executable, RIG / "run", agent, "--prefix", self._prefix, "--home", self._home),
            *("--cwd", cwd, "--requests", self._requests_file, "--timeout", str(TURN_SECONDS)),
            *(f"--tool={json.dumps(tool)}" for tool in tools),
        ]

    def _write(self, name, value):
        (self._home / name).parent.mkdir(exist_ok=True)
        (self._home / name).write_text(json.dumps(value), encoding="utf-8")


class Terminal:
    """Programs place words with cursor moves, so the screen is read without spaces."""

    def __init__(self, descriptor):
        self._descriptor = descriptor
        self._shown = b""

    @property
    def screen(self):
        return TERMINAL_CODES.sub(b"", self._shown).decode("utf-8", "replace")

    def wait_for(self, words):
        self.wait_until(lambda: words in self.screen)

    def wait_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, self.screen
            self._read(0.2)

    def press(self, *keys):
        for key in keys:
            settled = time.monotonic() + 1  # a new dialog discards keys typed ahead of it
            while time.monotonic() < settled:
                self._read(0.2)
            os.write(self._descriptor, key.encode())

    def _read(self, seconds):
        if select.select([self._descriptor], [], [], seconds)[0]:
            self._shown += os.read(self._descriptor, 65536)
