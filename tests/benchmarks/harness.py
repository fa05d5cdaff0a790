"""What the rows share: scratch homes full of logs, and the cost of a process."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from soul.model.base.locations import Locations, soul_command
from soul.model.base.own_folders import APP_NAME
from soul.model.core import Soul

MEGABYTE = 1_000_000
_KEPT_VARIABLES = ("PATH", "LANG", "DISPLAY", "XAUTHORITY", "TMPDIR")


class Row(NamedTuple):
    measure: str
    soul: str
    baseline: str
    result: str
    target: str
    met: bool | None  # None when it could not be measured


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float  # peak resident memory
    output: str


def ratio_row(measure, soul, baseline, *, most, unit="s", against=""):
    """A row whose target is at most `most` times the baseline."""
    ratio = soul / baseline
    figures = f"{_rounded(soul)} {unit}", f"{_rounded(baseline)} {unit} {against}".strip()
    if most < 1:
        return Row(measure, *figures, f"{ratio:.1%}", f"≤ {most:.0%}", ratio <= most)
    return Row(measure, *figures, f"{ratio:.2f}×", f"≤ {most:g}×", ratio <= most)


def _rounded(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def skipped_row(measure, target, reason):
    return Row(measure, "", reason, "", target, None)


def p95(samples):
    return quantiles(samples, n=20)[-1]


def typical(costs):
    return Cost(*(median(values) for values in list(zip(*costs, strict=True))[:3]), costs[0].output)


@dataclass
class Home:
    """A scratch home. Nothing run in it can see the agents of whoever runs the benchmark."""

    path: Path
    program: tuple = field(default_factory=soul_command)  # the Soul that runs in it

    @property
    def environment(self):
        kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        return kept | {"HOME": str(self.path)}

    @property
    def config(self):
        return self.path / ".config" / APP_NAME

    @property
    def data(self):
        shared = "Library/Application Support" if sys.platform == "darwin" else ".local/share"
        return self.path / shared / APP_NAME

    @property
    def logs(self):
        return self.path / ".claude" / "projects"

    @cached_property
    def manifest(self):
        """What make_logs.py wrote: bytes, sessions, turns, projects and markers."""
        return json.loads((self.path / "manifest.json").read_bytes())

    def open(self):
        """The model, in this process."""
        return Soul(Locations(self.path, self.environment, self.config, self.data))

    def soul(self, *arguments, **options):
        return self.run(*self.program, *arguments, **options)

    def run(self, *command, succeeds=(0,), **options):
        start = time.perf_counter()
        with subprocess.Popen(
            command, env=self.environment, stdout=subprocess.PIPE, encoding="utf-8", **options
        ) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in succeeds:
            raise subprocess.CalledProcessError(process.returncode, command)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MEGABYTE
        return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, peak, output)


@dataclass
class Bench:
    folder: Path
    megabytes: float  # of the smaller set of logs
    beside: Path | None = None  # the virtual environment of a release to compare with

    def home(self, name):
        """An empty home."""
        shutil.rmtree(self.folder / name, ignore_errors=True)
        (self.folder / name).mkdir()
        return Home(self.folder / name)

    def with_logs(self, times=1):
        """A home with `times` the smaller set of logs. It is made once and shared by the rows."""
        name = f"logs-{self.megabytes * times:g}"
        if not (self.folder / name / "manifest.json").exists():
            home = self.home(name)
            script = Path(__file__).with_name("make_logs.py")
            size = str(self.megabytes * times)
            made = home.run(sys.executable, script, "--home", home.path, "--megabytes", size)
            (home.path / "manifest.json").write_text(made.output, encoding="utf-8")
        return Home(self.folder / name)

    def scanned(self, times=1):
        """The same home, with a full database."""
        home = self.with_logs(times)
        home.soul("scan")
        return home
