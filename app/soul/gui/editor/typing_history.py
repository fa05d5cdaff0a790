"""Undo for typing alone. Qt's own would also take back what an agent wrote meanwhile."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from soul.model.base.merge import merge

DEPTH = 200
PAUSE_SECONDS = 1.0


class Step(NamedTuple):
    before: str
    after: str


class TypingHistory:
    def __init__(self) -> None:
        self._done: deque[Step] = deque(maxlen=DEPTH)
        self._undone: deque[Step] = deque(maxlen=DEPTH)
        self._burst: tuple[float, int] | None = None  # its last key, and what that added
        self._before: str | None = None  # the step that is under way

    def record(self, before: Callable[[], str], added: int, now: float) -> None:
        """Single keys in a row are one step, until a pause or a turn to deleting.

        `added` is 1 or -1 for such a key. The text is asked for only when a step begins.
        """
        is_key = abs(added) == 1
        if not (self._burst and now - self._burst[0] < PAUSE_SECONDS and self._burst[1] == added):
            self.end_step(text := before())
            self._before = text
            self._undone.clear()
        self._burst = (now, added) if is_key else None

    def end_step(self, text: str) -> None:
        """Before anything but typing changes the text."""
        if self._before is not None:
            self._done.append(Step(self._before, text))
        self._before = self._burst = None

    def undo(self, text: str) -> str:
        return self._travel(text, self._done, self._undone)

    def redo(self, text: str) -> str:
        return self._travel(text, self._undone, self._done)

    def _travel(self, text: str, source: deque[Step], target: deque[Step]) -> str:
        """A step whose lines someone else has changed since is passed over."""
        self.end_step(text)
        while source:
            step = source.pop()
            merged = merge(step.after, step.before, text)
            if not merged.conflicts and merged.text != text:
                target.append(Step(text, merged.text))
                return merged.text
        return text
