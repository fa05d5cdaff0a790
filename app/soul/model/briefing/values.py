"""What the briefing hands to the window and the command line."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from soul.model.agents.registry import agent_name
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
