"""Reads the start of a session's log, where some agents record the instructions they loaded."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from soul.model.agents.logs import jsonl
from soul.model.agents.logs.decoding import Decoder, seconds
from soul.model.agents.logs.transcript import Transcript
from soul.model.agents.spec import AgentSpec

MOST_ROWS = 100

Row = dict[str, Any]
_row: Decoder[Row] = Decoder(Row)


class Loaded(NamedTuple):
    """The instruction files that a log says were loaded when its session began."""

    text: str  # of the instruction files, joined
    has_global_files: bool = True  # False where the log leaves those and the agent's notes out


class LoadRecord(NamedTuple):
    """How one agent's log records the files that were loaded."""

    is_reply: Callable[[Row], bool]
    loaded: Callable[[list[Row]], Loaded | None]  # given the rows before the first reply


class SessionStart(NamedTuple):
    time: float
    loaded: Loaded
    rows: list[Row]

    @property
    def all_text(self) -> str:
        """Everything that was logged before the first reply, so what hooks gave too."""
        return "\n".join(_strings(self.rows))


def session_start(path: str, spec: AgentSpec, record: LoadRecord) -> SessionStart | None:
    """Read how a session began. None if its log has no reply yet, or does not say."""
    rows: list[Row] = []
    for row in islice(jsonl.records(path, _row, Transcript(spec)), MOST_ROWS):
        if record.is_reply(row):
            time = min(filter(None, (seconds(one.get("timestamp")) for one in rows)), default=0)
            loaded = record.loaded(rows)
            return SessionStart(time, loaded, rows) if loaded and time else None
        rows.append(row)
    return None


def _strings(rows: list[Row]) -> Iterator[str]:
    pending: list[Any] = [*rows]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
