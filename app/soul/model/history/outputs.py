"""Tool output is too bulky to store, so it is read from the original log on demand."""

from contextlib import suppress

from msgspec import Struct

from soul.model.agents.logs.reader import Log, LogError
from soul.model.agents.logs.transcript import Transcript
from soul.model.agents.registry import AGENTS
from soul.model.base.secrets import mask_secrets
from soul.model.history.records import TurnRecord

GONE = "Tool output is no longer available: the original log is gone or was rewritten."


class ToolOutput(Struct, frozen=True):
    call: str
    text: str


class _Passed(Exception):
    """The reader is beyond the turn."""


def tool_output(record: TurnRecord) -> list[ToolOutput] | None:
    """Masked. None when the log no longer has the turn."""
    turn, agent = record.turn, AGENTS.get(record.agent)
    if not turn.tools or agent is None:
        return []

    def stop_when_passed(transcript: Transcript) -> None:
        transcript.take()
        if transcript.outputs and transcript.cursor.open != turn.id:
            raise _Passed

    transcript = Transcript(agent.spec, deliver=stop_when_passed, output_of=turn.id)
    with suppress(_Passed, OSError, ValueError, LogError):
        agent.logs.read(Log(*turn.log, "", 0, 0), transcript)
    if not transcript.outputs and turn.id not in transcript.cursor.recent:
        return None
    return [ToolOutput(mask_secrets(call), mask_secrets(text)) for call, text in transcript.outputs]
