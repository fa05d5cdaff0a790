"""Draws a Markdown table as a grid whose cells wrap, over rows whose own text is hidden."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QTextBlock, QTextCursor, QTextLayout

from soul.gui.editor import syntax
from soul.gui.kit.inline import Styled
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import qt_length

DELIMITER = re.compile(r"\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*")
CELL = re.compile(r"(?:\\.|[^|\\])*\\?(?:\||$)")
EDGE, ACROSS, DOWN = 4, 8, 5  # beside the table, and around a cell's text
NARROWEST_CELL, UNWRAPPED, LONGEST_ROW = 44, 100_000, 2_000


def may_be_a_row(block: QTextBlock) -> bool:
    return "|" in block.text() and block.length() <= LONGEST_ROW


class TableRow(NamedTuple):
    cells: Sequence[QTextLayout]  # none for the row of dashes
    edges: Sequence[float]  # of the columns, from the left
    is_header: bool

    @property
    def height(self) -> int:
        tallest = max((cell.boundingRect().height() for cell in self.cells), default=0)
        return round(tallest) + 2 * DOWN + 1 if self.cells else 0

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        left, width = area.left() + EDGE, self.edges[-1] - EDGE
        if self.is_header:
            painter.fillRect(QRectF(left, area.top(), width, area.height()), theme.colour("hover"))
        elif self.cells:
            painter.fillRect(QRectF(left, area.bottom() - 1, width, 1), theme.colour("border"))
        painter.setPen(theme.colour("text"))
        for cell, edge in zip(self.cells, self.edges, strict=False):
            cell.draw(painter, area.topLeft() + QPointF(edge + ACROSS, DOWN))

    def column_at(self, x: float, text: str) -> int:
        """Find where the words of the cell at `x` end in the row's text."""
        cells = _cells(text)
        start, words = cells[min(sum(edge <= x for edge in self.edges[1:]), len(cells) - 1)]
        return start + _end(words)


class Tables:
    """Lays out the tables of one document, each when one of its rows is first asked for."""

    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._width = 0
        self._rows: dict[int, TableRow | None] = {}

    def forget(self) -> None:
        self._rows.clear()

    def fit(self, width: int) -> None:
        self._width = width
        self.forget()

    def row_at(self, block: QTextBlock) -> TableRow | None:
        if not may_be_a_row(block) or syntax.enclosure(block) != syntax.PROSE:
            return None
        if block.blockNumber() not in self._rows:
            lines = syntax.run_around(block, may_be_a_row)
            texts = [line.text() for line in lines]
            head = next(
                (at for at, text in enumerate(texts[1:]) if DELIMITER.fullmatch(text)), None
            )
            rows = [None] * len(lines) if head is None else [None] * head
            numbers = (line.blockNumber() for line in lines)
            self._rows.update(
                zip(numbers, [*rows, *self._lay_out(texts[len(rows) :])], strict=True)
            )
        return self._rows[block.blockNumber()]

    def _lay_out(self, texts: Sequence[str]) -> list[TableRow]:
        rows = [[_styled(words) for _, words in _cells(text)] for text in texts]
        rows[1:2] = [[]] * bool(rows)
        wanted = [NARROWEST_CELL] * max(map(len, rows), default=0)
        for number, cells in enumerate(rows):
            for place, cell in enumerate(cells):
                width = self._cell(cell, number, UNWRAPPED).maximumWidth()
                wanted[place] = max(wanted[place], round(width) + 2 * ACROSS + 2)
        widths = _shared_out(wanted, self._width - 2 * EDGE)
        edges = list(accumulate(widths, initial=float(EDGE)))
        return [
            TableRow(
                [
                    self._cell(cell, number, widths[at] - 2 * ACROSS)
                    for at, cell in enumerate(cells)
                ],
                edges,
                is_header=not number,
            )
            for number, cells in enumerate(rows)
        ]

    def _cell(self, cell: Styled, row: int, width: float) -> QTextLayout:
        return cell.laid_out(self._theme, self._theme.font(strong=not row), width)


def is_in_table(block: QTextBlock) -> bool:
    return syntax.enclosure(block) == syntax.PROSE and any(
        DELIMITER.fullmatch(line.text()) for line in syntax.run_around(block, may_be_a_row)[1:]
    )


def to_next_cell(cursor: QTextCursor, *, forward: bool) -> bool:
    """Move to the end of the next or previous cell's words. False if the table has none."""
    rows = syntax.run_around(cursor.block(), may_be_a_row)
    cells = [
        [row.position() + qt_length(row.text()[: start + n]) for n in (0, _end(words), len(words))]
        for row in rows
        if not DELIMITER.fullmatch(row.text())
        for start, words in _cells(row.text())
    ]
    before = [place for _, place, end in cells if end < cursor.position()]
    after = [place for start, place, _ in cells if start > cursor.position()]
    if places := after[:1] if forward else before[-1:]:
        cursor.setPosition(places[0])
    return bool(places)


def add_row(cursor: QTextCursor) -> None:
    """Add an empty row below the cursor's, and go to its first cell."""
    count = len(_cells(cursor.block().text()))
    cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
    cursor.insertText("\n|" + "  |" * count)
    cursor.setPosition(cursor.block().position() + 2)


def _end(words: str) -> int:
    """Where typing goes on in a cell: after its words, or after the space that opens it."""
    return len(words.rstrip()) or min(len(words), 1)


def _cells(text: str) -> list[tuple[int, str]]:
    """Each cell's start and words."""
    start = text.index("|") + 1 if text.lstrip().startswith("|") else 0
    found = (cell for cell in CELL.finditer(text.rstrip(), start) if cell[0])
    return [(cell.start(), cell[0].removesuffix("|")) for cell in found] or [(start, "")]


def _styled(words: str) -> Styled:
    return Styled.of(words.strip().replace("\\|", "|"), with_addresses=False)


def _shared_out(wanted: Sequence[int], room: float) -> list[float]:
    """Give narrow columns what they want, and the wide ones equal shares of the rest."""
    widths = [0.0] * len(wanted)
    for done, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        widths[place] = min(wanted[place], room / (len(wanted) - done))
        room -= widths[place]
    return widths
