"""The one event that travels upward: something that agents are given has changed."""

from collections.abc import Callable
from pathlib import Path

from soul.model.base.paths import file_signature


class MemoryChanged:
    """The write path announces every memory file and the settings, so no caller has to.

    Listeners run on the writer's thread, once the file is saved, and must not raise.
    """

    def __init__(self) -> None:
        self._listeners: list[Callable[[Path], None]] = []
        self._announced: dict[Path, str] = {}

    def subscribe(self, listener: Callable[[Path], None]) -> None:
        self._listeners.append(listener)

    def announce(self, path: Path) -> None:
        self._announced[path] = file_signature(path)
        for listener in self._listeners:
            listener(path)

    def is_announced(self, path: Path) -> bool:
        """False once another program has changed the file."""
        return self._announced.get(path) == file_signature(path)
