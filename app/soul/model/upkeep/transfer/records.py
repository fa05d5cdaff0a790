"""The lines of an export, in format 2. A field may be added with a default, but never renamed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from soul.model.base.records import Record
from soul.model.history.records import TurnRecord
from soul.model.inbox.store.records import CandidateRecord, DecisionRecord, SourceRecord
from soul.model.memory.destinations import InProject, destination_at


class ExportedCandidate(Record, frozen=True):
    candidate: CandidateRecord
    sources: Annotated[tuple[SourceRecord, ...], Meta(min_length=1)]
    decisions: tuple[DecisionRecord, ...] = ()
    wordings: tuple[str, ...] = ()  # digests


class Activity(Record, frozen=True):
    path: str
    last_used: float


class ExportLine(Struct, omit_defaults=True, forbid_unknown_fields=True, rename="camel"):
    """A line has one of these. Log positions and undo steps fit only one machine, and stay."""

    projects: dict[str, Any] | None = None  # as in projects.json
    clones: dict[str, Any] | None = None  # as in clones.json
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


def rehomed(line: ExportLine, homes: Mapping[Path, Path]) -> ExportLine:
    """With this machine's path for each project that `homes` names."""

    def here(path: str) -> str:
        return str(homes.get(Path(path), path))

    if (turn := line.snapshot) and turn.project:
        return replace(line, snapshot=replace(turn, project=here(turn.project)))
    if activity := line.activity:
        return replace(line, activity=replace(activity, path=here(activity.path)))
    if card := line.card:
        destination = destination_at(card.candidate.destination)
        if isinstance(destination, InProject):
            destination = replace(destination, root=homes.get(destination.root, destination.root))
        candidate = replace(card.candidate, destination=destination.key)
        sources = tuple(replace(source, project=here(source.project)) for source in card.sources)
        return replace(line, card=replace(card, candidate=candidate, sources=sources))
    return line
