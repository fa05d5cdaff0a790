"""Earlier contents of the files that Soul has seen, as plain files in its data folder."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from soul.model.base.paths import make_private_folder, real_path
from soul.model.storage.files.text_file import TextFile

Origin = Literal["outside", "typed", "soul"]

KEPT_PER_FILE = 200
TYPING_BURST_SECONDS = 120
MICROSECONDS = 1_000_000


def file_key(path: Path) -> str:
    """A short name for a file, the same through every symlink to it."""

    from hashlib import sha256  # noqa: PLC0415 - hooks only read

    return sha256(os.fsencode(os.path.normcase(real_path(path)))).hexdigest()[:20]


class Version(Struct, frozen=True):
    stored: Path

    @property
    def saved_at(self) -> float:
        return int(self.stored.stem) / MICROSECONDS

    @property
    def origin(self) -> str:
        return self.stored.suffix[1:]

    def holds(self, raw: bytes | None) -> bool:
        # Without the file's lock, a newer version may have taken this one's place.
        with suppress(FileNotFoundError):
            return self.stored.read_bytes() == raw
        return False

    def read(self) -> TextFile:
        return TextFile.decode(self.stored, self.stored.read_bytes())


class Versions:
    def __init__(self, folder: Path, clock: Callable[[], float]) -> None:
        self._folder = folder
        self._clock = clock

    def of(self, path: Path) -> list[Version]:
        """List a file's versions, newest first."""
        stored = (self._folder / file_key(path)).glob("[0-9]*.*")
        return [Version(name) for name in sorted(stored, reverse=True)]

    def ends_with(self, path: Path, raw: bytes) -> bool:
        return any(newest.holds(raw) for newest in self.of(path)[:1])

    def is_souls(self, file: TextFile) -> bool:
        """Whether Soul wrote what the file holds now, be it the person's typing."""
        return any(v.origin != "outside" and v.holds(file.raw) for v in self.of(file.path)[:1])

    def erase(self, path: Path) -> None:
        for version in self.of(path):
            version.stored.unlink(missing_ok=True)

    def record(self, path: Path, raw: bytes, origin: Origin) -> None:
        """Keep `raw` unless it is the newest version already. The caller holds the file's lock."""
        if self.ends_with(path, raw):
            return
        earlier = self.of(path)
        folder = make_private_folder(self._folder / file_key(path))
        after_newest = int(earlier[0].stored.stem) + 1 if earlier else 0
        stamp = max(int(self._clock() * MICROSECONDS), after_newest)
        (folder / "partial").write_bytes(raw)
        (folder / "partial").replace(folder / f"{stamp:018}.{origin}")
        if origin == "typed" and _is_mid_burst(earlier, raw):
            earlier.pop(0).stored.unlink()
        for version in earlier[KEPT_PER_FILE - 1 :]:
            version.stored.unlink()


def _is_mid_burst(earlier: list[Version], raw: bytes) -> bool:
    # Autosave would fill the list with half sentences. Text about to shrink is always kept.
    return (
        len(earlier) > 1
        and earlier[0].origin == earlier[1].origin == "typed"
        and earlier[0].saved_at - earlier[1].saved_at < TYPING_BURST_SECONDS
        and earlier[0].stored.stat().st_size < len(raw)
    )
