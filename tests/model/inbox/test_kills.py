"""Saving and accepting, killed at random moments."""

import random
import subprocess
import sys
import time

import pytest

from soul.model.inbox.candidate import Finding, Source
from soul.model.inbox.kinds import TurnResult
from soul.model.memory.destinations import ABOUT_YOU

KILLS = 40
SAVING = """
path = soul.memory.about_you_file
document = Document(soul.storage, soul.memory, path)
for letter in cycle("ab"):
    document.text = (letter * 99 + "\\n") * 2000
    document.save()
    print(flush=True)
"""
ACCEPTING = """
for card in soul.inbox.pending():
    soul.inbox.decisions.accept([Acceptance(card, f"Saved {card.content}", card.destination)])
    if int(card.content) % 3 == 0:
        soul.memory.undo()
    print(flush=True)
"""
PREAMBLE = """
from itertools import cycle
from soul.model.core import Soul
from soul.model.inbox.decisions import Acceptance
from soul.model.memory.document import Document
from soul.model.base.locations import Locations
soul = Soul(Locations.detect())
"""

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="kills are not instant there")


def kills(script):
    """Each kill comes after the first round of work, so that it lands in the middle of one."""
    rng = random.Random(1)
    for _ in range(KILLS):
        with subprocess.Popen(
            [sys.executable, "-c", PREAMBLE + script], stdout=subprocess.PIPE
        ) as process:
            assert process.stdout.readline()
            time.sleep(rng.uniform(0, 0.02))
            process.kill()
        yield


def test_a_killed_save_leaves_the_old_file_or_the_new(soul):
    whole = [(letter * 99 + "\n") * 2000 for letter in "ab"]
    for _ in kills(SAVING):
        assert soul.memory.about_you_file.read_text() in whole
        assert len(list(soul.storage.memory_folder.iterdir())) <= 2


def test_a_killed_accept_or_undo_leaves_each_candidate_pending_or_saved_once(soul):
    numbers = [str(number) for number in range(1000)]
    with soul.storage.database.transaction():
        for number in numbers:
            source = Source("claude", "", 0)
            soul.inbox.collector.add(
                Finding(TurnResult(), number, ABOUT_YOU, "suggested", source, identity=number)
            )
    for _ in kills(ACCEPTING):
        soul.memory.journal.recover()
        pending = [stored.candidate.content for stored in soul.inbox.store.open("suggested")]
        saved = (
            soul.storage.files.read(soul.memory.about_you_file).text.replace("- Saved", "").split()
        )
        assert sorted(pending + saved, key=int) == numbers
    assert saved
