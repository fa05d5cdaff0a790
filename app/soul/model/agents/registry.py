"""The list of agents. Each id is a folder beside this file."""

from importlib import import_module
from types import ModuleType

AGENT_IDS = (
    "claude",
    "codex",
    "opencode",
    "gemini",
    "openclaw",
)


def agent_name(agent: str) -> str:
    """The name people know the agent by; an unknown id stands for itself."""
    if agent not in AGENT_IDS:
        return "Soul" if agent == "soul" else agent
    return str(import_module(f"{__package__}.{agent}").NAME)


def agent_module(agent: str, part: str) -> ModuleType:
    """One part (`logs`, `wiring`) of an agent, loaded on demand so that hooks start quickly."""
    return import_module(f"{__package__}.{agent}.{part}")
