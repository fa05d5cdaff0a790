"""Opens a review, hands out its batches and takes the answers, from any process."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from soul.model.base.arguments import Json
from soul.model.base.messages import Message, Plural, SoulError
from soul.model.base.text import estimate_tokens
from soul.model.history.history import History
from soul.model.inbox.inbox import Inbox
from soul.model.projects.projects import Projects
from soul.model.review.instructions import USUAL_TOKENS, guesses_put_to_it, write_instructions
from soul.model.review.messages import DAY, Limits, Messages, Scope, Typed, compact
from soul.model.review.verdicts import ProposedRule, Refused, Taken, check, make_cards
from soul.model.storage.storage import Storage

OPEN_SECONDS = DAY  # a review that was left alone must not keep the history open to agents
MOST_COMPARED = 1500  # messages, for the clauses that recur
EVERYTHING = Scope()
DEFAULT_BUDGET = 50_000
# With its instructions a batch stays under 16,000 characters, which every client shows whole.
BATCH_CHARACTERS, BATCH_TOKENS = 11_000, 4_500


class ReviewPlan(NamedTuple):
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


def plan_batches(unread: Iterable[Typed], budget: int) -> ReviewPlan:
    """Split messages into batches within a budget, which always takes at least one."""
    batches: list[list[Typed]] = []
    total = characters = tokens = 0
    for n, message in enumerate(unread, 1):
        text = compact(message.to_json(n)) + ","
        cost = estimate_tokens(text)
        is_full = characters + len(text) > BATCH_CHARACTERS or tokens + cost > BATCH_TOKENS
        begins_batch = is_full or not batches
        added = cost + USUAL_TOKENS * begins_batch
        if batches and total + added > budget:
            return ReviewPlan(batches, total, leaves_more=True)
        if begins_batch:
            batches.append([])
            characters = tokens = 0
        batches[-1].append(message)
        total, characters, tokens = total + added, characters + len(text), tokens + cost
    return ReviewPlan(batches, total, leaves_more=False)


class Status(Struct, frozen=True):
    state: Literal["none", "open", "done"] = "none"
    scope: Scope = Scope()
    messages: int = 0
    read: int = 0
    rules: int = 0

    @property
    def remaining(self) -> int:
        return self.messages - self.read

    @property
    def progress(self) -> Message:
        return Message(
            "Messages read: {read} of {messages}. Rules found: {rules}.",
            read=self.read,
            messages=self.messages,
            rules=self.rules,
        )


class Batch(NamedTuple):
    batch: int | None  # None, with no messages, when there is nothing to read
    instructions: str
    messages: list[Json]
    remaining: int  # messages after these


class Submission(NamedTuple):
    taken: list[Taken]
    refused: list[Refused]
    is_read: bool  # False when every rule was refused, so that the batch comes again


class _Opened(Struct, frozen=True):
    project: str
    days: int
    at: float
    cards: frozenset[str] = frozenset()

    @property
    def scope(self) -> Scope:
        return Scope(Path(self.project) if self.project else None, self.days)


class Review:
    """Runs a review. It stores only turn ids, so forgetting and excluding still hold."""

    def __init__(
        self, storage: Storage, projects: Projects, history: History, inbox: Inbox
    ) -> None:
        self._database = storage.database
        self._clock = storage.clock
        self._projects = projects
        self._inbox = inbox
        self._messages = Messages(storage, projects, history)

    def plan(self, scope: Scope = EVERYTHING, budget: int = DEFAULT_BUDGET) -> ReviewPlan:
        """What a review would read. It opens none."""
        if scope.project:
            self._projects.require_watched(scope.project)
        unread = self._messages.unread(self._messages.limits(scope, self._clock()))
        return plan_batches(unread, budget)

    def start(self, scope: Scope, budget: int = DEFAULT_BUDGET) -> ReviewPlan:
        """Open a review in place of any other. Batch numbers go on, so late answers fit none."""
        plan = self.plan(scope, budget)
        with self._database.transaction():
            self.stop()
            last = self._database.fact("review batches") or 0
            self._database.execute_many(
                "INSERT INTO review_messages (turn, batch, start, end) VALUES (?, ?, ?, ?)",
                [
                    (typed.turn.id, batch, typed.start, typed.end)
                    for batch, messages in enumerate(plan.batches, last + 1)
                    for typed in messages
                ],
            )
            self._database.set_fact("review batches", last + len(plan.batches))
            if plan.batches:
                self._keep(_Opened(str(scope.project or ""), scope.days, self._clock()))
        return plan

    def stop(self) -> None:
        """Close the review. The cards stay, and the next one goes on with what is unread."""
        with self._database.transaction():
            self._database.execute("DELETE FROM review_messages")
            self._database.execute("DELETE FROM facts WHERE name = 'review'")

    def status(self) -> Status:
        if not (opened := self._opened()):
            return Status()
        sql = "SELECT count(*), coalesce(sum(done), 0) FROM review_messages"
        messages, read = self._database.rows(sql)[0]
        state: Literal["open", "done"] = "open" if read < messages else "done"
        return Status(state, opened.scope, messages, read, len(opened.cards))

    def next_batch(self) -> Batch:
        """Give the next batch, which is the same one until it is answered."""
        if not (opened := self._opened()):
            return Batch(None, "No review is open. Only the user can start one, in Soul.", [], 0)
        limits = self._limits(opened)
        while batch := self._database.value(
            "SELECT min(batch) FROM review_messages WHERE NOT done"
        ):
            if messages := self._messages.in_batch(limits, batch):
                others = islice(self._messages.latest(limits), MOST_COMPARED)
                sql = "SELECT count(*) FROM review_messages WHERE NOT done AND batch != ?"
                return Batch(
                    batch,
                    write_instructions(self._inbox, limits, messages, others),
                    [typed.to_json(n) for n, typed in messages.items()],
                    self._database.value(sql, (batch,)),
                )
            self._mark_read(batch, [])
        return Batch(None, "The review is done. The user decides on the rules in Soul.", [], 0)

    def allowance(self, batch: int) -> tuple[Limits, list[int]] | None:
        """What may be given of a batch now. Once it changes, text that was fetched is outdated."""
        try:
            limits = self._limits(self._opened_with(batch))
        except SoulError:
            return None
        return limits, list(self._messages.in_batch(limits, batch))

    def submit(self, batch: int, rules: Sequence[ProposedRule], reviewer: str) -> Submission:
        """Take a model's rules for a batch, which may be answered again to mend refusals."""
        messages = self._messages.in_batch(self._limits(self._opened_with(batch)), batch)
        checked = [check(rule, messages, reviewer) for rule in rules]
        refused = [refusal for _, refusals in checked for refusal in refusals]
        found = [findings for findings, _ in checked if findings]
        if rules and not found:
            return Submission([], refused, is_read=False)
        unmended = {
            quote.n
            for rule, (findings, _) in zip(rules, checked, strict=True)
            for quote in ([] if findings else rule.quotes)
        }
        guesses = {g.card for g in guesses_put_to_it(self._inbox, messages) if g.n not in unmended}
        self._inbox.identities.bring_up_to_date()
        with self._database.transaction():
            opened = self._opened_with(batch)  # it may have been stopped just now
            taken = make_cards(self._inbox, found)
            for candidate in guesses - {card.id for card in taken}:
                self._inbox.store.set_tier(candidate, "maybe")
                self._inbox.store.touch(candidate)
            self._mark_read(batch, list(messages.values()))
            new = {card.id for card in taken if card.tier in ("suggested", "maybe")}
            self._keep(replace(opened, cards=opened.cards | new))
        return Submission(taken, refused, is_read=True)

    def _mark_read(self, batch: int, messages: Sequence[Typed]) -> None:
        self._database.execute("UPDATE review_messages SET done = 1 WHERE batch = ?", (batch,))
        self._database.execute_many(
            "INSERT OR REPLACE INTO reviewed_turns VALUES (?, ?, ?)",
            [  # tokens of 0 have a turn looked at again, as more was typed since the plan
                (turn.id, end, turn.tokens if end == len(turn.prompt) else 0)
                for turn, _, end in messages
            ],
        )

    def _limits(self, opened: _Opened) -> Limits:
        return self._messages.limits(opened.scope, opened.at)

    def _opened(self) -> _Opened | None:
        stored = self._database.fact("review")
        opened = msgspec.json.decode(stored, type=_Opened) if stored else None
        return opened if opened and self._clock() < opened.at + OPEN_SECONDS else None

    def _opened_with(self, batch: int) -> _Opened:
        if not (opened := self._opened()):
            raise SoulError("No review is open.")
        if batch not in {
            row[0] for row in self._database.rows("SELECT batch FROM review_messages")
        }:
            raise SoulError("This review has no batch {batch}. Call review_next.", batch=batch)
        return opened

    def _keep(self, opened: _Opened) -> None:
        self._database.set_fact("review", msgspec.json.encode(opened).decode())
