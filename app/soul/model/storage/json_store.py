"""One of Soul's own JSON files, holding one record."""

import json
import os
from binascii import crc32
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import file_signature, is_folder, make_private_folder
from soul.model.base.records import AnyRecord, Parsed, from_json, with_unknown_fields
from soul.model.storage.files.files import Files, TextEdit
from soul.model.storage.last_good import COPIES_FOLDER, require_not_renamed, store_copy
from soul.model.storage.notices import Notices


class JsonStore(Generic[AnyRecord]):
    """A record in a JSON file. While the file is broken, its last good value holds.

    An emptied file counts as broken, and a deleted one as the defaults. Broken text is never
    written over. The last good text is kept beside the notices, in Soul's data folder.
    """

    def __init__(self, path: Path, kind: type[AnyRecord], files: Files, notices: Notices) -> None:
        self.path = path
        name = f"{path.stem}-{crc32(os.fsencode(path)):08x}.json"
        self.copy = notices.folder.with_name(COPIES_FOLDER) / "json" / name
        self._kind = kind
        self._files = files
        self._notices = notices
        self._is_broken = False
        self._cached: tuple[object, AnyRecord] | None = None

    def get(self) -> AnyRecord:
        signature = file_signature(self.path)
        if self._cached is None or self._cached[0] != signature:
            self._cached = (signature, self._load(signature))
        return self._cached[1]

    def require(self) -> AnyRecord:
        """As `get`, but a broken file is an error."""
        return self._read(self._kept())[1]

    @property
    def is_broken(self) -> bool:
        self.get()
        return self._is_broken

    def update(self, change: Callable[[AnyRecord], AnyRecord]) -> AnyRecord:
        make_private_folder(self.path.parent)
        self._files.update(self.path, self.as_edit(change))
        self._cached = None
        return self.get()

    def merging(self, other: Path, merge: Callable[[AnyRecord, AnyRecord], AnyRecord]) -> TextEdit:
        """An edit that takes in another file of this kind. Raises if that one is broken."""
        stored, theirs = self._parse(self._files.read(other).text, "", other)
        return self.as_edit(lambda ours: merge(ours, theirs), [(theirs, stored)])

    def as_edit(
        self, change: Callable[[AnyRecord], AnyRecord], sources: Sequence[Parsed] = ()
    ) -> TextEdit:
        """Turn a change of the record into an edit of the text, which keeps unknown fields.

        So do other `sources`. An emptied or renamed file starts from its last good text.
        """

        def edit(text: str) -> str:
            kept = self._kept()
            base = kept if not text.strip() and self.is_broken else text
            stored, record = self._parse(base, kept)
            changed = change(record)
            if changed == record:
                return base
            written = with_unknown_fields(changed, [*sources, (record, stored)])
            return json.dumps(written, indent=2, ensure_ascii=False) + "\n"

        return edit

    def _load(self, signature: str) -> AnyRecord:
        kept = self._kept()
        try:
            text, record = self._read(kept)
        except SoulError as error:
            self._is_broken = True
            return self._fall_back(error.message, kept)
        self._is_broken = False
        self._notices.clear(self.path.stem)
        is_there = bool(text) or is_folder(self.path.parent)  # and so not on a drive that is away
        if is_there and text != kept and signature == file_signature(self.path):
            with suppress(OSError):
                store_copy(self.copy, text)
        return record

    def _fall_back(self, cause: Message, kept: str) -> AnyRecord:
        record, notice = self._kind(), Message("{cause} Soul is using its defaults.", cause=cause)
        if kept:
            with suppress(SoulError):
                record = self._parse(kept, "")[1]
                notice = Message(
                    "{cause} Its last good version applies, which is kept as {path}.",
                    cause=cause,
                    path=self.copy,
                )
        self._notices.post(self.path.stem, notice)
        return record

    def _kept(self) -> str:
        try:
            return self.copy.read_bytes().decode()
        except (OSError, ValueError):
            return ""

    def _read(self, kept: str) -> tuple[str, AnyRecord]:
        file = self._files.read(self.path)
        text = file.text if file.text.strip() else ""
        if kept and not file.exists:
            require_not_renamed(self.path)
        elif kept and not text:
            raise self._needs_fixing(Message("It is empty."))
        return text, self._parse(text, kept)[1]

    def _parse(
        self, text: str, kept: str, path: Path | None = None
    ) -> tuple[dict[str, Any], AnyRecord]:
        try:
            stored = json.loads(text.strip() or "{}")
            record = from_json(self._kind, stored)
        except (ValueError, RecursionError, SoulError) as error:
            cause = error.message if isinstance(error, SoulError) else f"{error}."
            raise self._needs_fixing(cause, path) from error
        self._require_no_misspelling(stored, kept)
        return stored, record

    def _require_no_misspelling(self, stored: dict[str, Any], kept: str) -> None:
        # An unknown key is no fault, unless it has taken the place of a known one.
        known = {*self._kind.__struct_encode_fields__}
        if unknown := stored.keys() - known:
            with suppress(ValueError):
                earlier = {*json.loads(kept)}
                new, gone = unknown - earlier, (earlier & known) - stored.keys()
                if new and gone:
                    cause = Message("It has {new} in place of {old}.", new=min(new), old=min(gone))
                    raise self._needs_fixing(cause)

    def _needs_fixing(self, cause: Message | str, path: Path | None = None) -> SoulError:
        return SoulError(
            "{path} needs fixing or deleting: {cause}", path=path or self.path, cause=cause
        )
