"""Timers, and change detection by looking."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def delayed(parent: QObject, milliseconds: int, handler: Callable[[], object]) -> QTimer:
    """Calls `handler` once, that long after the latest `start()`."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(handler)
    return timer


class Probe:
    """Says whether a value has changed since it was last asked."""

    def __init__(self, look: Callable[[], object]) -> None:
        self._look = look
        self._seen = look()

    def changed(self) -> bool:
        before, self._seen = self._seen, self._look()
        return before != self._seen
