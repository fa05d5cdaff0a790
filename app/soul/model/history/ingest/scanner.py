"""Decide which logs have changed, and have them read."""

import json
import os
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from pathlib import Path

from msgspec import Struct

from soul.model.agents.registry import SPECS
from soul.model.agents.wsl import home_in_wsl, wsl_advice
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_folder
from soul.model.history.ingest.batches import Ingest
from soul.model.history.ingest.finder import AgentLog, Finder
from soul.model.history.store import TurnStore
from soul.model.projects.projects import Projects
from soul.model.storage.storage import Storage

DAY = 86_400
PATIENCE = 3 * DAY
LARGE_BACKLOG = 4 * 2**20
CACHE_KILOBYTES = 32_000
PAGES_BETWEEN_CHECKPOINTS = 20_000
LOCK_WAIT_SECONDS = 900.0


def oldest_kept(storage: Storage, latest_log: float) -> float:
    """How far back turns are kept, by a clock that may be wrong.

    `latest_log`, when a log last changed, stands in for the time of an earlier scan.
    """
    days = storage.settings.get().retention_days
    return _believed_time(storage, latest_log) - days * DAY if days else 0.0


def _believed_time(storage: Storage, latest_log: float) -> float:
    # A clock that has leapt ahead is believed only once it has run on from there for days.
    database, now = storage.database, int(storage.clock())
    latest_turn = database.value("SELECT max(started) FROM turns")
    known = database.fact("believed time"), database.fact("doubted time") or 0
    believed, doubted = known[0] or int(latest_log or latest_turn or now), known[1]
    if doubted and doubted + PATIENCE <= now:
        believed, doubted = doubted + PATIENCE, 0
    if now <= believed + PATIENCE:
        believed, doubted = now, 0
    else:
        doubted = min(doubted or now, now)
    if doubted != known[1] or abs(believed - (known[0] or 0)) > DAY // 24:  # not at every poll
        with database.transaction():
            database.set_fact("believed time", believed)
            database.set_fact("doubted time", doubted)
    return believed


class BusyError(SoulError):
    """Another process is scanning."""


class ScanProgress(Struct, frozen=True):
    done: int  # bytes of logs, or turns that are gone over again
    total: int


class ScanFinished(Struct, frozen=True):
    """The totals now stored, and every warning that still holds."""

    sessions: int
    turns: int
    warnings: tuple[Message, ...]
    changed: bool


ScanEvent = ScanProgress | ScanFinished


class Backlog(Struct, frozen=True):
    found: list[AgentLog]
    unread: list[tuple[AgentLog, int]]  # with about how many bytes are new
    stale: list[tuple[str, str]]  # rows of logs that are gone

    @property
    def size(self) -> int:
        return sum(size for _, size in self.unread)


class Scanner:
    def __init__(self, storage: Storage, projects: Projects) -> None:
        self.finder = Finder(storage)
        self._storage = storage
        self._database = storage.database
        self._projects = projects

    def backlog(self, touched: Collection[str] | None = None) -> Backlog:
        """Look at every log, or only at the `touched` files."""
        if self._broken_settings():
            return Backlog([], [], [])
        self._database.prepare_for_logs()
        found = self.finder.find(touched)
        sql = "SELECT path, part, signature, size, warning FROM logs"
        if touched is None:
            rows = self._database.rows(sql)
        else:
            paths = {log.key[0] for _, log in found}
            rows = [
                row for p in paths for row in self._database.rows(f"{sql} WHERE path = ?", (p,))
            ]
        known = {(row[0], row[1]): row for row in rows}
        unread = []
        for item in found:
            log = item.log
            row = known.pop(log.key, None)
            if not row or not log.signature or row["signature"] != log.signature:
                grown = log.size - row["size"] if row else 0
                is_retry = row and row["warning"] and not row["signature"]
                unread.append((item, max(grown, 0) if grown > 0 or is_retry else log.size))
        # A log that exists but was not found may be read by a Soul with other variables set.
        stale = [key for key, row in known.items() if row["warning"] or not os.path.exists(key[0])]
        return Backlog(found, unread, stale)

    def work_off(
        self,
        backlog: Backlog,
        on_progress: Callable[[ScanProgress], None] = lambda _: None,
        wait: float = LOCK_WAIT_SECONDS,
    ) -> bool:
        """Read the backlog, and say whether any turn changed."""
        latest_log = max((log.modified for _, log in backlog.found), default=0)
        oldest = oldest_kept(self._storage, latest_log)
        store = TurnStore(self._database)
        store.index.bring_up_to_date()
        expired = store.remove("started < ?", (oldest,), "expired")
        if backlog.stale:
            with self._database.transaction() as connection:
                connection.executemany(
                    "DELETE FROM logs WHERE path = ? AND part = ?", backlog.stale
                )
        if not backlog.unread:
            return bool(expired)
        with self.exclusively(wait):
            if backlog.size > LARGE_BACKLOG:  # room for a batch, so that no page is written twice
                self._database.execute(f"PRAGMA cache_size = -{CACHE_KILOBYTES}")
                self._database.execute(f"PRAGMA wal_autocheckpoint = {PAGES_BETWEEN_CHECKPOINTS}")
            ingest = Ingest(self._storage, self._projects, oldest)
            done, total = 0, backlog.size

            def report(more: int) -> None:
                on_progress(ScanProgress(min(max(done, done + more), total), total))

            for found, size in backlog.unread:
                if not self._is_read(found):  # by the scan that this one waited for
                    ingest.read(found, report)
                done += size
                report(0)
            ingest.commit()
            if backlog.size > LARGE_BACKLOG:  # a running window would keep the grown log for good
                self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return ingest.changed or bool(expired)

    def totals(self, *, changed: bool) -> ScanFinished:
        sql = (
            "SELECT count(*), total(n) FROM (SELECT count(*) n FROM turns GROUP BY session, agent)"
        )
        sessions, turns = self._database.rows(sql)[0]
        in_wsl = (wsl_advice(s, home) for s in SPECS.values() if (home := home_in_wsl(s)))
        warnings = (*self.warnings(), *(() if sessions else in_wsl))
        return ScanFinished(sessions, int(turns), warnings, changed)

    def warnings(self) -> list[Message]:
        missing = [
            Message("The extra log folder {path} does not exist.", path=folder)
            for folder in self.finder.extra_folders()
            if not is_folder(folder)
        ]
        missing += [
            Message("No logs are read until {path} is fixed, as it may exclude some.", path=path)
            for path in self._broken_settings()
        ]
        rows = self._database.rows(
            "SELECT warning FROM logs WHERE warning IS NOT NULL ORDER BY path"
        )
        return missing + list(dict.fromkeys(Message.from_json(json.loads(row[0])) for row in rows))

    def exclusively(self, wait: float = LOCK_WAIT_SECONDS) -> AbstractContextManager[None]:
        busy = BusyError("Another Soul process is still reading logs. Try again.")
        return self._storage.files.lock("scan", wait, busy)

    def _broken_settings(self) -> list[Path]:
        settings, broken = self._storage.settings, self._projects.registrar.broken_files
        return [settings.path, *broken] if settings.is_broken else broken

    def _is_read(self, found: AgentLog) -> bool:
        sql = "SELECT 1 FROM logs WHERE path = ? AND part = ? AND signature = ? AND signature != ''"
        return bool(self._database.value(sql, (*found.log.key, found.log.signature)))
