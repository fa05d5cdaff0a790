"""A turn in the form that is stored: masked, summarised and packed."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from sqlite3 import Row

import msgspec
import zstandard

from soul.model.agents.logs.calls import Todo
from soul.model.agents.logs.transcript import Turn
from soul.model.base.messages import SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import estimate_tokens, shortened
from soul.model.history import summaries
from soul.model.history.recent import OWN_AGENT
from soul.model.history.turns import StoredTurn

LONGEST_COMMAND = 500
LONGEST_FAILURE = 400
LONGEST_INSIGHT = 50  # tokens
MOST_INSIGHTS = 5

_decode_turn = msgspec.json.Decoder(Turn).decode


class Snapshot(msgspec.Struct, gc=False):
    agent: str
    project: str | None
    turn: Turn
    summary: str
    insights: list[str]
    tokens: int
    rewritten: bool = False

    @classmethod
    def of(cls, agent: str, project: str | None, turn: Turn) -> "Snapshot":
        """Takes a masked copy, since the reader may go on adding to the turn."""
        turn = masked(turn)
        text = [*turn.typed, *turn.replies, *turn.files, *turn.commands, *turn.failures]
        tokens = estimate_tokens("\n".join(text))
        return cls(
            agent, project, turn, summaries.summarise(turn), summaries.insights(turn), tokens
        )

    @classmethod
    def from_row(cls, row: Row) -> "Snapshot":
        try:
            turn = _decode_turn(zstandard.decompress(row["body"]))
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

    def stored(self) -> StoredTurn:
        turn = self.turn
        return StoredTurn(
            id=turn.id,
            agent=self.agent,
            session=turn.session,
            number=turn.number,
            project=self.project,
            prompt="\n\n".join(turn.typed),
            replies=tuple(turn.replies),
            files_written=tuple(turn.files),
            commands=tuple(turn.commands),
            failures=tuple(turn.failures),
            todos=tuple(turn.todos),
            started=turn.started,
            ended=turn.ended,
            finished=turn.finished,
            failed=turn.failed,
            headless=turn.headless,
            summary=self.summary,
            insights=tuple(self.insights),
            tokens=self.tokens,
            tools=turn.tools,
            trigger=turn.trigger,
            interrupted=turn.interrupted,
            cwd=turn.cwd,
        )


def own_snapshot(
    session: str,
    project: Path | str | None,
    now: float,
    task: str,
    replies: Sequence[str],
    tools: Mapping[str, int],
) -> Snapshot:
    """The task is kept as the trigger, so that it never passes for something typed to an agent."""
    turn = Turn(os.urandom(6).hex(), session, 1, now, now, trigger=mask_secrets(task))
    turn.replies, turn.tools, turn.finished = list(replies), dict(tools), True
    return Snapshot.of(OWN_AGENT, None if project is None else str(project), turn)


def masked(turn: Turn) -> Turn:
    """A copy with no secrets. Text is cut only after masking, so that no half of a key is left."""
    texts = [*turn.typed, *turn.replies, *turn.commands, *turn.failures, *turn.queued, *turn.files]
    texts += [todo.text for todo in turn.todos] + [call.subject for call in turn.calls.values()]
    whole = "\n".join(texts)  # one look at all of it is much quicker, and usually enough
    mask = str if mask_secrets(whole) == whole else mask_secrets
    return msgspec.structs.replace(
        turn,
        # A reader cannot see that text is a repeat once the first copy has been masked.
        typed=list(dict.fromkeys(map(mask, turn.typed))),
        replies=_without_echoes(list(map(mask, turn.replies))),
        commands=list(dict.fromkeys(shortened(mask(c), LONGEST_COMMAND) for c in turn.commands)),
        failures=list(dict.fromkeys(shortened(mask(f), LONGEST_FAILURE) for f in turn.failures)),
        queued=list(map(mask, turn.queued)),
        files=list(map(mask, turn.files)),
        todos=[Todo(mask(todo.text), todo.status, todo.id) for todo in turn.todos],
        tools=dict(turn.tools),
        calls={
            call_id: msgspec.structs.replace(
                call, subject=shortened(mask(call.subject), LONGEST_COMMAND)
            )
            for call_id, call in turn.calls.items()
        },
    )


def _without_echoes(replies: list[str]) -> list[str]:
    return [reply for at, reply in enumerate(replies) if not at or reply != replies[at - 1]]
