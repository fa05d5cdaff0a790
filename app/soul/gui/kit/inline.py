"""Markdown's marks within a line, and text that shows their styles in their place."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QTextCharFormat, QTextFormat, QTextLayout, QTextOption

from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import qt_length

# Each named group is what stands between the marks.
INLINE = re.compile(
    r"(?=[`<*_~\[h@\\])(?:\\."
    r"|(`+)(?!`)(?P<code>.*?)(?<!`)\1(?!`)"
    r"|(?P<muted><!--.*?-->)"
    r"|(\*\*|\b__)(?P<strong>[^\s*](?:.*?\S)??)\4"
    r"|(\*|\b_)(?P<emphasis>[^\s*_](?:[^*_]*[^\s*_])?)\6(?!(?<=_)\w)"
    r"|~~(?P<struck>[^~]+)~~"
    r"|\[(?P<link>[^\[\]]+)\]\([^()]*\)"
    r"|(?P<accent>https?://[^\s>)]+|(?<!\S)@[\w~.][\w./-]+))"
)
MAY_HOLD_MORE = ("strong", "emphasis", "struck", "link")
# Stars and underscores that touch a path are part of it, as in src/**/*.ts or __init__.py.
_PATH_BEFORE, _PATH_AFTER = re.compile(r"[/.A-Za-z0-9]"), re.compile(r"/|\.\w")


class Styled(NamedTuple):
    """A line without its marks. A link keeps its address, so that none is accepted unseen."""

    text: str
    spans: tuple[tuple[str, int, int], ...] = ()  # a group of `INLINE`, and where it is in `text`
    origins: tuple[int, ...] = ()  # where each character was, if any has moved

    @classmethod
    def of(cls, source: str, *, with_addresses: bool = True) -> "Styled":
        found = list(_marked(source, 0, len(source), with_addresses))
        if not found:
            return cls(source)
        marks = {at for span, inner in found for at in range(*span.span()) if at not in inner}
        origins = tuple(at for at in range(len(source)) if at not in marks)
        plain = cls("".join(source[at] for at in origins), (), origins)
        spans = ((str(span.lastgroup), *plain.place(*span.span())) for span, _ in found)
        return plain._replace(spans=tuple(spans))

    def place(self, start: int, end: int) -> tuple[int, int]:
        """Find a stretch of the source in `text`."""
        if not self.origins:
            return start, end
        return bisect_left(self.origins, start), bisect_left(self.origins, end)

    def laid_out(
        self, theme: Theme, font: QFont, width: float, first_line_inset: int = 0
    ) -> QTextLayout:
        """Lay it out in rows, broken inside a word only if that is wider than a row."""
        layout = QTextLayout(self.text, font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setFormats([self._format(theme, font, *span) for span in self.spans])
        layout.beginLayout()
        top = 0.0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width if top else width - first_line_inset)
            line.setPosition(QPointF(0, top))
            top += line.height() + 2
        layout.endLayout()
        return layout

    def _format(
        self, theme: Theme, font: QFont, kind: str, start: int, end: int
    ) -> QTextLayout.FormatRange:
        style = QTextCharFormat()
        if kind == "code":
            style.setFontFamilies(theme.code_font().families())
            size = min(theme.size("small"), font.pixelSize() - 1)
            style.setProperty(QTextFormat.Property.FontPixelSize, size)
            style.setBackground(theme.colour("hover"))
        elif kind == "strong":
            style.setFontWeight(QFont.Weight.DemiBold)
        elif kind == "emphasis":
            style.setFontItalic(True)
        elif kind == "struck":
            style.setFontStrikeOut(True)
        else:
            style.setForeground(theme.colour("accent"))
        return format_range(self.text, (start, end), style)


def format_range(
    text: str, stretch: tuple[int, int], style: QTextCharFormat
) -> QTextLayout.FormatRange:
    start, end = stretch
    span = QTextLayout.FormatRange()
    span.start, span.length = qt_length(text[:start]), qt_length(text[start:end])
    span.format = style
    return span


def _marked(
    source: str, start: int, end: int, with_addresses: bool
) -> Iterator[tuple[re.Match[str], range]]:
    """Yield each stretch that has marks, with the part of it that stays."""
    for span in INLINE.finditer(source, start, end):
        kind = span.lastgroup
        if kind not in (*MAY_HOLD_MORE, "code") or (kind == "link" and with_addresses):
            continue
        before = source[max(span.start() - 1, 0) : span.start()]
        is_in_path = _PATH_BEFORE.match(before) or _PATH_AFTER.match(source, span.end())
        if kind and (kind in ("code", "link") or not is_in_path):
            yield span, range(*span.span(kind))
            if kind != "code":
                yield from _marked(source, *span.span(kind), with_addresses)
