"""Builds the little of the model that a hook needs: not `Soul`, and only the calling agent."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from soul.model import agents
from soul.model.agents.hooks import Hooks
from soul.model.agents.instructions import Instructions
from soul.model.base.locations import Locations
from soul.model.base.messages import Message
from soul.model.base.records import T
from soul.model.briefing.hooks.call import HookCall
from soul.model.memory.destinations import Places
from soul.model.projects.projects import Projects
from soul.model.storage.storage import Storage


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
    with closing(
        Storage(locations, clock, partial(_agent_homes, agent), in_a_hook=True)
    ) as storage:
        hooks = _hooks_of(agent, storage)
        if hooks is None:
            note = Message("A hook was called for {agent}, which Soul does not know.", agent=agent)
            storage.notices.post("hook", note)
            return ""
        places = Places(storage, Projects(storage))
        storage.memory_changed.subscribe(
            on_changed or (lambda path: follow(locations, clock, [path]))
        )
        call = HookCall(hooks, storage, places, partial(_follow_projects, locations, clock))
        return call.answer(event, request)


def follow(locations: Locations, clock: Callable[[], float], changed: Iterable[Path | str]) -> None:
    """Bring the agents' files and the guards up to date with these memory files."""
    from soul.model.core import Soul  # noqa: PLC0415 - rarely needed

    with Soul(locations, clock) as soul:
        for path in changed:
            soul.storage.memory_changed.announce(Path(path))


def _hooks_of(agent: str, storage: Storage) -> Hooks | None:
    """Import only the calling agent's hooks, and not its log reader or wiring."""
    try:
        spec = import_module(f"{agents.__name__}.{agent}").SPEC
    except (ImportError, AttributeError):
        return None
    instructions = _class_in(agent, "instructions", Instructions)(spec, storage)
    return _class_in(agent, "hooks", Hooks)(instructions)


def _class_in(agent: str, module: str, base: type[T]) -> type[T]:
    name = import_module(f"{agents.__name__}.{agent}.{module}").__name__
    return next(kind for kind in base.__subclasses__() if kind.__module__ == name)


def _agent_homes(agent: str, locations: Locations) -> Iterator[Path]:
    """The caller's own is nearly always the one, which spares loading the registry."""
    with suppress(ImportError, AttributeError):
        yield import_module(f"{agents.__name__}.{agent}").SPEC.home(locations)
    from soul.model.agents.registry import agent_homes  # noqa: PLC0415

    yield from agent_homes(locations)


def _follow_projects(locations: Locations, clock: Callable[[], float]) -> None:
    """Catch up after two clones have parted. This is rare, so it may load the model."""
    from soul.model.core import Soul  # noqa: PLC0415

    with Soul(locations, clock) as soul:
        soul.upkeep.follow_projects()
