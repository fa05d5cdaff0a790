"""Work off a large backlog in a child process of low priority, so that typing stays smooth."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping

from soul.model.base.locations import soul_command
from soul.model.base.messages import SoulError
from soul.model.base.records import to_json
from soul.model.history.ingest.scanner import ScanProgress

NICENESS = 10

if sys.platform == "win32":
    _CREATION_FLAGS = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
else:
    _CREATION_FLAGS = 0


class ChildScan:
    """Runs `soul scan --background`. Stopping it at any moment loses nothing."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._stopped = False
        self._process = subprocess.Popen(
            [*soul_command(), "scan", "--background"],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            creationflags=_CREATION_FLAGS,
        )

    def follow(self, on_progress: Callable[[ScanProgress], None]) -> None:
        """Return when the scan has ended."""
        complaint = ""
        with self._process as process:
            for line in process.stdout or ():
                try:
                    progress = ScanProgress(**json.loads(line))
                except (ValueError, TypeError):
                    complaint = line.strip().removeprefix("soul: ")
                else:
                    on_progress(progress)
        if process.returncode and not self._stopped:
            raise SoulError(
                "Reading the logs stopped: {cause}", cause=complaint or process.returncode
            )

    def stop(self) -> None:
        self._stopped = True
        self._process.terminate()


class ProgressPrinter:
    """The child's side: a line of JSON for each percent. It ends once nobody reads them."""

    def __init__(self) -> None:
        self._percent = -1
        if sys.platform != "win32":
            os.nice(NICENESS)

    def __call__(self, progress: ScanProgress) -> None:
        percent = progress.done * 100 // max(1, progress.total)
        if percent != self._percent:
            self._percent = percent
            print(json.dumps(to_json(progress)), flush=True)
