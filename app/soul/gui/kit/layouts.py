"""Rows and columns in one expression."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from soul.gui.kit.widgets import label

Box = TypeVar("Box", bound=QBoxLayout)
Margins = tuple[int, int, int, int]
# A widget or layout, the same with a stretch factor, or None for empty space that stretches.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None

NO_MARGINS = (0, 0, 0, 0)
PANE_MARGINS = (16, 14, 16, 12)
CARD_MARGINS = (12, 10, 12, 10)


def row(*parts: Part, spacing: int = 8, margins: Margins = NO_MARGINS) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: Margins = NO_MARGINS) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Captioned fields. A caption is also the field's accessible name."""
    layout = QFormLayout()
    layout.setContentsMargins(*NO_MARGINS)
    layout.setHorizontalSpacing(14)
    layout.setVerticalSpacing(8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for caption, field in rows:
        layout.addRow(label(caption, "empty"), field)
        if caption and isinstance(field, QWidget):
            field.setAccessibleName(caption)
    return layout


def frame(layout: QLayout, role: str = "") -> QFrame:
    holder = QFrame()
    holder.setProperty("role", role)
    holder.setLayout(layout)
    return holder


def centred(layout: QLayout, widest: int) -> QHBoxLayout:
    middle = frame(layout)
    middle.setMaximumWidth(widest)
    return row(None, (middle, widest), None, spacing=0)


def scrolling(layout: QLayout, *, snug: bool = False) -> QScrollArea:
    """Make a layout scroll. A `snug` area asks for just the height of its content."""
    area = _SnugArea() if snug else QScrollArea()
    area.setWidgetResizable(True)
    area.setWidget(frame(layout, "content"))
    return area


class _SnugArea(QScrollArea):
    def sizeHint(self) -> QSize:
        hint = super().sizeHint()
        if content := self.widget():
            hint.setHeight(content.heightForWidth(self.viewport().width()))
        return hint

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().eventFilter(watched, event)


def widgets_in(layout: QLayout) -> Iterator[QWidget]:
    """Yield a layout's widgets in order, those of its inner layouts too."""
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            yield widget
        elif inner := item.layout():
            yield from widgets_in(inner)


def tab_in_reading_order(holder: QWidget) -> None:
    # Qt has Tab follow the order of making, which is wrong once a part has been refilled.
    for first, second in pairwise(tab_stops(holder)):
        QWidget.setTabOrder(first, second)


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
    elif isinstance(widget, QScrollArea) and (content := widget.widget()):
        yield from tab_stops(content)
    elif layout := widget.layout():
        for child in widgets_in(layout):
            yield from tab_stops(child)


def refill(box: QBoxLayout, *parts: Part) -> None:
    while item := box.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
    _add(box, parts)
    for part in parts:
        if isinstance(part, QWidget) and part.parent():
            part.show()  # now, so that it counts when the layout is measured


def _filled(box: Box, parts: tuple[Part, ...], spacing: int, margins: Margins) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    _add(box, parts)
    return box


def _add(box: QBoxLayout, parts: tuple[Part, ...]) -> None:
    for part in parts:
        content, stretch = part if isinstance(part, tuple) else (part, 0)
        if content is None:
            box.addStretch(1)
        elif isinstance(content, QWidget):
            box.addWidget(content, stretch)
        else:
            box.addLayout(content, stretch)
