"""The agents' own notes, held against memory, and what the person can do about them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from msgspec import Struct

from soul.model.agents.instructions import NoteStore, SeenFile
from soul.model.agents.registry import agent_name, instructions_of
from soul.model.base.messages import Message, SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import one_line, short_id, wording
from soul.model.changes.edits import EditLog
from soul.model.history.history import History
from soul.model.history.turns import StoredTurn
from soul.model.inbox.inbox import Inbox
from soul.model.memory.checks.checker import Checker
from soul.model.memory.line import Line
from soul.model.memory.markdown.insertion import clean_line
from soul.model.memory.memory import Memory
from soul.model.memory.notes import editing
from soul.model.memory.notes.reading import Note, read_notes
from soul.model.memory.notes.stores import is_looked_up, topic_name
from soul.model.storage.storage import Storage


class NoteReport(Struct, frozen=True):
    note: Note
    saved: Line | None  # the line of memory that says it too
    conflict: Line | None
    unloaded: Message | None  # why its agent no longer gets it
    turn: StoredTurn | None  # that wrote it
    written_at: float

    @property
    def id(self) -> str:
        return self.note.id

    @property
    def state(self) -> Literal["own", "saved", "conflict"]:
        return "conflict" if self.conflict else "saved" if self.saved else "own"

    def to_json(self) -> dict[str, Any]:
        note, turn, line = self.note, self.turn, self.conflict or self.saved
        return {
            "id": note.id,
            "agent": note.store.agent,
            "project": note.store.project,
            "file": note.file,
            "type": note.type or None,
            "text": mask_secrets(note.text),
            "state": self.state,
            "line": line and mask_secrets(line.text),
            "reason": mask_secrets(note.reason) or None,
            "loaded": self.unloaded is None,
            "time": self.written_at,
            "session": turn and turn.session,
            "turn": turn and turn.id,
        }


class NoteListing(NamedTuple):
    reports: Sequence[NoteReport] = ()  # by agent, those in conflict first and then the newest
    troubles: Sequence[Message] = ()
    tokens: dict[str, int] = {}  # noqa: RUF012 - that each agent's notes add to a session


class Notes:
    def __init__(
        self, storage: Storage, memory: Memory, history: History, inbox: Inbox, checker: Checker
    ) -> None:
        self._storage = storage
        self._memory = memory
        self._history = history
        self._inbox = inbox
        self._checker = checker

    def of(self, project: Path | None) -> NoteListing:
        """List a project's notes with those for every project or, with None, all notes."""
        reports, troubles, tokens = list[NoteReport](), list[Message](), dict[str, int]()
        for store in self._memory.note_stores.for_projects([project] if project else None):
            notes, unread = read_notes(store, self._storage.files)
            troubles += unread
            if notes:
                folder = store.project or project
                loaded = self._loaded(store, folder)
                reports += self._reports(store, notes, folder, loaded)
                tokens[store.agent] = tokens.get(store.agent, 0) + sum(f.tokens for f in loaded)
        order = list(tokens)
        reports.sort(key=lambda r: (order.index(r.note.store.agent), not r.conflict, -r.written_at))
        return NoteListing(reports, troubles, tokens)

    def get(self, note_id: str, project: Path | None = None) -> Note:
        """Find a note, in `project` or in any that Soul knows."""
        for roots in ([project] if project else [], None):
            for store in self._memory.note_stores.for_projects(roots):
                for note in read_notes(store, self._storage.files).notes:
                    if note.id == note_id:
                        return note
        raise SoulError("There is no note {id}.", id=note_id)

    def remove(self, note: Note) -> Message:
        label = Message("Removed the note “{line}”", line=mask_secrets(note.text))
        return self._apply(note, label, editing.removal(note), [])

    def reword(self, note: Note, text: str) -> Message:
        label = Message("Reworded the note to “{line}”", line=mask_secrets(new := clean_line(text)))
        return self._apply(note, label, editing.rewording(note, new), [new])

    def allow_exception(self, report: NoteReport, project: Path | None) -> Message:
        """Let a note stand against the saved line that it opposes, here and in the checks."""
        note = report.note
        found = self._checker.check_file(note.file, project) if note.is_topic else []
        same = [problem.id for problem in found if problem.kind == "conflict"]
        own = [exception_id(note, report.conflict)] if report.conflict else []
        label = Message("“{line}” is an exception here", line=mask_secrets(note.text))
        return self._checker.dismissals.mark(own + same, project, label, dismissed=True)

    def _apply(self, note: Note, label: Message, edits: editing.Edits, new: list[str]) -> Message:
        request = editing.request(note.store, [note.text], new, self._storage.clock())
        for file in request:
            self._storage.files.make_folder_for(file)
        label = editing.with_outlook(label, note.store)
        self._memory.change(label, edits | request)
        self._inbox.offer_notes(note.store)
        return label

    def _loaded(self, store: NoteStore, folder: Path | None) -> list[SeenFile]:
        """The store's files that its agent looks for when a session starts."""
        agent = instructions_of(store.agent, self._storage)
        files = [*agent.notes(folder or self._storage.locations.home), *agent.global_files(folder)]
        return [f for f in files if f.path.parent == store.folder and f.path.name in store.lists]

    def _reports(
        self, store: NoteStore, notes: list[Note], folder: Path | None, loaded: list[SeenFile]
    ) -> list[NoteReport]:
        saved, catalog = self._inbox.saved, self._history.catalog_for_agents
        files = saved.around(folder)
        edits = [stored.edit for stored in EditLog(self._storage).of({n.file for n in notes})]
        writers = self._history.traces.writers_of(folder) if store.project else {}
        received, reports = one_line(" ".join(file.received for file in loaded)), []
        received += unquote(received)
        for note in notes:
            conflict = saved.opposing(note.claims, files)
            if conflict and self._checker.dismissals.among([exception_id(note, conflict)], folder):
                conflict = None
            own = (e for e in edits[::-1] if e.subject == note.file and e.author.kind != "you")
            edit = next((e for e in own if note.is_topic or note.item in e.delta.added), None)
            known = [edit.author.turn] if edit else writers.get(str(note.file), [])
            # Of several turns that wrote a list, nothing says which wrote this item.
            turn = catalog.turn(known[0]) if known and (note.is_topic or len(known) == 1) else None
            reports.append(
                NoteReport(
                    *(note, saved.saying(note.text, files), conflict),
                    unloaded=_why_unloaded(note, loaded, received),
                    turn=turn or self._last_turn_of(note.session),
                    written_at=edit.at if edit and not note.is_topic else note.written_at,
                )
            )
        return reports

    def _last_turn_of(self, session: str) -> StoredTurn | None:
        turns = self._history.catalog_for_agents.turns(session=session, limit=1) if session else []
        return next(iter(turns), None)


def exception_id(note: Note, line: Line) -> str:
    return short_id("\n".join([note.id, wording(note.text), wording(line.text)]))


def _why_unloaded(note: Note, loaded: list[SeenFile], received: str) -> Message | None:
    agent = agent_name(note.store.agent)
    names = (topic_name(note.store, note.file), f"[[{note.file.stem}]]")
    signs = names if note.is_topic else (note.item,)
    if is_looked_up(note.store, note.file) or any(sign in received for sign in signs):
        return None
    if note.is_topic and loaded and not any(s in unquote(f.text) for f in loaded for s in signs):
        return Message("The index has no line for it, so {agent} does not find it.", agent=agent)
    reasons = (file.reason for file in loaded if note.is_topic or file.path == note.file)
    otherwise = Message("{agent} does not load this folder, or its notes are off.", agent=agent)
    return next(filter(None, reasons), otherwise)
