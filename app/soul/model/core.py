"""Builds the model. Each part is imported on first use, so that a hook pays only for its own."""

import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Self

from soul.model.base.locations import Locations
from soul.model.memory.service import Memory
from soul.model.storage.service import Storage

if TYPE_CHECKING:
    from soul.model.briefing.service import Briefing
    from soul.model.history.service import History
    from soul.model.inbox.service import Inbox
    from soul.model.memory.checks.service import Checker
    from soul.model.reflection.service import Reflection
    from soul.model.state.discovery import Discovery
    from soul.model.state.service import SessionStates
    from soul.model.storage.settings import Settings


class Soul:
    """What every front end is given."""

    def __init__(self, locations: Locations, clock: Callable[[], float] = time.time) -> None:
        self.storage = Storage(locations, clock)
        self.memory = Memory(self.storage, lambda: self.briefing.sync())

    @cached_property
    def history(self) -> "History":
        from soul.model.history.service import History
        from soul.model.inbox.listener import InboxListener

        return History(self.storage, self.memory.projects, InboxListener(lambda: self.inbox))

    @cached_property
    def inbox(self) -> "Inbox":
        from soul.model.inbox.service import Inbox

        return Inbox(self.storage, self.memory, lambda *line: self.briefing.reach(*line))

    @cached_property
    def briefing(self) -> "Briefing":
        from soul.model.briefing.service import Briefing

        return Briefing(self.storage, self.memory, self.history)

    @cached_property
    def states(self) -> "SessionStates":
        from soul.model.state.service import SessionStates

        return SessionStates(self.storage, self.memory.projects)

    @cached_property
    def checker(self) -> "Checker":
        from soul.model.memory.checks.service import Checker

        return Checker(self.storage, self.memory)

    @cached_property
    def discovery(self) -> "Discovery":
        from soul.model.state.discovery import Discovery

        return Discovery(self.storage, self.memory.projects, self.history.catalog)

    @cached_property
    def reflection(self) -> "Reflection":
        from soul.model.reflection.service import Reflection

        return Reflection(self.storage, self.memory, self.history, self.inbox)

    def change_settings(self, change: Callable[["Settings"], "Settings"]) -> None:
        """Some settings shape the copy of About You that agents hold."""
        self.storage.settings.update(change)
        self.briefing.sync()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.storage.close()
