"""A bar that shows what share of a session's start each thing takes."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from soul.gui.kit.theme import Theme

HEIGHT, GAP = 8, 2


class CostBar(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setFixedHeight(HEIGHT)
        self._theme = theme
        self._costs: Sequence[int] = ()
        self._chosen = -1

    def show_costs(self, costs: Sequence[int], chosen: int) -> None:
        self._costs, self._chosen = costs, chosen
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        left, total = 0.0, sum(self._costs) or 1
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for place, cost in filter(lambda pair: pair[1], enumerate(self._costs)):
                width = (self.width() + GAP) * cost / total
                painter.setBrush(
                    self._theme.colour("accent" if place == self._chosen else "selection")
                )
                painter.drawRoundedRect(QRectF(left, 0, max(width - GAP, 1), HEIGHT), 3, 3)
                left += width
