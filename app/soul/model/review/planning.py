"""Chooses the messages of a review, and how many of them go into one batch."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from soul.model.agents.spec import USUAL_RESULT_CAP, Cap
from soul.model.base.messages import Message, Plural
from soul.model.base.text import estimate_tokens
from soul.model.review.instructions import LISTS_BYTES, TASK, USUAL_TOKENS
from soul.model.review.messages import ALLOWANCES, Typed, as_json, compact

MOST_PER_MESSAGE = 76  # tokens on average, which with the instructions stays under 90
FEWEST_AVERAGED = 50  # messages; a smaller review may have the room of that many
MESSAGES_PER_BATCH = 100  # as a guess, before the client is known


class ReviewPlan(NamedTuple):
    typed: list[Typed]  # each session in its own order, the newest session first
    allowance: int  # of a long message
    tokens: int  # all that the model reads, the instructions too
    leaves_more: bool

    @property
    def messages(self) -> int:
        return len(self.typed)

    @property
    def size(self) -> Message:
        return Plural(
            "{count} new message, about {tokens} tokens",
            "{count} new messages, about {tokens} tokens",
            self.messages,
            tokens=f"{round(self.tokens, -2):,}",
        )


def plan_review(newest_first: Iterable[Typed], budget: int) -> ReviewPlan:
    """Take the newest messages within a budget, and always at least one."""
    sessions: dict[str, list[Typed]] = {}
    total, count, earlier, leaves_more = 0, 0, None, False
    for typed in newest_first:
        total += estimate_tokens(compact(typed.to_json(count, ALLOWANCES[0], earlier)))
        if leaves_more := bool(count and total + _overhead(count + 1) > budget):
            break
        sessions.setdefault(typed.turn.session, []).insert(0, typed)
        count, earlier = count + 1, typed
    ordered = [typed for session in sessions.values() for typed in session]
    for allowance in ALLOWANCES:
        tokens = estimate_tokens(compact(as_json(dict(enumerate(ordered, 1)), allowance)))
        if tokens <= MOST_PER_MESSAGE * max(count, FEWEST_AVERAGED):
            break
    return ReviewPlan(ordered, allowance, tokens + _overhead(count) if count else 0, leaves_more)


def first_that_fit(waiting: Mapping[int, Typed], allowance: int, room: Cap) -> dict[int, Typed]:
    """Choose the messages of the next batch, which has at least one."""
    left = room.limit - room.measure(compact(TASK)) - LISTS_BYTES * share_of_lists(room)
    chosen: dict[int, Typed] = {}
    earlier = None
    for n, typed in waiting.items():
        left -= room.measure(compact(typed.to_json(n, allowance, earlier))) + 1
        if chosen and left < 0:
            break
        chosen[n] = earlier = typed
    return chosen


def share_of_lists(room: Cap) -> float:
    return min(1, room.limit / USUAL_RESULT_CAP.limit)


def _overhead(messages: int) -> int:
    return USUAL_TOKENS * -(-messages // MESSAGES_PER_BATCH)
