"""Notice which log files change, by file system events and by polling the recent ones."""

import os
import threading
from collections.abc import Iterable
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from soul.model.base.messages import Message
from soul.model.base.paths import signature_of
from soul.model.history.ingest.finder import WatchedFolder
from soul.model.projects.checkout import inode_of

POLLED_FILES = 16
# Opening and closing are left out, or reading a log would report it again.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]


class FolderEvents(events.FileSystemEventHandler):
    """Watches folders, and sets `wake` on a change. Only `on_any_event` is thread-safe."""

    def __init__(self, wake: threading.Event) -> None:
        self._wake = wake
        self._lock = threading.Lock()
        self._touched: set[str] = set()
        self._deleted: set[str] = set()
        self._moved_folder = False
        self._watched: dict[tuple[WatchedFolder, str], ObservedWatch | Message] = {}
        self._polled: dict[str, str] = {}
        self._observer = Observer()
        self._observer.start()

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        path = os.fsdecode(event.dest_path or event.src_path)
        if path.endswith("-shm"):  # a mere reader of a database touches it
            return
        with self._lock:
            if not event.is_directory:
                self._touched.add(path.removesuffix("-wal"))
            elif event.event_type == events.EVENT_TYPE_DELETED:
                self._deleted.add(path)
            else:
                self._moved_folder = True
        self._wake.set()

    def follow(self, folders: Iterable[WatchedFolder]) -> bool:
        """Watch just these, and say whether any is new. A recreated folder needs a new watch."""
        with self._lock:
            deleted, self._deleted = self._deleted, set()
            moved, self._moved_folder = self._moved_folder, False
        wanted = [(folder, inode_of(folder.path)) for folder in folders]
        for key in list(self._watched):
            if key not in wanted or str(key[0].path) in deleted:
                self._unwatch(self._watched.pop(key))
        new = [key for key in wanted if key not in self._watched]
        for key in new:
            self._watched[key] = self._watch(key[0])
        return moved or bool(new)

    def poll(self, paths: Iterable[str]) -> None:
        """Look at the files themselves: events miss network drives and some open files."""
        for path in paths:
            self._polled[path] = self._polled.pop(path, "")
        for path in list(self._polled)[:-POLLED_FILES]:
            del self._polled[path]

    def touched(self) -> set[str]:
        with self._lock:
            touched, self._touched = self._touched, set()
        for path, known in self._polled.items():
            if (current := _stamp(path)) != known:
                self._polled[path] = current
                touched.add(path)
        return touched

    @property
    def warnings(self) -> tuple[Message, ...]:
        return tuple(watch for watch in self._watched.values() if isinstance(watch, Message))

    def _watch(self, folder: WatchedFolder) -> ObservedWatch | Message:
        try:
            return self._observer.schedule(
                self, str(folder.path), recursive=folder.depth > 1, event_filter=_CHANGES
            )
        except OSError as error:
            return Message(
                "Cannot watch {path} ({cause}), so new sessions there show up a little later.",
                path=folder.path,
                cause=error.strerror or error,
            )

    def _unwatch(self, watch: ObservedWatch | Message) -> None:
        if isinstance(watch, ObservedWatch):
            with suppress(KeyError, OSError):
                self._observer.unschedule(watch)


def _stamp(path: str) -> str:
    stamp = ""
    with suppress(OSError):
        stamp = signature_of(os.stat(path))  # noqa: PTH116
        if not path.endswith(".jsonl"):  # a commit to a database changes only its write-ahead log
            log = os.stat(f"{path}-wal")  # noqa: PTH116
            stamp += f"{log.st_size}:{log.st_mtime_ns}"
    return stamp
