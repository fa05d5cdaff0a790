"""Reading and replacing bytes so that a crash leaves the old file or the new one."""

import errno
import os
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path

from soul.model.base.macos import cause_of, flush_to_disk
from soul.model.base.messages import SoulError

MEGABYTE = 1024 * 1024
PATIENCE_STEPS, STEP_SECONDS = 20, 0.01


class OvertakenError(Exception):
    """Another program changed the file first. Nothing was written."""


def read_bytes(path: Path, limit: int) -> bytes | None:
    """The content, or None when there is no such file."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise SoulError("{path} is not a regular file.", path=path)
        if status.st_size > limit:
            raise SoulError(
                "{path} is larger than {limit} MB, the most that Soul opens.",
                path=path,
                limit=limit // MEGABYTE,
            )
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        cause = cause_of(error)
        raise SoulError("Cannot read {path}: {cause}.", path=path, cause=cause) from error


def is_read_only(path: Path) -> bool:
    """Whether a file may not be written, by its mode too: access always says yes to root."""
    try:
        return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))
    except OSError:
        return False


def require_writable(path: Path) -> None:
    if is_read_only(path):
        raise SoulError("Cannot save {path}: the file is read-only.", path=path)


def replace_bytes(target: Path, old: bytes | None, new: bytes) -> bytes | None:
    """Put `new` in place of `old` in `target`, which is no symlink.

    Gives what the replaced file held in the end. Other programs take no lock, so one that had it
    open may have written more than `old` to it.
    """
    if sys.platform == "win32":
        _second_name(target).unlink(missing_ok=True)  # left by a crash
    if old is not None and (target.stat().st_nlink > 1 or not os.access(target.parent, os.W_OK)):
        _overwrite(target, old, new)
        return old
    # One name per file, so that a crash leaves at most one, which the next write clears away.
    temporary = target.with_name(f".{target.name[:100]}.soul-tmp")
    temporary.unlink(missing_ok=True)
    try:
        with temporary.open("xb") as file:
            if old is not None:
                _copy_ownership(target.stat(), temporary)
            file.write(new)
            file.flush()
            flush_to_disk(file.fileno())
        swap = _swap_closed if old is None or sys.platform == "win32" else _swap_open
        return swap(temporary, target, old)
    finally:
        temporary.unlink(missing_ok=True)


def explain_write_failure(path: Path, error: OSError) -> SoulError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return SoulError("Cannot save {path}: the disk is full.", path=path)
    if error.errno == errno.ENOENT:
        return SoulError("Cannot save {path}: its folder no longer exists.", path=path)
    return SoulError("Cannot save {path}: {cause}.", path=path, cause=cause_of(error))


def _copy_ownership(status: os.stat_result, path: Path) -> None:
    if sys.platform != "win32":
        with suppress(PermissionError):
            os.chown(path, status.st_uid, status.st_gid)
    path.chmod(stat.S_IMODE(status.st_mode))


def _second_name(target: Path) -> Path:
    return target.with_name(f".{target.name[:100]}.old.soul-tmp")


def _swap_closed(temporary: Path, target: Path, old: bytes | None) -> bytes | None:
    # Windows cannot rename over an open file, so a hard link keeps the replaced one in sight.
    replaced = _second_name(target)
    with suppress(OSError):  # not every file system has them
        replaced.hardlink_to(target)
    try:
        for steps_left in reversed(range(PATIENCE_STEPS)):
            if (target.read_bytes() if target.exists() else None) != old:
                raise OvertakenError
            try:
                temporary.replace(target)
                break
            except PermissionError:  # a virus scanner or an editor holds it for a moment
                if not steps_left:
                    raise
                time.sleep(STEP_SECONDS)
        return replaced.read_bytes() if replaced.exists() else old
    finally:
        with suppress(OSError):
            replaced.unlink()


def _swap_open(temporary: Path, target: Path, old: bytes | None) -> bytes | None:
    with target.open("rb", buffering=0) as replaced:
        status = os.fstat(replaced.fileno())
        if replaced.read() != old or not os.path.samestat(status, target.stat()):
            raise OvertakenError
        temporary.replace(target)
        _sync_folder(target.parent)
        _wait_for_writers(replaced.fileno())
        replaced.seek(0)
        return replaced.read()


def _wait_for_writers(descriptor: int) -> None:
    # Linux refuses a read lease while any program has the file open for writing.
    if sys.platform == "linux":
        import fcntl  # noqa: PLC0415 - hooks only read
        import signal  # noqa: PLC0415

        for _ in range(PATIENCE_STEPS):
            try:
                # A broken lease sends a signal, and the usual one would end the process.
                fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
                fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
                fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
            except BlockingIOError:
                time.sleep(STEP_SECONDS)
            except OSError:  # no leases on this file system, or on another user's file
                return
            else:
                return


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # not every file system can
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _overwrite(target: Path, old: bytes, new: bytes) -> None:
    # A rename would split hard links, so write in place, and put `old` back on failure.
    with target.open("r+b", buffering=0) as file:
        if file.read() != old:
            raise OvertakenError
        try:
            file.seek(0)
            while file.tell() < len(new):
                file.write(new[file.tell() :])
        except OSError:
            file.seek(0)
            file.write(old)
            file.truncate()
            raise
        file.truncate()
        flush_to_disk(file.fileno())
