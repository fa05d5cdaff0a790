"""A row of the turns table, which is also a line of an export: a masked turn and its summary."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from sqlite3 import Row

import msgspec
import zstandard
from msgspec import Struct

from soul.model.agents.logs.calls import Todo
from soul.model.base.messages import SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import estimate_tokens
from soul.model.history import summaries
from soul.model.history.recent import OWN_AGENT, without_output
from soul.model.history.turn_body import TurnBody, masked
from soul.model.history.turns import StoredTurn

LONGEST_INSIGHT = 50  # tokens
MOST_INSIGHTS = 5


_decode_body = msgspec.json.Decoder(TurnBody).decode


class TurnRecord(Struct, gc=False):
    agent: str
    project: str | None  # the id of the clone that it was in
    turn: TurnBody
    summary: str
    insights: list[str]
    tokens: int
    rewritten: bool = False

    @classmethod
    def of(cls, agent: str, project: str | None, turn: TurnBody) -> "TurnRecord":
        """Takes a masked copy, since the reader may go on adding to the turn."""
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
        """True only for a turn that was stored before the masking learnt of it."""
        summary = self.model_summary
        return masked(self.turn) != self.turn or mask_secrets(summary) != summary

    def rebuilt(self) -> "TurnRecord":
        """Masked and summarised afresh. A model's summary stays."""
        record = TurnRecord.of(self.agent, self.project, self.turn)
        if self.rewritten:
            record.rewrite(self.summary, self.insights)
        return record

    def stored(self, folder_of: Callable[[str], Path]) -> StoredTurn:
        """`folder_of` gives the project's folder for a clone's id."""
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
            failures=tuple(turn.failures),
            todos=tuple(Todo(todo.text, todo.status, todo.id) for todo in turn.todos),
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


def own_record(
    session: str,
    clone: str | None,
    now: float,
    task: str,
    replies: Sequence[str],
    tools: Mapping[str, int],
) -> TurnRecord:
    """The task is kept as the trigger, so that it never passes for something typed to an agent."""
    turn = TurnBody(os.urandom(6).hex(), session, 1, now, now, trigger=task)
    turn.replies, turn.tools, turn.finished = list(replies), dict(tools), True
    return TurnRecord.of(OWN_AGENT, clone, turn)
