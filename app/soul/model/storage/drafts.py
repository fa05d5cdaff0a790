"""Typing that could not be saved, kept until its file is next opened."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from soul.model.storage.files.versions import file_key
from soul.model.storage.last_good import store_copy
from soul.model.storage.storage import Storage


class Draft:
    """Unsaved typing, set aside. It never raises, since the text is still on screen."""

    def __init__(self, storage: Storage, path: Path, kind: str) -> None:
        self._path = path
        self._stored = storage.locations.data / "drafts" / f"{file_key(path)}.{kind}.json"

    @property
    def exists(self) -> bool:
        return os.path.exists(self._stored)

    def read(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            return dict(json.loads(self._stored.read_bytes()))
        return {}

    def keep(self, **content: object) -> None:
        with suppress(OSError):
            store_copy(self._stored, json.dumps({"path": str(self._path), **content}))

    def discard(self) -> None:
        with suppress(OSError):
            self._stored.unlink()
