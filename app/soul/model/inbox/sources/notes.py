"""Offers the rules that an agent has noted for itself, so that every agent can have them."""

from soul.model.agents.instructions import NoteStore
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import shortened, wording
from soul.model.inbox.candidate import Finding, Source
from soul.model.inbox.kinds import AgentNote
from soul.model.inbox.sources.collector import Collector
from soul.model.inbox.store.candidates import CandidateStore
from soul.model.inbox.store.erasing import remove_candidate
from soul.model.memory.markdown.carrying import stands_alone
from soul.model.memory.notes.reading import Note
from soul.model.memory.notes.stores import is_looked_up

LONGEST_REASON = 300
# The single lines of notes that a Soul before format 3 offered, and that nobody has dealt with.
FRAGMENTS = """SELECT id FROM candidates WHERE kind = 'import' AND NOT pinned AND NOT placed
    AND id NOT IN (SELECT candidate FROM decisions) AND (tier = 'maybe'
        OR json_extract(kind_data, '$.file') LIKE '%MEMORY.md'
        OR json_extract(kind_data, '$.file') LIKE '%USER.md')"""


def offer_notes(
    store: NoteStore, notes: list[Note], candidates: CandidateStore, collector: Collector
) -> None:
    """Make the store's undecided cards match its notes: one for each note that is a rule."""
    rules = {wording(note.text): note for note in notes if _is_a_rule(note)}
    wanted = {note.id: _finding(note) for note in rules.values()}
    with candidates.database.transaction():
        for card, decision, record in candidates.of_kind("note"):
            if isinstance(kind := card.kind, AgentNote) and kind.path == str(store.folder):
                now = wanted.get(kind.note)
                is_same = now and (record.pinned or (now.content, now.kind) == (card.content, kind))
                if is_same or decision.decided_at:
                    wanted.pop(kind.note, None)
                else:
                    remove_candidate(candidates.database, card.id)
        for finding in wanted.values():
            collector.add_note(finding)


def remove_fragments(candidates: CandidateStore) -> None:
    for (candidate,) in candidates.database.rows(FRAGMENTS):
        remove_candidate(candidates.database, candidate)


def _is_a_rule(note: Note) -> bool:
    is_whole = note.is_topic or stands_alone(note.text)
    return note.is_a_rule and is_whole and not is_looked_up(note.store, note.file)


def _finding(note: Note) -> Finding:
    store, reason = note.store, shortened(mask_secrets(note.reason), LONGEST_REASON)
    return Finding(
        kind=AgentNote(note.id, str(store.folder), reason),
        content=note.line,
        destination=note.place,
        tier="suggested",
        source=Source(store.agent, "", note.written_at, project=store.project, headless=True),
        score=0.5,
        identity=note.id,
    )
