"""Styles Markdown. Its marks stay in the text, and shrink to nothing away from the cursor."""

import re
from collections import defaultdict

from PySide6 import QtGui
from PySide6.QtCore import QSignalBlocker, Qt

from soul.gui.editor import syntax
from soul.gui.editor.code_colours import TONES, colours_of
from soul.gui.editor.line_layout import is_arranged
from soul.gui.editor.tables import Tables
from soul.gui.kit.inline import INLINE, MAY_HOLD_MORE
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import qt_length

LONGEST_STYLED_LINE = 5000

Look = tuple[str, ...]  # styles, of which the later ones win
Span = tuple[Look, int, int | None]


class MarkdownHighlighter(QtGui.QSyntaxHighlighter):
    """Styles the lines that have been on screen, so that a long file opens at once."""

    def __init__(self, document: QtGui.QTextDocument, theme: Theme, tables: Tables) -> None:
        super().__init__(document)
        self._tables = tables
        self.revealed = QtGui.QTextCursor()  # its lines show their marks
        self.is_restyled = True  # whether the cursor's line got other styles than it had
        self._theme = theme
        self._asked_for = -1
        self._styles = _styles(theme)
        self._formats: dict[Look, QtGui.QTextCharFormat] = {}
        self._line = ""
        self._spans: list[Span] = []
        self._typed_spans: list[Span] = []

    def style(self, block: QtGui.QTextBlock) -> None:
        self._asked_for = block.blockNumber()
        with QSignalBlocker(block.document()):  # or it passes for an edit
            self.rehighlightBlock(block)
        self._asked_for = -1

    def forget_styles(self) -> None:
        self._styles, self._formats = _styles(self._theme), {}

    def reveals(self, block: QtGui.QTextBlock) -> bool:
        start, cursor = block.position(), self.revealed
        return start <= cursor.selectionEnd() and cursor.selectionStart() < start + block.length()

    def highlightBlock(self, text: str) -> None:
        block, before = self.currentBlock(), self.previousBlockState()
        number = block.blockNumber()
        after = syntax.state_after(text, before, is_first=not number)
        self.setCurrentBlockState(after)
        is_revealed = self.reveals(block)
        is_wanted = is_revealed or number == self._asked_for or is_arranged(block)
        self._spans, self._line = [], text
        if is_wanted and len(text) <= LONGEST_STYLED_LINE:
            self._style_line(block, before, after, is_revealed)
        if is_revealed:
            self.is_restyled, self._typed_spans = self._spans != self._typed_spans, self._spans

    def _style_line(
        self, block: QtGui.QTextBlock, before: int, after: int, is_revealed: bool
    ) -> None:
        text, state = self._line, max(before, after)
        if state == syntax.PROSE:
            self._style_prose(block, is_revealed)
        elif not syntax.is_code(state):
            self._set(("muted",))
        elif before == after:
            self._set(("fixed",))
            for tone, start, end in colours_of(block, alone=is_revealed):
                self._set(("fixed", tone), start, end)
        else:
            self._set(("fixed", "muted"))
            if not is_revealed:
                marks = "padding" if after == syntax.PROSE else "gone"
                self._set(("fixed", marks), 0, len(text) - len(text.lstrip(" \t`~")))

    def _style_prose(self, block: QtGui.QTextBlock, is_revealed: bool) -> None:
        line, start = self._line, 0
        look: Look = ()
        if syntax.RULE.fullmatch(line) or (not is_revealed and self._tables.row_at(block)):
            self._set(("muted",) if is_revealed else ("gone",))
            return
        if item := syntax.ITEM.match(line):
            start = item.end()
            self._style_marker(item, is_revealed)
        elif level := syntax.heading_level(block):
            look = ("strong", {1: "large", 2: "title"}.get(level, "editor"))
            self._set(look)
            if marks := syntax.HEADING.match(line):
                start = marks.end()
                self._set((*look, "muted" if is_revealed else "gone"), 0, start)
        elif quote := syntax.QUOTE.match(line):
            start, look = quote.end(), (syntax.callout_tone(block) or "muted",)
            self._set(look)
            self._set(look if is_revealed else ("clear",), 0, start)
            if head := syntax.CALLOUT.match(line):
                self._style_callout_name(head, look, is_revealed)
        self._style_inline(look, start, len(line), is_revealed)

    def _style_callout_name(self, head: re.Match[str], look: Look, is_revealed: bool) -> None:
        self._set((*look, "strong"), head.start(2))
        if not is_revealed:
            self._set((*look, "strong", "lower"), head.start(2) + 1, head.end(2))
            self._set(("gone",), *head.span(1))
            self._set(("gone",), *head.span(3))

    def _style_marker(self, item: re.Match[str], is_revealed: bool) -> None:
        # Bullets and boxes are drawn over the room that their characters leave.
        self._set(("accent",), 0, item.end())
        if item[1]:
            self._set(("indent",), *item.span(1))
        if item[6] and not is_revealed:
            self._set(("gone",) if item[2] else ("accent",), item.end(1), item.start(6))
            self._set(("fixed", "clear"), item.start(6), item.end(6) - 1)
        elif item[2] and not item[6]:
            is_selected = is_revealed and self.revealed.hasSelection()
            self._set(("wide", "accent" if is_selected else "clear"), *item.span(2))

    def _style_inline(self, around: Look, start: int, end: int, is_revealed: bool) -> None:
        for span in INLINE.finditer(self._line, start, end):
            if not (kind := span.lastgroup):
                continue
            look = (*around, "fixed", kind) if kind == "code" else (*around, kind)
            if kind == "code":
                self._set((*look, "muted" if is_revealed else "padding"), *span.span())
            else:
                self._set((*around, "muted" if is_revealed else "gone"), *span.span())
            self._set(look, *span.span(kind))
            if kind in MAY_HOLD_MORE:
                self._style_inline(look, *span.span(kind), is_revealed)

    def _set(self, look: Look, start: int = 0, end: int | None = None) -> None:
        if look not in self._formats:
            self._formats[look] = style = QtGui.QTextCharFormat()
            for name in look:
                style.merge(self._styles[name])
        self._spans.append((look, start, end))
        line = self._line
        end = len(line) if end is None else end
        if not line.isascii():
            start, end = qt_length(line[:start]), qt_length(line[:end])
        self.setFormat(start, end - start, self._formats[look])


def _styles(theme: Theme) -> dict[str, QtGui.QTextCharFormat]:
    styles: dict[str, QtGui.QTextCharFormat] = defaultdict(QtGui.QTextCharFormat)
    for name in {*TONES.values(), *syntax.CALLOUT_TONES.values()}:
        styles[name].setForeground(theme.colour(name))
    styles["link"] = styles["accent"]
    styles["lower"].setFontCapitalization(QtGui.QFont.Capitalization.AllLowercase)
    for name in ("clear", "padding", "gone"):
        styles[name].setForeground(Qt.GlobalColor.transparent)
    sizes = {name: theme.size(name) for name in ("large", "title", "editor")}
    for name, size in (sizes | {"fixed": theme.size("small"), "padding": 5, "gone": 1}).items():
        styles[name].setProperty(QtGui.QTextFormat.Property.FontPixelSize, size)
    styles["strong"].setFontWeight(QtGui.QFont.Weight.DemiBold)
    styles["emphasis"].setFontItalic(True)
    styles["struck"].setFontStrikeOut(True)
    styles["fixed"].setFontFamilies(theme.code_font().families())
    styles["code"].setBackground(theme.colour("hover"))
    styles["wide"].setFontLetterSpacing(150)
    styles["indent"].setFontLetterSpacing(200)
    styles["gone"].setFontLetterSpacing(1)
    return styles
