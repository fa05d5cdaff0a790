"""Scores rule detection on labelled messages: python -m tests.benchmarks.detection FILE

FILE has one JSON object a line, with `text`, `lang`, `label` (durable, no or unsure), `layer`,
`weight` and `repo` (owner/name). Messages labelled unsure are left out.
"""

import argparse
import hashlib
import json
import time
from pathlib import Path

from soul.model.rules.detection.reading import read
from soul.model.rules.detection.rules import find_rules, learnt_odds
from soul.model.rules.detection.sentences import typed_sentences

PARTS = ("development", "set-aside")
BASE_KEYWORDS = ("记住", "always", "never", "prefer")
METHODS = {
    "grammar alone": lambda reading: reading.odds(),
    "classifier alone": lambda reading: learnt_odds(reading.skeleton),
}


def part_of(message):
    """A third of the repository owners are set aside, by a hash of their name."""
    owner = message["repo"].split("/")[0].lower()
    return PARTS[int(hashlib.sha256(owner.encode()).hexdigest(), 16) % 3 == 0]


def figures(messages, flagged, *, weighted=False):
    def total(condition):
        pairs = zip(messages, flagged, strict=True)
        return sum(m["weight"] if weighted else 1 for m, flag in pairs if condition(m, flag))

    hits = total(lambda message, flag: flag and message["label"] == "durable")
    claimed = total(lambda message, flag: flag)
    durable = total(lambda message, flag: message["label"] == "durable")
    ratios = [(hits, claimed), (hits, durable), (2 * hits, claimed + durable)]
    precision, recall, f1 = (f"{part / whole:.2f}" if whole else " n/a" for part, whole in ratios)
    return f"P {precision}  R {recall}  F1 {f1}  ({hits:.0f} of {claimed:.0f} flagged)"


def best_rule(message):
    return max(find_rules(message["text"]), key=lambda rule: rule.score, default=None)


def flagged_by(method, message):
    return any(method(read(sentence.text)) >= 0 for sentence in typed_sentences(message["text"]))


def microseconds_per_prompt(messages):
    """The mean, with each message weighted by the number of messages that it stands for."""

    def fastest(text):
        times = []
        for _ in range(3):
            start = time.perf_counter()
            find_rules(text)
            times.append(time.perf_counter() - start)
        return min(times)

    spent = sum(fastest(message["text"]) * message["weight"] for message in messages)
    return 1e6 * spent / sum(message["weight"] for message in messages)


def report(messages):
    rules = [best_rule(message) for message in messages]
    suggested = [bool(rule and rule.suggested) for rule in rules]
    keywords = [any(word in m["text"].lower() for word in BASE_KEYWORDS) for m in messages]
    yield "base keywords", figures(messages, keywords)
    yield "Suggested", figures(messages, suggested)
    for language in sorted({message["lang"] for message in messages}):
        rows = [row for row in zip(messages, suggested, strict=True) if row[0]["lang"] == language]
        yield f"Suggested, {language}", figures(*zip(*rows, strict=True))
    yield "Suggested, weighted", figures(messages, suggested, weighted=True)
    yield "both tiers", figures(messages, [bool(rule) for rule in rules])
    layers = [
        rule.layer == message["layer"]
        for message, rule in zip(messages, rules, strict=True)
        if rule and rule.suggested and message["label"] == "durable"
    ]
    yield "layer of Suggested", f"{sum(layers)} of {len(layers)} right"
    for name, method in METHODS.items():
        yield name, figures(messages, [flagged_by(method, message) for message in messages])
    yield "time", f"{microseconds_per_prompt(messages):.0f} µs a prompt"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--part", choices=PARTS, help="score only this part of the split")
    arguments = parser.parse_args()
    with arguments.file.open(encoding="utf-8") as lines:
        labelled = [json.loads(line) for line in lines if line.strip()]
    for part in [arguments.part] if arguments.part else PARTS:
        messages = [m for m in labelled if m["label"] != "unsure" and part_of(m) == part]
        durable = sum(message["label"] == "durable" for message in messages)
        print(f"{part}: {len(messages)} messages, {durable} durable")
        for name, value in report(messages) if messages else ():
            print(f"  {name:<22}{value}")


if __name__ == "__main__":
    main()
