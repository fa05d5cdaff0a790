"""What a front end is told about a reflection."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from soul.model.base.messages import Message
from soul.model.storage.settings import ReflectionSettings

DEFAULT_TASK = "find what I keep correcting and tidy my inbox"

Ending = Literal["done", "limit", "cancelled", "failed"]


class Preset(Struct, frozen=True):
    label: Message
    rounds: int
    tokens: int

    def applied_to(self, settings: ReflectionSettings) -> ReflectionSettings:
        return replace(settings, max_thinking_rounds=self.rounds, thinking_token_budget=self.tokens)


PRESETS = {
    "simple": Preset(Message("Simple"), 3, 5_000),
    "standard": Preset(Message("Standard"), 5, 10_000),
    "complex": Preset(Message("Complex"), 7, 15_000),
    "research": Preset(Message("Research"), 10, 20_000),
}


class Progress(Struct, frozen=True):
    phase: Literal["thinking", "acting"] = "thinking"
    rounds: int = 0
    recalls: int = 0
    tokens: int = 0  # sent and received, in both phases
    focus: str = ""  # the model's words, to be shown as plain text
    waiting: Message | None = None  # why nothing moves, between two tries of a request


class ReflectionEdit(Struct, frozen=True):
    kind: Literal["proposed", "reworded", "demoted", "summarised"]
    id: str  # of the candidate, or of the turn for "summarised"
    description: Message


class Outcome(Struct, frozen=True):
    """How a run ended. The changes that it had made by then stay."""

    ending: Ending
    message: Message  # how it ended, with the cause of a failure
    answer: str  # the model's words, to be shown as plain text
    cited: tuple[str, ...]  # ids of the turns that the answer names
    changes: tuple[ReflectionEdit, ...]
    progress: Progress
    turn: str | None  # the id under which the run is kept in History, if the model said anything


class CancelledError(Exception):
    """The person stopped the run."""
