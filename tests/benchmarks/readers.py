"""Score the log readers on real logs, and measure what summaries save.

    python -m tests.benchmarks.readers HOME [EXPECTED.json]

HOME is laid out like a home folder and is copied before it is read. EXPECTED.json lists, for each
log under it, snippets that were typed and snippets that only look typed:
[{"file": "...", "typed": ["..."], "not_typed": ["..."]}]
"""

import argparse
import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from soul.model.agents.logs.transcript import Transcript
from soul.model.agents.registry import SPECS, agent_named
from soul.model.base.text import estimate_tokens
from soul.model.history.ingest.finder import Finder
from tests.benchmarks.harness import Home

FOUND_TARGET = 0.95


def copy_of(source, scratch):
    """A database that was saved as a .sql dump is built again."""
    home = Home(Path(scratch).resolve() / "home")
    for file in filter(Path.is_file, source.rglob("*")):
        target = home.path / file.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".sql":
            with closing(sqlite3.connect(target.with_suffix(""))) as database:
                database.executescript(file.read_text(encoding="utf-8"))
        else:
            shutil.copyfile(file, target)
    return home


def prompts_by_file(soul, home):
    """The stored prompts of the turns that each file holds, wherever they were first seen."""
    prompts = {}
    for agent, log in Finder(soul.storage).find():
        transcript = Transcript(SPECS[agent])
        agent_named(agent).logs.read(log, transcript)
        stored = (soul.history.catalog.turn(turn.id) for turn in transcript.take()[0])
        name = Path(log.path).relative_to(home.path).as_posix()
        prompts.setdefault(name, []).extend(turn.prompt for turn in stored if turn)
    return prompts


def score(prompts, expected):
    problems = {"typed": 0, "not_typed": 0}
    for log in expected:
        for label in problems:
            for snippet in log[label]:
                found = any(snippet in prompt for prompt in prompts.get(log["file"], []))
                if found != (label == "typed"):
                    problems[label] += 1
                    print(f"{'taken for typed' if found else 'missed'}: {log['file']}: {snippet}")
    typed, generated = (sum(len(log[label]) for log in expected) for label in problems)
    print(f"Typed snippets found: {typed - problems['typed']} of {typed}")
    print(f"Generated snippets taken for typed: {problems['not_typed']} of {generated}")
    return problems["typed"] <= (1 - FOUND_TARGET) * typed and not problems["not_typed"]


def print_saving(history):
    turns = history.catalog.turns()
    entries = sum(estimate_tokens(turn.entry) for turn in history.recent(limit=len(turns)))
    print(f"Summaries with insights and ids: {entries:,} tokens")
    for name, with_output in (("as stored", False), ("with their tool output", True)):
        full = sum(estimate_tokens(history.full_context(t, with_output=with_output)) for t in turns)
        print(f"Full turns {name}: {full:,} tokens, saving {1 - entries / max(1, full):.1%}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("home", type=Path)
    parser.add_argument("expected", type=Path, nargs="?")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = copy_of(options.home, scratch)
        with home.open() as soul:
            report = soul.upkeep.scan()
            print(f"{report.sessions} sessions, {report.turns} turns", *report.warnings, sep="\n")
            print_saving(soul.history)
            if not options.expected:
                return 0
            expected = json.loads(options.expected.read_bytes())
            return int(not score(prompts_by_file(soul, home), expected))


if __name__ == "__main__":
    sys.exit(main())
