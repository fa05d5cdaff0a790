"""A file's problems, a few rows high, each with what can be done about it."""

from collections.abc import Sequence

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtGui import QFontMetrics, QMouseEvent

from soul.gui.kit.language import say, tr
from soul.gui.kit.rows import PADDING, Row, RowList
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import as_tooltip
from soul.model.base.text import shortened
from soul.model.memory.checks.problems import Problem

MOST_ROWS_SHOWN, LONGEST_FIX = 3, 24
WIDTH_FOR_ALL_LINKS = 480
BETWEEN_LINKS = " · "


class ProblemList(RowList):
    fix_clicked = Signal(object)
    compare_clicked = Signal(object)
    dismiss_clicked = Signal(object)  # for a dismissed one, that brings it back

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, tr("Problems"), padding=4)
        self._theme = theme
        self._width = 0

    def show_problems(self, problems: Sequence[Problem], width: int) -> None:
        self._width = width
        rows = [
            Row(
                p,
                f"{p.line}   {say(p.message)}",
                aside=BETWEEN_LINKS.join(self._links(p)),
                tone="accent",
            )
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
        links = self._links(self.rows[place].value) if place >= 0 else {}
        for title, clicked in reversed(links.items()):
            if from_right <= width_of(title):
                clicked.emit(self.rows[place].value)
                return
            from_right -= width_of(title + BETWEEN_LINKS)
        super().mouseReleaseEvent(event)

    def _links(self, problem: Problem) -> dict[str, SignalInstance]:
        """From left to right. A narrow list shows only the fix, and the menus have the rest."""
        if problem.is_dismissed:
            return {tr("Bring back"): self.dismiss_clicked}
        links = {}
        if not problem.fix or self._width >= WIDTH_FOR_ALL_LINKS:
            links[tr("Dismiss")] = self.dismiss_clicked
            if problem.other:
                links[tr("Compare")] = self.compare_clicked
        if problem.fix:
            links[shortened(say(problem.fix.title), LONGEST_FIX)] = self.fix_clicked
        return links
