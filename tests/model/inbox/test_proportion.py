"""Work grows with the change. It is counted here, in SQLite's steps and in comparisons."""

import random
from contextlib import suppress

import pytest

from soul.model.base.messages import SoulError
from soul.model.core import Soul
from soul.model.inbox.candidate import Finding, Source
from soul.model.inbox.comparison import Comparison
from soul.model.inbox.decisions import Acceptance
from soul.model.inbox.kinds import Proposal
from soul.model.memory.destinations import ABOUT_YOU
from tests.model.briefing.helpers import write
from tests.support.logs import ClaudeLog

RULES_SAID = (
    "Never commit without running the tests. Always use pnpm. In this repo, never edit "
    "generated files. don't add comments"
)
LINES = [
    *("Always use pnpm.", "Always use npm.", "Never commit unless I ask.", "Always use tabs."),
    *("Never use tabs.", "Always answer in French.", "In this repo, always run make lint."),
]


def steps_of(soul, work):
    steps = []
    soul.storage.database._connection().set_progress_handler(lambda: steps.append(1), 20)
    work()
    soul.storage.database._connection().set_progress_handler(None, 0)
    return len(steps)


def steps_to_examine_new_logs(soul):
    soul.history.scanner.work_off(soul.history.scanner.backlog())
    return steps_of(soul, soul.inbox.examiner.examine_next)


def test_a_rule_costs_the_same_however_often_it_was_said(soul, home, project):
    def cost_of_saying_it(times):
        for number in range(times):
            ClaudeLog(home, project).turn(f"Fix ticket {number}. {RULES_SAID}")
        return steps_to_examine_new_logs(soul)

    cost_of_saying_it(5)
    early = cost_of_saying_it(10)
    cost_of_saying_it(300)
    assert cost_of_saying_it(10) < 1.5 * early
    assert {card.times_said for card in soul.inbox.pending()} == {325}


@pytest.fixture
def compared(soul, monkeypatch):
    """Fills the inbox, and gives the ids that are compared with memory from then on."""
    with soul.storage.database.transaction():
        for number in range(1000):
            source = Source("claude", "", number)
            line = f"Always deploy service{number} first."
            soul.inbox.collector.add(Finding(Proposal(), line, ABOUT_YOU, "suggested", source))
    assert len(soul.inbox.pending()) == 1000
    ids, card_for = [], Comparison.card_for

    def counting(self, stored, gist):
        ids.append(stored.candidate.id)
        return card_for(self, stored, gist)

    monkeypatch.setattr(Comparison, "card_for", counting)
    return ids


def test_accepting_one_card_or_saving_one_line_leaves_the_others_alone(soul, compared):
    first, second, *_ = soul.inbox.pending()
    soul.inbox.decisions.accept([Acceptance.as_offered(first)])
    assert steps_of(soul, lambda: soul.inbox.pending(tier="suggested")) < 100
    with soul.memory.about_you_file.open("a") as file:
        file.write(f"- Be kind.\n- {second.content}\n")
    assert (len(soul.inbox.pending()), compared) == (998, [second.id])


@pytest.mark.parametrize("seed", range(8))
def test_a_kept_listing_is_always_what_a_fresh_one_would_be(seed, soul, home, project, blog, clock):
    rng = random.Random(seed)
    files = [*soul.memory.places.personal_files(), project / "AGENTS.md", blog / "CLAUDE.md"]
    sessions = []

    def say(other):
        clock.advance(minutes=1)
        log = ClaudeLog(home, rng.choice([project, blog]), start=clock()).turn(rng.choice(LINES))
        sessions.append(log.session)
        clock.advance(minutes=1)
        other.upkeep.scan()

    def accept(other):
        for card in other.inbox.pending()[:1]:
            other.inbox.decisions.accept([Acceptance.as_offered(card)])

    def edit(_):
        write(
            rng.choice(files),
            "".join(f"- {line}\n" for line in rng.sample(LINES, rng.randint(0, 2))),
        )

    def dismiss(other):
        for card in other.inbox.pending()[-1:]:
            other.inbox.decisions.dismiss([card])

    def undo(other):
        with suppress(SoulError):
            other.memory.undo()

    def forget(other):
        other.upkeep.forget(session=rng.choice(sessions or ["none"]))

    for _ in range(40):
        with Soul(soul.storage.locations, clock) as other:
            rng.choice([say, say, say, edit, edit, accept, dismiss, undo, forget])(other)
        with Soul(soul.storage.locations, clock) as fresh:
            assert soul.inbox.pending() == fresh.inbox.pending()
