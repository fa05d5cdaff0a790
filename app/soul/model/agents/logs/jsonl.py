"""Read the new lines of a JSON Lines file, or a whole JSON document, in bounded memory."""

import codecs
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar, cast

import zstandard

from soul.model.agents.logs.decoding import Decoder
from soul.model.agents.logs.reader import LogError
from soul.model.agents.logs.transcript import Transcript
from soul.model.storage.files.disk import MEGABYTE

T = TypeVar("T")

LONGEST_LINE = 32 * MEGABYTE
LARGEST_DOCUMENT = 128 * MEGABYTE
BYTES_PER_DELIVERY = 8 * MEGABYTE
_SAMPLE = 512
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def records(path: str, decode: Decoder[T], transcript: Transcript) -> Iterator[T]:
    """The records after the transcript's cursor, which moves along with them."""
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        if not _was_only_appended_to(file, transcript):
            transcript.restart()
        cursor = transcript.cursor
        cursor.inode = str(os.fstat(file.fileno()).st_ino)
        with _opened(path, file, cursor.offset) as (stream, resumable):
            while not cursor.ignored:
                stop = cursor.offset + BYTES_PER_DELIVERY
                yield from _lines_until(stop, stream, decode, transcript)
                cursor.fingerprint = _fingerprint(path, cursor.offset) if resumable else None
                status = os.fstat(file.fileno())
                cursor.size, cursor.changed = status.st_size, status.st_ctime_ns
                if cursor.offset < stop:
                    return
                cursor.size = 0
                transcript.deliver()


def document(path: str | Path, decode: Decoder[T]) -> T | None:
    data = _whole(path)
    return decode(data.decode("utf-16", "replace") if data.startswith(_UTF16_MARKS) else data)


def _lines_until(
    stop: int, stream: BinaryIO, decode: Decoder[T], transcript: Transcript
) -> Iterator[T]:
    cursor = transcript.cursor
    while cursor.offset < stop and not cursor.ignored:
        line = stream.readline(LONGEST_LINE)
        if line.endswith(b"\n"):
            record = decode(line)
        elif len(line) == LONGEST_LINE:
            if not _skip_rest_of_line(stream, transcript):
                return
            continue
        elif not line or (record := decode(line)) is None:
            return  # the last line is still being written
        cursor.offset += len(line)
        if record is not None:
            yield record
        elif line.strip(b"\xef\xbb\xbf\0 \t\r\n"):
            cursor.bad_lines += 1


def _skip_rest_of_line(stream: BinaryIO, transcript: Transcript) -> bool:
    length = LONGEST_LINE
    while piece := stream.readline(MEGABYTE):
        length += len(piece)
        if piece.endswith(b"\n"):
            transcript.cursor.offset += length
            transcript.cursor.long_lines += 1
            return True
    return False


def _was_only_appended_to(file: io.FileIO, transcript: Transcript) -> bool:
    cursor = transcript.cursor
    status = os.fstat(file.fileno())
    # Windows gives the creation time in place of the change time.
    is_untouched = os.name != "nt" and status.st_ctime_ns == cursor.changed
    return (
        cursor.fingerprint is not None
        and cursor.inode == str(status.st_ino)
        and (status.st_size > cursor.size or is_untouched)  # or else rewritten in place
        and cursor.fingerprint == _fingerprint(str(file.name), cursor.offset)
    )


def _fingerprint(path: str, offset: int) -> int:
    """A checksum of the two ends of what has been read."""
    length = min(offset, _SAMPLE)
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        head = file.read(length)
        file.seek(offset - length)
        return zlib.crc32(head + file.read(length))


@contextmanager
def _opened(path: str, file: io.FileIO, offset: int) -> Iterator[tuple[BinaryIO, bool]]:
    """The file as UTF-8 bytes, and whether offsets in those are offsets in the file."""
    head = file.read(4)
    file.seek(offset)
    if head.startswith(_UTF16_MARKS):
        yield io.BytesIO(_whole(path).decode("utf-16", "replace").encode()), False
    elif head == b"\x28\xb5\x2f\xfd":
        unpacked = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        try:
            yield io.BufferedReader(cast(io.RawIOBase, unpacked), MEGABYTE), False
        except zstandard.ZstdError as error:
            raise LogError("its compressed data is damaged") from error
    else:
        with io.BufferedReader(file, MEGABYTE // 2) as stream:
            yield stream, True


def _whole(path: str | Path) -> bytes:
    if Path(path).stat().st_size > LARGEST_DOCUMENT:
        raise LogError("it is larger than {limit} MB", limit=LARGEST_DOCUMENT // MEGABYTE)
    return Path(path).read_bytes()
