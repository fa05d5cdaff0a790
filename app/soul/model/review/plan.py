"""Cuts the unread messages into batches, up to a budget."""

from collections.abc import Iterable
from typing import NamedTuple

from soul.model.base.messages import Message, Plural
from soul.model.base.text import estimate_tokens
from soul.model.review.instructions import USUAL_TOKENS
from soul.model.review.messages import Typed, compact

DEFAULT_BUDGET = 50_000
# With its instructions a batch stays under 16,000 characters, which every client shows whole.
BATCH_CHARACTERS, BATCH_TOKENS = 11_000, 4_500


class Plan(NamedTuple):
    batches: list[list[Typed]]
    tokens: int  # all that the model reads, the instructions too
    leaves_more: bool

    @property
    def messages(self) -> int:
        return sum(map(len, self.batches))

    @property
    def size(self) -> Message:
        return Plural(
            "{count} new message, about {tokens} tokens",
            "{count} new messages, about {tokens} tokens",
            self.messages,
            tokens=f"{round(self.tokens, -2):,}",
        )


def plan_batches(unread: Iterable[Typed], budget: int) -> Plan:
    """However small the budget, it takes one message."""
    batches: list[list[Typed]] = []
    total = characters = tokens = 0
    for n, message in enumerate(unread, 1):
        text = compact(message.to_json(n)) + ","
        cost = estimate_tokens(text)
        is_full = characters + len(text) > BATCH_CHARACTERS or tokens + cost > BATCH_TOKENS
        begins_batch = is_full or not batches
        added = cost + USUAL_TOKENS * begins_batch
        if batches and total + added > budget:
            return Plan(batches, total, leaves_more=True)
        if begins_batch:
            batches.append([])
            characters = tokens = 0
        batches[-1].append(message)
        total, characters, tokens = total + added, characters + len(text), tokens + cost
    return Plan(batches, total, leaves_more=False)
