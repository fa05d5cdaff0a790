"""A guard, and guards.json in the memory folder, the one place that guards come from."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import field
from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.base.records import Record, from_json
from soul.model.guards.clearance import checksum
from soul.model.storage.json_store import JsonStore
from soul.model.storage.storage import Storage

Effect = Literal["refuse", "ask", "tell"]


class Guard(Record, frozen=True, omit_defaults=True):
    """A saved line's trigger, which is a command or files, and its effect: refuse, ask or tell."""

    rule: str  # the saved line that it belongs to
    command: str = ""  # a program and its first words
    containing: str = ""
    write: str = ""  # a glob
    ask: bool = False
    project: str = ""  # a repository's key; empty for everywhere
    pinned: bool = False  # to its project, though its line holds everywhere
    first_ids: tuple[str, ...] = ()  # `id` and `target_id`, once it has followed its line
    after: tuple[str, ...] = field(default=(), name="runFirst")  # any one of these commands
    if_changed: tuple[str, ...] = ()  # globs of the files that call for a new run; empty for all
    adding: str = field(default="", name="addedText")
    refuse: bool = False  # a write that adds that text, and not only tell the rule
    unless: tuple[str, ...] = field(default=(), name="letThrough")  # arguments, or globs
    except_in: tuple[str, ...] = ()  # repositories' keys

    @property
    def effect(self) -> Effect:
        return "ask" if self.ask else "tell" if self.adding and not self.refuse else "refuse"

    @property
    def id(self) -> str:
        return self.first_ids[0] if self.first_ids else checksum(self.rule, self.target_id)

    @property
    def target_id(self) -> str:
        """The id of its trigger alone, under which its stops are counted."""
        trigger: tuple[str, ...] = (self.command, self.containing, self.write, self.project)
        trigger += (self.adding, *self.after, *self.if_changed) if self.adding or self.after else ()
        return self.first_ids[-1] if self.first_ids else checksum(*trigger)

    def following(self, rule: str, project: str) -> "Guard":
        """The same guard with the same ids, for its line as that now reads and holds."""
        moved = replace(self, rule=rule, project=project, first_ids=())
        ids = (self.id, self.target_id)
        return moved if ids == (moved.id, moved.target_id) else replace(moved, first_ids=ids)

    def require_sound(self) -> None:
        if not self.rule.strip():
            raise SoulError("A guard needs the rule that it belongs to.")
        if bool(self.command.strip()) == bool(self.write.strip()):
            raise SoulError("The guard of “{rule}” must name a command or files.", rule=self.rule)
        if self.containing and self.write:
            raise SoulError("Only a command can be narrowed to those containing some text.")
        if self.after and self.write:
            raise SoulError("Only a command can wait for another command.")
        if self.if_changed and not self.after:
            raise SoulError("Name the command that must run first.")
        if self.adding and self.command:
            raise SoulError("Name the files that the text must not be added to.")


class GuardList(Record, frozen=True):
    guards: tuple[Guard, ...] = ()

    def __post_init__(self) -> None:
        for guard in self.guards:
            guard.require_sound()

    def merged(self, other: "GuardList") -> "GuardList":
        ours = {guard.id for guard in self.guards}
        return GuardList((*(guard for guard in other.guards if guard.id not in ours), *self.guards))

    def without(self, *guards: Guard) -> "GuardList":
        gone = {guard.id for guard in guards}
        return GuardList(tuple(guard for guard in self.guards if guard.id not in gone))


class GuardFile:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._store: JsonStore[GuardList] | None = None
        storage.memory_changed.subscribe(lambda _: self.keep_copy())

    @property
    def path(self) -> Path:
        return self._storage.guards_file

    @property
    def store(self) -> JsonStore[GuardList]:
        store = self._store
        if store is None or store.path != self.path:
            store = self._store = self.store_at(self.path)
        return store

    def store_at(self, path: Path) -> JsonStore[GuardList]:
        return JsonStore(path, GuardList, self._storage.files, self._storage.notices)

    def all(self) -> tuple[Guard, ...]:
        """List the guards: the last good ones while the file is broken or its folder is away."""
        if self._storage.has_memory_folder and (
            not self.store.is_broken or self.store.copy.exists()
        ):
            return self.store.get().guards
        with suppress(ValueError, RecursionError, SoulError):
            return from_json(
                GuardList, json.loads(self._storage.last_good.recall(self.path) or "")
            ).guards
        return ()

    def keep_copy(self) -> None:
        """Copy the file if it has changed, and announce a change that another program made."""
        storage = self._storage

        def read() -> str:
            text = storage.read_on_disk(self.path).text
            self.store.require()
            return text

        with suppress(SoulError):
            if not self.store.is_broken and read() != (storage.last_good.recall(self.path) or ""):
                storage.keep_memory(read)
                if not storage.memory_changed.is_announced(self.path):
                    storage.memory_changed.announce(self.path)  # once it is copied, nobody can tell
