"""Some lines of a file that an edit is about, which can be found again after other edits."""

from functools import lru_cache
from pathlib import Path

from soul.model.base.records import Record
from soul.model.base.secrets import mask_secrets
from soul.model.base.secrets.evidence import MASK
from soul.model.memory.markdown.outline import outline_of
from soul.model.memory.markdown.selection import Selection


class Passage(Record, frozen=True):
    file: str  # from the project's top, or else absolute
    first: int  # from 1
    last: int
    old: str  # masked
    new: str | None = None  # None if it stays as it is
    # If the file has these lines twice, what tells them apart: their heading, or the line before.
    marks: tuple[str, str] | None = None

    @classmethod
    def of(cls, file: str, text: str, rows: range, new: str | None) -> "Passage":
        old = "\n".join(masked_rows(text)[rows.start : rows.stop])
        marks = _marks(text, _matches(old, text), rows)
        return cls(file, rows.start + 1, rows.stop, old, new, marks)

    def path(self, root: Path) -> Path:
        return root / self.file

    def lies_in(self, other: "Passage") -> bool:
        return self.file == other.file and other.first <= self.first and self.last <= other.last

    def rows_in(self, text: str) -> range | None:
        """Find the lines in a text, whatever has become of blank lines. None if they are gone."""
        found = _matches(self.old, text)
        if self.marks is None:
            return min(found, key=lambda rows: abs(rows.start + 1 - self.first), default=None)

        def likeness(rows: range) -> tuple[int, int]:
            shared = sum(map(str.__eq__, _context(text, rows), self.marks or ()))
            return shared, -abs(rows.start + 1 - self.first)

        return next((r for r in sorted(found, key=likeness, reverse=True) if likeness(r)[0]), None)


def rewritten(text: str, changes: list[tuple[range, str]]) -> str:
    """Put new texts in the place of rows. An empty one removes them."""
    for rows, new in sorted(changes, key=lambda change: -change[0].start):
        lines = text.split("\n")
        lines[rows.start : rows.stop] = [new]
        text = "\n".join(lines) if new else Selection(text, rows).removed_from(text)
    return text


@lru_cache(maxsize=32)
def masked_rows(text: str) -> tuple[str, ...]:
    """A file's lines as a model may see them. A secret of several lines keeps their number."""
    rows, masked = text.split("\n"), mask_secrets(text).split("\n")
    if len(masked) == len(rows):
        return tuple(masked)
    kept = set(masked)
    return tuple(row if row in kept else MASK for row in rows)


def _matches(old: str, text: str) -> list[range]:
    wanted = [row.rstrip() for row in old.split("\n") if row.strip()]
    places = [at for at, row in enumerate(masked_rows(text)) if row.strip()]
    rows = [masked_rows(text)[at].rstrip() for at in places]
    starts = (at for at, row in enumerate(rows) if wanted and row == wanted[0])
    found = (at for at in starts if rows[at : at + len(wanted)] == wanted)
    return [range(places[at], places[at + len(wanted) - 1] + 1) for at in found]


def _context(text: str, rows: range) -> tuple[str, str]:
    heading = outline_of(text).heading_over(rows.start - 1)
    before = (row for row in reversed(masked_rows(text)[: rows.start]) if row.strip())
    return mask_secrets(heading.title) if heading else "", next(before, "")


def _marks(text: str, twins: list[range], rows: range) -> tuple[str, str] | None:
    return _context(text, rows) if len(twins) > 1 else None
