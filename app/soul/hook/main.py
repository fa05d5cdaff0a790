"""`soul hook AGENT EVENT`: JSON in, JSON out.

It runs at the start of every session and before tool calls. tests/hook lists what it may import.
"""

# ruff: noqa: PLC0415

import sys
import time
from collections.abc import Sequence

from soul.starting import import_msgspec_alone

FOLLOW = "follow"  # the event that the hook gives to a process of its own
PATIENCE_SECONDS = 1.5  # with that process


def run(arguments: Sequence[str]) -> int:
    """Answer a hook. It always returns 0: agents take any other status as "block this"."""
    agent, event, *_ = (*arguments, "", "")
    try:
        if event == FOLLOW:
            _follow(arguments[2:])
            return 0
        request = b"{}" if sys.stdin.isatty() else sys.stdin.buffer.read()
        changed: list[str] = []
        sys.stdout.write(_reply(agent, event, request, changed))
        sys.stdout.flush()
        if changed:
            _have_followed(agent, changed)
    except Exception:  # a closed pipe, say; the call reports its own failures
        pass
    return 0


def _reply(agent: str, event: str, request: bytes, changed: list[str]) -> str:
    """Work out the reply, adding to `changed` the memory files that are yet to follow."""
    if event in ("tool", "after"):
        from soul.model.guards.clearance import is_awaited, is_cleared

        if is_cleared(agent, request) if event == "tool" else not is_awaited(agent, request):
            return ""
    import_msgspec_alone()
    from soul.hook.answering import answer
    from soul.model.base.locations import Locations

    locations = Locations.detect()
    return answer(locations, time.time, agent, event, request, lambda at: changed.append(str(at)))


def _have_followed(agent: str, changed: list[str]) -> None:
    """Follow changed files in another process, so that no lock keeps the agent waiting."""
    import subprocess
    from contextlib import suppress

    from soul.model.base.locations import soul_command

    child = subprocess.Popen(
        [*soul_command(), "hook", agent, FOLLOW, *changed],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    with suppress(subprocess.TimeoutExpired):
        child.wait(PATIENCE_SECONDS)


def _follow(changed: Sequence[str]) -> None:
    from soul.hook.answering import follow
    from soul.model.base.locations import Locations

    follow(Locations.detect(), time.time, changed)
