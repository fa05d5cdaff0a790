"""A first scan of ten times the logs, and a rescan."""

import json
import shutil

from tests.benchmarks.harness import MEGABYTE, Row, ratio_row, typical
from tests.support.logs import ClaudeLog

RUNS = 3


def measure(bench):
    small = typical([first_scan(bench.with_logs()) for _ in range(RUNS)])
    yield from ten_times_the_logs(bench.with_logs(10), small)


def first_scan(home):
    shutil.rmtree(home.data, ignore_errors=True)
    cost = home.soul("scan", "--json")
    expected = {key: home.manifest[key] for key in ("sessions", "turns")} | {"warnings": []}
    assert json.loads(cost.output) == expected, cost.output
    return cost


def ten_times_the_logs(home, small):
    first = first_scan(home)
    name = "Ten times the logs"
    yield ratio_row(f"{name}, CPU", first.cpu, small.cpu, most=12, against="for the smaller set")
    memory = f"{first.megabytes:.0f} MB"
    yield Row(f"{name}, peak memory", memory, "", memory, "≤ 150 MB", first.megabytes <= 150)
    stored = sum(file.stat().st_size for file in home.data.glob("soul.db*")) / MEGABYTE
    logs = home.manifest["bytes"] / MEGABYTE
    yield ratio_row(f"{name}, database", stored, logs, most=0.1, unit="MB", against="of logs")
    for what, rescan in (("nothing new", plain_rescan), ("one more turn", rescan_after_a_turn)):
        cost = typical([rescan(home) for _ in range(RUNS)])
        against = "for the first scan"
        yield ratio_row(f"Rescan with {what}, CPU", cost.cpu, first.cpu, most=0.03, against=against)
    shutil.rmtree(home.data)


def plain_rescan(home):
    return home.soul("scan")


def rescan_after_a_turn(home):
    """Appends to the largest log, and afterwards takes the turn out again."""
    path = max(home.logs.glob("*/*.jsonl"), key=lambda path: path.stat().st_size)
    size, before = path.stat().st_size, json.loads(home.soul("scan", "--json").output)["turns"]
    log = ClaudeLog(home.path, home.manifest["projects"][0], path.stem)
    log.path = path
    try:
        log.turn("One more thing.")
        cost = home.soul("scan", "--json")
    finally:
        with path.open("r+b") as file:
            file.truncate(size)
    assert json.loads(cost.output)["turns"] == before + 1
    return cost
