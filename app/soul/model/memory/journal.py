"""Soul's own changes to memory, recorded so that each can be taken back."""

import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from soul.model.base.merge import hunks, merge
from soul.model.base.messages import Message, SoulError
from soul.model.base.secrets import mask_json
from soul.model.memory.markdown.outline import Outline
from soul.model.projects.repositories import JOINS_FILE
from soul.model.storage.files.files import FileEdit, Files, as_byte_edit
from soul.model.storage.files.text_file import TextFile
from soul.model.storage.last_good import GUARDS_FILE
from soul.model.storage.storage import Storage

SETTINGS_ENDINGS = (".toml", ".json", ".jsonc", ".json5")

_PIECES = re.compile(rb"\w+|\W")
_SETTING_NAME = re.compile(rb"""\w+["']?[ \t]*[:=][ \t]*\Z""")
_LONGEST_NAME = 80
UNDO_DEPTH = 100
LOCK = "journal"


def is_settings(path: Path) -> bool:
    return path.suffix.lower() in SETTINGS_ENDINGS and path.name not in (GUARDS_FILE, JOINS_FILE)


def excerpts(before: bytes | None, after: bytes | None) -> tuple[bytes | None, bytes | None]:
    """The stretch that differs, before and after. A changed value comes with its name."""
    if before is None or after is None:
        return before, after
    old, new = _PIECES.findall(before), _PIECES.findall(after)
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    named = _SETTING_NAME.search(b"".join(old[:head])[-_LONGEST_NAME:])
    name = named[0] if named else b""
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    return name + b"".join(old), name + b"".join(new)


def places_of(excerpt: bytes | None, file: bytes | None) -> list[tuple[int, int]]:
    # A limit of 6000 is not found in one of 60000.
    pattern = re.escape(excerpt or b"") + rb"(?!(?<=\w)\w)"
    return [found.span() for found in re.finditer(pattern, file or b"")]


def _shared_start(old: list[bytes], new: list[bytes]) -> int:
    differing = (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(old), len(new)))


class UndoStep(NamedTuple):
    id: int
    label: Message


class Journal:
    """The undo journal. It stores the intent before a file is written, to settle a crash.

    Rows that refer to a change with ON DELETE CASCADE, such as decisions, stand or fall with it. Of
    a settings file, only the excerpt that changed is stored, and no version.
    """

    def __init__(self, storage: Storage) -> None:
        self._files = storage.files
        self._config_files = storage.config_files
        self._memory_changed = storage.memory_changed
        self._database = storage.database

    def apply(
        self,
        label: Message,
        edits: Mapping[Path, FileEdit],
        record: Callable[[int], None] | None = None,
    ) -> bool:
        """Edit, create or delete the files in order, as one undoable change. False if none changed.

        `record` is given the change's id, to store the rows that belong to it.
        """
        with self._memory_changed.deferred(), self._files.lock(LOCK):
            self._settle()
            with self._database.transaction():
                change = self._database.value(
                    "INSERT INTO changes (label, state) VALUES (?, ?) RETURNING id",
                    (json.dumps(mask_json(label.to_json())), "started" if edits else "done"),
                )
                if record:
                    record(change)
            try:
                changed = [self._write(change, path, edit) for path, edit in edits.items()]
            except SoulError:
                self._revert(change)
                self._delete(change)
                raise
            if any(changed) or record:
                self._finish(change)
            else:
                self._delete(change)
            return any(changed)

    def last(self) -> UndoStep | None:
        sql = "SELECT id, label FROM changes WHERE state = 'done' ORDER BY id DESC LIMIT 1"
        for change, label in self._database.rows(sql):
            return UndoStep(change, Message.from_json(json.loads(label)))
        return None

    def undo(self) -> Message:
        """Take back the last change. A file nobody has touched since gets its exact bytes back."""
        with self._memory_changed.deferred(), self._files.lock(LOCK):
            self._settle()
            last = self.last()
            if last is None:
                raise SoulError("There is nothing to undo.")
            change, label = last
            self._set_state(change, "undoing")
            try:
                self._revert(change)
            except _EditedSinceError:
                self._set_state(change, "expired")  # or it would block every earlier undo
                raise
            except SoulError:
                self._set_state(change, "done")
                raise
            self._delete(change)
            return label

    def recover(self) -> None:
        """Settle changes that a crash left half done."""
        if self._database.value("SELECT 1 FROM changes WHERE state IN ('started', 'undoing')"):
            with self._files.lock(LOCK):
                self._settle()

    def trim_settings(self) -> set[Path]:
        """Cut whole copies of settings files down to excerpts. Gives the files."""
        with self._files.lock(LOCK):
            rows = self._database.rows("SELECT rowid, path FROM changed_files")
            settings = {row: Path(path) for row, path in rows if is_settings(Path(path))}
            for row in settings:
                sql = "SELECT before, after FROM changed_files WHERE rowid = ?"
                trimmed = excerpts(*self._database.rows(sql, (row,))[0])
                sql = "UPDATE changed_files SET before = ?, after = ? WHERE rowid = ?"
                self._database.execute(sql, (*trimmed, row))
        return set(settings.values())

    def _files_for(self, path: Path) -> Files:
        return self._config_files if is_settings(path) else self._files

    def _write(self, change: int, path: Path, edit: FileEdit) -> bool:
        def announce(file: TextFile) -> bytes | None:
            raw = as_byte_edit(edit)(file)
            kept = excerpts(file.raw, raw) if is_settings(path) else (file.raw, raw)
            self._database.execute(
                "INSERT OR REPLACE INTO changed_files VALUES (?, ?, ?, ?)",
                (change, str(path), *kept),
            )
            return raw

        try:
            return self._files_for(path).update_bytes(path, announce).changed
        except SoulError:
            sql = "DELETE FROM changed_files WHERE change = ? AND path = ?"
            self._database.execute(sql, (change, str(path)))
            raise

    def _edits_of(self, change: int) -> list[tuple[TextFile, TextFile]]:
        sql = "SELECT path, before, after FROM changed_files WHERE change = ? ORDER BY rowid DESC"
        return [
            (TextFile.decode(Path(path), before), TextFile.decode(Path(path), after))
            for path, before, after in self._database.rows(sql, (change,))
        ]

    def _revert(self, change: int) -> None:
        edits = self._edits_of(change)
        for before, after in edits:  # fail before any write
            _reverted(self._files_for(before.path).read(before.path), before, after)
        for before, after in edits:
            revert = partial(_reverted, before=before, after=after)
            self._files_for(before.path).update_bytes(before.path, revert)

    def _settle(self) -> None:
        sql = "SELECT id FROM changes WHERE state IN ('started', 'undoing')"
        for (change,) in self._database.rows(sql):
            if any(self._is_in_effect(before, after) for before, after in self._edits_of(change)):
                self._finish(change)
            else:
                self._delete(change)

    def _is_in_effect(self, before: TextFile, after: TextFile) -> bool:
        now = self._files_for(before.path).read(before.path)
        if is_settings(now.path):
            return bool(places_of(after.raw, now.raw))
        if now.raw in (before.raw, after.raw):
            return now.raw == after.raw
        added = set(after.text.split("\n")) - set(before.text.split("\n"))
        return added <= set(now.text.split("\n"))

    def _finish(self, change: int) -> None:
        with self._database.transaction():
            self._set_state(change, "done")
            expired = self._database.rows(
                "UPDATE changes SET state = 'expired' WHERE state = 'done' AND id <= ? "
                "RETURNING id",
                (change - UNDO_DEPTH,),
            )
            self._database.execute_many("DELETE FROM changed_files WHERE change = ?", expired)

    def _set_state(self, change: int, state: str) -> None:
        self._database.execute("UPDATE changes SET state = ? WHERE id = ?", (state, change))

    def _delete(self, change: int) -> None:
        self._database.execute("DELETE FROM changes WHERE id = ?", (change,))


class _EditedSinceError(SoulError):
    pass


def _keeping_used_heading(before: str, after: str, now: str) -> str:
    """The text to go back to. A heading that came with a line stays if others have joined it."""
    lines = after.split("\n")
    added = [line for hunk in hunks(before.split("\n"), lines) for line in hunk.lines if line]
    if len(added) == 2:
        outline = Outline(now)
        own = next((h for h in outline.headings if outline.lines[h.lines.start] == added[0]), None)
        section = (outline.lines[at] for at in (outline.body_of(own) if own else ()))
        if any(line.strip() and line != added[1] for line in section):
            lines.remove(added[1])
            return "\n".join(lines)
    return before


def _reverted(now: TextFile, before: TextFile, after: TextFile) -> bytes | None:
    if now.raw == after.raw:
        return before.raw
    if is_settings(now.path):
        return _without_excerpt(now, before, after)
    merged = merge(after.text, _keeping_used_heading(before.text, after.text, now.text), now.text)
    if merged.conflicts:
        raise _EditedSinceError(
            "That line of {path} has been edited since, so it was left as it is. "
            "Versions has the earlier text.",
            path=now.path,
        )
    return now.raw if merged.text == now.text else now.encode(merged.text)


def _without_excerpt(now: TextFile, before: TextFile, after: TextFile) -> bytes | None:
    if now.raw is None or before.raw == after.raw:
        return now.raw
    places = places_of(after.raw, now.raw)
    if len(places) != 1:
        raise _EditedSinceError(
            "That setting in {path} has been edited since, so it was left as it is.", path=now.path
        )
    start, end = places[0]
    return now.raw[:start] + (before.raw or b"") + now.raw[end:]
