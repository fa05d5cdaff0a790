"""Reading and replacing bytes so that a crash leaves the old file or the new one."""

import errno
import os
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path

from soul.model.storage.messages import SoulError

MEGABYTE = 1024 * 1024
RENAME_ATTEMPTS = 10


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
        cause = error.strerror
        raise SoulError("Cannot read {path}: {cause}.", path=path, cause=cause) from error


def is_read_only(path: Path) -> bool:
    """The mode counts as well as access, because access always says yes to root."""
    try:
        return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))
    except OSError:
        return False


def replace_bytes(target: Path, old: bytes | None, new: bytes) -> bool:
    """Put `new` in place of `old`, unless someone else got there first. `target` is no symlink."""
    if old is not None and (target.stat().st_nlink > 1 or not os.access(target.parent, os.W_OK)):
        return _overwrite(target, old, new)
    # One name per file, so that a crash leaves at most one, which the next write clears away.
    temporary = target.with_name(f".{target.name[:100]}.soul-tmp")
    temporary.unlink(missing_ok=True)
    try:
        with temporary.open("xb") as file:
            if old is not None:
                _copy_ownership(target.stat(), temporary)
            file.write(new)
            file.flush()
            os.fsync(file.fileno())
        return _swap(temporary, target, old)
    finally:
        temporary.unlink(missing_ok=True)


def explain_write_failure(path: Path, error: OSError) -> SoulError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return SoulError("Cannot save {path}: the disk is full.", path=path)
    if error.errno == errno.ENOENT:
        return SoulError("Cannot save {path}: its folder no longer exists.", path=path)
    return SoulError("Cannot save {path}: {cause}.", path=path, cause=error.strerror or error)


def _copy_ownership(status: os.stat_result, path: Path) -> None:
    if sys.platform != "win32":
        with suppress(PermissionError):
            os.chown(path, status.st_uid, status.st_gid)
    path.chmod(stat.S_IMODE(status.st_mode))


def _swap(temporary: Path, target: Path, old: bytes | None) -> bool:
    if old is None:
        return not target.exists() and _rename(temporary, target)
    if sys.platform == "win32":  # which cannot rename over an open file
        return target.read_bytes() == old and _rename(temporary, target)
    with target.open("rb", buffering=0) as replaced:
        if replaced.read() != old or not os.path.samestat(
            os.fstat(replaced.fileno()), target.stat()
        ):
            return False
        _rename(temporary, target)
        _sync_folder(target.parent)
        # Other programs take no lock. What they appended meanwhile went to the replaced file.
        if late := replaced.read():
            with target.open("ab") as file:
                file.write(late)
    return True


def _rename(source: Path, target: Path) -> bool:
    """On Windows a virus scanner or a reader holds the target for a moment."""
    for _ in range(RENAME_ATTEMPTS - 1):
        with suppress(PermissionError):
            source.replace(target)
            return True
        time.sleep(0.02)
    source.replace(target)
    return True


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # not every file system can
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _overwrite(target: Path, old: bytes, new: bytes) -> bool:
    """A rename would split hard links, so write in place, and put `old` back on failure."""
    with target.open("r+b", buffering=0) as file:
        if file.read() != old:
            return False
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
        os.fsync(file.fileno())
    return True
