"""The export format: JSON Lines between a header and a checksum."""

import codecs
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import msgspec

from soul.model.base.messages import Message, SoulError
from soul.model.base.records import decode_path
from soul.model.storage.files.disk import MEGABYTE, explain_write_failure
from soul.model.upkeep.transfer.records import ExportLine

FORMAT = "soul-export"
VERSION = 3
LARGEST_FILE = 4096 * MEGABYTE
LONGEST_LINE = 64 * MEGABYTE
_LONGEST_HEADER = 1000


class _Header(msgspec.Struct):
    format: str
    version: int


def write(path: Path, lines: Iterable[ExportLine]) -> None:
    """The file is private, and appears only once it is complete."""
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
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise explain_write_failure(path, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def read(path: Path) -> Iterator[ExportLine]:
    """Raises at the first flaw, which for a wrong checksum is after the last line."""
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
        raise SoulError("Cannot read {path}: {cause}.", path=path, cause=error.strerror) from error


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
