"""The lines of an export, in format 3. A field may be added with a default, but never renamed."""

from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from soul.model.base.records import Record
from soul.model.history.records import TurnRecord
from soul.model.inbox.store.records import CandidateRecord, DecisionRecord, SourceRecord
from soul.model.memory.destinations import rerooted


class ExportedCandidate(Record, frozen=True):
    candidate: CandidateRecord
    sources: Annotated[tuple[SourceRecord, ...], Meta(min_length=1)]
    decisions: tuple[DecisionRecord, ...] = ()
    wordings: tuple[str, ...] = ()  # digests


class Activity(Record, frozen=True):
    path: str
    last_used: float
    clone: str = ""  # its id; formats 1 and 2 name a project by its path, here and in every record


class ExportLine(Struct, omit_defaults=True, forbid_unknown_fields=True, rename="camel"):
    """A line has one of these. Log positions and undo steps fit only one machine, and stay."""

    projects: dict[str, Any] | None = None  # as in projects.json
    clones: dict[str, Any] | None = None  # as in clones.json
    joins: dict[str, Any] | None = None  # as in joins.json
    snapshot: TurnRecord | None = None
    card: ExportedCandidate | None = None
    jotting: DecisionRecord | None = None  # a line that was saved without a candidate
    activity: Activity | None = None
    forgotten_turn: str = ""
    offered_file: str = ""
    sha256: str = ""  # of all lines before it
    # Format 1 held all but turns and projects as rows of its tables.
    table: str = ""
    row: dict[str, str | int | float | None] = {}


def rehomed(line: ExportLine, id_for: Callable[[str], str]) -> ExportLine:
    """The line with this machine's id for each clone that it names."""
    if (turn := line.snapshot) and turn.project:
        return replace(line, snapshot=replace(turn, project=id_for(turn.project)))
    if activity := line.activity:
        clone = id_for(activity.clone or activity.path)
        return replace(line, activity=replace(activity, clone=clone))
    if card := line.card:
        destination = rerooted(card.candidate.destination, id_for)
        candidate = replace(card.candidate, destination=destination.key)
        sources = tuple(replace(s, project=s.project and id_for(s.project)) for s in card.sources)
        return replace(line, card=replace(card, candidate=candidate, sources=sources))
    return line
