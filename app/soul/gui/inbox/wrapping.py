"""Plain text over several lines, with a stretch of it highlighted."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextLayout, QTextOption

from soul.gui.kit.widgets import qt_length


def wrapped(text: str, font: QFont, width: int, first_line_inset: int = 0) -> QTextLayout:
    """Broken between words, or inside one that is wider than the card."""
    layout = QTextLayout(text, font)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    top = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width if top else width - first_line_inset)
        line.setPosition(QPointF(0, top))
        top += line.height() + 2
    layout.endLayout()
    return layout


def highlight(text: str, stretch: tuple[int, int], colour: QColor) -> QTextLayout.FormatRange:
    start, end = stretch
    marked = QTextCharFormat()
    marked.setBackground(colour)
    span = QTextLayout.FormatRange()
    span.start, span.length = qt_length(text[:start]), qt_length(text[start:end])
    span.format = marked
    return span
