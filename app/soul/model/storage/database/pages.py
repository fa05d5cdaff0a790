"""Reads rows straight from the pages of an SQLite file.

SQLite gives up on a table at its first bad page, and Python has no access to its recovery tool.
The layout is that of https://sqlite.org/fileformat2.html.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from mmap import mmap
from typing import NamedTuple

Value = int | float | str | bytes | None

HEADER_BYTES = 100
PAGE_SIZES = (4096, 8192, 16384, 32768, 65536)
INDEX_BRANCH, TABLE_BRANCH, INDEX_LEAF, TABLE_LEAF = 2, 5, 10, 13
BRANCHES, LEAVES = (INDEX_BRANCH, TABLE_BRANCH), (INDEX_LEAF, TABLE_LEAF)
NUMBER_BYTES = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0)  # by a value's type code
MOST_FRAGMENTS = 60
UNREADABLE = (IndexError, ValueError, struct.error)


class Cell(NamedTuple):
    rowid: int | None  # None in an index, and in a table WITHOUT ROWID
    values: list[Value]


class BTree(NamedTuple):
    pages: list[int]  # those that can be reached from its root
    is_whole: bool


class Pages:
    """Reads a damaged file's pages, from 1, trusting nothing: not even the header."""

    def __init__(self, image: bytes | mmap, usual_size: int) -> None:
        self._image = image
        self.size = next(filter(self._is_page_size, PAGE_SIZES), usual_size)
        self.numbers = range(1, -(-len(image) // self.size) + 1)

    @property
    def user_version(self) -> int:
        return int.from_bytes(self._image[60:64])

    def tree(self, root: int) -> BTree:
        pages: dict[int, None] = {}
        waiting, is_whole = [root], True
        while waiting:
            number = waiting.pop()
            try:
                page, kind, places = self._layout(number)
                if number in pages:
                    raise ValueError("a circle")
            except UNREADABLE:
                is_whole = False
                continue
            pages[number] = None
            if kind in BRANCHES:
                last = HEADER_BYTES * (number == 1) + 8
                waiting += (int.from_bytes(page[at : at + 4]) for at in (last, *places[::-1]))
        return BTree([*pages], is_whole)

    def free(self) -> set[int]:
        """The pages that are not in use. They may still hold rows that were deleted."""
        found, trunk = set[int](), int.from_bytes(self._image[32:36])
        with suppress(*UNREADABLE):
            while trunk not in found:
                page = self._page(trunk)
                following, count = struct.unpack_from(">II", page)
                found.update((trunk, *struct.unpack_from(f">{count}I", page, 8)))
                trunk = following
        return found

    def cells(self, number: int) -> Iterator[Cell | None]:
        """The rows on a page, with None for each that cannot be read."""
        try:
            page, kind, places = self._layout(number)
        except UNREADABLE:
            return
        for place in places if kind != TABLE_BRANCH else ():
            try:
                yield self._cell(page, kind, place)
            except UNREADABLE:
                yield None

    def _is_page_size(self, size: int) -> bool:
        # With too small a size, every other step lands in the middle of a page.
        starts = [self._starts_a_page(at) for at in range(size, len(self._image) - 8, size)]
        return sum(starts[::2]) * 4 > sum(starts[1::2])

    def _starts_a_page(self, at: int) -> bool:
        kind, _, count, content, fragments = struct.unpack_from(">BHHHB", self._image, at)
        fits = 2 * count < (content or PAGE_SIZES[-1])
        return kind in BRANCHES + LEAVES and fits and fragments <= MOST_FRAGMENTS

    def _page(self, number: int) -> bytes:
        if number not in self.numbers:
            raise IndexError(number)
        return self._image[(number - 1) * self.size : number * self.size]

    def _layout(self, number: int) -> tuple[bytes, int, tuple[int, ...]]:
        """A page of a tree, its kind, and where its cells begin."""
        page, start = self._page(number), HEADER_BYTES * (number == 1)
        kind, _, count = struct.unpack_from(">BHH", page, start)
        if kind not in BRANCHES + LEAVES:
            raise ValueError("no page of a tree")
        start += 12 if kind in BRANCHES else 8
        return page, kind, struct.unpack_from(f">{count}H", page, start)

    def _cell(self, page: bytes, kind: int, at: int) -> Cell:
        length, at = _varint(page, at + 4 * (kind == INDEX_BRANCH))
        rowid, at = _varint(page, at) if kind == TABLE_LEAF else (None, at)
        if length > len(self._image) or (rowid or 0) >> 63:
            raise ValueError("out of range")
        local = self._local_length(length, kind)
        payload = bytearray(page[at : at + local])
        following = page[at + local : at + local + 4]
        while len(payload) < length:
            overflow = self._page(int.from_bytes(following))
            following = overflow[:4]
            payload += overflow[4:].ljust(self.size - 4)
        return Cell(rowid, _values(bytes(payload[:length])))

    def _local_length(self, length: int, kind: int) -> int:
        """How much of a row is on its own page. The rest is in a chain of others."""
        most = self.size - 35 if kind == TABLE_LEAF else (self.size - 12) * 64 // 255 - 23
        least = (self.size - 12) * 32 // 255 - 23
        filling = least + (length - least) % (self.size - 4)
        return length if length <= most else filling if filling <= most else least


def fresh_header(page_size: int, user_version: int, schema_cookie: int) -> bytes:
    """Make a header for a file with a write-ahead log and no free pages."""
    size = 1 if page_size == PAGE_SIZES[-1] else page_size
    start = struct.pack(">16sH6B", b"SQLite format 3", size, 2, 2, 0, 64, 32, 32)
    rest = struct.pack(">16xII8xII", schema_cookie, 4, 1, user_version)
    return (start + rest).ljust(HEADER_BYTES, b"\0")


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A number of up to nine bytes, and where it ends."""
    number = 0
    for place in range(at, at + 8):
        number = number << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return number, place + 1
    return number << 8 | data[at + 8], at + 9


def _values(record: bytes) -> list[Value]:
    header_end, at = _varint(record, 0)
    values: list[Value] = []
    start = header_end
    while at < header_end:
        code, at = _varint(record, at)
        end = start + (NUMBER_BYTES[code] if code < 12 else (code - 12) // 2)
        values.append(_value(code, record[start:end]))
        start = end
    if start != len(record) or not values:
        raise ValueError("no record")
    return values


def _value(code: int, raw: bytes) -> Value:
    if code >= 12:
        return raw.decode(errors="replace") if code % 2 else raw
    if code == 7:
        return float(struct.unpack(">d", raw)[0])
    if code >= 8:
        return code - 8
    return int.from_bytes(raw, signed=True) if code else None
