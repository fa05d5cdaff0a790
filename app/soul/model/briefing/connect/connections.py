"""Connects agents, keeps them connected, and says how far each one is."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct

from soul.model.agents import registry
from soul.model.agents.formats.command_line import without_launcher
from soul.model.agents.homes import Homes
from soul.model.agents.spec import RULE_FOLDERS
from soul.model.agents.wiring.base import HookNeeds, can_run
from soul.model.agents.wsl import home_in_wsl, is_in_wsl, wsl_advice
from soul.model.base.locations import soul_command
from soul.model.base.macos import require_lasting_place
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_folder
from soul.model.briefing.connect.connection import Connection
from soul.model.briefing.hooks.deliveries import Deliveries
from soul.model.briefing.prefix.composer import Composer
from soul.model.briefing.reports import AgentStatus, ConnectionState, FileChange
from soul.model.briefing.scoped.index import ScopedIndex
from soul.model.briefing.scoped.rules import ScopedRules
from soul.model.guards.store import Guard, GuardFile
from soul.model.memory.instruction_files import folder_governed_by
from soul.model.memory.memory import Memory
from soul.model.storage.storage import Storage


def diagnose(connection: Connection) -> tuple[ConnectionState, Message | None]:
    try:
        return _diagnose(connection)
    except SoulError as error:
        return "unreadable", error.message


def _diagnose(connection: Connection) -> tuple[ConnectionState, Message | None]:
    wiring = connection.wiring
    # Another copy of Soul that still runs is as good as this one.
    program = wiring.program()
    settings, blocks = wiring.parts(program or soul_command()), connection.blocks()
    present = [part for part in settings if connection.is_in(part)]
    if is_in_wsl(wiring.folder):
        return "switched_off" if present else "not_found", wsl_advice(wiring.spec, wiring.folder)
    if not present:
        if wiring.is_installed():
            return "not_connected", None
        elsewhere = home_in_wsl(wiring.spec)
        return "not_found", wsl_advice(wiring.spec, elsewhere) if elsewhere else None
    if program and not can_run(program, wiring.locations):
        gone = without_launcher(program)[0]
        return "dead_hook", Message("Its hooks start {path}, which is gone.", path=gone)
    lacking = [part for part in settings if not connection.is_current(part)]
    lacking += [block for block in blocks if connection.is_in(block) != block.is_wanted]
    if lacking:
        return "incomplete", Message(
            "Soul's part of {path} is missing or out of date.", path=lacking[0].path
        )
    for part in (*settings, *blocks):
        if part.is_wanted and not connection.agent_can_read(part):
            return "switched_off", Message(
                "{agent} cannot read {path}. Save it as UTF-8 without a byte order mark.",
                agent=wiring.instructions.name,
                path=part.path,
            )
    return wiring.obstacle() or ("connected", None)


class ConnectPlan(Struct, frozen=True):
    """A preview of connecting or disconnecting. Applying it edits the files as they then are."""

    agent: str
    action: Literal["connect", "disconnect"]
    changes: tuple[FileChange, ...]

    @property
    def title(self) -> Message:
        if self.action == "connect":
            return Message("Connect {agent}", agent=registry.agent_name(self.agent))
        return Message("Disconnect {agent}", agent=registry.agent_name(self.agent))


class Connections:
    def __init__(self, storage: Storage, memory: Memory, guards: GuardFile) -> None:
        self.guards = guards
        self._storage = storage
        self._memory = memory
        self._places = memory.places
        self._scoped = ScopedIndex(storage)
        self._homes = Homes(storage)

    def status(self, agent: str) -> AgentStatus:
        """Say how far an agent is connected, which is as far as the worst of its homes."""
        found = [(*diagnose(one), one.wiring.folder) for one in self._connections(agent)]
        found = [one for one in found if one[0] != "not_found"] or found
        state, detail, folder = next((one for one in found if one[0] != "connected"), found[0])
        if state == "not_connected" and any(other[0] != state for other in found):
            state, detail = "incomplete", Message("Its home {path} is not connected.", path=folder)
        return AgentStatus(agent, state, detail, Deliveries(self._storage).last(agent))

    def statuses(self) -> list[AgentStatus]:
        return [self.status(agent) for agent in registry.AGENT_IDS]

    def guard_gaps(self, guard: Guard, root: Path | None) -> list[Message]:
        """Say where a guard will not hold as the person would expect."""
        wired = [status for status in self.statuses() if status.wired]
        gaps = [] if wired else [Message("No agent is connected, so it stops nothing yet.")]
        for status in wired:
            agent = registry.agent_named(status.agent)
            obstacle = self._connections(status.agent)[0].wiring.obstacle(root)
            if status.needs_repair:
                gaps.append(
                    Message("Connect {agent} again, or it may not hold there.", agent=status.name)
                )
            elif cause := obstacle.advice if obstacle else status.detail:
                gaps.append(
                    Message("It cannot stop {agent} yet. {cause}", agent=status.name, cause=cause)
                )
            elif guard.ask and not agent.spec.can_ask:
                gaps.append(
                    Message(
                        "{agent} cannot ask you, so it is refused until you allow it in Soul.",
                        agent=status.name,
                    )
                )
        return gaps

    def working_folder(self, agent: str) -> Path | None:
        """The folder of an agent's latest turn, if it starts MCP servers somewhere else."""
        return Deliveries(self._storage).folder(agent) if agent in registry.SPECS else None

    def plan_connect(self, agent: str) -> ConnectPlan:
        """Preview connecting an agent, which also repairs its connection."""
        changes = (c for one in self._connectable(agent) for c in one.preview(joining=True))
        return ConnectPlan(agent, "connect", tuple(changes))

    def plan_disconnect(self, agent: str) -> ConnectPlan:
        changes = (c for one in self._connections(agent) for c in one.preview(joining=False))
        return ConnectPlan(agent, "disconnect", tuple(changes))

    def apply(self, plan: ConnectPlan) -> AgentStatus:
        is_joining = plan.action == "connect"
        for connection in (self._connectable if is_joining else self._connections)(plan.agent):
            (connection.join if is_joining else connection.leave)()
        self._refresh_copies()  # agents can share one instruction file through a link
        return self.status(plan.agent)

    def follow_memory(self, changed: Path) -> None:
        """Listens to `MemoryChanged`. Some agents hold a copy of About You and the rules."""
        homes = (home for agent in registry.AGENT_IDS for home in self._homes.folders(agent))
        if (
            self._places.is_personal(changed)
            or changed == self._storage.settings.path
            or any(map(changed.is_relative_to, homes))  # it may import them now, or hide the copy
        ):
            self._refresh_copies()
        elif folder_governed_by(changed.as_posix()) is not None:
            with suppress(SoulError, OSError):  # the next look at the project does it
                self.follow_projects([self._places.projects.around(changed.parent).path], changed)
        if changed in (self.guards.path, self._storage.settings.path):
            self._follow_needs()

    def follow_projects(self, roots: Iterable[Path], *changed: Path) -> None:
        """Install the hooks that these projects' scoped rules need, or take them out again."""
        if self._scoped.update({str(root): self._lacking_in(root, changed) for root in roots}):
            self._follow_needs()

    def _lacking_in(self, root: Path, changed: Iterable[Path]) -> list[str] | None:
        """List the agents that would miss a scoped rule. None if the project has no rule files."""
        folders = self._memory.instruction_files.scoped_folders(root, *changed)
        if not folders:
            return [] if any(is_folder(root / name) for name in RULE_FOLDERS) else None

        def lacks_one(agent: str) -> bool:
            instructions = registry.instructions_of(agent, self._storage)
            scoped = ScopedRules(instructions, Composer(self._storage, self._places), root)
            return any(rule.missing for folder in folders for rule in scoped.in_folder(folder))

        return list(filter(lacks_one, registry.AGENT_IDS))

    def _needs(self, agent: str) -> HookNeeds:
        guards, has_rules = self.guards.all(), self._scoped.has_rules_for(agent)
        return HookNeeds(
            shell=bool(guards) or has_rules,
            results=any(guard.after for guard in guards),
            telling=has_rules or any(guard.effect == "tell" for guard in guards),
        )

    def _follow_needs(self) -> None:
        for agent in registry.AGENT_IDS:
            with suppress(SoulError, OSError):  # its status then says that it needs repair
                for connection in self._connections(agent, every_home=True):
                    connection.follow_needs()

    def _refresh_copies(self) -> None:
        # Failures become notices: the change that called for this has been made.
        for agent in registry.AGENT_IDS:
            try:
                for connection in self._connections(agent, every_home=True):
                    connection.refresh_blocks()
            except (SoulError, OSError) as error:
                note = Message(
                    "{agent} still has an older About You: {cause}",
                    agent=registry.agent_name(agent),
                    cause=error.message if isinstance(error, SoulError) else error,
                )
                self._storage.notices.post(f"sync-{agent}", note)
            else:
                self._storage.notices.clear(f"sync-{agent}")

    def _connections(self, agent: str, *, every_home: bool = False) -> list[Connection]:
        composer, needs = Composer(self._storage, self._places), partial(self._needs, agent)
        return [
            Connection(registry.agent_named(agent), self._storage.seen_from(home), composer, needs)
            for home in (self._homes.known if every_home else self._homes.in_use)(agent)
        ]

    def _connectable(self, agent: str) -> list[Connection]:
        """List an agent's homes that can be connected. Raises if none can, or not from here."""
        require_lasting_place(soul_command()[0])
        found = self._connections(agent)
        if not (reachable := [one for one in found if not is_in_wsl(one.wiring.folder)]):
            raise SoulError(
                "{cause}", cause=wsl_advice(found[0].wiring.spec, found[0].wiring.folder)
            )
        return reachable
