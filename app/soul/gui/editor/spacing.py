"""Room between lines, and list items that wrap under their text rather than their marker."""

from PySide6.QtGui import QFontMetricsF, QTextBlockFormat, QTextCursor, QTextDocument

from soul.gui.editor.lists import ITEM

LINE_GAP = 5
# Indenting a huge file would hold up opening it.
MOST_INDENTED_LINES = 2000


def line_spacing() -> QTextBlockFormat:
    spacing = QTextBlockFormat()
    spacing.setLineHeight(LINE_GAP, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    return spacing


def hang_indents(document: QTextDocument, first: int, last: int) -> None:
    """For the lines between two positions."""
    metrics, block = QFontMetricsF(document.defaultFont()), document.findBlock(first)
    for _ in range(MOST_INDENTED_LINES):
        if not block.isValid() or block.position() > last:
            return
        item, style = ITEM.match(block.text()), block.blockFormat()
        width = metrics.horizontalAdvance(item[0]) if item else 0.0
        if style.leftMargin() != width:
            style.setLeftMargin(width)
            style.setTextIndent(-width)
            QTextCursor(block).setBlockFormat(style)
        block = block.next()
