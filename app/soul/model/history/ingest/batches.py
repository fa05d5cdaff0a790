"""Read changed logs and store their turns, each batch together with its cursors."""

import json
from collections.abc import Callable

import msgspec

from soul.model.agents.cursor.workspaces import POSSIBLE_FOLDERS
from soul.model.agents.logs.jsonl import LONGEST_LINE
from soul.model.agents.logs.reader import LogError
from soul.model.agents.logs.templates import Templates
from soul.model.agents.logs.transcript import Cursor, Transcript, Turn
from soul.model.agents.registry import AGENTS
from soul.model.base.messages import Message
from soul.model.history.ingest.filing import Filing, Unfiled, noted_folders
from soul.model.history.ingest.finder import Found
from soul.model.history.records import TurnRecord
from soul.model.history.store import ROWS_PER_TRANSACTION, TurnStore
from soul.model.history.turn_body import TurnBody, masked
from soul.model.projects.service import Projects
from soul.model.storage.files.disk import MEGABYTE
from soul.model.storage.service import Storage

TOKENS_PER_TRANSACTION = 1_000_000

_decode_cursor = msgspec.json.Decoder(Cursor).decode


class Ingest:
    """One scan's worth of work. A kill loses at most a batch, which is then read again."""

    def __init__(self, storage: Storage, projects: Projects, oldest_kept: float) -> None:
        self.changed = False
        self._database = storage.database
        self._store = TurnStore(storage.database)
        self._templates = Templates(storage.locations)
        self._projects = projects
        self._oldest_kept = oldest_kept
        self._filing = Filing(storage.database, projects)
        self._records: list[Unfiled] = []
        self._retracted: list[tuple[str, str]] = []
        self._log_rows: list[tuple[object, ...]] = []
        self._tokens = 0

    def read(self, found: Found, on_progress: Callable[[int], None]) -> None:
        """`on_progress` is told how many bytes of a large log have been read."""

        def deliver(transcript: Transcript) -> None:
            self._collect(found, transcript, signature="", warning=None)
            on_progress(transcript.cursor.offset - start)

        agent, log = found
        cursor = self._saved_cursor(found)
        start, signature = cursor.offset, log.signature
        turn = self._open_turn(cursor)
        transcript = Transcript(
            AGENTS[agent].spec,
            cursor,
            turn,
            deliver=deliver,
            known_folders=self._known,
            templates=self._templates,
        )
        try:
            if not log.signature:
                raise LogError("permission denied")
            AGENTS[agent].logs.read(log, transcript)
            warning = _warning(log.key[0], transcript.cursor)
        except FileNotFoundError:
            return
        except (OSError, LogError) as error:
            cause = error.message if isinstance(error, LogError) else error.strerror
            warning = Message("Cannot read {path}: {cause}.", path=log.key[0], cause=cause)
            if isinstance(error, OSError) or log.part:  # it may pass without the log changing
                signature = ""
        self._collect(found, transcript, signature, warning)

    def commit(self) -> None:
        if not self._log_rows:
            return
        records = self._filing.file(self._records)
        with self._database.transaction():
            removed = [
                turn_id
                for retraction in self._retracted
                for turn_id in self._store.remove("id = ? AND session = ?", retraction, "removed")
            ]
            stored = self._store.save(records)
            self._filing.note_use(stored)
            self._database.execute_many(
                "INSERT OR REPLACE INTO logs VALUES (?, ?, ?, ?, ?, ?, ?)", self._log_rows
            )
        self.changed |= bool(removed or stored)
        self._records, self._retracted, self._log_rows, self._tokens = [], [], [], 0

    def _collect(
        self, found: Found, transcript: Transcript, signature: str, warning: Message | None
    ) -> None:
        agent, log = found
        turns, retracted = transcript.take()
        if retracted:
            self.commit()  # what is taken back may still be waiting here
            self._retracted = [(turn_id, transcript.cursor.session) for turn_id in retracted]
        for turn in turns:
            turn.log = log.key
            turn.started = turn.started or log.modified
            turn.ended = max(turn.ended, turn.started)
            visited = self._filing.visit(transcript.cursor, turn.cwd)
            if turn.started >= self._oldest_kept:
                record = TurnRecord.of(agent, None, TurnBody.of(turn))
                possible = noted_folders(transcript.cursor, POSSIBLE_FOLDERS)
                self._records.append(Unfiled(record, visited, possible, log.modified))
                self._tokens += record.tokens
        cursor = transcript.cursor
        cursor.waiting = cursor.waiting and masked(TurnBody.of(cursor.waiting)).resumed()
        noted = warning and json.dumps(warning.to_json())
        size = log.size if signature or warning else cursor.offset
        row = (*log.key, agent, signature, size, noted, msgspec.json.encode(cursor))
        self._log_rows.append(row)
        rows = max(len(self._records), len(self._log_rows))
        if rows >= ROWS_PER_TRANSACTION or self._tokens >= TOKENS_PER_TRANSACTION:
            self.commit()

    def _saved_cursor(self, found: Found) -> Cursor:
        sql = "SELECT cursor FROM logs WHERE path = ? AND part = ?"
        try:
            return _decode_cursor(self._database.value(sql, found.log.key) or b"{}")
        except ValueError:
            return Cursor()

    def _open_turn(self, cursor: Cursor) -> Turn | None:
        """The turn in progress is kept once, masked, among the stored turns."""
        record = self._store.get(cursor.open) if cursor.open and not cursor.waiting else None
        return record.turn.resumed() if record else cursor.waiting

    def _known(self) -> list[str]:
        waiting = [unfiled.record.turn.cwd for unfiled in self._records]
        clones = self._projects.registrar.clones.by_path.values()
        seen = (folder for c in clones for folder in (c.ousted_from or c.path, *c.worktrees))
        return [*waiting, *map(str, seen)]


def _warning(path: str, cursor: Cursor) -> Message | None:
    understood = cursor.count or cursor.excused or cursor.ignored
    if not understood and (cursor.strange or cursor.bad_lines):
        return Message("{path} has content but no turns. Its format may be new.", path=path)
    if cursor.long_lines:
        return Message(
            "{path}: lines over {limit} MB were skipped ({count}).",
            path=path,
            limit=LONGEST_LINE // MEGABYTE,
            count=cursor.long_lines,
        )
    if cursor.bad_lines:
        return Message(
            "{path}: damaged lines were skipped ({count}).", path=path, count=cursor.bad_lines
        )
    return None
