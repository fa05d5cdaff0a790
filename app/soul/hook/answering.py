"""Builds the little of the model that a hook needs: not `Soul`, and only the calling agent."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from soul.model import agents
from soul.model.agents.hooks import Hooks
from soul.model.base.locations import Locations
from soul.model.base.messages import Message
from soul.model.briefing.hooks.call import HookCall
from soul.model.memory.destinations import Places
from soul.model.projects.service import Projects
from soul.model.storage.service import Storage


def answer(
    locations: Locations,
    clock: Callable[[], float],
    agent: str,
    event: str,
    request: bytes,
    on_changed: Callable[[Path], None] | None = None,
) -> str:
    """The reply to print, or nothing.

    A memory file that has changed unseen is followed at once, unless `on_changed` takes it over.
    """
    with closing(_storage(locations, clock, agent)) as storage:
        hooks = _hooks_of(agent, storage)
        if hooks is None:
            note = Message("A hook was called for {agent}, which Soul does not know.", agent=agent)
            storage.notices.post("hook", note)
            return ""
        places = Places(storage, Projects(storage))
        storage.memory_changed.subscribe(on_changed or partial(_follow_memory, storage, places))
        call = HookCall(hooks, storage, places, partial(_follow_projects, locations, clock))
        return call.answer(event, request)


def follow(
    locations: Locations, clock: Callable[[], float], agent: str, changed: Iterable[str]
) -> None:
    """Bring the agents' blocks and hooks up to date with these memory files."""
    with closing(_storage(locations, clock, agent)) as storage:
        places = Places(storage, Projects(storage))
        for path in changed:
            _follow_memory(storage, places, Path(path))


def _storage(locations: Locations, clock: Callable[[], float], agent: str) -> Storage:
    return Storage(locations, clock, partial(_agent_homes, agent), in_a_hook=True)


def _hooks_of(agent: str, storage: Storage) -> Hooks | None:
    """By name, since the registry would load every agent's log reader and wiring too."""
    folder = f"{agents.__name__}.{agent}"
    try:
        spec = import_module(folder).SPEC
    except (ImportError, AttributeError):
        return None
    instructions = import_module(f"{folder}.instructions").INSTRUCTIONS(spec, storage)
    hooks: Hooks = import_module(f"{folder}.hooks").HOOKS(instructions)
    return hooks


def _agent_homes(agent: str, locations: Locations) -> Iterator[Path]:
    """The caller's own is nearly always the one, which spares loading the registry."""
    with suppress(ImportError, AttributeError):
        yield import_module(f"{agents.__name__}.{agent}").SPEC.home(locations)
    from soul.model.agents.registry import agent_homes  # noqa: PLC0415

    yield from agent_homes(locations)


def _follow_projects(locations: Locations, clock: Callable[[], float]) -> None:
    """Needed once after two clones have parted, so it may cost the whole model."""
    from soul.model.core import Soul  # noqa: PLC0415

    with Soul(locations, clock) as soul:
        soul.upkeep.follow_projects()


def _follow_memory(storage: Storage, places: Places, changed: Path) -> None:
    """Rarely needed, and costly to import."""
    from soul.model.briefing.connect.service import Connections  # noqa: PLC0415

    Connections(storage, places).follow_memory(changed)
