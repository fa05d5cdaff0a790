"""Read changed logs and store their turns, each batch together with its cursors."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from soul.model.agents.cursor.workspaces import POSSIBLE_FOLDERS
from soul.model.agents.logs.jsonl import LONGEST_LINE
from soul.model.agents.logs.reader import LogError
from soul.model.agents.logs.templates import Templates
from soul.model.agents.logs.transcript import Cursor, Transcript, Turn
from soul.model.agents.registry import SPECS, agent_named
from soul.model.base.macos import cause_of
from soul.model.base.messages import Message
from soul.model.base.paths import is_folder, is_storable
from soul.model.history.ingest.finder import AgentLog
from soul.model.history.records import TurnRecord, masked
from soul.model.history.store import ROWS_PER_TRANSACTION, TurnStore
from soul.model.projects.clones import Clone
from soul.model.projects.projects import Projects
from soul.model.storage.database.connection import Database
from soul.model.storage.files.disk import MEGABYTE
from soul.model.storage.storage import Storage

VISITED = "visited projects"  # among the cursor's notes
SEPARATOR = "\0"
TOKENS_PER_TRANSACTION = 1_000_000

_decode_cursor = msgspec.json.Decoder(Cursor).decode


class Unfiled(NamedTuple):
    record: TurnRecord
    visited: Sequence[str]  # the projects that its session has been in so far
    possible: Sequence[str]  # the folders that it may be in, if its log names none
    logged_at: float


class Filing:
    """Files turns under clones. A session stays unread once it enters an excluded project."""

    def __init__(self, database: Database, projects: Projects) -> None:
        self._database = database
        self._projects = projects
        self._follow_once = cache(projects.follow)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._known = self._projects.registrar.clones
        self._root_of = cache(self._find_root)
        self._clone_at = cache(self._projects.clone_at)

    def visit(self, cursor: Cursor, folder: str) -> list[str]:
        """Add the folder's project to those that the session has been in, and give them all."""
        visited, root = noted_folders(cursor, VISITED), self._root_of(folder)
        if root and str(root) not in visited:
            visited.append(str(root))
            cursor.notes[VISITED] = SEPARATOR.join(visited)
        return visited

    def file(self, batch: Sequence[Unfiled]) -> list[TurnRecord]:
        """Give each turn its clone. Returns those that may be stored."""
        folders = {f for u in batch for f in (u.record.turn.cwd, *u.visited, *u.possible)}
        for exists in (True, False):  # those that are gone may be worktrees of the others
            roots = filter(None, map(self._root_of, sorted(folders)))
            self._projects.recognise([root for root in roots if is_folder(root) == exists])
            if self._projects.registrar.clones is not self._known:
                self._start_afresh()
        covers, allowed = cache(self._projects.exclusion().covers), []
        lifted = self._projects.past_exclusions()
        for record, visited, possible, logged_at in batch:
            own = self._clones([record.turn.cwd], logged_at)
            met = [*own, *self._clones([*visited, *possible], logged_at)]
            then = [past for start, end, past in lifted if start <= record.turn.started < end]
            if not any(covers(c.path) or any(past.covers(c.path) for past in then) for c in met):
                record.project = own[0].id if own else None
                allowed.append(Unfiled(record, visited, possible, logged_at))
        self._note_doubts(allowed)
        return [unfiled.record for unfiled in allowed]

    def note_use(self, stored: Iterable[TurnRecord]) -> None:
        now, clones = self._database.clock(), self._projects.registrar.clones.by_id
        by_time = sorted(stored, key=lambda record: record.turn.ended)
        last_used = {r.project: min(r.turn.ended, now) for r in by_time if r.project in clones}
        self._projects.activity.note((i, clones[i].path, at) for i, at in last_used.items() if i)

    def _note_doubts(self, batch: Sequence[Unfiled]) -> None:
        """Store where a session may have been, for an exclusion that comes later."""
        rows = {
            (record.turn.session, record.agent, clone.id)
            for record, _, possible, logged_at in batch
            for clone in self._clones(possible, logged_at)
        }
        self._database.execute_many("INSERT OR IGNORE INTO possible_clones VALUES (?, ?, ?)", rows)

    def _clones(self, folders: Iterable[str], logged_at: float) -> list[Clone]:
        roots = filter(None, map(self._root_of, folders))
        return [self._known.ousted_since(root, logged_at) or self._clone_at(root) for root in roots]

    def _find_root(self, folder: str) -> Path | None:
        try:
            root = self._projects.root_of(folder)
        except OSError:  # such as a name too long for this system
            return None
        if root and not is_storable(str(root)):  # a link led there
            return self._find_root(str(root.parent))
        if root and root not in self._projects.registrar.clones.by_path:
            self._follow_once()  # it may be a clone of a project that has just gained a remote
        return root


def noted_folders(cursor: Cursor, name: str) -> list[str]:
    return [folder for folder in cursor.notes.get(name, "").split(SEPARATOR) if folder]


class Ingest:
    """Reads logs and stores their turns in batches. A kill loses at most one batch."""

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

    def read(self, found: AgentLog, on_progress: Callable[[int], None]) -> None:
        """Read one log, telling `on_progress` how many bytes of a large one are done."""

        def deliver(transcript: Transcript) -> None:
            self._collect(found, transcript, signature="", warning=None)
            on_progress(transcript.cursor.offset - start)

        agent, log = found
        cursor = self._saved_cursor(found)
        start, signature = cursor.offset, log.signature
        turn = self._open_turn(cursor)
        transcript = Transcript(
            SPECS[agent],
            cursor,
            turn,
            deliver=deliver,
            known_folders=self._known,
            templates=self._templates,
        )
        try:
            if not log.signature:
                raise LogError("permission denied")
            agent_named(agent).logs.read(log, transcript)
            warning = _warning(log.key[0], transcript.cursor)
        except FileNotFoundError:
            return
        except (OSError, LogError) as error:
            cause = error.message if isinstance(error, LogError) else cause_of(error)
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
        self, found: AgentLog, transcript: Transcript, signature: str, warning: Message | None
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
                record = TurnRecord.of(agent, None, turn)
                possible = noted_folders(transcript.cursor, POSSIBLE_FOLDERS)
                self._records.append(Unfiled(record, visited, possible, log.modified))
                self._tokens += record.tokens
        cursor = transcript.cursor
        cursor.waiting = cursor.waiting and masked(cursor.waiting)
        noted = warning and json.dumps(warning.to_json())
        size = log.size if signature or warning else cursor.offset
        row = (*log.key, agent, signature, size, noted, msgspec.json.encode(cursor))
        self._log_rows.append(row)
        rows = max(len(self._records), len(self._log_rows))
        if rows >= ROWS_PER_TRANSACTION or self._tokens >= TOKENS_PER_TRANSACTION:
            self.commit()

    def _saved_cursor(self, found: AgentLog) -> Cursor:
        sql = "SELECT cursor FROM logs WHERE path = ? AND part = ?"
        try:
            return _decode_cursor(self._database.value(sql, found.log.key) or b"{}")
        except ValueError:
            return Cursor()

    def _open_turn(self, cursor: Cursor) -> Turn | None:
        # The turn in progress is kept once, masked, among the stored turns.
        record = self._store.get(cursor.open) if cursor.open and not cursor.waiting else None
        return record.turn if record else cursor.waiting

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
