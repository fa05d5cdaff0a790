"""Shows a unified diff."""

from PySide6.QtGui import QSyntaxHighlighter, QTextCharFormat, QTextDocument
from PySide6.QtWidgets import QPlainTextEdit

from soul.gui.kit.language import tr
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import qt_length

TONES = {"+": "good", "-": "bad"}


class CodeView(QPlainTextEdit):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setProperty("role", "code")
        self.setFont(theme.code_font())


class DiffView(CodeView):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, tr("Changes"))
        self._highlighter = _DiffHighlighter(self.document(), theme)

    def show_diffs(self, *diffs: tuple[str, str]) -> None:
        """Show pairs of a title, such as a file's name, and a unified diff."""
        sections = (
            "\n".join(filter(None, [title, *_changed_lines(diff)])) for title, diff in diffs if diff
        )
        self.setPlainText("\n\n".join(sections))


def _changed_lines(diff: str) -> list[str]:
    """Drop a diff's header and line numbers, which are for programs."""
    body = diff[diff.find("\n@@") + 1 :].split("\n")[1:]
    return ["⋯" if line.startswith("@@") else f"{line[:1]} {line[1:]}" for line in body]


class _DiffHighlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, theme: Theme) -> None:
        super().__init__(document)
        self._theme = theme

    def highlightBlock(self, text: str) -> None:
        style = QTextCharFormat()
        if tone := TONES.get(text[:1]):
            style.setForeground(self._theme.colour(tone))
            style.setBackground(self._theme.colour(f"{tone}_soft"))
        else:
            style.setForeground(self._theme.colour("muted" if text[:1] in " ⋯" else "accent"))
        self.setFormat(0, qt_length(text), style)
