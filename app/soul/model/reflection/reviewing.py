"""Has the endpoint's model answer a review's batches, in plain JSON and without tools."""

import json
import re
from collections.abc import Callable
from contextlib import suppress

from soul.model.agents.spec import USUAL_RESULT_CAP, Cap
from soul.model.base.arguments import parse_arguments
from soul.model.base.fences import FENCE_MARKS
from soul.model.base.messages import Message, SoulError
from soul.model.reflection.client import Client, ContextError
from soul.model.reflection.replies import ChatMessage
from soul.model.review.messages import compact
from soul.model.review.review import Batch, Review, Status
from soul.model.review.verdicts import ProposedRule

LONGEST_ANSWER = 4_096  # tokens
SMALLEST_ROOM = 3_500  # bytes of a batch, with its instructions
TRIES = 3
FORMAT = "Answer with a JSON array of such rules and nothing else."

OnProgress = Callable[[Status, Message | None], None]  # the message says why it waits

_NO_RULES = re.compile(r'\[]|\{"rules":\[]}')
_RULES_START = re.compile(r'\[\s*\{|\{\s*"rule"')


class _OutdatedError(Exception):
    """The review was stopped, or something in the batch was excluded or forgotten."""


class Reviewer:
    def __init__(self, review: Review, client: Client, model: str, on_progress: OnProgress) -> None:
        self._review = review
        self._client = client
        self._model = model
        self._on_progress = on_progress
        self._room = USUAL_RESULT_CAP

    def answer_all(self) -> None:
        """Answer every batch. A failure leaves the review open at the batch that failed."""
        while (
            not self._review.status().is_tidying
            and (batch := self._review.next_batch(self._room)).batch
        ):
            self._report(None)
            try:
                self._answer(batch.batch, batch)
            except ContextError:  # few servers say how large theirs is before they are asked
                if self._room.limit <= SMALLEST_ROOM:
                    raise
                self._room = Cap(max(SMALLEST_ROOM, self._room.limit * 2 // 3), self._room.unit)
            except _OutdatedError:
                if self._review.allowance(batch.batch) is None:  # a newer review is not this run's
                    return

    def _answer(self, number: int, batch: Batch) -> None:
        allowance, is_read = self._review.allowance(number), False

        def require_current() -> None:
            if allowance is None or self._review.allowance(number) != allowance:
                raise _OutdatedError

        chat: list[ChatMessage] = [
            {"role": "system", "content": f"{batch.instructions}\n{FORMAT}"},
            {"role": "user", "content": compact(batch.messages)},
        ]
        longest = LONGEST_ANSWER * self._room.limit // USUAL_RESULT_CAP.limit
        for _ in range(TRIES):
            reply = self._client.ask(chat, [], longest, self._report, require_current)
            require_current()
            try:
                rules = rules_in(reply.text)
            except SoulError as error:
                mistake = str(error)
            else:
                receipt = self._review.submit(number, rules, self._model)
                if not receipt.refused:
                    return
                is_read |= receipt.is_read
                mistake = " ".join(f"“{no.rule}”: {no.reason}" for no in receipt.refused)
            chat += [reply.as_message(), {"role": "user", "content": f"{mistake} {FORMAT}"}]
        if not is_read:
            raise SoulError(
                "Stopped after {count} faulty replies in a row from {model}. The last: {mistake}",
                count=TRIES,
                model=self._model,
                mistake=mistake,
            )

    def _report(self, why_it_waits: Message | None) -> None:
        self._on_progress(self._review.status(), why_it_waits)


def rules_in(text: str) -> list[ProposedRule]:
    """Read the rules in a reply, whatever prose, fence or object is around the array."""
    if _NO_RULES.fullmatch(re.sub(rf"(?:{FENCE_MARKS})\w*|\s", "", text)):
        return []
    if start := _RULES_START.search(text):
        with suppress(ValueError, RecursionError):
            found, _ = json.JSONDecoder().raw_decode(text, start.start())
            rules = found if isinstance(found, list) else [found]
            return [parse_arguments(ProposedRule, rule, lenient=True) for rule in rules]
    raise SoulError("The answer is not a JSON array.")
