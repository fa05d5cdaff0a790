import errno
import queue
import shutil

import pytest

from soul.model.history.ingest.scanner import ScanFinished, ScanProgress
from soul.model.upkeep import folder_events as watches
from soul.model.upkeep import watcher as watcher_module
from soul.model.upkeep.watcher import Watcher
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.waiting import let_go_round
from tests.support.wine import wine_lacks


class Events(queue.Queue):
    def __init__(self):
        super().__init__()
        self.seen = []

    def until(self, turns):
        """Waits far less than the time between two sweeps."""
        while True:
            self.seen.append(event := self.get(timeout=20))
            if isinstance(event, ScanFinished) and event.turns == turns:
                return event


@pytest.fixture
def events():
    return Events()


@pytest.fixture
def watcher(soul, events, monkeypatch):
    monkeypatch.setattr(watcher_module, "TICK_SECONDS", 0.1)
    monkeypatch.setattr(watcher_module, "SETTLE_SECONDS", 0.02)
    watcher = Watcher(soul.storage, soul.upkeep, events.put)
    yield watcher
    watcher.stop()


def test_turns_arrive_from_a_folder_that_appears_later(home, project, watcher, events):
    watcher.start()
    assert not events.until(0).changed
    log = ClaudeLog(home, project).turn("first")
    assert events.until(1).changed
    log.turn("second")
    events.until(2)
    ClaudeLog(home, home / "elsewhere").turn("third")
    assert events.until(3).sessions == 2


@wine_lacks("the deletion of a folder that is still open")
def test_a_folder_that_is_deleted_and_recreated_is_still_watched(home, project, watcher, events):
    CodexLog(home, project).turn("first")
    watcher.start()
    events.until(1)
    shutil.rmtree(home / ".codex")
    CodexLog(home, project).turn("second")
    events.until(2)
    CodexLog(home, project).turn("third")
    events.until(3)


def test_what_is_logged_during_a_pause_is_read_after_it(home, project, soul, watcher, events):
    watcher.pause(True)
    watcher.start()
    ClaudeLog(home, project).turn("first")
    let_go_round(watcher)
    assert not soul.history.catalog.turns()
    watcher.pause(False)
    events.until(1)


def test_exhausted_watches_fall_back_to_the_sweep(home, project, watcher, events, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(watches.Observer, "schedule", refuse)
    monkeypatch.setattr(watcher_module, "UNWATCHED_SWEEP_SECONDS", 0.3)
    ClaudeLog(home, project).turn("first")
    watcher.start()
    assert "inotify watch limit reached" in str(*events.until(1).warnings)
    ClaudeLog(home, project).turn("second")
    events.until(2)


def test_a_large_backlog_is_read_by_a_child_process(
    home, project, watcher, events, soul, monkeypatch
):
    monkeypatch.delattr(soul.upkeep.__class__, "work_off")  # in this process
    ClaudeLog(home, project).prompt("first").run("cat big", "x" * 5_000_000).reply("Done.")
    watcher.start()
    assert events.until(1).changed
    progress = [event for event in events.seen if isinstance(event, ScanProgress)]
    assert (progress[0].done, progress[-1].done) == (0, progress[-1].total)
    assert not events.seen[-1].warnings


def test_a_failure_is_reported_and_the_watcher_goes_on(home, project, watcher, events, soul):
    soul.history.scanner.work_off = lambda *_: 1 / 0
    log = ClaudeLog(home, project).turn("first")
    watcher.start()
    assert "Logs are not being read" in str(*events.until(0).warnings)
    del soul.history.scanner.work_off
    log.turn("second")
    assert not events.until(2).warnings
