"""What Soul remembers about each file it has joined, so that leaving restores the exact bytes.

Settings files can hold credentials, so no copy is kept: only a digest, and the few bytes of
spacing by which the file with Soul's part taken out differs from the original.
"""

import hashlib
import json
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from soul.model.base.merge import hunks
from soul.model.base.records import Record
from soul.model.storage.json_store import JsonStore
from soul.model.storage.storage import Storage

BYTES_AS_TEXT = "latin-1"


class Splice(Record, frozen=True):
    start: int
    end: int
    original: str


class Receipt(Record, frozen=True):
    path: Path
    created: bool = False
    made_folders: tuple[Path, ...] = ()  # innermost first
    memo: str = "null"
    digest: str = ""
    splices: tuple[Splice, ...] = ()

    @classmethod
    def of(cls, path: Path, original: bytes | None, stripped: bytes, memo: Any) -> "Receipt":
        """Note how to restore a file. `stripped` is it with Soul's part put in and out again."""
        if original is None:
            missing = tuple(folder for folder in path.parents if not folder.exists())
            return cls(path, created=True, made_folders=missing)
        changes = [] if stripped == original else hunks(_pieces(stripped), _pieces(original))
        splices = tuple(Splice(start, end, "".join(pieces)) for start, end, pieces in changes)
        return cls(path, memo=json.dumps(memo), digest=_digest(stripped), splices=splices)

    def recalled_memo(self) -> Any:
        return json.loads(self.memo)

    def restored(self, stripped: bytes) -> bytes:
        """The original bytes, provided that nothing else has changed."""
        if not self.splices or _digest(stripped) != self.digest:
            return stripped
        pieces = _pieces(stripped)
        for splice in reversed(self.splices):
            pieces[splice.start : splice.end] = [splice.original]
        return "".join(pieces).encode(BYTES_AS_TEXT)


class ReceiptList(Record, frozen=True):
    receipts: tuple[Receipt, ...] = ()


class Receipts:
    """The receipts of one agent's files."""

    def __init__(self, storage: Storage, agent: str) -> None:
        path = storage.locations.data / "connections" / f"{agent}.json"
        self._store = JsonStore(path, ReceiptList, storage.config_files, storage.notices)

    def get(self, path: Path) -> Receipt:
        kept = self._store.get().receipts
        return next((receipt for receipt in kept if receipt.path == path), Receipt(path))

    def keep(self, receipt: Receipt) -> None:
        def change(listed: ReceiptList) -> ReceiptList:
            others = (other for other in listed.receipts if other.path != receipt.path)
            return ReceiptList((*others, receipt))

        self._store.update(change)

    def close(self, paths: Collection[Path]) -> None:
        """Forget these files, and remove the folders made for them, where those are empty."""
        receipts = self._store.get().receipts
        made = {folder for one in receipts if one.path in paths for folder in one.made_folders}
        for folder in sorted(made, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        if others := tuple(one for one in receipts if one.path not in paths):  # of another home
            self._store.update(lambda _: ReceiptList(others))
        else:
            self._store.path.unlink(missing_ok=True)


def _pieces(raw: bytes) -> list[str]:
    return re.findall(r"\w+|\W", raw.decode(BYTES_AS_TEXT))


def _digest(raw: bytes) -> str:
    return hashlib.sha256(raw).hexdigest()
