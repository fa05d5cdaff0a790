"""The agents that Soul knows. Each is a folder beside this file, and one entry here.

Their facts load at once. Their log readers, hooks and wiring load when `agent_named` asks.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from soul.model.agents import claude, codex, copilot, cursor, gemini, openclaw, opencode
from soul.model.agents.spec import SHARED_FILE, AgentSpec
from soul.model.base.locations import Locations
from soul.model.base.messages import Message, SoulError

if TYPE_CHECKING:
    from soul.model.agents.agent import Agent
    from soul.model.agents.instructions import Instructions
    from soul.model.storage.storage import Storage

SPECS: dict[str, AgentSpec] = {
    folder.SPEC.id: folder.SPEC
    for folder in (claude, codex, opencode, gemini, openclaw, copilot, cursor)
}
AGENT_IDS = tuple(SPECS)
# Every name by which some agent finds instructions in a project, the shared one first.
INSTRUCTION_FILES = tuple(
    dict.fromkeys([SHARED_FILE, *(name for spec in SPECS.values() for name in spec.project_files)])
)


def spec_of(agent: str) -> AgentSpec:
    if agent not in SPECS:
        raise SoulError(
            "Soul knows no agent called {agent}. Choose from {known}.",
            agent=agent,
            known=", ".join(SPECS),
        )
    return SPECS[agent]


def agent_named(agent: str) -> "Agent":
    loaded: Agent = import_module(f"{__package__}.{spec_of(agent).id}.agent").AGENT
    return loaded


def instructions_of(agent: str, storage: "Storage") -> "Instructions":
    """Load only the part of an agent that knows its files."""
    from soul.model.agents.instructions import Instructions  # noqa: PLC0415 - when it is used

    name = import_module(f"{__package__}.{spec_of(agent).id}.instructions").__name__
    kind = next(kind for kind in Instructions.__subclasses__() if kind.__module__ == name)
    return kind(SPECS[agent], storage)


def agent_name(agent: str) -> str:
    """The name people know the agent by; an unknown id stands for itself."""
    if agent not in SPECS:
        return "Soul" if agent == "soul" else agent
    return SPECS[agent].name


def untried_note(agent: str) -> Message | None:
    spec = spec_of(agent)
    if spec.checked_version:
        return None
    return Message("Untried: Soul follows {agent}'s documentation.", agent=spec.name)


def agent_homes(locations: Locations) -> list[Path]:
    return [spec.home(locations) for spec in SPECS.values()]
