"""Opens a review, hands out its batches and takes the answers, from any process."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from soul.model.agents.spec import USUAL_RESULT_CAP, Cap
from soul.model.base.arguments import Json
from soul.model.base.messages import Message, SoulError
from soul.model.history.history import History
from soul.model.inbox.inbox import Inbox
from soul.model.projects.projects import Projects
from soul.model.review.instructions import (
    cards_put_to_it,
    guesses_put_to_it,
    write_instructions,
)
from soul.model.review.messages import (
    ALLOWANCES,
    DAY,
    Limits,
    Messages,
    Scope,
    Typed,
    as_json,
    compact,
)
from soul.model.review.planning import ReviewPlan, first_that_fit, plan_review, share_of_lists
from soul.model.review.tidy.proposals import ProposedEdit
from soul.model.review.tidy.task import TIDY_TASK
from soul.model.review.tidy.tidy import Progress, Tidy
from soul.model.review.verdicts import ProposedRule, Refused, Taken, check, make_cards
from soul.model.storage.database.connection import IN_LIST
from soul.model.storage.storage import Storage

OPEN_SECONDS = DAY  # a review that was left alone must not keep the history open to agents
MOST_COMPARED = 1500  # messages, for the clauses that recur
EVERYTHING = Scope()
DEFAULT_BUDGET = 50_000
WAITING = 0  # the batch of a message that has not been handed out
FIRST_UNREAD = "SELECT batch FROM review_messages WHERE NOT done ORDER BY NOT batch, n LIMIT 1"
DONE = "The review is done. The user decides on the cards in Soul."


class Status(Struct, frozen=True):
    state: Literal["none", "open", "done"] = "none"
    scope: Scope = Scope()
    messages: int = 0
    read: int = 0
    rules: int = 0
    is_tidying: bool = False  # then it counts lines and edits

    @property
    def remaining(self) -> int:
        return self.messages - self.read

    def is_open_for(self, *, tidying: bool) -> bool:
        return self.state == "open" and self.is_tidying == tidying

    @property
    def progress(self) -> Message:
        if self.is_tidying:
            values = {"read": self.read, "lines": self.messages, "edits": self.rules}
            return Message("Lines read: {read} of {lines}. Edits proposed: {edits}.", **values)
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
    remaining: int  # messages, or lines of files, after these
    files: list[Json] | None = None  # in place of messages, when tidying

    def to_json(self) -> Json:
        content = {"messages": self.messages} if self.files is None else {"files": self.files}
        return {
            "batch": self.batch,
            "instructions": self.instructions,
            **content,
            "remaining": self.remaining,
        }


class Submission(NamedTuple):
    taken: list[Taken]
    refused: list[Refused]
    is_read: bool  # False when every rule was refused, so that the batch comes again


class _Opened(Struct, frozen=True):
    project: str
    days: int
    at: float
    cards: frozenset[str] = frozenset()
    by_agent: bool = False  # then it is only for agents in its project
    allowance: int = ALLOWANCES[0]
    tidying: Progress | None = None

    @property
    def scope(self) -> Scope:
        return Scope(Path(self.project) if self.project else None, self.days)


class Review:
    """Runs a review. It stores only turn ids, so forgetting and excluding still hold."""

    def __init__(
        self,
        storage: Storage,
        projects: Projects,
        history: History,
        inbox: Inbox,
        tidy: Callable[[], Tidy],
    ) -> None:
        self._tidy = tidy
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
        return plan_review(unread, budget)

    def start(
        self, scope: Scope, budget: int = DEFAULT_BUDGET, *, by_agent: bool = False
    ) -> ReviewPlan:
        """Open a review in place of any other. Batch numbers go on, so late answers fit none."""
        plan = self.plan(scope, budget)
        with self._database.transaction():
            self.stop()
            self._database.execute_many(
                "INSERT INTO review_messages (turn, batch, start, end) VALUES (?, ?, ?, ?)",
                [(typed.turn.id, WAITING, typed.start, typed.end) for typed in plan.typed],
            )
            if plan.messages:
                opened = _Opened(str(scope.project or ""), scope.days, self._clock())
                self._keep(replace(opened, by_agent=by_agent, allowance=plan.allowance))
        return plan

    def start_tidying(self, project: Path, *, by_agent: bool = False) -> None:
        """Open a review of a project's memory files, in place of any other."""
        root = self._projects.main_of(project)
        self._projects.require_watched(root)
        progress = self._tidy().begin(root)
        with self._database.transaction():
            self.stop()
            self._keep(_Opened(str(root), 0, self._clock(), by_agent=by_agent, tidying=progress))

    def start_for_agent(self, project: Path, *, tidy: bool) -> Status:
        """Open a review of an agent's own project, unless the open one covers that."""
        status, root = self.status(), self._projects.main_of(project)
        if not (status.is_open_for(tidying=tidy) and status.scope.project in (None, root)):
            if tidy:
                self.start_tidying(root, by_agent=True)
            else:
                self.start(Scope(root), by_agent=True)
        return self.status()

    def require_access(self, project: Path | None) -> None:
        """Raise if the open review is not for an agent that works in this project."""
        opened = self._opened()
        is_bound = opened and (opened.by_agent or opened.tidying)
        if (
            opened
            and is_bound
            and opened.scope.project != (project and self._projects.main_of(project))
        ):
            raise SoulError("The open review is of another project. Call review_start.")

    def stop(self) -> None:
        """Close the review. The cards stay, and the next one goes on with what is unread."""
        with self._database.transaction():
            self._database.execute("DELETE FROM review_messages")
            self._database.execute("DELETE FROM facts WHERE name = 'review'")

    def status(self) -> Status:
        if not (opened := self._opened()):
            return Status()
        sql = "SELECT count(*), coalesce(sum(done), 0) FROM review_messages"
        progress = opened.tidying
        messages, read = (
            (progress.lines, progress.read) if progress else self._database.rows(sql)[0]
        )
        state: Literal["open", "done"] = "open" if read < messages else "done"
        return Status(state, opened.scope, messages, read, len(opened.cards), bool(progress))

    def next_batch(self, room: Cap = USUAL_RESULT_CAP) -> Batch:
        """Give the next batch, the same one until it is answered or `room` is too small for it."""
        if not (opened := self._opened()):
            return Batch(
                None, "No review is open. If the user asked for one, call review_start.", [], 0
            )
        if opened.tidying:
            return self._next_files(opened, opened.tidying, room)
        limits = self._limits(opened)
        while (batch := self._database.value(FIRST_UNREAD)) is not None:
            waiting = self._messages.in_batch(limits, batch)
            if not (messages := first_that_fit(waiting, opened.allowance, room)):
                self._mark_read(batch, [])
                continue
            if batch == WAITING or len(messages) < len(waiting):
                batch = self._hand_out(batch, messages)
            others = islice(self._messages.latest(limits), MOST_COMPARED)
            told = write_instructions(self._inbox, limits, messages, others, share_of_lists(room))
            sql = "SELECT count(*) FROM review_messages WHERE NOT done AND batch != ?"
            return Batch(
                batch,
                told,
                as_json(messages, opened.allowance),
                self._database.value(sql, (batch,)),
            )
        return Batch(None, DONE, [], 0)

    def submit_edits(self, batch: int, edits: Sequence[ProposedEdit], reviewer: str) -> Submission:
        """Take a model's edits. They may be about any file of the review."""
        opened = self._opened_with(batch)
        if not (opened.tidying and (root := opened.scope.project)):
            raise SoulError("This review is of messages, and takes rules.")
        self._projects.require_watched(root)
        taken, refused = self._tidy().take(root, opened.tidying, edits, reviewer, opened.cards)
        is_read = bool(taken) or not edits
        with self._database.transaction():
            opened = self._opened_with(batch)
            progress = opened.tidying and (
                opened.tidying.answered(batch) if is_read else opened.tidying
            )
            self._keep(
                replace(opened, tidying=progress, cards=opened.cards | {card.id for card in taken})
            )
        return Submission(taken, refused, is_read)

    def allowance(self, batch: int) -> tuple[Limits, list[int]] | None:
        """What may be given of a batch now. Once it changes, text that was fetched is outdated."""
        try:
            limits = self._limits(self._opened_with(batch))
        except SoulError:
            return None
        return limits, list(self._messages.in_batch(limits, batch))

    def submit(self, batch: int, rules: Sequence[ProposedRule], reviewer: str) -> Submission:
        """Take a model's rules for a batch, which may be answered again to mend refusals."""
        if (opened := self._opened_with(batch)).tidying:
            raise SoulError("This review is of files, and takes edits.")
        messages = self._messages.in_batch(limits := self._limits(opened), batch)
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
        listed = {card.id for card in cards_put_to_it(self._inbox, limits)}
        named = [
            rule.card * (rule.card in listed)
            for rule, (kept, _) in zip(rules, checked, strict=True)
            if kept
        ]
        self._inbox.identities.bring_up_to_date()
        with self._database.transaction():
            opened = self._opened_with(batch)  # it may have been stopped just now
            taken = make_cards(self._inbox, found, named)
            for candidate in guesses - {card.id for card in taken}:
                self._inbox.store.set_tier(candidate, "maybe")
                self._inbox.store.touch(candidate)
            self._mark_read(batch, list(messages.values()))
            new = {card.id for card in taken if card.tier in ("suggested", "maybe")}
            self._keep(replace(opened, cards=opened.cards | new))
        return Submission(taken, refused, is_read=True)

    def _hand_out(self, batch: int, messages: Iterable[int]) -> int:
        """Give these messages of a batch a new number. The others wait."""
        with self._database.transaction():
            number = self._new_number()
            self._database.execute(
                f"UPDATE review_messages SET batch = iif(n {IN_LIST}, ?, ?) "
                "WHERE batch = ? AND NOT done",
                (compact([*messages]), number, WAITING, batch),
            )
        return number

    def _next_files(self, opened: _Opened, progress: Progress, room: Cap) -> Batch:
        root = Path(opened.project)
        self._projects.require_watched(root)
        files, reach = self._tidy().batch(root, progress, room)
        with self._database.transaction():
            progress = (
                progress.handed_out(reach, self._new_number) if files else progress.finished()
            )
            self._keep(replace(self._opened() or opened, tidying=progress))
        if not files:
            return Batch(None, DONE, [], 0, [])
        return Batch(progress.batches[-1], TIDY_TASK, [], progress.lines - reach, files)

    def _new_number(self) -> int:
        number: int = (self._database.fact("review batches") or 0) + 1
        self._database.set_fact("review batches", number)
        return number

    def _mark_read(self, batch: int, messages: Sequence[Typed]) -> None:
        self._database.execute("UPDATE review_messages SET done = 1 WHERE batch = ?", (batch,))
        self._database.execute_many(
            "INSERT OR REPLACE INTO reviewed_turns VALUES (?, ?, ?)",
            [  # tokens of 0 have a turn looked at again, as more was typed since the plan
                (turn.id, end, turn.tokens if end == len(turn.prompt) else 0)
                for turn, _, end, _ in messages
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
        given = {row[0] for row in self._database.rows("SELECT batch FROM review_messages")}
        if batch not in (opened.tidying.batches if opened.tidying else given - {WAITING}):
            raise SoulError("This review has no batch {batch}. Call review_next.", batch=batch)
        return opened

    def _keep(self, opened: _Opened) -> None:
        self._database.set_fact("review", msgspec.json.encode(opened).decode())
