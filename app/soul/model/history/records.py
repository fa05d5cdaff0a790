"""A row of the turns table, which is also a line of an export: a masked turn and its summary."""

from collections.abc import Callable, Sequence
from pathlib import Path
from sqlite3 import Row

import msgspec
import zstandard
from msgspec import Struct

from soul.model.agents.logs.transcript import Turn
from soul.model.base.messages import SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import estimate_tokens, shortened
from soul.model.history import summaries
from soul.model.history.recent import without_output
from soul.model.history.turns import StoredTurn

LONGEST_COMMAND, KEPT_END = 500, 150
LONGEST_FAILURE = 400
LONGEST_INSIGHT = 50  # tokens
MOST_INSIGHTS = 5


_decode_body = msgspec.json.Decoder(Turn).decode


def masked(turn: Turn) -> Turn:
    """Copy a turn, masked and then shortened, so that no half of a key is left."""
    texts = [*turn.typed, *turn.replies, *turn.commands, *turn.failures, *turn.queued, *turn.files]
    texts += turn.not_run
    texts += [todo.text for todo in turn.todos] + [call.subject for call in turn.calls.values()]
    whole = "\n".join([*texts, turn.trigger])  # one look at all of it is usually enough
    mask = str if mask_secrets(whole) == whole else mask_secrets
    cut = [_both_ends(mask(command)) for command in turn.commands]
    commands, steps = list(dict.fromkeys(cut)), list(turn.steps)
    if len(commands) < len(cut):
        steps = [(kind, at if kind == "wrote" else commands.index(cut[at])) for kind, at in steps]
    return msgspec.structs.replace(
        turn,
        # A reader cannot see that text is a repeat once the first copy has been masked.
        typed=list(dict.fromkeys(map(mask, turn.typed))),
        replies=_without_echoes(list(map(mask, turn.replies))),
        commands=commands,
        steps=steps,
        not_run=[_both_ends(mask(command)) for command in turn.not_run],
        failures=list(dict.fromkeys(shortened(mask(f), LONGEST_FAILURE) for f in turn.failures)),
        trigger=mask(turn.trigger),
        queued=list(map(mask, turn.queued)),
        files=list(map(mask, turn.files)),
        todos=[msgspec.structs.replace(todo, text=mask(todo.text)) for todo in turn.todos],
        tools=dict(turn.tools),
        calls={
            call_id: msgspec.structs.replace(call, subject=_both_ends(mask(call.subject)))
            for call_id, call in turn.calls.items()
        },
    )


def _both_ends(command: str) -> str:
    # A commit's signature comes last. An end that the reader has cut may be half of a key.
    if len(command) <= LONGEST_COMMAND or command.endswith("…"):
        return shortened(command, LONGEST_COMMAND)
    return shortened(command, LONGEST_COMMAND - KEPT_END) + command[-KEPT_END:]


def _without_echoes(replies: list[str]) -> list[str]:
    return [reply for at, reply in enumerate(replies) if not at or reply != replies[at - 1]]


class TurnRecord(Struct, gc=False):
    agent: str
    project: str | None  # the id of the clone that it was in
    turn: Turn
    summary: str
    insights: list[str]
    tokens: int
    rewritten: bool = False

    @classmethod
    def of(cls, agent: str, project: str | None, turn: Turn) -> "TurnRecord":
        """Make a record from a masked copy, since the reader may go on adding to the turn."""
        turn = masked(turn)
        text = [*turn.typed, *turn.replies, *turn.files, *turn.commands, *turn.failures]
        tokens = estimate_tokens("\n".join(text))
        return cls(
            agent, project, turn, summaries.summarise(turn), summaries.insights(turn), tokens
        )

    @classmethod
    def from_row(cls, row: Row) -> "TurnRecord":
        try:
            turn = _decode_body(zstandard.decompress(row["body"]))
        except (zstandard.ZstdError, ValueError) as error:
            raise SoulError("Turn {id} is damaged in Soul's database.", id=row["id"]) from error
        insights = row["insights"].splitlines()
        summary, rewritten = row["summary"], bool(row["rewritten"])
        return cls(row["agent"], row["project"], turn, summary, insights, row["tokens"], rewritten)

    @property
    def model_summary(self) -> str:
        return "\n".join([self.summary, *self.insights]) if self.rewritten else ""

    def rewrite(self, summary: str, insights: Sequence[str]) -> None:
        """Take a model's words in place of the extracted ones."""
        lines = (summaries.clip(mask_secrets(line), LONGEST_INSIGHT) for line in insights)
        self.summary = summaries.clip(mask_secrets(summary), summaries.LONGEST_SUMMARY)
        self.insights = list(filter(None, lines))[:MOST_INSIGHTS]
        self.rewritten = True

    @property
    def holds_a_secret(self) -> bool:
        """Whether the turn was stored before the masking learnt of a secret in it."""
        summary = self.model_summary
        return masked(self.turn) != self.turn or mask_secrets(summary) != summary

    def rebuilt(self) -> "TurnRecord":
        """Mask and summarise the turn afresh. A model's summary stays."""
        record = TurnRecord.of(self.agent, self.project, self.turn)
        if self.rewritten:
            record.rewrite(self.summary, self.insights)
        return record

    def stored(self, folder_of: Callable[[str], Path]) -> StoredTurn:
        """Make a `StoredTurn`. `folder_of` gives the project's folder for a clone's id."""
        turn = self.turn
        return StoredTurn(
            id=turn.id,
            agent=self.agent,
            session=turn.session,
            number=turn.number,
            project=self.project and str(folder_of(self.project)),
            prompt="\n\n".join(turn.typed),
            request=next(iter(turn.typed), ""),
            replies=tuple(turn.replies),
            files_written=tuple(turn.files),
            commands=tuple(turn.commands),
            not_run=tuple(turn.not_run),
            steps=tuple(turn.steps),
            failures=tuple(turn.failures),
            todos=tuple(turn.todos),
            started=turn.started,
            ended=turn.ended,
            finished=turn.finished,
            failed=turn.failed,
            headless=turn.headless,
            summary=without_output(self.summary),
            insights=tuple(map(without_output, self.insights)),
            tokens=self.tokens,
            tools=turn.tools,
            trigger=turn.trigger,
            interrupted=turn.interrupted,
            cwd=turn.cwd,
        )
