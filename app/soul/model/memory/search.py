"""Finds lines in memory files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from soul.model.base.messages import SoulError
from soul.model.storage.files.service import Files

CONTEXT_BEFORE, LONGEST_SNIPPET = 30, 200


class LineHit(NamedTuple):
    path: Path
    line: int  # from 0
    snippet: str
    ranges: tuple[tuple[int, int], ...]


def search_file(files: Files, path: Path, query: str) -> Iterator[LineHit]:
    """Lines that hold every word of the query, in any letter case. An unreadable file has none."""
    words = [re.compile(re.escape(word), re.IGNORECASE) for word in query.split()]
    with suppress(SoulError):
        for number, line in enumerate(files.read(path).text.split("\n") if words else ()):
            found = [word.search(line) for word in words]
            if all(found):
                first = min(match.start() for match in found if match)
                start = first - CONTEXT_BEFORE if first > 2 * CONTEXT_BEFORE else 0
                snippet = ("…" if start else "") + line[start : start + LONGEST_SNIPPET].strip()
                ranges = (match.span() for word in words for match in word.finditer(snippet))
                yield LineHit(path, number, snippet, tuple(ranges))
