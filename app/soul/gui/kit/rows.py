"""A list of two-line rows, for projects, versions, turns and search results."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from soul.gui.kit.inline import format_range
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import ENTER_KEYS, on_keys
from soul.model.base.hidden_text import find_hidden

Index = QModelIndex | QPersistentModelIndex
PADDING, DOT = 8, 8
STEERING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Row(Struct, frozen=True):
    value: Any
    title: str
    detail: str = ""
    aside: str = ""
    tone: str = "muted"  # of `aside`
    matches: tuple[tuple[int, int], ...] = ()  # stretches of `title` to highlight
    is_heading: bool = False
    is_caption: bool = False  # of the rows below it; it cannot be chosen
    indent: int = 0
    note: str = ""  # after the title, on its line
    dot: str = ""  # the colour of one before the title


def captioned(caption: str, rows: list[Row]) -> list[Row]:
    return [Row(None, caption, is_caption=True), *rows] if rows else []


class RowList(QListWidget):
    chosen = Signal(object)  # the row's value, on a click or Enter

    def __init__(self, theme: Theme, name: str, padding: int = PADDING) -> None:
        super().__init__()
        self.padding = padding  # above and below a row's text
        self.rows: list[Row] = []
        self.setAccessibleName(name)
        self.setItemDelegate(_RowDelegate(theme, self))
        self.setMouseTracking(True)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(self.choose_current)
        on_keys(self, ENTER_KEYS, self.choose_current)

    @property
    def value(self) -> Any:
        return self.rows[self.currentRow()].value if self.currentRow() >= 0 else None

    def show_rows(self, rows: Iterable[Row], current: int = 0) -> None:
        self.setCurrentRow(-1)
        self.clear()
        self.rows = list(rows)
        for row in self.rows:
            spoken = (row.title, row.note, row.detail, row.aside)
            item = QListWidgetItem(" ".join(filter(None, spoken)), self)
            if row.is_caption:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
        self.setCurrentRow(current)

    def select(self, value: Any) -> None:
        # Does nothing if no row has it.
        places = (place for place, row in enumerate(self.rows) if row.value == value)
        self.setCurrentRow(next(places, self.currentRow()))

    def choose_current(self) -> None:
        if self.currentRow() >= 0:
            self.chosen.emit(self.value)


class FilterField(QLineEdit):
    """A field that narrows a list, and passes the arrow keys and Enter on to it."""

    def __init__(self, name: str, rows: QAbstractItemView) -> None:
        super().__init__(placeholderText=name)
        self.setAcceptDrops(False)
        self.setAccessibleName(name)
        self._rows = rows

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*STEERING_KEYS, *ENTER_KEYS):
            self._rows.keyPressEvent(event)
        else:
            super().keyPressEvent(event)


def highlight(text: str, stretch: tuple[int, int], colour: QColor) -> QTextLayout.FormatRange:
    marked = QTextCharFormat()
    marked.setBackground(colour)
    return format_range(text, stretch, marked)


def _disarmed(text: str) -> str:
    """Make text one line, showing hidden characters in place so that matches stay put."""
    for start, end in list(find_hidden(text)):
        text = text[:start] + "\ufffd" * (end - start) + text[end:]
    return text.replace("\n", " ")


class _RowDelegate(QStyledItemDelegate):
    def __init__(self, theme: Theme, view: RowList) -> None:
        super().__init__(view)
        self._theme = theme
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        lines = 2 if self._view.rows[index.row()].detail else 1
        return QSize(0, lines * self._line_height + 2 * self._view.padding - 4)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, theme = self._view.rows[index.row()], self._theme
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_selected = option.state & QStyle.StateFlag.State_Selected
        if not row.is_caption and (is_selected or option.state & QStyle.StateFlag.State_MouseOver):
            has_focus = is_selected and self._view.hasFocus()
            painter.setPen(theme.colour("accent") if has_focus else Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("accent_soft" if is_selected else "hover"))
            painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        line = option.rect.adjusted(PADDING + 10 * row.indent, self._view.padding - 2, -PADDING, 0)
        line.setHeight(self._line_height)
        if row.dot:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(row.dot))
            painter.drawEllipse(line.left(), line.center().y() - DOT // 2 + 1, DOT, DOT)
            line.setLeft(line.left() + 2 * DOT)
        painter.setFont(theme.font("small"))
        painter.setPen(theme.colour("muted"))
        detail = painter.fontMetrics().elidedText(
            row.detail, Qt.TextElideMode.ElideMiddle, line.width()
        )
        painter.drawText(line.translated(0, line.height()), Qt.AlignmentFlag.AlignVCenter, detail)
        painter.setPen(theme.colour(row.tone))
        painter.drawText(
            line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, row.aside
        )
        line.setRight(line.right() - painter.fontMetrics().horizontalAdvance(row.aside) - PADDING)
        self._paint_title(painter, row, line)
        painter.restore()

    @property
    def _line_height(self) -> int:
        return round(self._theme.size("normal") * 1.5)

    def _paint_title(self, painter: QPainter, row: Row, area: QRect) -> None:
        font = self._theme.font(
            "small" if row.is_caption else "normal", strong=row.is_heading or row.is_caption
        )
        title = _disarmed(row.title)
        layout = QTextLayout(
            QFontMetrics(font).elidedText(title, Qt.TextElideMode.ElideRight, area.width()), font
        )
        colour = self._theme.colour("selection")
        layout.setFormats([highlight(title, stretch, colour) for stretch in row.matches])
        layout.beginLayout()
        line = layout.createLine()
        layout.endLayout()
        painter.setPen(self._theme.colour("muted" if row.is_caption else "text"))
        layout.draw(painter, QPointF(area.left(), area.top() + (area.height() - line.height()) / 2))
        area = area.adjusted(round(line.naturalTextWidth()) + 6, 0, 0, 0)
        painter.setPen(self._theme.colour("muted"))
        note = painter.fontMetrics().elidedText(
            _disarmed(row.note), Qt.TextElideMode.ElideRight, area.width()
        )
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, note)
