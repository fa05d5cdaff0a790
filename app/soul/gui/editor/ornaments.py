"""What is drawn behind the text: bullets, boxes, rules, code blocks, callouts and a fold's pill."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QTextBlock

from soul.gui.editor import syntax
from soul.gui.editor.folding import hidden_after, is_folded
from soul.gui.editor.line_layout import x_of
from soul.gui.kit.language import counted
from soul.gui.kit.theme import Theme

CORNER = 6
TICK = ((0.24, 0.52), (0.43, 0.7), (0.76, 0.32))


class Ornaments:
    """Paints what is not text. `area` is always a block's, across the text's width."""

    def __init__(self, theme: Theme) -> None:
        self._theme = theme

    def paint(
        self, painter: QPainter, block: QTextBlock, area: QRectF, *, revealed: bool, selected: bool
    ) -> None:
        state = syntax.enclosure(block)
        if syntax.is_code(state):
            self._paint_code(painter, block, area)
        elif revealed and not selected:
            self.paint_band(painter, block, area)
        if state == syntax.PROSE:
            self._paint_callout(painter, block, area)
        if is_folded(block):
            self._paint_pill(painter, block, area)
        if state == syntax.PROSE and not selected:
            self._paint_marker(painter, block, area, revealed)

    def paint_band(self, painter: QPainter, block: QTextBlock, area: QRectF) -> None:
        top = max(block.layout().lineAt(0).y() - 3, 2)  # below any note on the line above
        painter.fillRect(area.adjusted(0, top, 0, 0), self._theme.colour("card"))

    def has_plain_tail(self, block: QTextBlock) -> bool:
        """Whether only the band is behind the last row of the cursor's line, or touches it."""
        below = block.next()
        return (
            syntax.enclosure(block) == syntax.PROSE
            and block.textDirection() == Qt.LayoutDirection.LeftToRight
            and below.isVisible()
            and not any(syntax.QUOTE.match(one.text()) for one in (block.previous(), block, below))
        )

    def _paint_marker(
        self, painter: QPainter, block: QTextBlock, area: QRectF, revealed: bool
    ) -> None:
        text = block.text()
        if syntax.RULE.fullmatch(text):
            if not revealed:
                rule = QRectF(area.left() + 4, round(area.center().y()), area.width() - 8, 1)
                painter.fillRect(rule, self._theme.colour("border"))
        elif item := syntax.ITEM.match(text):
            if item[6] and not revealed:
                self._paint_box(painter, self.box(block, area), is_ticked=item[6][1] != " ")
            elif item[2] and not item[6]:
                self._fill_with(painter, "accent")
                radius = self._theme.size("editor") / 6.5
                painter.drawEllipse(_around(block, area, *item.span(2)).center(), radius, radius)
        elif not revealed and syntax.QUOTE.match(text) and not syntax.callout_tone(block):
            bar = QRectF(area.left() + 4, area.top(), 3, area.height())
            painter.fillRect(bar, self._theme.colour("selection"))

    def box(self, block: QTextBlock, area: QRectF) -> QRectF:
        """Where a task's box is drawn; empty for any other line."""
        item = syntax.ITEM.match(block.text())
        if not (item and item[6] and syntax.enclosure(block) == syntax.PROSE):
            return QRectF()
        side = self._theme.size("editor")
        box = QRectF(0, 0, side, side)
        box.moveCenter(_around(block, area, item.start(6), item.end(6) - 1).center())
        return box

    def pill(self, block: QTextBlock, area: QRectF) -> QRectF:
        """Where a folded line's pill is drawn; empty for any other line."""
        if not is_folded(block):
            return QRectF()
        metrics = QFontMetricsF(self._theme.font("tiny", strong=True))
        width, height = metrics.horizontalAdvance(_pill_text(block)) + 16, metrics.height() + 3
        line = block.layout().lineAt(block.layout().lineCount() - 1).naturalTextRect()
        left = min(line.right() + 8, area.width() - width)
        return QRectF(left, line.center().y() - height / 2, width, height).translated(
            area.topLeft()
        )

    def _paint_code(self, painter: QPainter, block: QTextBlock, area: QRectF) -> None:
        above = 3 if not syntax.is_code(block.previous().userState()) else -CORNER
        below = 0 if not syntax.is_code(block.userState()) else CORNER
        self._paint_slice(painter, area, "hover", above, below)

    def _paint_callout(self, painter: QPainter, block: QTextBlock, area: QRectF) -> None:
        # It ends in the room above the next line, since its own last one has none below.
        if tone := syntax.callout_tone(block):
            above = -CORNER if syntax.is_quoted(block.previous()) else 0
            below = CORNER if block.next().isValid() else 0
            self._paint_slice(painter, area, f"{tone}_soft", above, below)
        elif block.previous().isVisible() and (tone := syntax.callout_tone(block.previous())):
            end = CORNER if not block.text() else CORNER - 2
            self._paint_slice(painter, area, f"{tone}_soft", -2 * CORNER, end - area.height())

    def _paint_slice(
        self, painter: QPainter, area: QRectF, colour: str, above: float, below: float
    ) -> None:
        """Paint one line's slice of a rounded card, whose edges are so far from the line's."""
        painter.save()
        painter.setClipRect(area.toRect(), Qt.ClipOperation.IntersectClip)
        self._fill_with(painter, colour)
        painter.drawRoundedRect(area.adjusted(4, above, -4, below), CORNER, CORNER)
        painter.restore()

    def _paint_box(self, painter: QPainter, box: QRectF, *, is_ticked: bool) -> None:
        self._fill_with(painter, "accent" if is_ticked else "pane")
        painter.setPen(self._theme.colour("accent" if is_ticked else "outline"))
        painter.drawRoundedRect(box, 4, 4)
        if is_ticked:
            painter.setPen(QPen(self._theme.colour("on_accent"), 1.8))
            painter.drawPolyline([box.topLeft() + QPointF(*at) * box.width() for at in TICK])

    def _paint_pill(self, painter: QPainter, block: QTextBlock, area: QRectF) -> None:
        pill = self.pill(block, area)
        self._fill_with(painter, "hover")
        painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
        painter.setFont(self._theme.font("tiny", strong=True))
        painter.setPen(self._theme.colour("muted"))
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, _pill_text(block))

    def _fill_with(self, painter: QPainter, colour: str) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._theme.colour(colour))


def _pill_text(block: QTextBlock) -> str:
    return counted("{count} line", "{count} lines", len(hidden_after(block)))


def _around(block: QTextBlock, area: QRectF, start: int, end: int) -> QRectF:
    line = block.layout().lineAt(0)
    left = x_of(line, start)
    return QRectF(area.left() + left, area.top() + line.y(), x_of(line, end) - left, line.height())
