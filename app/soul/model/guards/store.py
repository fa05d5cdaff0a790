"""A guard, and guards.json in the memory folder, the one place that guards come from."""

import json
from binascii import crc32
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.base.paths import make_private_folder
from soul.model.base.records import Record, from_json
from soul.model.storage.json_store import JsonStore
from soul.model.storage.storage import Storage


class Guard(Record, frozen=True, omit_defaults=True):
    """A saved line's trigger, which is a command or files, and its effect: refuse, or ask."""

    rule: str  # the saved line that it belongs to
    command: str = ""  # a program and its first words
    containing: str = ""
    write: str = ""  # a glob
    ask: bool = False
    project: str = ""  # a repository's key; empty for everywhere
    pinned: bool = False  # to its project, though its line holds everywhere
    first_ids: tuple[str, ...] = ()  # `id` and `target_id`, once it has followed its line

    @property
    def id(self) -> str:
        return self.first_ids[0] if self.first_ids else _checksum(self.rule, self.target_id)

    @property
    def target_id(self) -> str:
        """The id of its trigger alone, under which its stops are counted."""
        trigger = (self.command, self.containing, self.write, self.project)
        return self.first_ids[-1] if self.first_ids else _checksum(*trigger)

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

    @property
    def has_command_guard(self) -> bool:
        return any(guard.command for guard in self.all())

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


def _checksum(*texts: str) -> str:
    return f"{crc32(json.dumps(texts).encode()):08x}"


class Stops:
    """Counts stopped calls as a file's size, which needs no lock and keeps no text."""

    def __init__(self, storage: Storage) -> None:
        self._folder = storage.locations.data / "stops"

    def note(self, guard: Guard) -> None:
        with (
            suppress(OSError),
            (make_private_folder(self._folder) / guard.target_id).open("ab") as tally,
        ):
            tally.write(b"|")

    def count(self, guard: Guard) -> int:
        try:
            return (self._folder / guard.target_id).stat().st_size
        except OSError:
            return 0
