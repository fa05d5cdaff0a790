"""What macOS asks of a program that other systems do not."""

import errno
import os
import sys
from contextlib import suppress
from functools import cache

from soul.model.base.messages import Message, SoulError

IS_MAC = sys.platform == "darwin"
FULL_FSYNC = 51  # F_FULLFSYNC, which Python names only there
GIT_STUB = "/usr/bin/git"
# Shown by macOS when it asks whether Soul may look into such a place.
USAGE_DESCRIPTIONS = dict.fromkeys(
    (
        f"NS{place}UsageDescription"
        for place in (
            *("DocumentsFolder", "DesktopFolder", "DownloadsFolder"),
            *("RemovableVolumes", "NetworkVolumes"),
        )
    ),
    "Soul reads and edits the instruction files of the projects that your agents work on here.",
)


def flush_to_disk(descriptor: int) -> None:
    """Have a file outlast a power cut. On macOS, fsync leaves it in the drive's own cache."""
    if IS_MAC and sys.platform != "win32":
        import fcntl  # noqa: PLC0415 - hooks only read

        with suppress(OSError):  # not every file system can
            fcntl.fcntl(descriptor, FULL_FSYNC)
            return
    os.fsync(descriptor)


def cause_of(error: OSError) -> Message | str:
    """Say why a file could not be used, with the remedy if macOS has kept Soul out."""
    if IS_MAC and error.errno == errno.EPERM:
        return Message(
            "macOS keeps Soul out. Allow it in System Settings › Privacy & Security › "
            "Files and Folders"
        )
    return error.strerror or str(error)


def require_lasting_place(program: str) -> None:
    """Raise if Soul runs from a disk image or a quarantined copy, whose path will not last."""
    if IS_MAC and sys.platform != "win32":
        is_on_image = program.startswith("/Volumes/") and os.statvfs(program).f_flag & os.ST_RDONLY
        if is_on_image or "/AppTranslocation/" in program:
            raise SoulError("Move Soul to Applications and start it from there, then connect.")


@cache
def git_is_a_stub() -> bool:
    """Whether running git would only make macOS offer to install its developer tools."""
    if not IS_MAC:
        return False
    import shutil  # noqa: PLC0415 - most commands and hooks start no git
    import subprocess  # noqa: PLC0415

    if shutil.which("git") != GIT_STUB:
        return False
    try:
        tools = subprocess.run(["xcode-select", "-p"], capture_output=True, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return True
    return not os.path.isdir(tools.strip())
