"""Undo for typing alone. Qt's own would also take back what an agent wrote meanwhile."""

from collections import deque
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
        self._burst: tuple[float, bool] | None = None  # its last key, and whether it adds text

    def record(self, before: str, after: str, now: float) -> None:
        """Single keys in a row are one step, until a pause, a new line or a turn to deleting."""
        adds = len(after) > len(before)
        is_key = abs(len(after) - len(before)) == 1 and before.count("\n") == after.count("\n")
        continues = self._burst and now - self._burst[0] < PAUSE_SECONDS and self._burst[1] == adds
        if is_key and continues and self._done[-1].after == before:
            before = self._done.pop().before
        self._done.append(Step(before, after))
        self._undone.clear()
        self._burst = (now, adds) if is_key else None

    def undo(self, text: str) -> str:
        return self._travel(text, self._done, self._undone)

    def redo(self, text: str) -> str:
        return self._travel(text, self._undone, self._done)

    def _travel(self, text: str, source: deque[Step], target: deque[Step]) -> str:
        """A step whose lines someone else has changed since is passed over."""
        self._burst = None
        while source:
            step = source.pop()
            merged = merge(step.after, step.before, text)
            if not merged.conflicts and merged.text != text:
                target.append(Step(text, merged.text))
                return merged.text
        return text
