"""How far an agent is connected, judged from its own files."""

from typing import Literal

from msgspec import Struct

from soul.model.agents.formats.command_line import without_launcher
from soul.model.agents.registry import agent_name
from soul.model.agents.wiring.launcher import can_run
from soul.model.base.locations import console_command
from soul.model.base.messages import Message, SoulError
from soul.model.briefing.connect.connection import Connection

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


class AgentStatus(Struct, frozen=True):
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


def diagnose(connection: Connection) -> tuple[State, Message | None]:
    try:
        return _diagnose(connection)
    except SoulError as error:
        return "unreadable", error.message


def _diagnose(connection: Connection) -> tuple[State, Message | None]:
    wiring = connection.wiring
    # Another copy of Soul that still runs is as good as this one.
    program = wiring.program()
    settings, blocks = wiring.parts(program or console_command()), connection.blocks()
    present = [part for part in settings if connection.is_in(part)]
    if not present:
        return "not_connected" if wiring.is_installed() else "not_found", None
    if program and not can_run(program, wiring.locations):
        gone = without_launcher(program)[0]
        return "dead_hook", Message("Its hooks start {path}, which is gone.", path=gone)
    earlier = wiring.earlier_parts(program or console_command())
    lacking = [
        part
        for part, older in zip(settings, earlier, strict=True)
        if not (connection.is_current(part) or connection.is_current(older))
    ]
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
