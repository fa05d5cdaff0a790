"""A copy of the memory folder's text, for the times when it cannot be read or trusted."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from soul.model.base.git_files import small_text
from soul.model.base.messages import SoulError
from soul.model.base.paths import is_folder, make_private_folder
from soul.model.storage.files.service import Files

ABOUT_YOU_FILE, RULES_FILE, GUARDS_FILE = "system.md", "rules.md", "guards.json"
PRIVATE_FOLDER = "projects"  # in the memory folder, for what is personal about each project
COPIES_FOLDER = "last-good"  # in the data folder
ORIGIN = "origin"  # the copied folder's device and path


class LastGood:
    """A file that is missing from a folder that is there was deleted, and its copy follows."""

    def __init__(self, copies: Path, files: Files, folder: Callable[[], Path]) -> None:
        self._copies = copies
        self._files = files
        self._folder = folder

    @property
    def is_unmounted(self) -> bool:
        """A drive leaves its mount point behind: an empty folder on another device."""
        folder = self._folder()
        device, _, copied = small_text(self._copies / ORIGIN).partition(" ")
        with suppress(OSError):
            is_other = copied == str(folder) and device != str(folder.stat().st_dev)
            return is_other and not any(folder.iterdir())
        return False

    def recall(self, path: Path) -> str | None:
        """None if the folder has never been copied."""
        with suppress(SoulError):
            if os.path.exists(self._copies / ORIGIN):
                return self._files.read(self.copy_of(path)).text
        return None

    def copy_of(self, path: Path) -> Path:
        """The memory folder may have moved since `path` was made, so it need not lie there."""
        is_only_me = path.parent.name == PRIVATE_FOLDER and path.parent != self._folder()
        return self._copies / (PRIVATE_FOLDER if is_only_me else "") / path.name

    def keep(self, read: Callable[[Path], str]) -> None:
        """Never fails. A file that `read` raises for keeps its copy."""
        folder = self._folder()
        with suppress(OSError, SoulError):
            if not is_folder(folder) or self.is_unmounted:
                return
            origin = f"{folder.stat().st_dev} {folder}"
            for name in {*_names_in(folder), *_names_in(self._copies)}:
                with suppress(SoulError):
                    self._store(self._copies / name, read(folder / name), folder)
            self._store(self._copies / ORIGIN, origin, folder)

    def _store(self, copy: Path, text: str, source: Path) -> None:
        """Unless `source` has stopped being the memory folder meanwhile."""
        if (self._files.read(copy).raw or b"") != _encoded(text) and source == self._folder():
            store_copy(copy, text)


def store_copy(copy: Path, text: str) -> None:
    """In UTF-8, and without a lock, which a hook cannot afford. No text means no copy."""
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
    return [*map(Path, (ABOUT_YOU_FILE, RULES_FILE, GUARDS_FILE)), *only_me]
