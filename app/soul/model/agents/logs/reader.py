"""Where logs are, and what every agent's `logs` module provides."""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from soul.model.agents.logs.transcript import Transcript
from soul.model.base.locations import Locations
from soul.model.base.messages import SoulError
from soul.model.base.paths import escaped_name, signature_of


class LogError(SoulError):
    """Why one log cannot be read. The others still can."""


class LogFolder(NamedTuple):
    """A folder to look in. A depth of 1 means its own files only."""

    path: Path
    depth: int
    names: str = "*"  # a glob, where the folder also holds other things


class Log(NamedTuple):
    """One session's log: a file, or the `part` of a database that holds the session."""

    path: str
    part: str
    signature: str  # differs whenever the content may have changed
    size: int
    modified: float

    @property
    def key(self) -> tuple[str, str]:
        return escaped_name(self.path), self.part


class LogReader(Protocol):
    def folders(self, locations: Locations) -> list[LogFolder]:
        """Where the agent keeps logs. The folders need not exist."""

    def find(self, paths: Iterable[str]) -> Iterator[Log]:
        """The logs among these files."""

    def recognises(self, path: str, head: bytes) -> bool:
        """Whether a file in a folder of unknown origin is this agent's."""

    def read(self, log: Log, transcript: Transcript) -> None:
        """Feed the transcript whatever its cursor has not seen."""


def file_logs(paths: Iterable[str]) -> Iterator[Log]:
    for path in paths:
        try:
            status = os.stat(path)  # noqa: PTH116 - a Path for each of thousands of files is slow
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode):
            yield Log(path, "", signature_of(status), status.st_size, status.st_mtime)


def session_name(path: str) -> str:
    """Name a session after its file, for a log that does not say which it is."""
    return escaped_name(Path(path).stem)


def file_name(path: str) -> str:
    return path.rpartition(os.sep)[2]
