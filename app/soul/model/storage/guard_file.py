"""guards.json in the memory folder, the one place that guards come from."""

import json
from binascii import crc32
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from soul.model.base.messages import SoulError
from soul.model.base.records import Record, from_json
from soul.model.storage.files.service import Files
from soul.model.storage.json_store import JsonStore
from soul.model.storage.last_good import GUARDS_FILE, LastGood
from soul.model.storage.notices import Notices


class Guard(Record, frozen=True, omit_defaults=True):
    rule: str  # the saved line that it belongs to
    command: str = ""  # a program and its first words
    containing: str = ""
    write: str = ""  # a glob
    ask: bool = False
    project: str = ""  # a repository's key; empty for everywhere

    @property
    def id(self) -> str:
        return _checksum(self.rule, self.target_id)

    @property
    def target_id(self) -> str:
        """It stays the same when the line is reworded."""
        return _checksum(self.command, self.containing, self.write, self.project)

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
        """Of two with one id, this list's stays."""
        ours = {guard.id for guard in self.guards}
        return GuardList((*(guard for guard in other.guards if guard.id not in ours), *self.guards))

    def without(self, *guards: Guard) -> "GuardList":
        gone = {guard.id for guard in guards}
        return GuardList(tuple(guard for guard in self.guards if guard.id not in gone))


class GuardFile:
    def __init__(
        self,
        folder: Callable[[], Path],
        is_folder_there: Callable[[], bool],
        last_good: LastGood,
        files: Files,
        notices: Notices,
    ) -> None:
        self._folder = folder
        self._is_folder_there = is_folder_there
        self._last_good = last_good
        self._files = files
        self._notices = notices
        self._store: JsonStore[GuardList] | None = None

    @property
    def path(self) -> Path:
        return self._folder() / GUARDS_FILE

    @property
    def store(self) -> JsonStore[GuardList]:
        store = self._store
        if store is None or store.path != self.path:
            store = self._store = self.store_at(self.path)
        return store

    def store_at(self, path: Path) -> JsonStore[GuardList]:
        return JsonStore(path, GuardList, self._files, self._notices)

    def all(self) -> tuple[Guard, ...]:
        """The last good ones while the file is broken or the memory folder is away."""
        if self._is_folder_there() and (not self.store.is_broken or self.store.copy.exists()):
            return self.store.get().guards
        with suppress(ValueError, RecursionError, SoulError):
            return from_json(GuardList, json.loads(self._last_good.recall(self.path) or "")).guards
        return ()

    @property
    def has_command_guard(self) -> bool:
        return any(guard.command for guard in self.all())

    @property
    def has_changed_unseen(self) -> bool:
        """Whether a sync tool or an editor has changed it since Soul last copied the folder."""
        with suppress(SoulError):
            kept = self._last_good.recall(self.path) or ""
            is_sound = self._is_folder_there() and not self.store.is_broken
            return is_sound and self._files.read(self.path).text != kept
        return False


def _checksum(*texts: str) -> str:
    return f"{crc32(json.dumps(texts).encode()):08x}"
