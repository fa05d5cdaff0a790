"""The one write path. Every change to a person's or an agent's file goes through `Files`."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from soul.model.base.merge import merge
from soul.model.base.messages import SoulError
from soul.model.base.paths import make_private_folder
from soul.model.storage.files import disk
from soul.model.storage.files.links import stand_in_problem
from soul.model.storage.files.text_file import TextFile
from soul.model.storage.files.versions import Origin, Versions, file_key

MEMORY_FILE_LIMIT = 4 * disk.MEGABYTE
SETTINGS_FILE_LIMIT = 128 * disk.MEGABYTE
LOCK_WAIT_SECONDS = 30
WRITE_ATTEMPTS = 50

TextEdit = Callable[[str], str]
# These give the new content, or None for "no such file". A missing file's text is empty.
FileEdit = Callable[[str], str | bytes | None]
ByteEdit = Callable[[TextFile], bytes | None]


class Written(Struct, frozen=True):
    before: TextFile
    after: TextFile

    @property
    def changed(self) -> bool:
        return self.before.raw != self.after.raw


def as_byte_edit(edit: FileEdit) -> ByteEdit:
    def apply(file: TextFile) -> bytes | None:
        text = edit(file.text)
        if not isinstance(text, str):
            return text
        return file.raw if text == file.text else file.encode(text)

    return apply


class Files:
    """The one write path. Writes are atomic and keep links, mode, encoding and line endings.

    An edit is a function of the current content, and runs again if another program writes first.
    `require_way` raises for a path that must not be followed, to read or to write.
    """

    def __init__(
        self,
        locks: Path,
        require_way: Callable[[Path], None],
        limit: int,
        versions: Versions | None = None,
        on_written: Callable[[Path], None] | None = None,
    ) -> None:
        self._locks = locks
        self._require_way = require_way
        self._limit = limit
        self._versions = versions
        self._on_written = on_written

    def read(self, path: Path) -> TextFile:
        """Read a text file. A missing one reads as empty."""
        self._require_way(path)
        return TextFile.decode(path, disk.read_bytes(path, self._limit))

    def text_or_nothing(self, path: Path) -> str:
        """Read a file whose troubles are reported elsewhere."""
        try:
            return self.read(path).text
        except SoulError:
            return ""

    def update(self, path: Path, edit: TextEdit, origin: Origin = "soul") -> Written:
        """Change the text. An unchanged text writes nothing, and so creates nothing."""
        return self.update_bytes(path, as_byte_edit(edit), origin)

    def update_bytes(self, path: Path, edit: ByteEdit, origin: Origin = "soul") -> Written:
        self._require_way(path)
        try:
            with self.lock(file_key(path)):
                written = self._update(path, edit, origin)
        except OSError as error:
            raise disk.explain_write_failure(path, error) from error
        if written.changed and self._on_written:
            self._on_written(path)
        return written

    def make_folder_for(self, path: Path) -> None:
        """Create a file's folder, which a write never brings back by itself."""
        self._require_way(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise disk.explain_write_failure(path, error) from error

    def note_version(self, file: TextFile) -> None:
        """Keep what someone else wrote. Failing to must not stop the file from opening."""
        with suppress(OSError, SoulError):
            versions, raw = self._versions, file.raw
            if versions and raw is not None and not versions.ends_with(file.path, raw):
                with self.lock(file_key(file.path)):
                    versions.record(file.path, raw, "outside")

    def keep_version(self, path: Path) -> None:
        """Keep what a file holds now. One that has gone is kept as an empty version."""
        with self.lock(file_key(path)):
            self._keep(path, self.read(path).raw, "outside")

    @contextmanager
    def lock(
        self, name: str, wait: float = LOCK_WAIT_SECONDS, busy: SoulError | None = None
    ) -> Iterator[None]:
        """Keep other Soul processes and threads out. A crash releases it. Not reentrant.

        `busy` is raised, in place of the usual error, when the wait runs out.
        """

        from filelock import FileLock, Timeout  # noqa: PLC0415 - hooks only read

        lock = FileLock(make_private_folder(self._locks) / name)
        try:
            lock.acquire(wait, poll_interval=0.1)  # many quick waiters would starve the holder
        except Timeout as error:
            raise busy or SoulError("Another Soul process is busy writing. Try again.") from error
        try:
            yield
        finally:
            lock.release()

    def _update(self, path: Path, edit: ByteEdit, origin: Origin) -> Written:
        for _ in range(WRITE_ATTEMPTS):
            before = self.read(path)
            raw = edit(before)
            with suppress(disk.OvertakenError):
                if raw != before.raw:
                    self._write(before, raw, origin)
                return Written(before, TextFile.decode(path, raw))
        raise SoulError("Cannot save {path}: another program keeps changing it.", path=path)

    def _write(self, before: TextFile, raw: bytes | None, origin: Origin) -> None:
        path = before.path
        disk.require_writable(path)
        if problem := stand_in_problem(path):
            raise SoulError("{cause}", cause=problem)
        if len(raw or b"") > self._limit:
            raise SoulError(
                "Cannot save {path}: it would be larger than {limit} MB.",
                path=path,
                limit=self._limit // disk.MEGABYTE,
            )
        self._keep(path, before.raw, "outside")
        target = Path(os.path.realpath(path))
        if raw is None:
            target.unlink()
        displaced = before.raw if raw is None else disk.replace_bytes(target, before.raw, raw)
        with suppress(OSError):  # the save itself succeeded
            self._keep(path, raw, origin)
        if displaced != before.raw:
            self._rescue(before, TextFile.decode(path, displaced))

    def _keep(self, path: Path, raw: bytes | None, origin: Origin) -> None:
        if self._versions and (raw is not None or self._versions.of(path)):
            self._versions.record(path, raw or b"", origin)

    def _rescue(self, base: TextFile, theirs: TextFile) -> None:
        """Bring over what another program wrote to the file while it was being replaced."""

        rescue = as_byte_edit(lambda ours: merge(base.text, ours, theirs.text).text)
        self._update(base.path, rescue, "outside")
