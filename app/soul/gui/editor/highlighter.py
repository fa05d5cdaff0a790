"""Styles Markdown as it is typed, leaving the marks visible."""

import re

from PySide6.QtGui import QFont, QSyntaxHighlighter, QTextCharFormat, QTextDocument, QTextFormat

from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import qt_length
from soul.model.base.fences import closes_fence, opening_fence

# A block's state is one of these, or the open fence as `_fence_state` packs it.
PROSE, FRONT_MATTER, COMMENT = -1, 1, 2
LONGEST_STYLED_LINE = 5000

HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|$)")
LINE_MARK = re.compile(r"\s*(?:>\s*)*(?:(?:[-*+]|\d{1,9}[.)])\s(?:\[[ xX]\]\s)?)?")
RULE = re.compile(r"\s*([-=*_])(?:\s*\1){2,}\s*")
INLINE = re.compile(
    r"(?P<code>(?P<ticks>`+)(?!`).*?(?<!`)(?P=ticks)(?!`))"
    r"|(?P<muted><!--.*?-->)"
    r"|(?P<strong>\*\*[^*]+\*\*|\b__[^_]+__\b)"
    r"|(?P<emphasis>\*[^*\s][^*]*\*|\b_[^_\s][^_]*_\b)"
    r"|(?P<struck>~~[^~]+~~)"
    r"|(?P<accent>\[[^\[\]]+\]\([^()]*\)|https?://[^\s>)]+|(?<!\S)@[\w~.][\w./-]+)"
)


class MarkdownHighlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, theme: Theme) -> None:
        super().__init__(document)
        self._theme = theme
        self._styles = _styles(theme)
        theme.changed.connect(self._restyle)

    def highlightBlock(self, text: str) -> None:
        state = self.previousBlockState()
        if state == FRONT_MATTER:
            self._style(text, "muted")
            state = PROSE if text.rstrip() in ("---", "...") else state
        elif state == COMMENT:
            self._style(text, "muted")
            state = PROSE if "-->" in text else state
        elif state != PROSE:
            state = self._in_fence(text, state)
        else:
            state = self._in_prose(text)
        self.setCurrentBlockState(state)

    def _in_fence(self, text: str, state: int) -> int:
        closes = closes_fence(text, _fence_marks(state))
        self._style(text, "fence" if closes else "block")
        return PROSE if closes else state

    def _in_prose(self, text: str) -> int:
        if text.rstrip() == "---" and self.currentBlock().blockNumber() == 0:
            self._style(text, "muted")
            return FRONT_MATTER
        if text.lstrip().startswith("<!--") and "-->" not in text:
            self._style(text, "muted")
            return COMMENT
        if len(text) > LONGEST_STYLED_LINE:
            return PROSE
        if fence := opening_fence(text):
            self._style(text, "fence")
            return _fence_state(fence.marks)
        if heading := HEADING.match(text):
            self._style(text, "title" if len(heading[1]) == 1 else "heading")
            self._style(text, "muted", 0, heading.end())
        elif RULE.fullmatch(text):
            self._style(text, "muted")
        elif mark := LINE_MARK.match(text):
            self._style(text, "accent", 0, mark.end())
            for span in INLINE.finditer(text, mark.end()):
                self._style(text, span.lastgroup or "code", *span.span())
        return PROSE

    def _style(self, text: str, name: str, start: int = 0, end: int | None = None) -> None:
        self.setFormat(qt_length(text[:start]), qt_length(text[start:end]), self._styles[name])

    def _restyle(self) -> None:
        self._styles = _styles(self._theme)
        self.rehighlight()


def _fence_state(marks: str) -> int:
    return len(marks) * 2 + (marks[0] == "~")


def _fence_marks(state: int) -> str:
    return "`~"[state % 2] * (state // 2)


def _styles(theme: Theme) -> dict[str, QTextCharFormat]:
    names = "muted accent strong emphasis struck title heading code block fence"
    styles = {name: QTextCharFormat() for name in names.split()}
    for name, colour in (("muted", "muted"), ("fence", "muted"), ("accent", "accent")):
        styles[name].setForeground(theme.colour(colour))
    for name in ("strong", "title", "heading"):
        styles[name].setFontWeight(QFont.Weight.DemiBold)
    for name in ("code", "block", "fence"):
        styles[name].setFontFamilies(theme.code_font().families())
        styles[name].setProperty(QTextFormat.Property.FontPixelSize, theme.size("small"))
    styles["title"].setProperty(QTextFormat.Property.FontPixelSize, theme.size("large"))
    styles["heading"].setProperty(QTextFormat.Property.FontPixelSize, theme.size("title"))
    styles["code"].setBackground(theme.colour("hover"))
    styles["emphasis"].setFontItalic(True)
    styles["struck"].setFontStrikeOut(True)
    return styles
