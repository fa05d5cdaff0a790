"""Leaves a clearance: what would make a later call of this tool worth a look."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from soul.model.agents.hooks import Hooks, Payload
from soul.model.agents.spec import FileTool, PatchTool, SearchTool
from soul.model.base.messages import SoulError
from soul.model.base.paths import make_private_folder
from soul.model.base.records import from_json, to_json
from soul.model.guards.answers import ALLOWING
from soul.model.guards.clearance import (
    REQUEST_KEYS,
    Cues,
    clearance_file,
    is_current,
    letters_of,
    situation_of,
    stamps_of,
)
from soul.model.guards.matching import command_parts, named_commands, sure_parts
from soul.model.guards.store import Guard, GuardFile
from soul.model.projects.projects import Projects
from soul.model.storage.last_good import store_copy
from soul.model.storage.storage import Storage

MOST_CLEARANCES = 300


class Scope(Struct):
    """What one folder's scoped rules are for."""

    stamps: dict[str, str]
    rules: list[tuple[str, Cues]] = []  # by name, those that the agent lacks


class Scopes(Struct):
    top: str = ""  # of the checkout whose scoped rules count
    rule_names: tuple[str, ...] = ()  # a folder without any of these has no rules
    scopes: dict[str, Scope] = {}  # by folder
    absent: tuple[str, ...] = ()  # files that would change `top`


class Clearance(Scopes, kw_only=True):
    situation: str
    stamps: dict[str, str]  # of the files that it rests on
    arguments: str  # the request's key for the tool's arguments
    keys: tuple[str, ...] = ()  # the arguments to look at
    kind: Literal["command", "read", "write", "patch"] = "read"  # what they hold
    folders: list[str]  # paths start at the first
    cues: Cues = []  # of every project's command guards
    writes: list[tuple[Cues, str]] = []  # of each file guard, with the text that must be added
    knows_context: bool = False  # from the request alone, without the agent's log
    is_fenced: bool = False  # some project has a sandbox
    references: list[str] = []  # of every project
    must_exist: bool = False  # an agent may look in a reference for a missing file to edit


class ClearanceWriter:
    """Writes clearances. Make it before the files are read, so that a change voids them."""

    def __init__(
        self, called_as: str, hooks: Hooks, storage: Storage, projects: Projects, guards: GuardFile
    ) -> None:
        self._guards = guards
        self._called_as = called_as
        self._hooks = hooks
        self._storage = storage
        self._registrar = projects.registrar
        # A last good copy stands in for its file, so the folder of those copies counts too.
        self._stamps = stamps_of([str(storage.settings.path), str(storage.settings.copy.parent)])
        self._stamps |= stamps_of([*map(str, (guards.path, *self._registrar.list_files))])

    def grant(self, payload: Payload, scopes: Scopes) -> None:
        storage = self._storage
        is_unsure = storage.settings.is_broken or self._guards.store.is_broken
        if storage.has_memory_folder and not (is_unsure or self._registrar.broken_files):
            with suppress(OSError):
                if clearance := self._clearance_for(payload):
                    _store(clearance, scopes)

    def _clearance_for(self, payload: Payload) -> Clearance | None:
        """Make a clearance, unless the quick path would read the call unlike the full hook."""
        hooks, guards = self._hooks, self._guards.all()
        name, arguments = hooks.tool_use(payload)
        holder = next((key for key, value in payload.items() if value is arguments), None)
        if holder is None:
            return None
        # From these keys alone, since the clearance will hold whatever the others say.
        folders = hooks.working_folders({k: payload[k] for k in REQUEST_KEYS if k in payload})
        clearance = Clearance(
            situation=situation_of(self._called_as, {**payload}),
            stamps=self._stamps,
            arguments=holder,
            folders=folders,
            knows_context=type(hooks).context_of is Hooks.context_of,
        )
        clearance.writes = [(cues_of(sure_parts(g)), g.adding) for g in guards if g.write]
        match hooks.spec.file_tools.get(name):
            case FileTool(access, keys):
                clearance.keys, clearance.kind = keys, "read" if access == "read" else "write"
                clearance.must_exist = access == "edit"
            case PatchTool(keys):
                clearance.keys, clearance.kind = keys, "patch"
            case SearchTool():
                pass  # it names no file, so under a sandbox it is never cleared
            case _ if name in hooks.spec.shell_tools:
                clearance.keys, clearance.kind = ("command",), "command"
                clearance.cues = cues_of([["apply_patch"], *_command_parts([ALLOWING, *guards])])
                return clearance
            case _:
                return None
        return self._fenced(clearance)

    def _fenced(self, clearance: Clearance) -> Clearance | None:
        """Add the sandboxes' references. One inside its project is in every clone too."""
        listed = self._registrar.projects.get().projects
        repositories = self._registrar.clones.repositories.values()
        clearance.is_fenced = any(p.sandbox for p in listed) or any(r.sandbox for r in repositories)
        references = [(project, r.path) for project in listed for r in project.reference_dirs]
        clearance.references = [str(path) for _, path in references]
        has_inner = any(project.path in path.parents for project, path in references)
        return None if clearance.is_fenced and has_inner else clearance


def cues_of(parts: Iterable[list[str]]) -> Cues:
    return [[*map(letters_of, pieces)] for pieces in parts]


def _command_parts(guards: Iterable[Guard]) -> Iterator[list[str]]:
    for guard in (guard for guard in guards if guard.command):
        yield from sure_parts(guard)
        for text in guard.after:
            with suppress(SoulError):
                yield from map(command_parts, named_commands(text))


def _store(clearance: Clearance, scopes: Scopes) -> None:
    """Store a clearance, with the folders of the one before it if none of them has changed."""
    path = Path(clearance_file(clearance.situation))
    clearance.top, clearance.rule_names = scopes.top, scopes.rule_names
    clearance.stamps |= stamps_of([*scopes.absent])
    with suppress(OSError, ValueError, SoulError):
        last = from_json(Scopes, json.loads(path.read_bytes()))
        if last.top == scopes.top and all(is_current(seen.stamps) for seen in last.scopes.values()):
            clearance.scopes = last.scopes
    clearance.scopes |= scopes.scopes
    earlier = [*make_private_folder(path.parent).iterdir()]
    for old in earlier if len(earlier) > MOST_CLEARANCES else ():
        old.unlink()
    store_copy(path, json.dumps(to_json(clearance)))
