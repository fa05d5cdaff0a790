"""Whether the disk under a path answers. A network mount that is away makes every call on it wait.

Such a call cannot be cancelled, so it is made on a thread that can be left behind.
"""

import os
import re
import sys
import threading
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

PATIENCE_SECONDS = 1.5
TABLE_SECONDS = 2
MOUNT_TABLE = Path("/proc/self/mounts")
REMOTE_KIND = r"fuse(?!ctl|blk).*|nfs\d?|cifs|smb\w*|9p|afs|ceph|davfs|virtiofs|vboxsf|autofs"
# Where macOS and Windows put what is not their own disk.
REMOTE_PLACE = r"/(?:Volumes|Network)/[^/]+|.*?/Library/CloudStorage/[^/]+|//[^/]+/[^/]+|[D-Zd-z]:"
MOST_LINKS = 8


def answers(path: Path | str) -> bool:
    """Whether the disk under a path responds. A local or known stuck one takes no time."""
    mount = _remote_mount_of(path)
    if mount is None:
        return True
    waiting = (t for t in threading.enumerate() if isinstance(t, _MountProbe) and t.mount == mount)
    probe = next(waiting, None) or _MountProbe(mount, Path(path))
    return probe.is_answered()


class _MountProbe(threading.Thread):
    """Touches a mount. While it waits, it is the record that the mount is stuck."""

    def __init__(self, mount: str, path: Path) -> None:
        super().__init__(daemon=True)
        self.mount = mount
        self._path = path
        self._deadline = time.monotonic() + PATIENCE_SECONDS
        self._answered = threading.Event()
        self.start()

    def run(self) -> None:
        with suppress(OSError, ValueError):  # an error is an answer too
            if sys.platform != "win32":
                os.statvfs(self.mount)  # which no cache can answer
            self._path.stat()
        self._answered.set()

    def is_answered(self) -> bool:
        return self._answered.wait(max(0, self._deadline - time.monotonic()))


def _remote_mount_of(path: Path | str) -> str | None:
    if sys.platform != "linux":
        place = re.match(REMOTE_PLACE, Path(path).as_posix())
        return place[0] if place else None
    mounts = _remote_mounts(int(time.monotonic() / TABLE_SECONDS))
    return _first_on_the_way(Path(path), mounts) if mounts and Path(path).is_absolute() else None


def _first_on_the_way(path: Path, mounts: frozenset[str], links: int = MOST_LINKS) -> str | None:
    """Find the mount that a path leads into, link by link, without touching that mount."""
    at = ""
    for depth, part in enumerate(path.parts[1:], start=2):
        at = at.rpartition("/")[0] if part == ".." else f"{at}/{part}"
        if at in mounts:
            return at
        if links and os.path.islink(at):  # noqa: PTH114 - this is on every file's way
            target = Path(at).parent / Path(at).readlink()
            return _first_on_the_way(target.joinpath(*path.parts[depth:]), mounts, links - 1)
    return None


@lru_cache(maxsize=1)
def _remote_mounts(period: int) -> frozenset[str]:
    """List the network mounts, anew for each `period`."""
    try:
        rows = [line.split(" ") for line in os.fsdecode(MOUNT_TABLE.read_bytes()).splitlines()]
    except OSError:
        return frozenset()
    points = (row[1] for row in rows if len(row) > 2 and re.fullmatch(REMOTE_KIND, row[2]))
    return frozenset(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), p) for p in points)
