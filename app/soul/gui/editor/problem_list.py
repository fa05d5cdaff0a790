"""A file's problems, a few rows high, each with what can be done about it."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent

from soul.gui.kit.language import say, tr
from soul.gui.kit.rows import PADDING, Row, RowList
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import as_tooltip
from soul.model.base.text import shortened
from soul.model.memory.checks.problems import Problem

MOST_ROWS_SHOWN, LONGEST_FIX = 3, 24
WIDTH_FOR_TWO_LINKS = 420


class ProblemList(RowList):
    fix_clicked = Signal(object)
    compare_clicked = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, tr("Problems"), padding=4)
        self._theme = theme

    def show_problems(self, problems: Sequence[Problem], width: int) -> None:
        rows = [
            Row(p, f"{p.line}   {say(p.message)}", aside=_links(p, width), tone="accent")
            for p in problems
        ]
        if rows != self.rows:
            self.show_rows(rows, -1)
            for place, problem in enumerate(problems):
                self.item(place).setToolTip(as_tooltip(say(problem.message)))
        self.rows = rows  # equal ones may still have newer fixes
        self.setFixedHeight(min(len(rows), MOST_ROWS_SHOWN) * max(self.sizeHintForRow(0), 0))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = self.indexAt(event.position().toPoint()).row()
        from_right = self.viewport().width() - PADDING - event.position().x()
        width_of = QFontMetrics(self._theme.font("small")).horizontalAdvance
        if place < 0 or from_right > width_of(self.rows[place].aside):
            super().mouseReleaseEvent(event)
        elif (problem := self.rows[place].value).fix and from_right <= width_of(_fix(problem)):
            self.fix_clicked.emit(problem)
        else:
            self.compare_clicked.emit(problem)


def _links(problem: Problem, width: int) -> str:
    has_room = not problem.fix or width >= WIDTH_FOR_TWO_LINKS
    links = (tr("Compare") if problem.other and has_room else "", _fix(problem))
    return " · ".join(filter(None, links))


def _fix(problem: Problem) -> str:
    return shortened(say(problem.fix.title), LONGEST_FIX) if problem.fix else ""
