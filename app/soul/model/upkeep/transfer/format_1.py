"""Reads the table rows of a format 1 export as today's records. It is released: keep it working."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from soul.model.base.messages import Message, SoulError
from soul.model.inbox.candidate import Status, Tier
from soul.model.inbox.store import records
from soul.model.inbox.store.records import CandidateRecord, DecisionRecord, SourceRecord
from soul.model.memory.destinations import ABOUT_YOU, ProjectMemory
from soul.model.upkeep.transfer.export_file import Activity, ExportedCandidate, ExportLine, damaged


class _Row(Struct, forbid_unknown_fields=True):
    pass


class _Candidate(_Row):
    id: str
    kind: str
    content: str
    project: str | None
    cue: str
    score: float
    tier: Tier
    seen_at: float
    pinned: int = 0
    detail: str = ""


class _Term(_Row):
    """A look-up term. It is not carried over, but made afresh from the wording."""

    term: str
    candidate: str


class _Source(_Row):
    candidate: str
    turn: str
    agent: str
    session: str
    project: str | None
    quote: str
    said_at: float
    headless: int


class _Decision(_Row):
    candidate: str
    decided_at: float
    status: Status
    line: str = ""


class _Activity(_Row):
    path: str
    last_used: float


class _ForgottenTurn(_Row):
    id: str


class _OfferedFile(_Row):
    digest: str


TABLES: dict[str, type[_Row]] = {
    "candidates": _Candidate,
    "candidate_terms": _Term,
    "sources": _Source,
    "decisions": _Decision,
    "project_activity": _Activity,
    "forgotten_turns": _ForgottenTurn,
    "offered_files": _OfferedFile,
}


def without_rows(lines: Iterable[ExportLine], path: Path) -> Iterator[ExportLine]:
    """Turn format 1's rows into candidates, which come last. Other lines pass as they are."""
    candidates: list[CandidateRecord] = []
    sources: dict[str, list[SourceRecord]] = defaultdict(list)
    decisions: dict[str, list[DecisionRecord]] = defaultdict(list)
    for line in lines:
        match _row(line, path) if line.table else None:
            case CandidateRecord() as record:
                candidates.append(record)
            case _Source(candidate, turn, agent, session, project, quote, said_at, headless):
                source = SourceRecord(
                    project or "", turn, agent, session, quote, said_at, bool(headless)
                )
                sources[candidate].append(source)
            case _Decision(candidate, decided_at, status, saved):
                decisions[candidate].append(DecisionRecord(status, decided_at, saved))
            case _Activity(root, last_used):
                yield ExportLine(activity=Activity(root, last_used))
            case _ForgottenTurn(turn):
                yield ExportLine(forgotten_turn=turn)
            case _OfferedFile(digest):
                yield ExportLine(offered_file=digest)
            case None:
                yield line
    yield from (ExportLine(jotting=decision) for decision in decisions[""])
    yield from (
        ExportLine(
            card=ExportedCandidate(known, tuple(sources[known.id]), tuple(decisions[known.id]))
        )
        for known in candidates
        if sources[known.id]
    )


def _row(line: ExportLine, path: Path) -> _Row | CandidateRecord:
    try:
        row = msgspec.convert(line.row, TABLES[line.table])
        return _candidate(row) if isinstance(row, _Candidate) else row
    except (ValueError, KeyError, TypeError, RecursionError, SoulError) as error:
        raise damaged(path, Message("a row does not fit {table}.", table=line.table)) from error


def _candidate(row: _Candidate) -> CandidateRecord:
    data: dict[str, Any] = {"cue": row.cue, "file": row.detail, "reason": row.detail}
    if row.kind == "access":
        data = json.loads(row.detail)
    return CandidateRecord(
        id=row.id,
        content=row.content,
        destination=(ProjectMemory(Path(row.project)) if row.project else ABOUT_YOU).key,
        kind=records.kind_from_json({**data, "kind": "rule" if row.kind == "repeat" else row.kind}),
        score=row.score,
        tier=row.tier,
        seen_at=row.seen_at,
        detector=1,
        pinned=bool(row.pinned),
    )
