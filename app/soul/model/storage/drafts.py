"""Typing that could not be saved, kept until its file is next opened."""

import json
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from soul.model.base.paths import make_private_folder
from soul.model.storage.files.versions import file_key
from soul.model.storage.service import Storage


class Draft:
    """Nothing here fails: when even this cannot be written, the text is still on screen."""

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
            partial = make_private_folder(self._stored.parent) / f"partial-{threading.get_ident()}"
            partial.write_text(json.dumps({"path": str(self._path), **content}), encoding="ascii")
            partial.replace(self._stored)

    def discard(self) -> None:
        with suppress(OSError):
            self._stored.unlink()
