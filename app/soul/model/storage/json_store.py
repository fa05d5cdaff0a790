"""One of Soul's own JSON files, holding one record."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import file_signature, make_private_folder
from soul.model.base.records import AnyRecord, from_json, to_json
from soul.model.storage.files.service import Files, TextEdit
from soul.model.storage.notices import Notices


class JsonStore(Generic[AnyRecord]):
    """A broken file reads as the defaults, with a notice, and is never written over."""

    def __init__(self, path: Path, kind: type[AnyRecord], files: Files, notices: Notices) -> None:
        self.path = path
        self._kind = kind
        self._files = files
        self._notices = notices
        self._is_broken = False
        self._cached: tuple[object, AnyRecord] | None = None

    def get(self) -> AnyRecord:
        """The current value, whichever process wrote it."""
        signature = file_signature(self.path)
        if self._cached is None or self._cached[0] != signature:
            self._cached = (signature, self._load())
        return self._cached[1]

    def require(self) -> AnyRecord:
        """As `get`, but a broken file is an error."""
        return self._parse(self._files.read(self.path).text)[1]

    @property
    def is_broken(self) -> bool:
        self.get()
        return self._is_broken

    def update(self, change: Callable[[AnyRecord], AnyRecord]) -> AnyRecord:
        make_private_folder(self.path.parent)
        self._files.update(self.path, self.as_edit(change))
        self._cached = None
        return self.get()

    def as_edit(self, change: Callable[[AnyRecord], AnyRecord]) -> TextEdit:
        def edit(text: str) -> str:
            stored, record = self._parse(text)
            changed = change(record)
            if changed == record:
                return text
            # Keys from a newer Soul stay.
            return json.dumps(stored | to_json(changed), indent=2, ensure_ascii=False) + "\n"

        return edit

    def _load(self) -> AnyRecord:
        try:
            record = self.require()
        except SoulError as error:
            notice = Message("{cause} Soul is using its defaults.", cause=error.message)
            self._notices.post(self.path.stem, notice)
            self._is_broken = True
            return self._kind()
        self._is_broken = False
        self._notices.clear(self.path.stem)
        return record

    def _parse(self, text: str) -> tuple[dict[str, Any], AnyRecord]:
        try:
            stored = json.loads(text.strip() or "{}")
            return stored, from_json(self._kind, stored)
        except (ValueError, RecursionError, SoulError) as error:
            cause = error.message if isinstance(error, SoulError) else f"{error}."
            raise SoulError(
                "{path} needs fixing or deleting: {cause}", path=self.path, cause=cause
            ) from error
