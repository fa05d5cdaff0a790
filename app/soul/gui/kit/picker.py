"""A popup under a button: type to narrow its rows, and choose one."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QWidget

from soul.gui.kit.banner import Actions
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.rows import FilterField, Row, RowList
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import button, empty_note, in_turn

FEWEST_ROWS_SHOWN, TALLEST_LIST = 2, 370


class Picker(QFrame):
    def __init__(
        self,
        theme: Theme,
        anchor: QWidget,
        rows: Sequence[Row] | Callable[[str], Iterable[Row]],
        choose: Callable[[Any], object],
        name: str = "",
        actions: Actions = (),
    ) -> None:
        super().__init__(anchor, Qt.WindowType.Popup)
        self.setProperty("role", "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._anchor = anchor
        self._rows_for = rows if callable(rows) else partial(matching, rows=rows)
        self.list = RowList(theme, name or tr("Projects"))
        self.query = FilterField(tr("Type to filter"), self.list)
        self.empty = empty_note(tr("No matches") if name else tr("No project matches."))
        self._body = column(
            self.query, (self.list, 1), (self.empty, 1), spacing=6, margins=(8, 8, 8, 6)
        )
        if actions:
            buttons = [button(title, in_turn(self.close, h), "quiet") for title, h in actions]
            self._body.addLayout(row(*buttons, None, spacing=2))
        self.setLayout(self._body)
        self.query.textChanged.connect(self._narrow)
        self.list.chosen.connect(self.close)
        self.list.chosen.connect(choose)
        self._narrow("")

    def place(self, width: int, corner: QPoint | None = None) -> None:
        """Open under its button or at `corner`, within the window and on the screen."""
        anchor, window = self._anchor, self._anchor.window()
        row_height = max(self.list.sizeHintForRow(0), self.query.sizeHint().height() - 4)
        rows = min(max(self.list.count(), FEWEST_ROWS_SHOWN), TALLEST_LIST // row_height)
        self.list.setFixedHeight(rows * row_height + 4)
        self.resize(width, self._body.sizeHint().height())
        corner = corner or anchor.mapToGlobal(QPoint(0, anchor.height() + 4))
        rightmost = window.mapToGlobal(QPoint(window.width() - width - 12, 0)).x()
        lowest = anchor.screen().availableGeometry().bottom() - self.height()
        self.move(min(corner.x(), rightmost), min(corner.y(), lowest))
        self.query.setFocus()

    def refresh(self) -> None:
        """List the rows again, staying on the current one."""
        value = self.list.value
        self._narrow(self.query.text())
        self.list.select(value)

    def _narrow(self, query: str) -> None:
        self.list.show_rows(self._rows_for(query))
        is_fruitless = bool(query) and not self.list.rows
        self.list.setHidden(is_fruitless)
        self.empty.setVisible(is_fruitless)


def matching(query: str, rows: Sequence[Row]) -> list[Row]:
    """Keep the rows that have every word, with matches in the title first."""
    wanted = query.casefold()
    found = [
        row
        for row in rows
        if all(w in f"{row.title} {row.detail}".casefold() for w in wanted.split())
    ]
    return sorted(found, key=lambda row: wanted not in row.title.casefold())
