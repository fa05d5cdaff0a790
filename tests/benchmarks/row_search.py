"""Ranked search over 100,000 turns, beside a bare query on the same index and beside ripgrep."""

import random
import shutil
import sqlite3
import time
from contextlib import closing
from statistics import median

from soul.model.history.search import index
from tests.benchmarks.harness import p95, ratio_row, skipped_row
from tests.benchmarks.make_logs import Text
from tests.support.logs import ClaudeLog

TURNS_PER_MEGABYTE = 500  # 100,000 at the usual size
QUERIES = 200
RIPGREP_QUERIES = 20
RESULTS = 30
BARE = "SELECT rowid FROM turn_index WHERE turn_index MATCH ? ORDER BY bm25(turn_index) LIMIT ?"


def measure(bench):
    logs, rng = bench.scanned(10), random.Random(1)
    text = Text(rng)  # the same seed gives the logs' own vocabulary
    turns = int(bench.megabytes * TURNS_PER_MEGABYTE)
    home = topped_up(bench, logs, text, turns)
    with home.open() as soul, closing(sqlite3.connect(home.data / "soul.db")) as connection:
        catalog = soul.history.catalog
        for marker in logs.manifest["markers"]:
            assert [hit.turn.session for hit in catalog.search(marker["word"])] == [
                marker["session"]
            ]

        def bare(query):
            expression = " ".join(map(index.phrase, query.split()))
            connection.execute(BARE, (expression, RESULTS)).fetchall()

        for language, words in (("English", text.english), ("Chinese", text.chinese)):
            queries = [" ".join(words.draw(rng.choice((1, 1, 2)))) for _ in range(QUERIES)]
            pairs = [(timed(catalog.search, q, limit=RESULTS), timed(bare, q)) for q in queries]
            ours, baseline = map(p95, zip(*pairs, strict=True))
            name = f"Search in {turns:,} turns, {language}, p95"
            yield ratio_row(name, ours, baseline, most=2, unit="ms", against="for bare FTS5")
            yield against_ripgrep(name, ours, logs, queries[:RIPGREP_QUERIES])


def topped_up(bench, logs, text, turns):
    """The logs hold fewer turns than the target names, so turns of prose alone are added."""
    home = bench.home("search")
    shutil.copytree(logs.data, home.data)
    for number in range(turns - logs.manifest["turns"]):
        if number % 20 == 0:
            log, chinese = ClaudeLog(home.path, logs.manifest["projects"][0]), number % 200 < 60
        log.turn(text.prose(4, chinese=chinese), text.prose(12, chinese=chinese))
    home.soul("scan")
    return home


def against_ripgrep(name, ours, logs, queries):
    if not (program := shutil.which("rg")):
        return skipped_row(name, "≤ 1×", "rg is not on PATH")
    commands = [(program, "-lF", query.split()[0], logs.logs) for query in queries]
    times = [logs.run(*command, succeeds=(0, 1)).wall * 1000 for command in commands]
    # The median, so that a first run on a cold cache does not flatter Soul.
    return ratio_row(name, ours, median(times), most=1, unit="ms", against="median of `rg -lF`")


def timed(call, *arguments, **options):
    start = time.perf_counter()
    call(*arguments, **options)
    return (time.perf_counter() - start) * 1000
