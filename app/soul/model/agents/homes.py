"""The folders that an agent may live in: its usual one, and those that Soul has been shown.

A variable such as CLAUDE_CONFIG_DIR is often set only in a shell, or only by an alias for work.
"""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from soul.model.agents.registry import SPECS, spec_of
from soul.model.agents.spec import AgentSpec
from soul.model.base.locations import Locations
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_folder, require_folder
from soul.model.base.records import Record
from soul.model.storage.json_store import JsonStore
from soul.model.storage.storage import Storage

Variables = dict[str, str]  # that select a home; none for the usual one


class AgentHomes(Record, frozen=True):
    agent: str
    homes: tuple[Variables, ...]


class HomeList(Record, frozen=True):
    agents: tuple[AgentHomes, ...] = ()

    def of(self, agent: str) -> tuple[Variables, ...]:
        return next((one.homes for one in self.agents if one.agent == agent), ({},))


class Homes:
    def __init__(self, storage: Storage) -> None:
        self._locations = storage.locations
        path = storage.locations.config / "homes.json"
        self._store = JsonStore(path, HomeList, storage.config_files, storage.notices)

    def known(self, agent: str) -> list[Locations]:
        """List each home as a process that uses it would see things."""
        spec = spec_of(agent)
        shown = self._shown(spec)
        listed = self._listed(agent)
        homes = [shown, *(one for one in listed if one != shown)] if shown else listed
        return [self._using(spec, variables) for variables in homes]

    def folders(self, agent: str) -> list[Path]:
        return list(dict.fromkeys(map(spec_of(agent).home, self.known(agent))))

    def in_use(self, agent: str) -> list[Locations]:
        """List the homes to connect: the one that this process names, or else all that exist."""
        spec, known = spec_of(agent), self.known(agent)
        if self._shown(spec) or len(known) == 1:
            return known[:1]
        existing = {spec.home(one): one for one in known if is_folder(spec.home(one))}
        return list(existing.values()) or known[:1]

    def preferred(self) -> Locations:
        """Give this process's locations, with each agent's first home that is in use."""
        own, recalled = self._locations.environment, Variables()
        for agent in (one.agent for one in self._store.get().agents if one.agent in SPECS):
            first = self.in_use(agent)[0].environment
            recalled |= {name: first[name] for name in first if name not in own}
        return replace(
            self._locations, environment={**own, **recalled}, recalled=frozenset(recalled)
        )

    def remember_shown(self) -> None:
        for agent, spec in SPECS.items():
            if (shown := self._shown(spec)) and shown not in self._listed(agent):
                self._keep(agent, (*self._listed(agent), shown))

    def add(self, agent: str, folder: Path) -> Message:
        spec = spec_of(agent)
        require_folder(folder)
        # A variable names the home itself, or the folder that holds it.
        tried = ({name: str(at)} for name in spec.home_variables for at in (folder, folder.parent))
        found = next((v for v in ({}, *tried) if spec.home(self._using(spec, v)) == folder), None)
        if found is None:
            raise SoulError(
                "{agent} cannot be told to live in {path}.", agent=spec.name, path=folder
            )
        if found not in self._listed(agent):
            self._keep(agent, (*self._listed(agent), found))
        return Message("Soul now knows {path} as a home of {agent}.", path=folder, agent=spec.name)

    def drop(self, agent: str, folder: Path) -> Message:
        spec = spec_of(agent)
        kept = tuple(v for v in self._listed(agent) if spec.home(self._using(spec, v)) != folder)
        if not kept:
            raise SoulError("That is the only home of {agent}.", agent=spec.name)
        self._keep(agent, kept)
        return Message("Soul no longer looks in {path}.", path=folder)

    def _listed(self, agent: str) -> tuple[Variables, ...]:
        return self._store.get().of(agent) or ({},)

    def _keep(self, agent: str, homes: tuple[Variables, ...]) -> None:
        def change(listed: HomeList) -> HomeList:
            others = (one for one in listed.agents if one.agent != agent)
            return replace(listed, agents=(*others, AgentHomes(agent, homes)))

        self._store.update(change)

    def _shown(self, spec: AgentSpec) -> Variables:
        locations = self._locations
        return {
            name: str(folder)
            for name, default in spec.home_variables.items()
            if name not in locations.recalled
            and (folder := locations.folder(name, default)) != locations.expand(default)
        }

    def _using(self, spec: AgentSpec, variables: Mapping[str, str]) -> Locations:
        own = self._locations
        if not own.recalled and variables == self._shown(spec):
            return own
        others = {k: value for k, value in own.environment.items() if k not in spec.home_variables}
        return replace(own, environment={**others, **variables})
