"""Rendered Markdown. Raw HTML stays text, and nothing is loaded from disk or the network."""

import html
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QImage
from PySide6.QtWidgets import QTextBrowser

from soul.gui.kit.language import tr
from soul.gui.kit.theme import Theme
from soul.gui.kit.workers import Reads
from soul.model.memory.markdown.outline import FRONT_MATTER

STYLE = """
h1 {{ font-size: x-large; font-weight: 600; }}
h2, h3, h4 {{ font-size: large; font-weight: 600; margin-top: 14px; margin-bottom: 4px; }}
p, li {{ line-height: 125%; }}
code, pre {{ font-family: {code_fonts}; font-size: {small}px; background-color: {hover}; }}
pre {{ white-space: pre-wrap; }}
blockquote {{ color: {muted}; }}
table {{ border-collapse: collapse; }}
td, th {{ border: 1px solid {border}; padding: 4px 8px; }}
"""


class Preview(QTextBrowser):
    def __init__(self, theme: Theme) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(tr("Preview"))
        self.setAcceptDrops(False)
        self.document().setIndentWidth(20)
        self.anchorClicked.connect(_open_web_link)
        self._theme = theme

    def show_markdown(self, text: str, reads: Reads) -> None:
        reads.run(self, lambda: render_markdown(text), self.show_html)

    def show_html(self, rendered: str) -> None:
        theme = self._theme
        self.document().setDefaultStyleSheet(
            STYLE.format(
                code_fonts=", ".join(f"'{name}'" for name in theme.code_font().families()),
                small=theme.size("small"),
                **{role: theme.colour(role).name() for role in ("hover", "muted", "border")},
            )
        )
        scroll = self.verticalScrollBar().value()
        self.setHtml(rendered)
        self.verticalScrollBar().setValue(scroll)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Anything less than an image, and Qt loads the file by itself."""
        return QImage(1, 1, QImage.Format.Format_Mono)


def render_markdown(text: str) -> str:

    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    markdown.add_render_rule("image", _image_as_text)
    found = FRONT_MATTER.match(text)
    front_matter = f"<pre>{html.escape(found[0].strip())}</pre>" if found else ""
    return front_matter + str(markdown.render(text[found.end() if found else 0 :]))


def _image_as_text(renderer: Any, tokens: Sequence["Token"], index: int, *_: Any) -> str:
    image = tokens[index]
    return f"<i>[{html.escape(image.content or str(image.attrGet('src')))}]</i>"


def _open_web_link(link: QUrl) -> None:
    if link.scheme() in ("http", "https"):
        QDesktopServices.openUrl(link)
