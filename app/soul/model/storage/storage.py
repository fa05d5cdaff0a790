"""The storage objects, built once, and the one event that they send up to the model."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from soul.model.base import paths
from soul.model.base.locations import Locations
from soul.model.base.messages import Message, SoulError
from soul.model.base.mounts import answers
from soul.model.storage import last_good
from soul.model.storage.allowed_links import Allowed, AllowedLinks
from soul.model.storage.database.connection import Database
from soul.model.storage.files.files import MEMORY_FILE_LIMIT, SETTINGS_FILE_LIMIT, Files
from soul.model.storage.files.text_file import TextFile
from soul.model.storage.files.versions import Versions
from soul.model.storage.json_store import JsonStore
from soul.model.storage.last_good import LastGood
from soul.model.storage.notices import Notices
from soul.model.storage.settings import Settings

REPAIR_WAIT_SECONDS = 300


class MemoryChanged:
    """The one event that travels upward: something that agents are given has changed.

    The write path announces every memory file and the settings, so no caller has to.

    Listeners run on the writer's thread, once the file is saved, and must not raise.
    """

    def __init__(self) -> None:
        self._listeners: list[Callable[[Path], None]] = []
        self._thread = threading.local()
        self._announced: dict[Path, str] = {}

    def subscribe(self, listener: Callable[[Path], None]) -> None:
        self._listeners.append(listener)

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """Hold back this thread's announcements until a change of several files is whole."""
        self._thread.waiting = waiting = dict[Path, None]()
        try:
            yield
        finally:
            self._thread.waiting = None
            for path in waiting:
                self.announce(path)

    def announce(self, path: Path) -> None:
        if (waiting := getattr(self._thread, "waiting", None)) is not None:
            waiting[path] = None
            return
        self._announced[path] = paths.file_signature(path)
        for listener in self._listeners:
            listener(path)

    def is_announced(self, path: Path) -> bool:
        """Whether a file is as it was last announced, and no other program has changed it."""
        return self._announced.get(path) == paths.file_signature(path)


class Storage:
    """Soul's files and database. With `in_a_hook`, that is not upgraded or waited for."""

    def __init__(
        self,
        locations: Locations,
        clock: Callable[[], float],
        agent_homes: Callable[[Locations], Iterable[Path]] = lambda _: (),
        *,
        in_a_hook: bool = False,
    ) -> None:
        self.locations = locations
        self.clock = clock
        self._agent_homes = agent_homes
        self.memory_changed = MemoryChanged()
        self.notices = Notices(locations.data / "notices", clock)
        self.versions = Versions(locations.data / "versions", clock)

        new_files = partial(Files, locations.data / "locks", self._require_way)
        announce = self.memory_changed.announce
        self.files = new_files(MEMORY_FILE_LIMIT, self.versions, announce)
        # Settings files can be huge and hold credentials, so no versions are kept of them.
        self.config_files = new_files(SETTINGS_FILE_LIMIT)
        repair_lock = partial(self.config_files.lock, "repair", REPAIR_WAIT_SECONDS)
        self.database = Database(
            locations.data / "soul.db", self.notices, clock, repair_lock, hurried=in_a_hook
        )
        self.settings = JsonStore(
            locations.config / "settings.json",
            Settings,
            new_files(SETTINGS_FILE_LIMIT, on_written=announce),
            self.notices,
        )
        allowed = JsonStore(locations.data / "links.json", Allowed, self.config_files, self.notices)
        self.links = AllowedLinks(allowed, locations, self._own_folders)
        self.last_good = LastGood(
            locations.data / last_good.COPIES_FOLDER, self.config_files, lambda: self.memory_folder
        )
        self.memory_changed.subscribe(self._follow_memory)

    def seen_from(self, locations: Locations) -> "Storage":
        """The same storage, for an agent whose variables name another home."""
        if locations is self.locations:
            return self
        from copy import copy  # noqa: PLC0415 - hooks have one home

        other = copy(self)
        other.locations = locations
        return other

    @property
    def memory_folder(self) -> Path:
        return self.folder_named(self.settings.get().memory_folder)

    @property
    def guards_file(self) -> Path:
        return self.memory_folder / last_good.GUARDS_FILE

    def folder_named(self, chosen: str) -> Path:
        """The memory folder for a value of the setting."""
        return self.locations.expand(chosen) if chosen else self.locations.default_memory_folder

    @property
    def has_memory_folder(self) -> bool:
        """Whether the memory folder can be used. One that the person chose may be unplugged."""
        folder = self.memory_folder
        if paths.is_folder(folder):
            return not self.last_good.is_unmounted
        if folder != self.locations.default_memory_folder or not answers(folder):
            return False
        nearest = next(at for at in (folder, *folder.parents) if os.path.lexists(at))
        return paths.is_folder(nearest)  # and so no link to a drive that is away

    def require_memory_folder(self) -> None:
        if not self.has_memory_folder:
            paths.require_answer(self.memory_folder)
            raise SoulError("There is no folder {path}.", path=self.memory_folder)

    def read_memory(self, path: Path) -> TextFile:
        """The text that is in force: in a conflict, a personal file's last good one."""
        file = self.read_on_disk(path)
        if not self.is_in_memory_folder(path):
            return file
        topic = f"unsettled-{path.stem}"
        try:
            self._require_settled(file)
        except SoulError as error:
            if text := self.last_good.recall(path):
                note = Message(
                    "{cause} Agents are given the last text that Soul read.", cause=error.message
                )
            else:
                text, note = last_good.without_merge_markers(file.text), error.message
            if self.notices.posted.get(topic) != note:
                self.notices.post(topic, note)
            return TextFile.decode(path, text.encode())
        self.notices.clear(topic)
        return file

    def read_on_disk(self, path: Path) -> TextFile:
        """As `files.read`, but a file whose drive is away does not pass for a deleted one."""
        file = self.files.read(path)
        if not file.exists and self.is_in_memory_folder(path):
            self.require_memory_folder()
            if path.is_symlink() or path.parent.is_symlink():
                paths.require_folder(paths.real_path(path).parent)
        return file

    def recall_memory(self, path: Path) -> str | None:
        return self.last_good.recall(path) if self.is_in_memory_folder(path) else None

    def keep_memory(self, read_guards: Callable[[], str] | None = None) -> None:
        """Copy the memory folder's Markdown files, and guards.json if there is a reader for it."""

        def good_text(path: Path) -> str:
            if read_guards and path == self.guards_file:
                return read_guards()
            file = self.read_on_disk(path)
            self._require_settled(file)
            return file.text

        # Broken settings with no last good version do not say which folder is meant.
        if not self.settings.is_broken or self.settings.copy.exists():
            self.last_good.keep(good_text, with_guards=read_guards is not None)

    def is_in_memory_folder(self, path: Path) -> bool:
        return path.parent in (self.memory_folder, self.memory_folder / last_good.PRIVATE_FOLDER)

    def close(self) -> None:
        """Close this thread's connection to the database."""
        self.database.close()

    def _require_settled(self, file: TextFile) -> None:
        if last_good.has_merge_markers(file.text):
            raise SoulError("{path} has a merge conflict.", path=file.path)
        if not file.exists and self.last_good.copy_of(file.path).exists():
            last_good.require_not_renamed(file.path)

    def _follow_memory(self, changed: Path) -> None:
        if changed == self.settings.path or self.is_in_memory_folder(changed):
            self.keep_memory()

    def _require_way(self, path: Path) -> None:
        paths.require_answer(path)
        self.links.require(path)

    def _own_folders(self) -> Iterator[Path]:
        # Soul's come first: finding the memory folder reads the settings, which may be a link.
        yield from (self.locations.config, self.locations.data)
        yield self.memory_folder
        yield from self._agent_homes(self.locations)
