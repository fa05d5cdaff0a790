"""The table of projects: filtered, sorted, and fitted to the room that there is."""

import re
from pathlib import Path

from PySide6 import QtWidgets
from PySide6.QtCore import QPointF, QRect, QSortFilterProxyModel, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QMouseEvent, QPainter, QPen, QResizeEvent

from soul.gui.kit.rows import Index
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import ENTER_KEYS, on_keys
from soul.gui.kit.workers import delayed
from soul.gui.overview.rows import FILTER_ROLE, ORDER_ROLE, ROOT_ROLE, Cell, ProjectRows

PADDING, PILL_PADDING, GAP = 8, 8, 5
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
TICK = (QPointF(1, 0.5), QPointF(4, 3.5), QPointF(10, -3))
NARROWEST_NAME, ROOMY_NAME, WIDEST_COLUMN = 110, 190, 190
FIT_MILLISECONDS = 100
ASCENDING, DESCENDING = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder


class CellPainter:
    """Measures and draws the cells of the overview's table."""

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
        """Share a cell among its link, its name and its note, in that order of need."""
        link = _width(cell.link, self._small) if cell.link else 0
        room = area.width() - (link and link + GAP)
        name, note = min(_width(cell.text, self._strong), room), _width(cell.note, self._small)
        parts, left = [], area.left()
        for width in (name, note if name + GAP + note <= room else 0, link):
            parts.append(QRect(left, area.top(), width, area.height()))
            left += width and width + GAP
        return parts

    def _paint_pill(self, painter: QPainter, cell: Cell, area: QRect) -> None:
        """Paint a pill, without its words if there is no room for them."""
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


class ProjectTable(QtWidgets.QTableView):
    chosen = Signal()  # the current project is another one
    opened = Signal()  # Enter, a double click, or a click on the row's link

    def __init__(self, theme: Theme, rows: ProjectRows, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.root: Path | None = None
        self.cell_painter = CellPainter(theme)
        self._theme = theme
        self._rows = rows
        self._shown = _ShownRows(self)
        self._shown.setSortRole(ORDER_ROLE)
        self._shown.setFilterRole(FILTER_ROLE)
        self._shown.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._shown.setSourceModel(rows)
        self._sorted_by = rows.titles[-1]
        self._fitting = delayed(self, FIT_MILLISECONDS, self._fit)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setModel(self._shown)
        self.setItemDelegate(_CellDelegate(theme, self))
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionResizeMode(QtWidgets.QHeaderView.ResizeMode.Fixed)
        header.setHighlightSections(False)
        header.sectionClicked.connect(self.sort_by)
        self.doubleClicked.connect(self.opened)
        self._shown.modelReset.connect(self._restore)
        rows.dataChanged.connect(self._fitting.start_if_idle)
        theme.changed.connect(self._take_theme)
        self._sort(len(rows.titles) - 1, DESCENDING)
        self._take_theme()
        on_keys(self, ENTER_KEYS, self.opened.emit)

    def cell_at(self, index: Index) -> Cell:
        source = self._shown.mapToSource(index)
        return self._rows.cells[source.row()][source.column()]

    def roots_in_view(self) -> list[Path]:
        height, step = self.viewport().height(), self.verticalHeader().defaultSectionSize()
        indexes = (self._shown.index(self.rowAt(y), 0) for y in range(0, height + step, step))
        return [index.data(ROOT_ROLE) for index in indexes if index.isValid()]

    def narrow(self, query: str) -> None:
        """Show only the projects with `query` in their name or path."""
        self._shown.setFilterFixedString(query.strip())
        self.choose(self.root)

    def choose(self, root: Path | None) -> None:
        """Select this project's row, or the first row if it is hidden."""
        place = self._rows.places.get(root, -1) if root else -1
        index = self._shown.mapFromSource(self._rows.index(place, 0))
        self.setCurrentIndex(index if index.isValid() else self._shown.index(0, 0))
        self._take_current()

    def sort_by(self, column: int) -> None:
        """Sort names from A and numbers from the greatest, or turn the order round."""
        is_ascending = self._shown.sortOrder() == ASCENDING
        ascends = not is_ascending if column == self._shown.sortColumn() else column == 0
        self._sort(column, ASCENDING if ascends else DESCENDING)
        self.scrollToTop()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self._take_current()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        index = self.indexAt(point)
        cell = self.cell_at(index) if index.isValid() else Cell()
        if cell.link and self.cell_painter.link_area(cell, self.visualRect(index)).contains(point):
            self.opened.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _take_current(self) -> None:
        if (root := self.currentIndex().data(ROOT_ROLE)) != self.root:
            self.root = root
            self.chosen.emit()

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        self._sorted_by = self._rows.titles[column]
        self._shown.sort(column, order)
        self.horizontalHeader().viewport().update()

    def _restore(self) -> None:
        # An agent's column may have come or gone.
        titles = self._rows.titles
        column = titles.index(self._sorted_by if self._sorted_by in titles else titles[-1])
        self._sort(column, self._shown.sortOrder())
        self.setAutoScroll(False)  # the person may be looking elsewhere in the list
        self.choose(self.root)
        self.setAutoScroll(True)
        self._fit()

    def _take_theme(self) -> None:
        self.cell_painter = CellPainter(self._theme)
        self.verticalHeader().setDefaultSectionSize(3 * self._theme.size("normal"))
        self._fit()

    def _fit(self) -> None:
        """Fit the columns: pills lose their words, date and size go, then names wrap."""
        measure, room = self.cell_painter, self.viewport().width()
        widths = [measure.title_width(title) for title in self._rows.titles[1:]]
        wanted = [
            min(max([title, *map(measure.width, self._longest(column))]), WIDEST_COLUMN)
            for column, title in enumerate(widths, start=1)
        ]
        agents = range(1, len(widths) - 3)
        widths = [widths[at] if at in agents else width for at, width in enumerate(wanted)]
        for at in (-1, 0):
            if sum(widths) + ROOMY_NAME > room:
                widths[at] = 0
        is_tight = sum(widths) + NARROWEST_NAME > room
        self._shown.fold_titles(range(2, len(agents) + 2) if is_tight else range(0))
        for at in agents if is_tight else ():
            widths[at] = max(map(measure.title_width, _halves(self._rows.titles[at + 1])))
        for at in sorted(agents, key=lambda at: wanted[at] - widths[at]):
            if sum(widths) - widths[at] + wanted[at] + ROOMY_NAME <= room:
                widths[at] = wanted[at]
        for column, width in enumerate([max(NARROWEST_NAME, room - sum(widths)), *widths]):
            self.setColumnHidden(column, not width)
            self.setColumnWidth(column, width)

    def _longest(self, column: int) -> list[Cell]:
        """The cells that may be the widest."""
        by_text = {row[column].text: row[column] for row in self._rows.cells}
        return sorted(by_text.values(), key=lambda cell: len(cell.text))[-8:]


def _halves(name: str) -> list[str]:
    return re.split(" |(?<=[a-z])(?=[A-Z])", name, maxsplit=1)


class _ShownRows(QSortFilterProxyModel):
    _folded = range(0)

    def fold_titles(self, columns: range) -> None:
        if columns != self._folded:
            self._folded = columns
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        title: str | None = super().headerData(section, orientation, role)
        if title and section in self._folded:
            title = "\n".join(_halves(title))
        if title and section == self.sortColumn():
            return title + ("↑" if self.sortOrder() == ASCENDING else "↓")
        return title


class _CellDelegate(QtWidgets.QStyledItemDelegate):
    def __init__(self, theme: Theme, table: ProjectTable) -> None:
        super().__init__(table)
        self._theme = theme
        self._table = table

    def paint(
        self, painter: QPainter, option: QtWidgets.QStyleOptionViewItem, index: Index
    ) -> None:
        area = option.rect
        painter.save()
        if option.state & QtWidgets.QStyle.StateFlag.State_Selected:
            painter.fillRect(area, self._theme.colour("accent_soft"))
            if self._table.hasFocus() and index.column() == 0:
                painter.fillRect(
                    area.adjusted(0, 0, 2 - area.width(), 0), self._theme.colour("accent")
                )
        painter.setPen(self._theme.colour("hover"))
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        self._table.cell_painter.paint(painter, self._table.cell_at(index), area)
        painter.restore()
