"""What the briefing hands to the window and the command line."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from soul.model.agents.registry import agent_name
from soul.model.agents.wiring.instructions import SeenFile
from soul.model.briefing.prefix import Prefix
from soul.model.storage.messages import Message

State = Literal[
    "not_found",
    "not_connected",
    "needs_trust",
    "switched_off",
    "connected",
    "dead_hook",
    "incomplete",
    "unreadable",
]
LABELS: dict[State, Message] = {
    "not_found": Message("Not found"),
    "not_connected": Message("Not connected"),
    "needs_trust": Message("Waiting for your trust"),
    "switched_off": Message("Hooks are switched off"),
    "connected": Message("Connected"),
    "dead_hook": Message("Needs repair"),
    "incomplete": Message("Needs repair"),
    "unreadable": Message("Settings unreadable"),
}


@dataclass(frozen=True)
class AgentStatus:
    agent: str
    state: State
    detail: Message | None = None
    last_delivery: float | None = None

    @property
    def name(self) -> str:
        return agent_name(self.agent)

    @property
    def label(self) -> Message:
        return LABELS[self.state]

    @property
    def wired(self) -> bool:
        """Whether there is something to disconnect."""
        return self.state not in ("not_found", "not_connected", "unreadable")

    @property
    def needs_repair(self) -> bool:
        return self.state in ("dead_hook", "incomplete")


@dataclass(frozen=True)
class FileChange:
    path: Path
    diff: str


@dataclass(frozen=True)
class Plan:
    """A preview. Applying it edits the files as they are by then, so nothing newer is lost."""

    agent: str
    action: Literal["connect", "disconnect"]
    changes: tuple[FileChange, ...]

    @property
    def title(self) -> Message:
        if self.action == "connect":
            return Message("Connect {agent}", agent=agent_name(self.agent))
        return Message("Disconnect {agent}", agent=agent_name(self.agent))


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


@dataclass(frozen=True)
class Sight:
    """What one agent has in front of it when a session starts in a folder."""

    status: AgentStatus
    version: str  # of the agent that this prediction was checked against
    files: tuple[SeenFile, ...]
    prefix: Prefix  # what Soul gives it now, so nothing unless it is connected
    problems: tuple[Problem, ...]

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
