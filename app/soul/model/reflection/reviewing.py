"""Has the endpoint's model answer a review's batches, in plain JSON and without tools."""

from collections.abc import Callable

from soul.model.base.arguments import parse_arguments
from soul.model.base.messages import Message, SoulError
from soul.model.reflection.client import Client
from soul.model.reflection.replies import ChatMessage, parse_json
from soul.model.review.messages import compact
from soul.model.review.service import Batch, Review, Status
from soul.model.review.verdicts import Rule

LONGEST_ANSWER = 4_096  # tokens
TRIES = 3
FORMAT = "Answer with a JSON array of such rules and nothing else."

OnProgress = Callable[[Status, Message | None], None]  # the message says why it waits


def answer_batches(review: Review, client: Client, model: str, on_progress: OnProgress) -> None:
    """A failure leaves the review open at the batch that failed."""

    def answer(number: int, batch: Batch) -> None:
        chat: list[ChatMessage] = [
            {"role": "system", "content": f"{batch.instructions}\n{FORMAT}"},
            {"role": "user", "content": compact(batch.messages)},
        ]
        for tries_left in reversed(range(TRIES)):
            reply = client.ask(
                chat, [], LONGEST_ANSWER, lambda why: on_progress(review.status(), why)
            )
            if review.status().state != "open":  # it was stopped meanwhile
                return
            try:
                rules = rules_in(reply.text)
            except SoulError as error:
                mistake = str(error)
            else:
                receipt = review.submit(number, rules, model)
                if receipt.is_read:
                    return
                if not tries_left:  # it found nothing that it could show
                    review.submit(number, [], model)
                    return
                mistake = " ".join(refusal.reason for refusal in receipt.refused)
            chat += [reply.as_message(), {"role": "user", "content": f"{mistake} {FORMAT}"}]
        raise SoulError(
            "Stopped after {count} faulty replies in a row from {model}. The last: {mistake}",
            count=TRIES,
            model=model,
            mistake=mistake,
        )

    while (batch := review.next_batch()).batch:
        on_progress(review.status(), None)
        answer(batch.batch, batch)


def rules_in(text: str) -> list[Rule]:
    """Small models put prose, a code fence or an object around the array."""
    for opening, closing in ("{}", "[]"):
        match parse_json(text[text.find(opening) : text.rfind(closing) + 1]):
            case {"rule": _} as only if "[" not in text[: text.find("{")]:
                return [parse_arguments(Rule, only, lenient=True)]
            case {"rules": list(rules)} | list(rules):
                return [parse_arguments(Rule, rule, lenient=True) for rule in rules]
    raise SoulError("The answer is not a JSON array.")
