"""Styles Markdown as it is typed, leaving the marks visible."""

import re

from PySide6.QtGui import QFont, QSyntaxHighlighter, QTextCharFormat, QTextDocument, QTextFormat

from soul.gui.kit.positions import qt_length
from soul.gui.kit.theme import Theme

# A block's state is one of these, or the open fence as `_fence_state` packs it.
PROSE, FRONT_MATTER, COMMENT = -1, 1, 2
LONGEST_STYLED_LINE = 5000

FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})(.*)")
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
        fence = FENCE.fullmatch(text)
        closing = _fence_state(fence[1]) if fence and not fence[2].strip() else 0
        closes = closing >= state and closing % 2 == state % 2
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
        if fence := FENCE.fullmatch(text):
            self._style(text, "fence")
            return _fence_state(fence[1])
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


def _fence_state(fence: str) -> int:
    """Only a fence of the same character, and at least as long, closes one."""
    return len(fence) * 2 + (fence[0] == "~")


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
