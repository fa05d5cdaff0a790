"""What a forecast finds: what an agent sees, where a line stops, and the fixes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from soul.model.agents.instructions import SeenFile
from soul.model.agents.registry import agent_name
from soul.model.base.messages import Message
from soul.model.briefing.connect.connection import FileChange
from soul.model.briefing.connect.status import AgentStatus
from soul.model.briefing.prefix.sections import Prefix


@dataclass(frozen=True)
class Cut:
    offset: int  # of the first character that does not arrive
    message: Message


@dataclass(frozen=True)
class Fix:
    title: Message
    preview: Callable[[], tuple[FileChange, ...]] = field(compare=False, repr=False)
    apply: Callable[[], object] = field(compare=False, repr=False)
    connects: str | None = None  # such a fix is undone by disconnecting, the others by undo

    @cached_property
    def changes(self) -> tuple[FileChange, ...]:
        """Worked out when first asked for; raises `SoulError` for a file that cannot be edited."""
        return self.preview()


@dataclass(frozen=True)
class Problem:
    message: Message
    fix: Fix | None = None
    path: Path | None = None
    is_made_up_for: bool = False  # by the hook, so nothing is lost on this machine


Outcome = Literal["loaded", "partly_loaded", "not_loaded"]


@dataclass(frozen=True)
class Difference:
    """A file with which the last session did something other than the forecast says."""

    path: Path
    outcome: Outcome
    is_lost: bool = False  # no hook gave the missing lines either

    def message(self, agent: str) -> Message:
        values = {"agent": agent, "file": self.path.name}
        if self.outcome == "loaded":
            return Message(
                "{agent}'s last session here loaded {file}, though Soul did not expect it to.",
                **values,
            )
        if not self.is_lost:
            return Message(
                "{agent}'s last session here did not load all of {file}, but a hook gave the rest.",
                **values,
            )
        return Message(
            "{agent}'s last session here did not load all of {file}, though Soul expected it to. "
            "Check the options and variables that it was started with.",
            **values,
        )


@dataclass(frozen=True)
class SessionCheck:
    """How the forecast compares with the log of the agent's last session in the folder."""

    started: float
    differences: tuple[Difference, ...]

    def outcome(self, path: Path) -> Outcome | None:
        return next((found.outcome for found in self.differences if found.path == path), None)


@dataclass(frozen=True)
class Visibility:
    """What one agent has in front of it when a session starts in a folder."""

    status: AgentStatus
    version: str  # of the agent that this prediction was checked against
    files: tuple[SeenFile, ...]
    supplied: frozenset[Path]  # the files of which the hook gives all that the agent lacks
    prefix: Prefix  # what Soul gives it now, so nothing unless it is connected
    problems: tuple[Problem, ...]
    last_session: SessionCheck | None = None

    @property
    def agent(self) -> str:
        return self.status.agent

    @property
    def name(self) -> str:
        return self.status.name


Cause = Literal["not_connected", "shadowed", "cut", "ignored"]


@dataclass(frozen=True)
class Reach:
    """Whether one line gets to one agent."""

    agent: str
    connected: bool
    cause: Cause | None = None
    message: Message | None = None
    fix: Fix | None = None

    @property
    def name(self) -> str:
        return agent_name(self.agent)

    @property
    def arrives(self) -> bool:
        return self.cause is None


@dataclass(frozen=True)
class Miss:
    label: Message  # two or three words
    message: Message
    fix: Fix | None = None
    path: Path | None = None
    reason: Message | None = None  # where `message` also says what `label` does


@dataclass(frozen=True)
class Arrival:
    """Whether all of a project's memory gets to one agent."""

    agent: str
    tokens: int  # that a session starts with
    misses: tuple[Miss, ...] = ()

    @property
    def arrives(self) -> bool:
        return not self.misses
