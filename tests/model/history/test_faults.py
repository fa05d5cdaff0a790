"""Real processes that are killed, race each other, or run under a cap."""

import os
import random
import signal
import subprocess
import sys
import time

import pytest
import zstandard
from msgspec.structs import replace

from soul.model.agents.logs.jsonl import LARGEST_DOCUMENT, LONGEST_LINE
from soul.model.core import Soul
from soul.model.storage.files.disk import MEGABYTE
from soul.model.upkeep.transfer import export_file
from tests.support.logs import ClaudeLog, CodexLog

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses fork and Linux's limits")

KILLS = 40
TURNS = 120
# Forks a worker for each line of input, so that a kill lands in the work and not in start-up.
FORKER = """
import os, sys
from pathlib import Path
from msgspec.structs import replace
from soul.model.core import Soul
from soul.model.history.ingest import batches
from soul.model.base.locations import Locations

batches.ROWS_PER_TRANSACTION = 10
for line in sys.stdin:
    if pid := os.fork():
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
        print("ended", flush=True)
        sys.stdin.readline()
        print(os.waitpid(pid, 0)[1], flush=True)
        continue
    place = Path(line.strip())
    print(os.getpid(), flush=True)
    upkeep = Soul(replace(Locations.detect(), config=place, data=place)).upkeep
    upkeep.transfer.import_(Path(sys.argv[1])) if sys.argv[1:] else upkeep.scan()
    os._exit(0)
"""


class Forker:
    def __init__(self, process):
        self.process = process

    def ask(self, line):
        self.process.stdin.write(f"{line}\n")
        self.process.stdin.flush()
        return int(self.process.stdout.readline())

    def run(self, place, kill_after=None):
        """How long the worker lived, and whether the kill cut it short."""
        pid, start = self.ask(place), time.monotonic()
        if kill_after is not None:
            time.sleep(kill_after)
            os.kill(pid, signal.SIGKILL)
        self.process.stdout.readline()
        status = self.ask("reap")
        assert status in (0, signal.SIGKILL)
        return time.monotonic() - start, bool(status)


def opened(soul, place):
    return Soul(replace(soul.storage.locations, config=place, data=place))


def contents(soul):
    database = soul.storage.database
    assert database.value("PRAGMA integrity_check") == "ok"
    database.execute("INSERT INTO turn_index (turn_index) VALUES ('integrity-check')")
    indexed = database.value("SELECT count(*) FROM turn_index('step')")
    sources = sorted(map(tuple, database.rows("SELECT candidate, turn FROM sources")))
    return soul.history.catalog.turns(), indexed, sources


@pytest.fixture
def expected(home, project, soul):
    for session in range(TURNS // 10):
        log = (ClaudeLog, CodexLog)[session % 2](home, project, start=1.7e9 + session * 100)
        for number in range(10):
            log.turn(f"Do step {number}. Always use tool{session} for builds.", runs=["make"])
    soul.upkeep.scan()
    turns, indexed, sources = found = contents(soul)
    assert len(turns) == indexed == TURNS <= len(sources)
    return found


@pytest.mark.parametrize("work", ["scan", "import"])
def test_a_kill_at_any_moment_loses_and_repeats_nothing(work, soul, expected, tmp_path):
    export, rng, cut_short = tmp_path / "soul.jsonl", random.Random(1), 0
    soul.upkeep.transfer.export(export)
    command = [sys.executable, "-c", FORKER, *([export] if work == "import" else [])]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        forker = Forker(process)
        duration = min(forker.run(tmp_path / f"whole-{run}")[0] for run in range(2))
        for kill in range(KILLS):
            cut_short += forker.run(tmp_path / str(kill), rng.uniform(0, duration))[1]
            with opened(soul, tmp_path / str(kill)) as survivor:
                if work == "import":
                    assert contents(survivor) in (([], 0, []), expected)
                    survivor.upkeep.transfer.import_(export)
                else:
                    survivor.upkeep.scan()
                assert contents(survivor) == expected
    assert cut_short


def test_scans_that_race_store_each_turn_once(soul, expected, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "soul-memory").mkdir()
    (tmp_path / "soul-memory/soul.db").touch()  # or the database that is in use would stay so
    command = [sys.executable, "-m", "soul", "scan"]
    racers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    assert {racer.communicate()[0] for racer in racers} == {f"Sessions: 12. Turns: {TURNS}.\n"}
    with opened(soul, tmp_path / "soul-memory") as raced:
        assert contents(raced) == expected


def test_a_damaged_database_is_filled_again_from_the_logs(soul, expected, cli):
    soul.storage.close()
    soul.storage.database.path.write_bytes(b"damage" * 1000)
    assert cli("scan", "--json").json["turns"] == TURNS


def capped(*arguments):
    """Runs a command within 400 MB of memory and 20 s of processor time."""
    limits = 'ulimit -v 400000 -t 20; exec "$@"'
    command = ["bash", "-c", limits, "-", sys.executable, "-m", "soul", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def add_zeros(path, size):
    """Takes no room on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.truncate(file.tell() + size)


def test_logs_past_the_limits_are_refused_and_the_rest_is_read(home, project):
    log = ClaudeLog(home, project).turn("before")
    add_zeros(log.path, 16 * LONGEST_LINE)
    log.append({}).turn("after")
    add_zeros(home / ".gemini/tmp/shop/chats/session-1.json", LARGEST_DOCUMENT + 1)
    with zstandard.open(CodexLog(home, project).path.with_name("bomb.jsonl.zst"), "wb") as bomb:
        for _ in range(500):
            bomb.write(bytes(MEGABYTE))
        bomb.write(b"\n")
    outcome = capped("scan")
    assert outcome.stdout == "Sessions: 1. Turns: 2.\n"
    assert outcome.stderr.count("lines over 32 MB were skipped") == 2
    assert "larger than 128 MB" in outcome.stderr


@pytest.mark.parametrize(
    "piece",
    [
        "<system-reminder>",
        "password",
        "token=",
        "eyJ-",
        "://a:",
        "curl ",
        "```\n",
        "\n",
        "git commit ",
    ],
)
def test_a_flood_of_one_cue_is_read_within_the_cap(piece, home, project):
    text = f"@ {piece * (300_000 // len(piece))} end"
    ClaudeLog(home, project).turn(text, text, runs=[text])
    assert capped("scan").stdout == "Sessions: 1. Turns: 1.\n"


@pytest.mark.parametrize(
    ("size", "cause"),
    [(export_file.LARGEST_FILE, "larger than 4096 MB"), (500 * MEGABYTE, "line 2 is over 64 MB")],
)
def test_an_import_past_the_limits_is_refused(size, cause, tmp_path, soul):
    path = tmp_path / "soul.jsonl"
    path.write_text('{"format": "soul-export", "version": 1}\n')
    add_zeros(path, size)
    outcome = capped("import", path)
    assert (outcome.returncode, outcome.stderr.count("\n")) == (1, 1)
    assert cause in outcome.stderr
