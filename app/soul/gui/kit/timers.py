"""Timers, and change detection by looking."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer


def delayed(parent: QObject, milliseconds: int, handler: Callable[[], object]) -> QTimer:
    """Calls `handler` once, that long after the latest `start()`."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(handler)
    return timer


def file_signature(path: Path) -> object:
    """Changes when the file does, through a symlink and an atomic save as well."""
    try:
        status = path.stat()
    except OSError:
        return path.parent.is_dir()
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size


class Probe:
    """Says whether a value has changed since it was last asked."""

    def __init__(self, look: Callable[[], object]) -> None:
        self._look = look
        self._seen = look()

    def changed(self) -> bool:
        before, self._seen = self._seen, self._look()
        return before != self._seen
