"""Builds the model. Most parts are imported and built on first use, since a run needs few."""

# ruff: noqa: PLC0415

from __future__ import annotations

import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Self

from soul.model.agents.registry import agent_homes
from soul.model.base.locations import Locations
from soul.model.briefing.service import Briefing
from soul.model.memory.service import Memory
from soul.model.storage.service import Storage

if TYPE_CHECKING:
    from soul.model.guarding.service import Guarding
    from soul.model.history.service import History
    from soul.model.inbox.service import Inbox
    from soul.model.memory.checks.service import Checker
    from soul.model.overview.service import Overview
    from soul.model.review.service import Review
    from soul.model.search.service import Search
    from soul.model.state.discovery import Discovery
    from soul.model.state.service import SessionStates
    from soul.model.upkeep.service import Upkeep
    from soul.model.welcome.service import Welcome


class Soul:
    """What the window, the commands and the MCP server are given. Building it touches no file.

    Two threads may both build a part, so what must be shared belongs to one that is built here.
    """

    def __init__(self, locations: Locations, clock: Callable[[], float] = time.time) -> None:
        self.storage = Storage(locations, clock, agent_homes)
        self.memory = Memory(self.storage)
        self.briefing = Briefing(self.storage, self.memory)
        self.storage.memory_changed.subscribe(self.briefing.connections.follow_memory)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.storage.close()

    @cached_property
    def checker(self) -> Checker:
        return self._new_checker()

    @cached_property
    def history(self) -> History:
        from soul.model.history.service import History

        return History(self.storage, self.memory.projects)

    @cached_property
    def search(self) -> Search:
        from soul.model.search.service import Search

        return Search(self.memory, self.history.catalog)

    @cached_property
    def states(self) -> SessionStates:
        from soul.model.state.service import SessionStates

        return SessionStates(self.storage, self.memory.projects)

    @cached_property
    def discovery(self) -> Discovery:
        from soul.model.state.discovery import Discovery

        return Discovery(self.states, self.memory.projects, self.history.catalog_for_agents)

    @cached_property
    def inbox(self) -> Inbox:
        from soul.model.inbox.service import Inbox

        return Inbox(self.storage, self.memory, self.history, self.briefing.forecast)

    @cached_property
    def review(self) -> Review:
        from soul.model.review.service import Review

        return Review(self.storage, self.memory.projects, self.history, self.inbox)

    @cached_property
    def upkeep(self) -> Upkeep:
        from soul.model.upkeep.service import Upkeep

        return Upkeep(self.storage, self.memory, self.history, self.inbox)

    @cached_property
    def overview(self) -> Overview:
        from soul.model.overview.service import Overview

        checker = self._new_checker()  # each keeps one project's listing
        return Overview(self.storage, self.memory, self.history, self.briefing, self.inbox, checker)

    @cached_property
    def guarding(self) -> Guarding:
        from soul.model.guarding.service import Guarding

        connections = self.briefing.connections
        return Guarding(self.storage, self.memory, self.history, self.inbox, connections)

    @cached_property
    def welcome(self) -> Welcome:
        from soul.model.welcome.service import Welcome

        return Welcome(self.storage, self.memory, self.history, self.briefing.connections)

    def _new_checker(self) -> Checker:
        from soul.model.memory.checks.service import Checker
        from soul.model.rules.likeness.index import at_odds

        return Checker(self.storage, self.memory, at_odds)
