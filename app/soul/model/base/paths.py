"""Comparing, finding and making files and folders."""

import os
import re
import stat
import sys
from itertools import islice
from pathlib import Path

from soul.model.base.messages import SoulError
from soul.model.base.mounts import answers

MOST_FOLDERS = 500
LONGEST_LINK = 260


# On a mount that does not answer, these find nothing rather than wait.
def is_folder(path: Path) -> bool:
    return answers(path) and os.path.isdir(path)


def is_file(path: Path) -> bool:
    return answers(path) and os.path.isfile(path)


def exists(path: Path) -> bool:
    return answers(path) and os.path.exists(path)


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path) if answers(path) else os.path.normpath(path))


def require_answer(path: Path) -> None:
    if not answers(path):
        raise SoulError("{path} is on a drive that does not answer.", path=path)


def repository_folders(folder: Path, markers: tuple[str, ...] = (".git",)) -> list[Path]:
    """List the folders from the git root down to `folder`; outside git, `folder` alone."""
    upward = [folder, *folder.parents]
    marked = (at for at, path in enumerate(upward) for name in markers if exists(path / name))
    return upward[next(marked, 0) :: -1]


def markdown_under(folder: Path, ending: str | tuple[str, ...] = ".md") -> list[Path]:
    """Find the Markdown files below a folder, following links within limits."""
    found, visited = list[Path](), set[str]()
    for at, folders, names in islice(os.walk(folder, followlinks=True), MOST_FOLDERS):
        if os.path.realpath(at) in visited:
            folders.clear()
            continue
        visited.add(os.path.realpath(at))
        found += (Path(at, name) for name in names if name.endswith(ending))
    return sorted(found)


def is_same_file(one: Path, other: Path) -> bool:
    """Whether two paths lead to one file, which need not exist yet."""
    one, other = real_path(one), real_path(other)
    return is_same_place(one, other) or (
        one.name == other.name and is_same_place(one.parent, other.parent)
    )


def is_inside(path: Path, folder: Path) -> bool:
    path, folder = real_path(path), real_path(folder)
    return is_same_place(Path(*path.parts[: len(folder.parts)]), folder)


def relative_name(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()


def is_same_place(one: Path, other: Path) -> bool:
    """Whether two paths are one place. Only the disk knows if letter case matters."""
    try:
        return one == other or (answers(one) and answers(other) and one.samefile(other))
    except (OSError, ValueError):
        return False


def is_storable(path: str) -> bool:
    """Whether a path is valid Unicode, which SQLite and Soul's lists require."""
    return path.isascii() or path.encode("utf-8", "replace").decode() == path


def find_file(folder: Path, name: str) -> Path | None:
    """The entry called `name`, preferring the exact letter case."""
    if not answers(folder):
        return None
    if os.path.lexists(folder / name):
        return folder / name
    try:
        return next((path for path in folder.iterdir() if path.name.lower() == name.lower()), None)
    except OSError:
        return None


def decode_names(raw: bytes) -> str:
    """Read bytes that hold file names among other things. `os.fsdecode` can fail on Windows."""
    return raw.decode(sys.getfilesystemencoding(), "surrogateescape")


def link_written_as_text(path: Path) -> str | None:
    """Where a symlink led, if git has checked it out as a file that holds only that path.

    Git does so where symlinks are off, as they are on Windows by default.
    """
    if not answers(path):
        return None
    try:
        status = path.lstat()
        is_small = stat.S_ISREG(status.st_mode) and status.st_size < LONGEST_LINK
        written = os.fsdecode(path.read_bytes()) if is_small else ""
    except (OSError, ValueError):
        return None
    if not re.fullmatch(r"(?i)[\w./][\w. /-]*\.(?:mdc?|markdown)", written):
        return None
    return written if " " not in written or is_file(path.parent / written) else None


def through_text_link(path: Path, top: Path) -> Path:
    """The file that `path` stands for, provided that it is there and inside `top`."""
    written = link_written_as_text(path)
    target = Path(os.path.normpath(path.parent / written)) if written else path
    return target if written and is_file(target) and is_inside(target, top) else path


def make_private_folder(folder: Path) -> Path:
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(0o700, exist_ok=True)
    return folder


def escaped_name(name: str) -> str:
    """Spell out a name's bytes that are not UTF-8, which SQLite and JSON cannot hold."""
    return name if is_storable(name) else os.fsencode(name).decode("utf-8", "backslashreplace")


def refuse_name(error: UnicodeEncodeError) -> None:
    """Raises, naming the cause, if what could not be encoded is a byte of a file's name."""
    text, at = error.object, error.start
    if "\udc80" <= text[at] <= "\udcff":
        name = re.split('["\n]', text[:at])[-1] + re.split('["\n]', text[at:])[0]
        raise SoulError(
            "The name {name} is not UTF-8, so Soul cannot keep track of it. Rename it.",
            name=escaped_name(name),
        ) from error


def signature_of(status: os.stat_result) -> str:
    # The change time gives away a rewrite that kept the size, the inode and the modification time.
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def file_signature(path: Path | str) -> str:
    """A value that changes when the file does, through a link or an atomic save too."""
    if not answers(path):
        return "no answer"
    try:
        return signature_of(os.stat(path))  # noqa: PTH116 - thousands of names need no `Path`
    except OSError:
        return "no file" if os.path.isdir(os.path.dirname(path) or ".") else "no folder"  # noqa: PTH120


def require_folder(folder: Path) -> None:
    require_answer(folder)
    if not folder.is_dir():
        raise SoulError("There is no folder {path}.", path=folder)


def modified_at(path: Path, otherwise: float = 0.0) -> float:
    try:
        return path.stat().st_mtime if answers(path) else otherwise
    except OSError:
        return otherwise
