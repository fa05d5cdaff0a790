"""Measure Soul's speed, each figure beside its baseline. Runs on Linux and macOS.

A module named row_*.py in this folder adds rows to the table with `measure(bench)`.
"""

import argparse
import os
import platform
import sqlite3
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import Bench

VERDICTS = {True: "met", False: "**missed**", None: "not measured"}


def main():
    names = sorted(
        path.stem.removeprefix("row_") for path in Path(__file__).parent.glob("row_*.py")
    )
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="rows to measure")
    parser.add_argument(
        "--megabytes", type=float, default=200, help="of logs; the larger set is ten times this"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the logs here for next time")
    parser.add_argument(
        "--beside", type=Path, metavar="VENV", help="of the last release, to compare with it"
    )
    options = parser.parse_args()
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}\n"
    )
    print("| Measure | Soul | Baseline | Result | Target | |\n" + "| --- " * 6 + "|", flush=True)
    missed = False
    with tempfile.TemporaryDirectory(prefix="soul-bench-") as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.only:
            module = import_module(f"{__package__}.row_{name}")
            for row in module.measure(Bench(folder, options.megabytes, options.beside)):
                print(f"| {' | '.join(row[:-1])} | {VERDICTS[row.met]} |", flush=True)
                missed |= row.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
