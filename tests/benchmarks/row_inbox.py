"""One change to a very large inbox, beside listing all of it."""

import random
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import median

from soul.model.inbox.candidate import Finding, Source
from soul.model.inbox.decisions import Acceptance
from soul.model.inbox.kinds import TypedRule
from soul.model.memory.destinations import ABOUT_YOU
from soul.model.memory.document import Document
from tests.benchmarks.harness import ratio_row

CARDS, ROUNDS = 20_000, 9
OPENINGS = ("Always run", "Never edit", "Always document", "Never rename", "Always test", "Keep")


def measure(bench):
    """In a process of its own, whose memory the other rows' children would be charged with."""
    with ProcessPoolExecutor(1) as pool:
        yield from pool.submit(measure_here, bench).result()


def measure_here(bench):
    rows = []
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefghilmnoprstu", k=7)) for _ in range(2000)]

    def new_rule():
        return f"{rng.choice(OPENINGS)} the {' '.join(rng.sample(words, 3))}."

    with bench.home("inbox").open() as soul:
        inbox = soul.inbox
        with soul.storage.database.transaction():
            for number in range(CARDS):
                source = Source("claude", "", number, str(number), str(number))
                kind = TypedRule("standing")
                inbox.collector.add(Finding(kind, new_rule(), ABOUT_YOU, "suggested", source))
        document = Document(soul.storage, soul.memory, soul.memory.about_you_file)

        def listing_after(change):
            """As the window reloads."""
            started = time.process_time()
            change()
            inbox.store.count_maybe()
            cards[:] = inbox.pending(tier="suggested")
            return (time.process_time() - started) * 1000

        def accept():
            inbox.decisions.accept([Acceptance.as_offered(cards[0])])

        def save():
            document.refresh()
            document.edit(f"{document.show()}- {new_rule()}\n")
            document.save()

        cards = []
        document.edit("".join(f"- {new_rule()}\n" for _ in range(30)))
        document.save()
        whole = listing_after(lambda: None)
        for name, change in (("Accepting a card", accept), ("Saving About You", save)):
            cost = median(listing_after(change) for _ in range(ROUNDS))
            title = f"{name} with {CARDS:,} cards, CPU"
            rows.append(
                ratio_row(title, cost, whole, most=0.05, unit="ms", against="to list them all")
            )
    return rows
