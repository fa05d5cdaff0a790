"""Conditions to wait on, for what leaves no other trace."""

import sys
import traceback

from tests.support.screen import wait_until


def let_go_round(watcher):
    """Return once the watcher has made a whole round, with a sweep unless it is paused."""
    for _ in range(2):
        watcher.sweep_now()
        wait_until(lambda: not watcher._wake.is_set())


def a_thread_waits_for_a_lock():
    stacks = map(traceback.extract_stack, sys._current_frames().values())
    return any(
        frame.name == "acquire" and "filelock" in frame.filename
        for stack in stacks
        for frame in stack
    )
