"""Rendered Markdown. Raw HTML stays text, and nothing is loaded from disk or the network."""

import html
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QTextBrowser

from soul.gui.app import App
from soul.gui.editor.following import hand_over
from soul.gui.kit.language import tr
from soul.model.memory.markdown.outline import FRONT_MATTER

PLACE = "place"
ANCHOR = f'<a name="{PLACE}"></a>'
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
    def __init__(self, app: App) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(tr("Preview"))
        self.setAcceptDrops(False)
        self.document().setIndentWidth(20)
        self.anchorClicked.connect(self._open_web_link)
        self._app = app
        self._top_line: int | None = None  # asked for, and not yet shown

    def show_markdown(self, text: str, top_line: int | None = None) -> None:
        """Render the text, staying scrolled as it is unless `top_line` is given."""
        self._top_line = top_line = self._top_line if top_line is None else top_line
        self._app.reads.run(self, lambda: render_markdown(text, top_line), self.show_html)

    def show_html(self, rendered: str) -> None:
        theme, self._top_line = self._app.theme, None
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
        if ANCHOR in rendered:  # Qt goes to the top for one that is not there
            self.scrollToAnchor(PLACE)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        # Anything less than an image, and Qt loads the file by itself.
        return QImage(1, 1, QImage.Format.Format_Mono)

    def _open_web_link(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            hand_over(self._app, link)


def render_markdown(text: str, top_line: int | None = None) -> str:
    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    markdown.add_render_rule("image", _image_as_text)
    found = FRONT_MATTER.match(text)
    front_matter = f"<pre>{html.escape(found[0].strip())}</pre>" if found else ""
    tokens = markdown.parse(text[found.end() if found else 0 :])
    if top_line:
        top_line -= found[0].count("\n") if found else 0
        above = [t for t in tokens if t.children and t.map and t.map[0] <= top_line]
        if above and above[-1].children:
            above[-1].children.insert(0, Token("html_inline", "", 0, content=ANCHOR))
    return front_matter + str(markdown.renderer.render(tokens, markdown.options, {}))


def _image_as_text(renderer: Any, tokens: Sequence["Token"], index: int, *_: Any) -> str:
    image = tokens[index]
    return f"<i>[{html.escape(image.content or str(image.attrGet('src')))}]</i>"
