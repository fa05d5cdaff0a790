"""The export format: its records, as JSON Lines between a header and a checksum."""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from soul.model.base.macos import cause_of, flush_to_disk
from soul.model.base.messages import Message, SoulError
from soul.model.base.records import Record, decode_path
from soul.model.base.text import short_id
from soul.model.history.records import TurnRecord
from soul.model.inbox.store.records import CandidateRecord, DecisionRecord, SourceRecord
from soul.model.memory.destinations import rerooted
from soul.model.memory.stories import LineEvent
from soul.model.storage.files.disk import MEGABYTE, explain_write_failure

FORMAT = "soul-export"
VERSION = 3
LARGEST_FILE = 4096 * MEGABYTE
LONGEST_LINE = 64 * MEGABYTE
_LONGEST_HEADER = 1000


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
    """A line of an export, which has one of these. Add fields, but never rename one."""

    projects: dict[str, Any] | None = None  # as in projects.json
    clones: dict[str, Any] | None = None  # as in clones.json
    joins: dict[str, Any] | None = None  # as in joins.json
    snapshot: TurnRecord | None = None
    card: ExportedCandidate | None = None
    line_event: LineEvent | None = None
    jotting: DecisionRecord | None = None  # formats 1 and 2: a line saved without a candidate
    activity: Activity | None = None
    forgotten_turn: str = ""
    offered_file: str = ""
    sha256: str = ""  # of all lines before it
    # Format 1 held all but turns and projects as rows of its tables.
    table: str = ""
    row: dict[str, str | int | float | None] = {}


def with_stories(lines: Iterable[ExportLine]) -> Iterator[ExportLine]:
    """Begin a story for each line that an export of format 1 or 2 has a decision on."""
    seen: set[str] = set()
    for line in lines:
        yield line
        card = line.card.candidate.id if line.card else ""
        for saving in line.card.decisions if line.card else filter(None, [line.jotting]):
            if saving.line and saving.line not in seen:
                seen.add(saving.line)
                event = LineEvent(
                    short_id(saving.line), saving.decided_at, "saved", "", saving.line
                )
                yield ExportLine(line_event=replace(event, by_you=True, candidate=card))


def rehomed(line: ExportLine, id_for: Callable[[str], str]) -> ExportLine:
    """The line with this machine's id for each clone that it names."""
    if (turn := line.snapshot) and turn.project:
        return replace(line, snapshot=replace(turn, project=id_for(turn.project)))
    if activity := line.activity:
        clone = id_for(activity.clone or activity.path)
        return replace(line, activity=replace(activity, clone=clone))
    if (event := line.line_event) and event.destination:
        key = rerooted(event.destination, id_for).key
        return replace(line, line_event=replace(event, destination=key))
    if card := line.card:
        destination = rerooted(card.candidate.destination, id_for)
        candidate = replace(card.candidate, destination=destination.key)
        sources = tuple(replace(s, project=s.project and id_for(s.project)) for s in card.sources)
        return replace(line, card=replace(card, candidate=candidate, sources=sources))
    return line


class _Header(msgspec.Struct):
    format: str
    version: int


def write(path: Path, lines: Iterable[ExportLine]) -> None:
    """Write an export. The file is private, and appears only once it is complete."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".{target.name[:100]}.{os.getpid()}.soul-tmp")
    try:
        if target.exists() and not _may_replace(target):
            raise SoulError("{path} exists and is not an export, so it was left alone.", path=path)
        temporary.touch(0o600)
        with temporary.open("wb") as file:
            checksum = sha256()
            for item in chain([_Header(FORMAT, VERSION)], lines):
                line = msgspec.json.encode(item, enc_hook=str) + b"\n"
                checksum.update(line[:-1])
                file.write(line)
            file.write(msgspec.json.encode(ExportLine(sha256=checksum.hexdigest())) + b"\n")
            file.flush()
            flush_to_disk(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise explain_write_failure(path, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def read(path: Path) -> Iterator[ExportLine]:
    """Read an export. Raises at the first flaw; for a wrong checksum, after the last line."""
    try:
        if not path.is_file():
            raise SoulError("There is no file {path}.", path=path)
        if path.stat().st_size > LARGEST_FILE:
            raise SoulError(
                "{path} is larger than {limit} MB, the most that Soul imports.",
                path=path,
                limit=LARGEST_FILE // MEGABYTE,
            )
        with path.open("rb") as file:
            yield from _lines(path, file)
    except OSError as error:
        raise SoulError("Cannot read {path}: {cause}.", path=path, cause=cause_of(error)) from error


def names_paths(path: Path) -> bool:
    """Whether an export is of format 1 or 2, which name a project by its path."""
    with path.open("rb") as file:
        header = _header(file)[1]
    return header is not None and header.version < 3


def damaged(path: Path, cause: Message | str) -> SoulError:
    return SoulError("{path} is damaged, so nothing was imported: {cause}", path=path, cause=cause)


def _lines(path: Path, file: BinaryIO) -> Iterator[ExportLine]:
    first, header = _header(file)
    if not header:
        raise SoulError("{path} is not an export made by Soul.", path=path)
    if header.version > VERSION:
        raise SoulError(
            "{path} comes from a newer Soul (format {version}). Update Soul to import it.",
            path=path,
            version=header.version,
        )
    checksum, decode = sha256(first), msgspec.json.Decoder(ExportLine, dec_hook=decode_path).decode
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), b""), 2):
        if len(line) == LONGEST_LINE:
            limit = LONGEST_LINE // MEGABYTE
            raise damaged(
                path, Message("line {line} is over {limit} MB.", line=number, limit=limit)
            )
        try:
            decoded = decode(line)
        except (ValueError, RecursionError) as error:
            raise damaged(
                path, Message("line {line}: {cause}.", line=number, cause=error)
            ) from None
        if decoded.sha256:
            if decoded.sha256 != checksum.hexdigest() or file.read(_LONGEST_HEADER).strip():
                raise damaged(path, Message("its checksum does not match."))
            return
        checksum.update(line.rstrip(b"\r\n"))  # git and mail may change the line endings
        yield decoded
    raise damaged(path, Message("its end is missing."))


def _header(file: BinaryIO) -> tuple[bytes, _Header | None]:
    line = file.readline(_LONGEST_HEADER).removeprefix(codecs.BOM_UTF8).strip()
    try:
        header = msgspec.json.decode(line, type=_Header)
    except (ValueError, RecursionError):
        return line, None
    return line, header if header.format == FORMAT else None


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return not path.stat().st_size or _header(file)[1] is not None
