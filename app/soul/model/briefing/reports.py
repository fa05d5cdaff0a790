"""What Soul reports of an agent: its connection, what it sees, what it misses, and the fixes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from msgspec import Struct

from soul.model.agents.instructions import SeenFile
from soul.model.agents.registry import SPECS, agent_name
from soul.model.base.messages import Message
from soul.model.briefing.prefix.sections import Prefix

ConnectionState = Literal[
    "not_found",
    "not_connected",
    "needs_trust",
    "switched_off",
    "connected",
    "dead_hook",
    "incomplete",
    "unreadable",
]


LABELS: dict[ConnectionState, Message] = {
    "not_found": Message("Not found"),
    "not_connected": Message("Not connected"),
    "needs_trust": Message("Waiting for your trust"),
    "switched_off": Message("Hooks are switched off"),
    "connected": Message("Connected"),
    "dead_hook": Message("Needs repair"),
    "incomplete": Message("Needs repair"),
    "unreadable": Message("Settings unreadable"),
}


class AgentStatus(Struct, frozen=True):
    agent: str
    state: ConnectionState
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


class FileChange(Struct, frozen=True):
    path: Path
    diff: str


class Cut(Struct, frozen=True):
    offset: int  # of the first character that does not arrive
    message: Message


@dataclass(frozen=True)
class Fix:
    title: Message
    preview: Callable[[], tuple[FileChange, ...]] = field(compare=False, repr=False)
    apply: Callable[[], object] = field(compare=False, repr=False)

    @cached_property
    def changes(self) -> tuple[FileChange, ...]:
        """Work out the edits when first asked. Raises for a file that cannot be edited."""
        return self.preview()


class DeliveryFault(Struct, frozen=True):
    message: Message
    fix: Fix | None = None
    path: Path | None = None
    is_made_up_for: bool = False  # by the hook, so nothing is lost on this machine


Outcome = Literal["loaded", "partly_loaded", "not_loaded"]


class Difference(Struct, frozen=True):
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


class SessionCheck(Struct, frozen=True):
    """How the forecast compares with the log of the agent's last session in the folder."""

    started: float
    differences: tuple[Difference, ...]

    def outcome(self, path: Path) -> Outcome | None:
        return next((found.outcome for found in self.differences if found.path == path), None)


class Visibility(Struct, frozen=True):
    """What one agent has in front of it when a session starts in a folder."""

    status: AgentStatus
    version: str  # of the agent that this prediction was checked against
    files: tuple[SeenFile, ...]
    supplied: frozenset[Path]  # the files of which the hook gives all that the agent lacks
    prefix: Prefix  # what Soul gives it now, so nothing unless it is connected
    problems: tuple[DeliveryFault, ...]
    last_session: SessionCheck | None = None
    scopes: Mapping[Path, tuple[str, ...]] = {}  # the globs of the files that load when needed
    links: Mapping[Path, Path] = {}  # where the files that are links lead

    @property
    def distinct_files(self) -> list[SeenFile]:
        """Its files, each once, under the name that it reads. One that it reads twice is twice."""
        unread: dict[Path, SeenFile] = {}
        for file in self.files:
            unread.setdefault(self.links.get(file.path, file.path), file)
        read = [file for file in self.files if file.received and not file.twin_of]
        for file in read:
            unread.pop(self.links.get(file.path, file.path), None)
        return [file for file in self.files if file in read or file in unread.values()]

    @property
    def tokens(self) -> int:
        at_start = (file for file in self.distinct_files if file.path not in self.scopes)
        own = (file.tokens for file in at_start if not self.is_carried(file))
        return self.prefix.tokens + sum(own)

    def is_carried(self, file: SeenFile) -> bool:
        """Whether the agent has a file from Soul alone, as it reads none by itself."""
        is_sent = any(section.source == file.path for section in self.prefix.sections)
        return is_sent and not SPECS[self.status.agent].project_files


Cause = Literal["not_connected", "shadowed", "cut", "ignored"]


class Reach(Struct, frozen=True):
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


class Miss(Struct, frozen=True):
    label: Message  # two or three words
    message: Message
    fix: Fix | None = None
    path: Path | None = None
    reason: Message | None = None  # where `message` also says what `label` does
    is_everywhere: bool = False  # it is the connection's, and no project's


class Arrival(Struct, frozen=True):
    """Whether all of a project's memory gets to one agent."""

    agent: str
    tokens: int  # that a session starts with
    misses: tuple[Miss, ...] = ()

    @property
    def arrives(self) -> bool:
        return not self.misses

    @property
    def causes(self) -> tuple[Miss, ...]:
        """Its misses, or only a fault in the connection, which the others follow from."""
        return tuple(miss for miss in self.misses if miss.is_everywhere) or self.misses
