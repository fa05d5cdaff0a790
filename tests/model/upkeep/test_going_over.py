"""Stored turns are gone over again when the detector, the word lists or the masking change."""

import ast
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from queue import Queue

import pytest

from soul.model.base import secrets
from soul.model.base.locations import resource
from soul.model.base.records import with_field
from soul.model.base.secrets.evidence import Sighting
from soul.model.history.ingest.scanner import ScanFinished
from soul.model.inbox.decisions import Acceptance
from soul.model.inbox.kinds import ConfigFile
from soul.model.inbox.sources import collector, examiner, turns
from soul.model.memory.destinations import ABOUT_YOU
from soul.model.rules.detection import rules
from soul.model.rules.detection.rules import FoundRule
from soul.model.upkeep import remasking, upkeep
from soul.model.upkeep.watcher import Watcher
from tests.support.lines import origin_of
from tests.support.logs import ClaudeLog
from tests.support.searching import search

RULE = "Never commit unless I ask."


@pytest.fixture
def new_detector(monkeypatch, home):
    """Installs a later detector, made from today's. The logs are gone by then."""

    def install(change):
        for module in (collector, examiner):
            monkeypatch.setattr(module, "DETECTOR_VERSION", rules.DETECTOR_VERSION + 1)
        monkeypatch.setattr(
            turns, "find_rules", lambda text, **_: change(text, rules.find_rules(text))
        )
        shutil.rmtree(home / ".claude")

    return install


def test_a_new_detector_finds_drops_and_regrades(say, soul, new_detector):
    for prompt in ("Tabs, please", RULE, "Always use tabs in Go."):
        before = say(prompt)

    def detect(prompt, found):
        if prompt == "Tabs, please":
            return [FoundRule("Indent the shell scripts.", prompt, "system", "standing", 0.9, True)]
        return [replace(rule, suggested=False) for rule in found if rule.text == RULE]

    new_detector(detect)
    soul.upkeep.scan()
    found, demoted = soul.inbox.pending()
    assert (found.content, demoted.content, demoted.tier) == (
        "Indent the shell scripts.",
        RULE,
        "maybe",
    )
    assert demoted.id in {card.id for card in before}


@pytest.mark.parametrize(
    "detect",
    [
        lambda _, found: [],
        lambda _, found: [replace(rule, text=f"Number {len(rule.text)} holds.") for rule in found],
        lambda _, found: [
            replace(rule, text=rule.text[6:], quote=rule.quote[6:]) for rule in found
        ],
    ],
    ids=["finds nothing", "words it anew", "cuts it anew"],
)
def test_every_decision_stays(detect, say, soul, new_detector):
    soul.inbox.decisions.dismiss(say(RULE))
    soul.inbox.decisions.accept([Acceptance.as_offered(say("Always answer in French.")[0])])
    (dismissed,) = soul.inbox.dismissed()
    new_detector(detect)
    soul.upkeep.scan()
    assert (soul.inbox.pending(), [card.id for card in soul.inbox.dismissed()]) == (
        [],
        [dismissed.id],
    )
    assert origin_of(soul, "Always answer in French.", ABOUT_YOU).sources[0].agent == "claude"
    soul.memory.undo()
    soul.memory.undo()
    assert len(soul.inbox.pending()) == 2


def test_an_old_maybe_does_not_come_back(say, soul, clock, new_detector):
    assert [card.tier for card in say("don't add comments")] == ["maybe"]
    clock.advance(days=31)
    new_detector(lambda _, found: found)
    soul.upkeep.scan()
    assert soul.inbox.pending() == []


def test_rules_are_found_while_other_writers_are_free(say, soul, monkeypatch):
    was_writing = []

    def find(prompt, **_):
        was_writing.append(soul.storage.database._connection().in_transaction)
        return rules.find_rules(prompt)

    monkeypatch.setattr(turns, "find_rules", find)
    monkeypatch.setattr(examiner, "remarks_in", lambda prompt, **_: find(prompt)[:0])
    assert (len(say(RULE)), was_writing) == (1, [False, False])


def test_a_turn_that_grows_while_it_is_examined_is_examined_again(soul, home, project, monkeypatch):
    log = ClaudeLog(home, project).prompt("Set up linting.")
    scanner = soul.history.scanner

    def grow(prompt, **_):
        monkeypatch.setattr(turns, "find_rules", rules.find_rules)
        log.write(project / "biome.json").reply("Done.")
        scanner.work_off(scanner.backlog())
        return []

    scanner.work_off(scanner.backlog())
    monkeypatch.setattr(turns, "find_rules", grow)
    while soul.inbox.examiner.examine_next():
        pass
    assert [card.kind for card in soul.inbox.pending()] == [ConfigFile("biome.json")]


def test_much_to_go_over_is_left_to_a_child_process(say, soul, monkeypatch):
    say(RULE)
    soul.storage.database.execute("DELETE FROM candidates")
    soul.storage.database.set_fact("detector", 0)
    monkeypatch.setattr(upkeep, "MANY_TURNS", 1)
    monkeypatch.delattr(upkeep.Upkeep, "work_off")  # in this process
    events = Queue()
    watcher = Watcher(soul.storage, soul.upkeep, events.put)
    watcher.start()
    try:
        while not isinstance(event := events.get(timeout=30), ScanFinished):
            pass
    finally:
        watcher.stop()
    assert (event.warnings, [card.content for card in soul.inbox.pending()]) == ((), [RULE])


@pytest.mark.parametrize(
    "change",
    [
        'words.SYNONYMS["checkpoint"] = "commit, committing"',
        'words.STEERING["consent"] = words.STEERING["when asked"] = "abracadabra"',
    ],
    ids=["a new synonym", "phrases that are no longer known"],
)
def test_a_dismissed_rule_stays_dismissed_whatever_the_word_lists_say(
    change, say, soul, home, project
):
    wordings = [RULE, "don't commit until I say so"]
    for wording in wordings:
        cards = say(wording)
    soul.inbox.decisions.dismiss(cards)
    new_words = ["Never checkpoint unless I ask."] * ("checkpoint" in change)
    for wording in wordings + new_words:
        ClaudeLog(home, project).turn(wording)
    script = f"from soul.model.rules.likeness import words; {change}; import soul.__main__ as m"
    subprocess.run([sys.executable, "-c", f"{script}; m.main(['scan'])"], check=True)
    assert soul.inbox.pending() == []
    assert [card.times_said for card in soul.inbox.dismissed()] == [4 + len(new_words)]


def test_what_masking_learns_of_leaves_the_whole_store(say, soul, home, monkeypatch):
    (card,) = say(
        "Always deploy with zqxwvk on Fridays.", reply="It is zqxwvk.", runs=["echo zqxwvk"]
    )
    soul.inbox.decisions.dismiss([card])
    soul.inbox.propose("Log in as zqxwvk.", ABOUT_YOU, "codex", reason="zqxwvk works")
    soul.history.rewrite_summary(card.sources[0].turn, "Chose zqxwvk.")
    shutil.rmtree(home / ".claude")

    def find(text):
        return [Sighting(*found.span(), "token") for found in re.finditer("zqxwvk", text)]

    monkeypatch.setattr(secrets, "_sightings", find)
    monkeypatch.setattr(remasking, "MASKING_VERSION", secrets.MASKING_VERSION + 1)
    soul.upkeep.scan()
    assert [
        f.name for f in soul.storage.locations.data.glob("soul.db*") if b"zqxwvk" in f.read_bytes()
    ] == []
    assert [hit.turn.summary for hit in search(soul.history.catalog, "Fridays")] == [
        "Chose [redacted]."
    ]
    assert [dismissed.id for dismissed in soul.inbox.dismissed()] == [card.id]
    assert [pending.content for pending in soul.inbox.pending()] == ["Log in as [redacted]."]


def test_retention_takes_the_prompts_words_out_of_the_inbox(say, soul, clock):
    say(
        f"{RULE} The walrus agrees.",
        writes=["biome.json"],
        reply="Told the walrus all.",
        seconds=40,
    )
    assert len(say("From now on, always use tabs, walrus or not.")) == 4
    soul.inbox.decisions.dismiss([card for card in soul.inbox.pending() if "biome" in card.content])
    soul.inbox.reword(next(c.id for c in soul.inbox.pending() if "tabs" in c.content), "Use tabs.")
    soul.storage.settings.update(lambda now: with_field(now, "retention_days", 7))
    for _ in range(4):
        clock.advance(days=2)
        soul.upkeep.scan()
    assert {card.content for card in soul.inbox.pending()} == {RULE, "Use tabs."}
    rows = [
        tuple(row)
        for t in ("sources", "candidates", "remarks")
        for row in soul.storage.database.rows(f"SELECT * FROM {t}")
    ]
    assert "walrus" not in repr(rows)


def digest_of(*paths):
    """Of the code's names and constants, whatever its comments and layout."""
    trees = (ast.parse(path.read_bytes()) for path in paths)
    nodes = (node for tree in trees for node in ast.walk(tree))
    words = [
        repr(getattr(n, "value", "")) if isinstance(n, ast.Constant) else getattr(n, "id", "")
        for n in nodes
    ]
    return sha256("".join(words).encode()).hexdigest()[:8]


def test_the_versions_are_raised_with_the_code():
    """If a change alters what is found, raise its version. Then put the new digest here."""
    detection = sorted(Path(rules.__file__).parent.rglob("*.py"), key=Path.as_posix)
    weights = sha256(resource("detection_weights.json").read_text("utf-8").encode()).hexdigest()[:8]
    assert (rules.DETECTOR_VERSION, digest_of(*detection), weights) == (6, "887ab37f", "fb6cfd2b")
    masking = sorted(Path(secrets.__file__).parent.glob("*.py"))
    assert (secrets.MASKING_VERSION, digest_of(*masking)) == (3, "f2198709")
