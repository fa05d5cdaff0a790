"""Measures and draws the cells of the overview's table."""

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen

from soul.gui.kit.theme import Theme
from soul.gui.overview.rows import Cell

PADDING, PILL_PADDING, GAP = 8, 8, 5
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
TICK = (QPointF(1, 0.5), QPointF(4, 3.5), QPointF(10, -3))


class CellPainter:
    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._plain, self._small = theme.font(), theme.font("small")
        self._strong, self._pill = theme.font(strong=True), theme.font("tiny", strong=True)

    def title_width(self, title: str) -> int:
        return _width(f"{title}↓", self._small) + PADDING + 2

    def width(self, cell: Cell) -> int:
        if cell.look == "pill":
            return _width(cell.text, self._pill) + 2 * (PILL_PADDING + PADDING)
        return 2 * PADDING + (0 if cell.look == "tick" else _width(cell.text, self._plain))

    def link_area(self, cell: Cell, area: QRect) -> QRect:
        return self._name_parts(cell, area.adjusted(PADDING, 0, -PADDING, 0))[-1]

    def paint(self, painter: QPainter, cell: Cell, area: QRect) -> None:
        area = area.adjusted(PADDING, 0, -PADDING, 0)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        match cell.look:
            case "name":
                name, note, link = self._name_parts(cell, area)
                self._write(painter, cell.text, name, self._strong, "text")
                self._write(painter, cell.note, note, self._small, "muted")
                self._write(painter, cell.link, link, self._small, "accent")
            case "tick":
                start = QPointF(area.left(), area.center().y() + 1)
                painter.setPen(QPen(self._theme.colour(cell.tone), 1.5))
                painter.drawPolyline([start + point for point in TICK])
            case "pill" if cell.text:
                self._paint_pill(painter, cell, area)
            case "text":
                self._write(painter, cell.text, area, self._plain, cell.tone)

    def _name_parts(self, cell: Cell, area: QRect) -> list[QRect]:
        """The link keeps its room, then the name. The note is shown whole or not at all."""
        link = _width(cell.link, self._small) if cell.link else 0
        room = area.width() - (link and link + GAP)
        name, note = min(_width(cell.text, self._strong), room), _width(cell.note, self._small)
        parts, left = [], area.left()
        for width in (name, note if name + GAP + note <= room else 0, link):
            parts.append(QRect(left, area.top(), width, area.height()))
            left += width and width + GAP
        return parts

    def _paint_pill(self, painter: QPainter, cell: Cell, area: QRect) -> None:
        """One that has no room for its words only calls for attention."""
        has_room = _width(cell.text, self._pill) + 2 * PILL_PADDING <= area.width()
        text = cell.text if has_room else "!"
        width = _width(text, self._pill)
        height = QFontMetrics(self._pill).height() + 5
        top = area.top() + (area.height() - height) // 2
        pill = QRect(area.left(), top, width + 2 * PILL_PADDING, height)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._theme.colour(f"{cell.tone}_soft"))
        painter.drawRoundedRect(pill, height / 2, height / 2)
        inside = pill.adjusted(PILL_PADDING, 0, -PILL_PADDING, 0)
        self._write(painter, text, inside, self._pill, cell.tone)

    def _write(self, painter: QPainter, text: str, area: QRect, font: QFont, tone: str) -> None:
        painter.setFont(font)
        painter.setPen(self._theme.colour(tone))
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
        painter.drawText(area, LEFT | Qt.TextFlag.TextSingleLine, shown)


def _width(text: str, font: QFont) -> int:
    return QFontMetrics(font).horizontalAdvance(text) + 1  # the true width has a fraction
