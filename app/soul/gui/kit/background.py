"""Work that must not hold up typing."""

from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from soul.model.base.messages import SoulError

Result = TypeVar("Result")


@dataclass
class _Job:
    owner: QObject
    work: Callable[[], Any]
    on_done: Callable[[Any], object]
    outcome: object = None


class Background(QObject):
    """One worker thread. Each owner gets only the result of its latest job, on the GUI thread."""

    failed = Signal(object)  # a SoulError
    _finished = Signal(object)

    def __init__(self, on_thread_end: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent)
        self._latest: dict[int, _Job] = {}
        self._queue: SimpleQueue[_Job | None] = SimpleQueue()
        self._finished.connect(self._deliver)
        self._thread = Thread(target=self._work, args=(on_thread_end,), daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return bool(self._latest)

    def run(
        self, owner: QObject, work: Callable[[], Result], on_done: Callable[[Result], object]
    ) -> None:
        job = self._latest[id(owner)] = _Job(owner, work, on_done)
        self._queue.put(job)

    def stop(self) -> None:
        self._latest.clear()
        self._queue.put(None)
        self._thread.join()

    def _work(self, on_thread_end: Callable[[], None]) -> None:
        while job := self._queue.get():
            if self._latest.get(id(job.owner)) is job:
                try:
                    job.outcome = job.work()
                except Exception as error:  # raised again on the GUI thread
                    job.outcome = error
                self._finished.emit(job)
        on_thread_end()

    def _deliver(self, job: _Job) -> None:
        outcome = job.outcome
        if self._latest.get(id(job.owner)) is not job:
            return
        del self._latest[id(job.owner)]
        if isinstance(outcome, SoulError):
            self.failed.emit(outcome)
        elif isinstance(outcome, Exception):
            raise outcome
        elif isValid(job.owner):
            job.on_done(outcome)
