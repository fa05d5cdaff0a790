"""Ranked search over 100,000 turns, beside a bare query on the same index and beside ripgrep."""

import random
import shutil
import sqlite3
import time
from contextlib import closing
from statistics import median

from soul.model.agents.logs.transcript import Turn
from soul.model.history.records import TurnRecord
from soul.model.history.search import index
from tests.benchmarks.harness import p95, ratio_row, skipped_row
from tests.benchmarks.make_logs import Text
from tests.support.searching import search

TURNS_PER_MEGABYTE = 500  # 100,000 at the usual size
TURNS_PER_SESSION, TURNS_PER_BATCH = 20, 1000
QUERIES, QUESTIONS = 200, 40
RIPGREP_QUERIES = 20
RESULTS = 30
BARE = "SELECT rowid FROM turn_index WHERE turn_index MATCH ? ORDER BY bm25(turn_index) LIMIT ?"


def measure(bench):
    logs, rng = bench.scanned(), random.Random(1)
    text = Text(rng)  # the same seed gives the logs' own vocabulary
    turns = int(bench.megabytes * TURNS_PER_MEGABYTE)
    home = bench.home("search")
    shutil.copytree(logs.data, home.data)
    with home.open() as soul, closing(sqlite3.connect(home.data / "soul.db")) as connection:
        top_up(soul.history.store, text, turns - logs.manifest["turns"])
        catalog = soul.history.catalog
        for marker in logs.manifest["markers"]:
            assert [hit.turn.session for hit in search(catalog, marker["word"])] == [
                marker["session"]
            ]

        def bare(query, operator):
            expression = f" {operator} ".join(map(index.phrase, query.split()))
            connection.execute(BARE, (expression, RESULTS)).fetchall()

        def compare(name, queries, operator):
            pairs = [
                (timed(search, catalog, q, limit=RESULTS), timed(bare, q, operator))
                for q in queries
            ]
            ours, baseline = map(p95, zip(*pairs, strict=True))
            yield ratio_row(name, ours, baseline, most=2, unit="ms", against="for bare FTS5")
            if operator == "AND":
                yield against_ripgrep(name, ours, bench, queries[:RIPGREP_QUERIES])

        for language, words in (("English", text.english), ("Chinese", text.chinese)):
            name = f"Search in {turns:,} turns, {language}"
            queries = [" ".join(words.draw(rng.choice((1, 1, 2)))) for _ in range(QUERIES)]
            yield from compare(f"{name}, p95", queries, "AND")
            questions = [" ".join(words.draw(5)) for _ in range(QUESTIONS)]
            yield from compare(f"{name}, five words, p95", questions, "OR")


def top_up(store, text, count):
    """The logs hold fewer turns than the target names, so turns of prose alone are added."""

    def record(serial):
        (session, number), chinese = divmod(serial, TURNS_PER_SESSION), serial % 200 < 60
        turn = Turn(f"added-{serial}", f"added-{session}", number + 1, 1e9, 1e9)
        turn.typed, turn.replies = (
            [text.prose(4, chinese=chinese)],
            [text.prose(12, chinese=chinese)],
        )
        return TurnRecord("claude", None, turn, "", [], 0)

    for start in range(0, count, TURNS_PER_BATCH):
        store.save([record(n) for n in range(start, min(start + TURNS_PER_BATCH, count))])


def against_ripgrep(name, ours, bench, queries):
    if not (program := shutil.which("rg")):
        return skipped_row(name, "≤ 1×", "rg is not on PATH")
    logs = bench.with_logs(10)
    commands = [(program, "-lF", query.split()[0], logs.logs) for query in queries]
    times = [logs.run(*command, succeeds=(0, 1)).wall * 1000 for command in commands]
    # The median, so that a first run on a cold cache does not flatter Soul.
    return ratio_row(name, ours, median(times), most=1, unit="ms", against="median of `rg -lF`")


def timed(call, *arguments, **options):
    start = time.process_time()
    call(*arguments, **options)
    return (time.process_time() - start) * 1000
