"""Starts the built programs in a scratch home with nothing on PATH, so a broken build fails."""

import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from soul.cli.main import all_commands, command_name
from soul.model.agents.registry import AGENT_IDS

WINDOW_SECONDS = 90
PROMPT = "From now on, always use pnpm instead of npm."


class Trial:
    def __init__(self, programs: Path, home: Path) -> None:
        self.programs = programs
        self.home = home
        self.project = home / "商店 shop"
        (self.project / ".git").mkdir(parents=True)
        folders = ("HOME", "USERPROFILE", "TEMP", "WIN_PD_OVERRIDE_LOCAL_APPDATA")
        self.environment = {
            **dict.fromkeys(folders, str(home)),
            "PATH": str(home / "nothing"),
            "SYSTEMROOT": os.environ.get("SYSTEMROOT", ""),
            "LANG": "C.UTF-8",
            "QT_QPA_PLATFORM": "offscreen",
        }

    def expect(self, wanted: str, program: str, *arguments: str, given: str = "") -> str:
        run = subprocess.run(
            [self.programs / program, *arguments],
            input=given,
            capture_output=True,
            encoding="utf-8",
            cwd=self.project,
            env=self.environment,
            timeout=60,
        )
        if run.returncode or wanted not in run.stdout:
            sys.exit(f"`{program} {' '.join(arguments)}` failed:\n{run.stdout}{run.stderr}")
        return run.stdout

    def write_log(self) -> None:
        log = self.home / ".claude" / "projects" / "shop" / "session.jsonl"
        log.parent.mkdir(parents=True)
        record = {
            "type": "user",
            "uuid": "1",
            "sessionId": "session",
            "cwd": str(self.project),
            "timestamp": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "message": {"role": "user", "content": PROMPT},
        }
        log.write_text(json.dumps(record) + "\n", encoding="utf-8")

    def do_the_main_job(self) -> None:
        """The window must find the rule in a log, and once it is accepted a hook must give it."""
        command = [self.programs / "soul-app", self.project]
        with subprocess.Popen(command, env=self.environment, stderr=subprocess.PIPE) as window:
            try:
                self.write_log()
                deadline, cards = time.monotonic() + WINDOW_SECONDS, list[dict[str, str]]()
                while not cards and window.poll() is None and time.monotonic() < deadline:
                    time.sleep(1)
                    cards = json.loads(self.expect("[", "soul", "candidates", "--json"))
                stayed_up = window.poll() is None
            finally:
                window.kill()
            errors = window.communicate()[1].decode(errors="replace")
        if not (stayed_up and cards) or "Traceback" in errors:
            sys.exit(f"The window did not find the rule:\n{errors}")
        self.expect("pnpm", "soul", "accept", cards[0]["id"])
        self.expect("Connected", "soul", "connect", "claude", "--yes")
        settings = json.loads((self.home / ".claude" / "settings.json").read_bytes())
        hook = shlex.split(settings["hooks"]["SessionStart"][0]["hooks"][0]["command"])
        start = {"hook_event_name": "SessionStart", "source": "startup", "cwd": str(self.project)}
        self.expect("<system_memory>", *hook, given=json.dumps(start))


def start_everything(programs: Path) -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        trial = Trial(programs, Path(home).resolve())
        trial.expect(f"  {command_name(all_commands()[-1])} ", "soul", "--help")
        trial.do_the_main_job()
        trial.expect('"turns": 1', "soul", "scan", "--json")
        trial.expect("AGENTS.md", "soul", "state", "rules")
        trial.expect("task: 结账", "session-state", "set", "task", "结账")
        trial.expect("结账", "soul", "prefix")
        trial.expect("No problems", "soul", "check")
        for agent in AGENT_IDS:
            trial.expect('"files"', "soul", "sees", agent, "--json")
        recall = {"name": "recall_context", "arguments": {"keywords": ["pnpm"]}}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": recall}
        trial.expect(PROMPT, "soul", "mcp", given=json.dumps(request))
