"""What one hook of a session leaves for a later one, as small files that need no lock."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from soul.model.agents.hooks import Hooks, Payload
from soul.model.base.paths import make_private_folder, modified_at
from soul.model.guards.clearance import (
    AWAITED,
    GIVEN,
    awaited_name,
    given_mark,
    session_name,
)
from soul.model.storage.last_good import store_copy
from soul.model.storage.storage import Storage

GIVEN_SECONDS, AWAITED_SECONDS = 30 * 24 * 3600, 24 * 3600


class Awaited(msgspec.Struct):
    """The work for the hook after a call."""

    text: str = ""  # to tell the agent
    runs: dict[str, list[str]] = {}  # commands that a guard wants first, for each checkout


class SessionFiles:
    def __init__(self, called_as: str, hooks: Hooks, storage: Storage, payload: Payload) -> None:
        self._called_as = called_as
        self._hooks = hooks
        self._payload = dict(payload)
        self._session = session_name(called_as, self._payload)
        self._given = storage.locations.data / GIVEN
        self._awaited = storage.locations.data / AWAITED
        self._clock = storage.clock

    def has_given(self, names: Iterable[str]) -> list[bool]:
        """For each scoped rule, whether this context has had it."""
        return [mark.exists() for mark in self._marks(names)]

    def give(self, names: Iterable[str]) -> list[bool]:
        """For each, whether it is this call's to give. Calls may run side by side."""
        self._tidy(self._given, GIVEN_SECONDS)
        return list(map(_create, self._marks(names)))

    def note_compaction(self) -> None:
        for mark in self._given.glob(f"{self._session}-*"):
            mark.unlink(missing_ok=True)

    def await_result(self, awaited: Awaited) -> None:
        self._tidy(self._awaited, AWAITED_SECONDS)
        store_copy(self._call_file, msgspec.json.encode(awaited).decode())

    def take_awaited(self) -> Awaited:
        return _take(self._call_file)

    def take_untold(self) -> str:
        """Take the texts that no hook after their calls has come for."""
        return "".join(_take(file).text for file in self._awaited.glob(f"{self._session}-*"))

    @property
    def _call_file(self) -> Path:
        return self._awaited / awaited_name(self._called_as, self._payload)

    def _marks(self, names: Iterable[str]) -> list[Path]:
        start = given_mark(self._called_as, self._payload, self._hooks.context_of(self._payload))
        return [self._given / (Path(start).name + name) for name in names]

    def _tidy(self, folder: Path, seconds: float) -> None:
        for file in make_private_folder(folder).iterdir():
            if self._clock() - modified_at(file, self._clock()) > seconds:
                file.unlink(missing_ok=True)


def _create(mark: Path) -> bool:
    with suppress(FileExistsError):
        mark.touch(exist_ok=False)
        return True
    return False


def _take(file: Path) -> Awaited:
    with suppress(OSError, ValueError):
        awaited = msgspec.json.decode(file.read_bytes(), type=Awaited)
        file.unlink()
        return awaited
    return Awaited()
