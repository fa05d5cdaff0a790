"""All projects: lists them quickly, looks into one at a time, and finds the lines they share."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from soul.model.base.hidden_text import remove_hidden
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_folder
from soul.model.base.secrets import find_secrets
from soul.model.base.text import estimate_tokens
from soul.model.briefing.reports import AgentStatus, Arrival, Miss
from soul.model.history.history import History, use_of
from soul.model.memory.destinations import OnlyMe, destinations_for
from soul.model.memory.markdown.carrying import stands_alone
from soul.model.memory.markdown.outline import Outline
from soul.model.rules.likeness.compare import Gist, same_rule

if TYPE_CHECKING:
    from soul.model.briefing.connect.connections import Connections
    from soul.model.briefing.visibility.forecast import Forecast
    from soul.model.inbox.inbox import Inbox
    from soul.model.inbox.saved import SavedMemory
    from soul.model.memory.checks.checker import Checker
    from soul.model.memory.memory import Memory
    from soul.model.projects.project import Project
    from soul.model.storage.storage import Storage

MOST_SHARED = 30
MOST_COMPARED = 12  # for each look-up term, the latest
LONGEST_PARAGRAPH = 120
# What a generator says about the file itself, an entry in a listing, an image, or a ticked box.
BOILERPLATE = re.compile(
    r"(this|the) (file|document)\b|(本|此|该)文[件档]|この(ファイル|文書)|(see|read) \W*\w+\.md\b"
    r"|(\*\*)?`[^`]+`(\*\*)? *([-–—:：#]|$)|\[?!\[|\[[ x]\] |<|\|",
    re.IGNORECASE,
)


class SharedLine(Struct, frozen=True):
    text: str
    projects: tuple[Path, ...]


class SharedLines:
    """Finds the lines that projects share, comparing each with a few others at most."""

    def __init__(self, memory: Memory, saved: SavedMemory) -> None:
        self._memory = memory
        self._saved = saved
        # A rule is known by the first of its wordings that was met.
        self._rules_in: dict[Path, list[str]] = {}
        self._rule_of: dict[str, str] = {}
        self._gists: dict[str, Gist] = {}
        self._by_term: dict[str, list[str]] = defaultdict(list)

    def take(self, root: Path) -> None:
        """Take in a project's lines, in place of those that it had before."""
        lines: list[str] = []
        for place in self._memory.destinations_in(root) if is_folder(root) else ():
            with suppress(SoulError):  # the project's report counts it
                lines += _rule_lines(self._memory.text_of(place))
        self._rules_in[root] = list(dict.fromkeys(map(self._rule, lines)))

    def among(self, roots: Iterable[Path]) -> list[SharedLine]:
        """List the shared lines, the commonest first, less what About You or Rules says."""
        holders: dict[str, list[Path]] = defaultdict(list)
        for root in roots:
            for rule in self._rules_in.get(root, ()):
                holders[rule].append(root)
        personal = self._saved.personal()
        shared = (
            SharedLine(rule, tuple(projects))
            for rule, projects in sorted(holders.items(), key=lambda pair: -len(pair[1]))
            if len(projects) > 1
            and not any(file.index.saying(self._gists[rule]) for file in personal)
            and not find_secrets(rule)
        )
        return list(islice(shared, MOST_SHARED))

    def _rule(self, line: str) -> str:
        if line not in self._rule_of:
            gist = Gist.of(line)
            terms = (gist.key, *gist.lookup_terms)
            near = (rule for term in terms for rule in self._by_term[term][-MOST_COMPARED:])
            self._rule_of[line] = next((r for r in near if same_rule(self._gists[r], gist)), line)
            if self._rule_of[line] == line:
                self._gists[line] = gist
                for term in terms:
                    self._by_term[term].append(line)
        return self._rule_of[line]


def _rule_lines(text: str) -> Iterator[str]:
    # A nested item is left out, as it may mean something else without its parent.
    outline = Outline(text)
    short = [block for block in outline.paragraphs if len(block.text) <= LONGEST_PARAGRAPH]
    for block in outline.items + short:
        if not block.depth and stands_alone(block.text) and not BOILERPLATE.match(block.text):
            yield remove_hidden(block.text)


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


@dataclass(eq=False)
class Overview:
    _storage: Storage
    _memory: Memory
    _history: History
    _connections: Connections
    _forecast: Forecast
    _inbox: Inbox
    _checker: Checker

    def connected_agents(self) -> list[AgentStatus]:
        return [status for status in self._connections.statuses() if status.wired]

    def agents_in_use(self, statuses: Sequence[AgentStatus]) -> list[AgentStatus]:
        """Keep the agents that are connected, or have had a session in recent months."""
        others = [s.agent for s in statuses if not s.wired and s.state != "not_found"]
        uses = use_of(others, self._history, self._storage.clock())
        recent = {agent for agent, use in uses.items() if use.is_recent}
        return [status for status in statuses if status.wired or status.agent in recent]

    def arrival(self, status: AgentStatus, project: Project | None) -> Arrival:
        """Judge what reaches an agent. A faulty connection comes first, as the cause."""
        found = Arrival(status.agent, 0)
        if project and status.wired and not project.missing:
            try:
                found = self._forecast.arrival(status.agent, project.path)
            except (SoulError, OSError) as error:
                return _unreadable(status.agent, _cause(error))
        # Hooks that are off everywhere else may be on in this project.
        if status.state == "connected" or (
            found.tokens and found.arrives and not status.needs_repair
        ):
            return found
        cause = Miss(status.label, status.detail or status.label, is_everywhere=True)
        return replace(found, misses=(cause, *found.misses))

    def projects(self) -> list[Listed]:
        last_used = self._memory.projects.last_used()
        cards = self._inbox.pending(tier="suggested")
        pending = Counter(root for c in cards for root in {c.destination.project, *c.said_in})
        return [
            Listed(project, project.missing, last_used.get(project.path), pending[project.path])
            for project in self._memory.projects.all()
        ]

    def report(self, project: Project, agents: Sequence[AgentStatus]) -> Report:
        """Sum up a project. One that cannot be read says why, and stops no other."""
        if project.missing:
            return _failed(agents, Message("There is no folder {path}.", path=project.path))
        try:
            return self._look_into(project, agents)
        except (SoulError, OSError) as error:
            return _failed(agents, _cause(error))

    def shared_lines(self) -> SharedLines:
        return SharedLines(self._memory, self._inbox.saved)

    def _look_into(self, project: Project, agents: Sequence[AgentStatus]) -> Report:
        memory, root = self._memory, project.path
        whole = sum(estimate_tokens(memory.text_of(d)) for d in destinations_for(root))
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
            return sum(not found.is_dismissed for found in self._checker.check_file(file, root))
        except SoulError:  # that it cannot be read is one
            return 1


def _failed(agents: Sequence[AgentStatus], cause: Message) -> Report:
    return Report(arrivals=tuple(_unreadable(s.agent, cause) for s in agents), failure=cause)


def _unreadable(agent: str, cause: Message) -> Arrival:
    return Arrival(agent, 0, (Miss(Message("Unreadable"), cause),))


def _cause(error: SoulError | OSError) -> Message:
    return error.message if isinstance(error, SoulError) else Message("{cause}", cause=error)
