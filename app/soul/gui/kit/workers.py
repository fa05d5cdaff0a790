"""Work that happens later: on another thread, after a pause, or when a value has changed."""

from collections.abc import Callable
from dataclasses import dataclass
from queue import Queue
from threading import Event, Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from soul.model.base.messages import SoulError

Result = TypeVar("Result")
OnError = Callable[[SoulError], object]


class Delay(QTimer):
    def start_if_idle(self) -> None:
        if not self.isActive():
            self.start()


def delayed(parent: QObject, milliseconds: int, handler: Callable[[], object]) -> Delay:
    """Calls `handler` once, that long after the latest `start()`."""
    timer = Delay(parent, singleShot=True, interval=milliseconds)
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


@dataclass(eq=False)
class _Job:
    owner: QObject
    work: Callable[[], Any]
    on_done: Callable[[Any], object] | None
    on_error: OnError | None
    outcome: object = None


class _Worker(QObject):
    """One thread. An outcome comes back on the GUI thread, if the job's owner is still there."""

    failed = Signal(object)  # a SoulError that nobody else was there for
    _finished = Signal(object)

    def __init__(self, on_thread_end: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent)
        self._wanted: dict[_Job, None] = {}  # in order
        self._queue: Queue[_Job | None] = Queue()
        self._finished.connect(self._deliver)
        self._thread = Thread(target=self._work, args=(on_thread_end,), daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return bool(self._wanted)

    def run(
        self,
        owner: QObject,
        work: Callable[[], Result],
        on_done: Callable[[Result], object] | None = None,
        on_error: OnError | None = None,
    ) -> None:
        self._start(_Job(owner, work, on_done, on_error))

    def _start(self, job: _Job) -> None:
        if not self._thread.is_alive():
            raise RuntimeError("A job was given to a worker that has stopped.")
        self._wanted[job] = None
        self._queue.put(job)

    def _end_thread(self) -> None:
        self._queue.put(None)
        self._thread.join()

    def _work(self, on_thread_end: Callable[[], None]) -> None:
        while job := self._queue.get():
            if job in self._wanted:
                try:
                    job.outcome = job.work()
                except Exception as error:  # raised again on the GUI thread
                    job.outcome = error
                self._finished.emit(job)
            self._queue.task_done()
        on_thread_end()
        self._queue.task_done()

    def _deliver(self, job: _Job) -> None:
        if job not in self._wanted:
            return
        del self._wanted[job]
        outcome, has_owner = job.outcome, isValid(job.owner)
        if not isinstance(outcome, Exception):
            if job.on_done and has_owner:
                job.on_done(outcome)
            return
        error = (
            outcome if isinstance(outcome, SoulError) else SoulError("{cause}", cause=repr(outcome))
        )
        if job.on_error and has_owner:
            job.on_error(error)
        elif error is outcome:
            self.failed.emit(error)
        if error is not outcome:
            raise outcome


class Reads(_Worker):
    """Runs reads. Each owner gets only its latest job's result; earlier ones may not run."""

    def _start(self, job: _Job) -> None:
        self.cancel(job.owner)
        if self._thread.is_alive():  # a closed window lasts until Qt gets round to deleting it
            super()._start(job)

    def hold_until(self, go_on: Event) -> None:
        """Keep the jobs that are given from now on waiting."""
        self.run(QObject(self), go_on.wait)

    def cancel(self, owner: QObject) -> None:
        for superseded in [job for job in self._wanted if job.owner is owner]:
            del self._wanted[superseded]

    def stop(self) -> None:
        self._wanted.clear()
        self._end_thread()


class Writes(_Worker):
    """Runs every write in order, even if its owner has gone or Soul is quitting."""

    def after(self, owner: QObject, handler: Callable[[], object]) -> None:
        """Call `handler` once the jobs given so far have ended, however they did."""
        self.run(owner, lambda: None, lambda _: handler())

    def wait(self) -> None:
        """Block until all jobs have ended. This is for logging out, when nobody is typing."""
        self._queue.join()

    def stop(self) -> list[SoulError]:
        """Finish all jobs. Gives the failures that nobody has been told of."""
        self._end_thread()
        outcomes, self._wanted = [job.outcome for job in self._wanted], {}
        return [outcome for outcome in outcomes if isinstance(outcome, SoulError)]
