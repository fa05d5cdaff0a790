"""Lists the projects quickly, and looks into them one at a time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from soul.model.base.messages import Message, SoulError
from soul.model.base.text import estimate_tokens
from soul.model.briefing.connect.status import AgentStatus
from soul.model.briefing.service import Briefing
from soul.model.briefing.visibility.report import Arrival, Miss
from soul.model.history.service import History
from soul.model.history.usage import use_of
from soul.model.inbox.service import Inbox
from soul.model.memory.checks.service import Checker
from soul.model.memory.destinations import OnlyMe, destinations_for
from soul.model.memory.service import Memory
from soul.model.overview.shared_lines import SharedLines
from soul.model.projects.project import Project
from soul.model.storage.service import Storage


class Listed(Struct, frozen=True):
    """What is known of a project without reading its files."""

    project: Project
    is_missing: bool
    last_used: float | None
    pending: int  # suggested cards that were said in it or belong to it


class Report(Struct, frozen=True):
    files: tuple[Message, ...] = ()  # the names of those that hold something
    tokens: int = 0  # the most that a session starts with, or would if nothing were cut
    arrivals: tuple[Arrival, ...] = ()
    problems: int = 0
    failure: Message | None = None  # why it could not be looked into


class Overview:
    def __init__(
        self,
        storage: Storage,
        memory: Memory,
        history: History,
        briefing: Briefing,
        inbox: Inbox,
        checker: Checker,
    ) -> None:
        self._storage = storage
        self._memory = memory
        self._history = history
        self._briefing = briefing
        self._inbox = inbox
        self._checker = checker

    def connected_agents(self) -> list[AgentStatus]:
        return [status for status in self._briefing.connections.statuses() if status.wired]

    def agents_in_use(self, statuses: Sequence[AgentStatus]) -> list[AgentStatus]:
        """Those that are connected, or have had a session in recent months."""
        others = [s.agent for s in statuses if not s.wired and s.state != "not_found"]
        uses = use_of(others, self._history, self._storage.clock())
        recent = {agent for agent, use in uses.items() if use.is_recent}
        return [status for status in statuses if status.wired or status.agent in recent]

    def arrival(self, status: AgentStatus, project: Project | None) -> Arrival:
        """A lacking or broken connection counts as a miss, even while there is nothing to lose."""
        agent, connection = status.agent, Miss(status.label, status.detail or status.label)
        if not (project and status.wired) or project.missing:
            return Arrival(agent, 0, () if status.state == "connected" else (connection,))
        try:
            found = self._briefing.forecast.arrival(agent, project.path)
        except (SoulError, OSError) as error:
            return _unreadable(agent, _cause(error))
        return replace(found, misses=(connection, *found.misses)) if status.needs_repair else found

    def projects(self) -> list[Listed]:
        """Most recently used first."""
        last_used = self._memory.projects.last_used()
        cards = self._inbox.pending(tier="suggested")
        pending = Counter(root for c in cards for root in {c.destination.project, *c.said_in})
        return [
            Listed(project, project.missing, last_used.get(project.path), pending[project.path])
            for project in self._memory.projects.all()
        ]

    def report(self, project: Project, agents: Sequence[AgentStatus]) -> Report:
        """A project that cannot be read says why, so that it stops no other."""
        if project.missing:
            return _failed(agents, Message("There is no folder {path}.", path=project.path))
        try:
            return self._look_into(project, agents)
        except (SoulError, OSError) as error:
            return _failed(agents, _cause(error))

    def shared_lines(self) -> SharedLines:
        """A new one, which has taken in no project yet."""
        return SharedLines(self._memory, self._inbox.saved)

    def _look_into(self, project: Project, agents: Sequence[AgentStatus]) -> Report:
        memory, root = self._memory, project.path
        whole = sum(estimate_tokens(memory.read(memory.file_of(d))) for d in destinations_for(root))
        arrivals = tuple(self.arrival(agent, project) for agent in agents)
        names = (
            place.place if isinstance(place, OnlyMe) else Message("{name}", name=file.name)
            for place in memory.destinations_in(root)
            if (file := memory.file_of(place)).is_file() and file.stat().st_size
        )
        personal = memory.places.personal_files()
        checked = (file for file in self._checker.files_of(root) if file not in personal)
        return Report(
            files=tuple(names),
            tokens=max([whole, *(arrival.tokens for arrival in arrivals)]),
            arrivals=arrivals,
            problems=sum(self._count_problems(file, root) for file in checked),
        )

    def _count_problems(self, file: Path, root: Path) -> int:
        try:
            return len(self._checker.check_file(file, root))
        except SoulError:  # that it cannot be read is one
            return 1


def _failed(agents: Sequence[AgentStatus], cause: Message) -> Report:
    return Report(arrivals=tuple(_unreadable(s.agent, cause) for s in agents), failure=cause)


def _unreadable(agent: str, cause: Message) -> Arrival:
    return Arrival(agent, 0, (Miss(Message("Unreadable"), cause),))


def _cause(error: SoulError | OSError) -> Message:
    return error.message if isinstance(error, SoulError) else Message("{cause}", cause=error)
