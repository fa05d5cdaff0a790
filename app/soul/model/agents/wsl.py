"""Agents that live in WSL, seen from Windows. A Windows hook cannot run there."""

import re
import sys
from functools import cache
from pathlib import Path

from soul.model.agents.spec import AgentSpec
from soul.model.base.locations import Locations
from soul.model.base.messages import Message

SHARE = "//wsl.localhost"
PATIENCE_SECONDS = 5
NO_CONSOLE = 0x08000000


def is_in_wsl(path: Path) -> bool:
    return bool(re.match(r"(?i)//(?:\?/unc/)?wsl(?:\$|\.localhost)/", path.as_posix()))


def home_in_wsl(spec: AgentSpec) -> Path | None:
    for user in wsl_users():
        if (home := spec.home(Locations(user, {}, user, user))).is_dir():
            return home
    return None


def wsl_advice(spec: AgentSpec, home: Path) -> Message:
    return Message(
        "{agent} lives in WSL ({path}), where Soul for Windows cannot reach it. "
        "Install Soul inside WSL, as on Linux, and run `soul` there.",
        agent=spec.name,
        path=home,
    )


@cache
def wsl_users() -> list[Path]:
    """List the users' folders in the running distributions. Looking into another would boot it."""
    if sys.platform != "win32":
        return []
    import subprocess  # noqa: PLC0415 - only on Windows

    try:
        listed = subprocess.check_output(
            ["wsl.exe", "--list", "--running", "--quiet"],
            stdin=subprocess.DEVNULL,
            timeout=PATIENCE_SECONDS,
            creationflags=NO_CONSOLE,
        )
        names = listed.replace(b"\0", b"").decode(errors="replace").split()  # UTF-16, or UTF-8
        return [user for name in names for user in Path(f"{SHARE}/{name}/home").glob("*")]
    except (OSError, subprocess.SubprocessError):
        return []
