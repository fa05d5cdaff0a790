"""The review as the windows see it, and its runs with the endpoint, which outlive the dialog."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from soul.gui.kit.workers import Reads, Writes, delayed
from soul.model.base.messages import Message, SoulError
from soul.model.core import Soul

if TYPE_CHECKING:
    from soul.model.reflection.reflection import Reflection
    from soul.model.review.messages import Scope
    from soul.model.review.review import Status

COUNT_AFTER_MILLISECONDS = 2_000
COUNT_AGAIN_MILLISECONDS = 30_000  # counting reads up to a thousand turns
DAILY_CHECK_MILLISECONDS = 10 * 60_000


class Reviews(QObject):
    changed = Signal()
    _waited = Signal(object)  # from the thread of the run

    def __init__(
        self,
        soul: Soul,
        reflection: Callable[[], "Reflection"],
        reads: Reads,
        writes: Writes,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self.unread = 0  # messages in all projects, as far as one review would take them
        self.is_running = False
        self.trouble: Message | None = None  # why the last run waits or failed
        self._soul = soul
        self._settings = soul.storage.settings
        self._reflection = reflection
        self._reads, self._writes = reads, writes
        self._runs = Reads(soul.storage.close, self)
        self._cancel = Event()
        self._recount = delayed(self, COUNT_AFTER_MILLISECONDS, self._count_unread)
        self._daily = QTimer(self, interval=DAILY_CHECK_MILLISECONDS)
        self._daily.timeout.connect(self._run_if_due)
        self._daily.timeout.connect(self._read_status)  # a review that is left alone expires
        self._daily.start()
        self._waited.connect(self._show_trouble)

    @cached_property
    def status(self) -> "Status":
        from soul.model.review.review import Status  # noqa: PLC0415 - after the first paint

        return Status()

    def refresh(self) -> None:
        self._read_status()
        self._recount.start_if_idle()

    def _count_unread(self) -> None:
        def count() -> int:
            return self._soul.review.plan().messages

        self._runs.run(self._recount, count, self._take_count, lambda _: None)

    def start(self, scope: "Scope") -> None:
        self.trouble = None
        self._writes.run(self, partial(self._open, scope), lambda _: self.refresh())

    def start_tidying(self, project: Path) -> None:
        self.trouble = None
        start = partial(self._soul.review.start_tidying, project)
        self._writes.run(self, start, lambda _: self.refresh())

    def stop(self) -> None:
        self._cancel.set()
        self.trouble = None
        self._writes.run(self, self._soul.review.stop, lambda _: self.refresh())

    def agree_and_run(self, scope: "Scope") -> None:
        def prepare() -> None:
            self._reflection().agree()
            self._open(scope)

        self._writes.run(self, prepare, lambda _: self._run())

    def _run_if_due(self) -> None:
        if self._settings.get().reflection.daily_review and not self.is_running:
            start = self._reflection().start_daily_review
            self._writes.run(self, start, lambda is_opened: self._run() if is_opened else None)

    def close(self) -> None:
        self._cancel.set()
        self._runs.stop()

    def _open(self, scope: "Scope") -> None:
        """Go on with the open review, or else begin one of `scope`."""
        if not self._soul.review.status().is_open_for(tidying=False):
            self._soul.review.start(scope)

    def _read_status(self) -> None:
        self._reads.run(self, self._soul.review.status, self._take_status, lambda _: None)

    def _run(self) -> None:
        if not self.is_running:
            self.is_running, self._cancel = True, Event()
            run = partial(
                self._reflection().review, lambda _, why: self._waited.emit(why), self._cancel
            )
            self._runs.run(self, run, lambda _: self._end(None), self._end)
            self._show_trouble(None)

    def _end(self, error: SoulError | None) -> None:
        self.is_running = False
        self._show_trouble(error.message if error else None)

    def _show_trouble(self, trouble: Message | None) -> None:
        self.trouble = trouble
        self.refresh()
        self.changed.emit()

    def _take_status(self, status: "Status") -> None:
        if status != self.status:
            if (self.status.state, status.state) == ("open", "none"):  # stopped, perhaps elsewhere
                self._cancel.set()
            if status.state != "open":
                self.unread = 0
                self._count_unread()
            self.status = status
            self.changed.emit()

    def _take_count(self, unread: int) -> None:
        self.unread = unread
        self._recount.setInterval(
            COUNT_AGAIN_MILLISECONDS if self.unread else COUNT_AFTER_MILLISECONDS
        )
        self.changed.emit()
