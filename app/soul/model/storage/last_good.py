"""Recognises a conflict that a sync tool or git has left, and keeps the last good text."""

import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from soul.model.base.fences import without_code_blocks
from soul.model.base.git_files import small_text
from soul.model.base.messages import SoulError
from soul.model.base.paths import is_folder, make_private_folder
from soul.model.storage.files.files import Files

# What a sync tool adds to a name, before or after its ending. No person names a file like this.
MARKS = (
    r" \(.*(?:conflict(?:ed|ing) copy|case conflict).*\)",  # Dropbox, Nextcloud and Maestral
    r"\.sync-conflict-\d{8}-\d{6}(?:-\w{7})?",  # Syncthing
    r"_.+_\w{3}-\d\d-\d{6}-\d{4}_conflict",  # Synology
    r" \(conflicted(?: \d+)?\)",  # pCloud
    r"\.conflict\d+|\.\.path[12]",  # rclone
    r"_conflict-\d{8}-\d{6}",  # older Nextcloud
)
MERGE_MARKER = r"(?m)^(?:<{7}|>{7})(?: .*)?$"
ANY_MERGE_MARKER = r"(?m)^(?:(?:<{7}|>{7}|\|{7})(?: .*)?|={7})$\n?"
ABOUT_YOU_FILE, RULES_FILE, GUARDS_FILE = "system.md", "rules.md", "guards.json"
PRIVATE_FOLDER = "projects"  # in the memory folder, for what is personal about each project
COPIES_FOLDER = "last-good"  # in the data folder
ORIGIN = "origin"  # the copied folder's device and path


def namesakes(original: Path) -> dict[Path, str]:
    """The files beside it whose names are its own with something added, and what was added."""
    found = {}
    for path in sorted(p for p in original.parent.glob("*") if p.name.startswith(original.stem)):
        rest = path.name[len(original.stem) :]
        if rest.endswith(original.suffix):
            found[path] = rest.removesuffix(original.suffix)
        elif rest.startswith(original.suffix):
            found[path] = rest.removeprefix(original.suffix)
    return {path: added for path, added in found.items() if added}


def is_marked(added: str, marks: tuple[str, ...] = MARKS) -> bool:
    return bool(re.fullmatch(f"(?i)(?:{'|'.join(marks)})+", added))


def require_not_renamed(missing: Path) -> None:
    """Raise if a missing file was only renamed, as rclone does to both sides of a conflict."""
    if any(map(is_marked, namesakes(missing).values())):
        raise SoulError("A sync tool has replaced {path} with conflict copies.", path=missing)


def has_merge_markers(text: str) -> bool:
    """Whether a text has conflict markers outside code, where they are an example."""
    is_likely = "<<<<<<<" in text or ">>>>>>>" in text
    return is_likely and bool(re.search(MERGE_MARKER, without_code_blocks(text)))


def without_merge_markers(text: str) -> str:
    """Remove conflict markers, keeping both sides."""
    return re.sub(ANY_MERGE_MARKER, "", text)


class LastGood:
    """Keeps copies of the memory folder's files. A deleted file's copy is deleted too."""

    def __init__(self, copies: Path, files: Files, folder: Callable[[], Path]) -> None:
        self._copies = copies
        self._files = files
        self._folder = folder

    @property
    def is_unmounted(self) -> bool:
        """Whether the folder is a drive's empty mount point, left behind on another device."""
        folder = self._folder()
        device, _, copied = small_text(self._copies / ORIGIN).partition(" ")
        with suppress(OSError):
            is_other = copied == str(folder) and device != str(folder.stat().st_dev)
            return is_other and not any(folder.iterdir())
        return False

    def recall(self, path: Path) -> str | None:
        """Read a file's copy. None if the folder has never been copied."""
        with suppress(SoulError):
            if os.path.exists(self._copies / ORIGIN):
                return self._files.read(self.copy_of(path)).text
        return None

    def copy_of(self, path: Path) -> Path:
        """Find where a file's copy is, also if the memory folder has since moved."""
        is_only_me = path.parent.name == PRIVATE_FOLDER and path.parent != self._folder()
        return self._copies / (PRIVATE_FOLDER if is_only_me else "") / path.name

    def keep(self, read: Callable[[Path], str], *, with_guards: bool = False) -> None:
        """Update the copies. Never fails: a file that `read` raises for keeps its copy."""
        folder = self._folder()
        with suppress(OSError, SoulError):
            if not is_folder(folder) or self.is_unmounted:
                return
            origin = f"{folder.stat().st_dev} {folder}"
            for name in {
                *_names_in(folder),
                *_names_in(self._copies),
                *[Path(GUARDS_FILE)] * with_guards,
            }:
                with suppress(SoulError):
                    self._store(self._copies / name, read(folder / name), folder)
            self._store(self._copies / ORIGIN, origin, folder)

    def _store(self, copy: Path, text: str, source: Path) -> None:
        """Write a copy, unless `source` has stopped being the memory folder meanwhile."""
        if (self._files.read(copy).raw or b"") != _encoded(text) and source == self._folder():
            store_copy(copy, text)


def store_copy(copy: Path, text: str) -> None:
    """Write a copy without a lock, which a hook cannot afford. No text deletes it."""
    if text:
        partial = (
            make_private_folder(copy.parent) / f"partial-{os.getpid()}-{threading.get_ident()}"
        )
        partial.write_bytes(_encoded(text))
        partial.replace(copy)
    else:
        copy.unlink(missing_ok=True)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _names_in(folder: Path) -> list[Path]:
    only_me = (path.relative_to(folder) for path in folder.glob(f"{PRIVATE_FOLDER}/*.md"))
    return [*map(Path, (ABOUT_YOU_FILE, RULES_FILE)), *only_me]
