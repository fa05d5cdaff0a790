"""Builds the model. Most parts are imported and built on first use, since a run needs few."""

# ruff: noqa: PLC0415

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from soul.model.agents.registry import AGENT_IDS
from soul.model.base.locations import Locations
from soul.model.base.messages import SoulError
from soul.model.base.paths import require_folder
from soul.model.guards.store import GuardFile
from soul.model.memory.memory import Memory
from soul.model.storage.storage import Storage

if TYPE_CHECKING:
    from soul.model.agents.homes import Homes
    from soul.model.briefing.connect.connections import Connections
    from soul.model.briefing.prefix.sections import Prefix
    from soul.model.briefing.visibility.forecast import Forecast
    from soul.model.changes.changes import Changes
    from soul.model.changes.story import LineStories
    from soul.model.guards.guards import Guards
    from soul.model.history.history import History
    from soul.model.inbox.inbox import Inbox
    from soul.model.memory.checks.checker import Checker
    from soul.model.memory.line_changes import Lines
    from soul.model.notes import Notes
    from soul.model.overview import Overview
    from soul.model.review.review import Review
    from soul.model.review.tidy.tidy import Tidy
    from soul.model.search import Search
    from soul.model.state.discovery import Discovery
    from soul.model.state.session_states import SessionStates
    from soul.model.upkeep.upkeep import Upkeep
    from soul.model.welcome import Welcome


class Soul:
    """The whole model, which the window, the commands and the MCP server are given.

    Building it touches no file. Two threads may both build a part, so what must be shared belongs
    to one that is built here.
    """

    def __init__(self, locations: Locations, clock: Callable[[], float] = time.time) -> None:
        self.storage = Storage(locations, clock, self._agent_folders)
        self.memory = Memory(self.storage, self._merge_copies)
        self.guard_file = GuardFile(self.storage)
        self.storage.memory_changed.subscribe(self._follow_memory)

    @classmethod
    def as_started(cls) -> Self:
        """Build it for a window, a command or a server, which all get the same folders."""
        from soul.model.surroundings import settle_in, tell_of_two_databases

        soul = cls(settle_in(Locations.detect()))
        tell_of_two_databases(soul.storage)
        return soul

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.storage.close()

    def prefix(self, folder: Path | None = None, brief: bool | None = None) -> Prefix:
        """Compose what a new session in `folder` is given; without one, About You and Rules."""
        from soul.model.briefing.prefix.composer import Composer

        if folder:
            require_folder(folder)
            if self.memory.projects.is_parting(folder):
                self.upkeep.follow_projects()
        composer = Composer(self.storage, self.memory.places)
        return composer.for_any_agent(folder, brief)._replace(failure=composer.cause)

    @cached_property
    def homes(self) -> Homes:
        from soul.model.agents.homes import Homes

        return Homes(self.storage)

    @cached_property
    def lines(self) -> Lines:
        from soul.model.memory.line_changes import Lines

        return Lines(self.memory)

    @cached_property
    def connections(self) -> Connections:
        from soul.model.briefing.connect.connections import Connections

        return Connections(self.storage, self.memory, self.guard_file)

    @cached_property
    def forecast(self) -> Forecast:
        from soul.model.briefing.visibility.forecast import Forecast

        return Forecast(self.storage, self.memory, self.connections)

    @cached_property
    def checker(self) -> Checker:
        return self._new_checker()

    @cached_property
    def history(self) -> History:
        from soul.model.history.history import History

        return History(self.storage, self.memory.projects)

    @cached_property
    def search(self) -> Search:
        from soul.model.search import Search

        return Search(self.memory, self.history.catalog)

    @cached_property
    def states(self) -> SessionStates:
        from soul.model.state.session_states import SessionStates

        return SessionStates(self.storage, self.memory.projects)

    @cached_property
    def discovery(self) -> Discovery:
        from soul.model.state.discovery import Discovery

        return Discovery(self.states, self.memory, self.history.catalog_for_agents)

    @cached_property
    def inbox(self) -> Inbox:
        from soul.model.inbox.inbox import Inbox

        return Inbox(self.storage, self.memory, self.history, self.forecast)

    @cached_property
    def notes(self) -> Notes:
        from soul.model.notes import Notes

        return Notes(self.storage, self.memory, self.history, self.inbox, self.checker)

    @cached_property
    def changes(self) -> Changes:
        from soul.model.changes.changes import Changes

        catalog = self.history.catalog_for_agents
        return Changes(self.storage, self.memory, catalog, self.inbox, self.guard_file)

    @cached_property
    def line_stories(self) -> LineStories:
        from soul.model.changes.story import LineStories

        return LineStories(self.storage, self.memory, self.history)

    @cached_property
    def review(self) -> Review:
        from soul.model.review.review import Review

        return Review(
            self.storage, self.memory.projects, self.history, self.inbox, lambda: self.tidy
        )

    @cached_property
    def tidy(self) -> Tidy:
        from soul.model.review.tidy.tidy import Tidy

        return Tidy(self.storage, self.memory, self.inbox, self._new_checker(), self.guards)

    @cached_property
    def upkeep(self) -> Upkeep:
        from soul.model.upkeep.upkeep import Upkeep

        parts = (self.storage, self.memory, self.history, self.inbox, self.guard_file)
        return Upkeep(*parts, lambda roots: self.connections.follow_projects(roots))

    @cached_property
    def overview(self) -> Overview:
        from soul.model.overview import Overview

        checker = self._new_checker()  # each keeps one project's listing
        return Overview(
            self.storage,
            self.memory,
            self.history,
            self.connections,
            self.forecast,
            self.inbox,
            checker,
        )

    @cached_property
    def guards(self) -> Guards:
        from soul.model.guards.guards import Guards

        return Guards(self.storage, self.memory, self.history, self.guard_file)

    @cached_property
    def welcome(self) -> Welcome:
        from soul.model.welcome import Welcome

        return Welcome(self.storage, self.memory, self.history, self.connections)

    def _follow_memory(self, changed: Path) -> None:
        """Bring the agents' blocks and hooks, and the guards, in step with a changed file."""
        self.connections.follow_memory(changed)
        if self.guard_file.all():
            from soul.model.guards.following import Following

            with suppress(SoulError):  # the hook works it out for itself meanwhile
                Following(self.storage, self.memory, self.guard_file).update()

    def _merge_copies(self) -> None:
        from soul.model.upkeep.conflict_copies import ConflictCopies

        ConflictCopies(
            self.storage, self.memory.places, self.memory.journal, self.guard_file
        ).merge_all()

    def _new_checker(self) -> Checker:
        from soul.model.memory.checks.checker import Checker
        from soul.model.rules.likeness.index import at_odds

        def failed_lookups(project: Path) -> list[tuple[str, frozenset[str]]]:
            return self.history.traces.failed_lookups(project)

        return Checker(self.storage, self.memory, at_odds, failed_lookups)

    def _agent_folders(self, _: Locations) -> list[Path]:
        return [folder for agent in AGENT_IDS for folder in self.homes.folders(agent)]
