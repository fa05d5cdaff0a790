"""What agents are given, and how it reaches them.

Hooks start here, so whatever they do not need is imported on first use.
"""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from soul.model.agents.registry import AGENT_IDS
from soul.model.base.messages import Message, SoulError
from soul.model.briefing.prefix.composer import Composer
from soul.model.briefing.prefix.sections import Prefix
from soul.model.history.service import History
from soul.model.memory.service import Memory
from soul.model.storage.service import Storage

if TYPE_CHECKING:
    from soul.model.briefing.connect.service import Connections, Plan
    from soul.model.briefing.connect.status import AgentStatus
    from soul.model.briefing.visibility.forecast import Forecast
    from soul.model.briefing.visibility.report import Cut, Fix, Reach, Visibility


class Briefing:
    def __init__(self, storage: Storage, memory: Memory, history: History) -> None:
        self._storage = storage
        self._memory = memory
        self._history = history

    def prefix(self, folder: Path | None = None, brief: bool | None = None) -> Prefix:
        """What a new session in `folder` is given; without one, About You and the rules."""
        _require_folder(folder)
        composer = self._composer()
        sections = composer.personal(brief) + (composer.for_folder(folder) if folder else [])
        return Prefix.of(sections)._replace(failure=composer.cause)

    def answer_hook(self, agent: str, event: str, request: bytes) -> str:
        """The reply to print. Never raises."""
        from soul.model.briefing.hooks.call import HookCall

        if agent not in AGENT_IDS:
            note = Message("A hook was called for {agent}, which Soul does not know.", agent=agent)
            self._storage.notices.post("hook", note)
            return ""
        call = HookCall(agent, self._storage, self._memory, self._composer(), self.sync)
        return call.answer(event, request)

    def status(self, agent: str) -> "AgentStatus":
        return self._connections.status(agent)

    def statuses(self) -> "list[AgentStatus]":
        return [self.status(agent) for agent in AGENT_IDS]

    def plan_connect(self, agent: str) -> "Plan":
        """This is also the repair."""
        return self._connections.plan_connect(agent)

    def plan_disconnect(self, agent: str) -> "Plan":
        return self._connections.plan_disconnect(agent)

    def apply(self, plan: "Plan") -> "AgentStatus":
        return self._connections.apply(plan)

    def sync(self) -> None:
        """Bring the copies of About You in agents' own files up to date. Failures are notices."""
        self._connections.sync()

    def cut(self, file: Path, text: str) -> "Cut | None":
        """The earliest point at which `text`, saved as `file`, would stop reaching some agent."""
        return self._forecast.cut(file, text)

    def sees(self, agent: str, folder: Path) -> "Visibility":
        _require_folder(folder)
        return self._forecast.sees(agent, folder)

    def reach(self, file: Path, project: Path | None, line: str | None = None) -> "list[Reach]":
        """For each agent, whether `line` of `file` gets there; a line not in it counts as last."""
        return self._forecast.reach(file, project, line)

    def obstacles(self, project: Path | None, line: str) -> "list[Reach]":
        """The connected agents that a line of a project's memory, or of About You, misses."""
        reaches = self.reach(self._memory.file_of(project), project, line)
        return [reach for reach in reaches if reach.connected and not reach.arrives]

    def apply_fix(self, fix: "Fix") -> None:
        fix.apply()
        self.sync()

    def _composer(self, drafts: Mapping[Path, str] | None = None) -> Composer:
        return Composer(self._storage, self._memory, self._history, drafts)

    @cached_property
    def _connections(self) -> "Connections":
        from soul.model.briefing.connect.service import Connections

        return Connections(self._storage, self._composer)

    @cached_property
    def _forecast(self) -> "Forecast":
        from soul.model.briefing.visibility.forecast import Forecast

        return Forecast(self._storage, self._memory, self._connections, self._composer)


def _require_folder(folder: Path | None) -> None:
    if folder and not folder.is_dir():
        raise SoulError("There is no folder {path}.", path=folder)
