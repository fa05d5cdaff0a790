"""Places a card's parts. Painting and clicking both go by the result, so they cannot disagree."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics

from soul.gui.inbox.card import KEYS, QUIET, Act, Badge, Card, Headline
from soul.gui.kit.inline import Styled
from soul.gui.kit.language import tr
from soul.gui.kit.theme import Theme

Look = Literal[
    "pill", "row", "text", "note", "aside", "said", "bar", "struck", "cause",
    "link", "primary", "plain", "quiet", "key", "menu", "dot", "diff",
]  # fmt: skip

PADDING, GAP, BUTTON_GAP, CHEVRON_ROOM, QUOTE_INDENT = 12, 4, 6, 16, 10
ROW_PADDING, BUTTON_PADDING, PILL_PADDING = 7, 10, 8
DOT, DIFF_INDENT, DIFF_PADDING = 6, 20, 3
RIGHT, MIDDLE = Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideMiddle


class Piece(Struct, frozen=True):
    look: Look
    text: str
    area: QRect  # from the card's corner
    font: QFont
    act: Act | None = None
    tone: str = "accent"
    marked: tuple[int, int] = (0, 0)  # the stretch of `text` to highlight
    first_line_inset: int = 0


def row_height(theme: Theme) -> int:
    """The height of every closed row, which is fixed so that none has to be measured."""
    return QFontMetrics(theme.font()).height() + 2 * ROW_PADDING


def row_pieces(headline: Headline, theme: Theme, width: int) -> list[Piece]:
    """Lay out a closed row: one line of text, shortened to fit its pills and place."""
    height, font, small = row_height(theme), theme.font(), theme.font("small")
    right, pieces = width - PADDING, []
    if headline.is_new:
        pieces.append(Piece("dot", "", QRect(2, (height - DOT) // 2, DOT, DOT), small))
    if headline.aside:
        name = QFontMetrics(small).elidedText(
            headline.aside, MIDDLE, width // (2 if headline.act else 4)
        )
        taken = QFontMetrics(small).horizontalAdvance(name) + 1
        area = QRect(right - taken, 0, taken, height)
        pieces.append(Piece("link" if headline.act else "note", name, area, small, headline.act))
        right -= taken + BUTTON_GAP + GAP
    short = [Badge(badge.short or badge.text, tone=badge.tone) for badge in headline.badges]
    pills = _pills(short, theme, right - PADDING)
    for pill in pills:
        pill.area.translate(
            right + GAP - 1 - pills[-1].area.right(), (height - pill.area.height()) // 2
        )
    room = (pills[0].area.left() - BUTTON_GAP if pills else right) - PADDING
    text = QFontMetrics(font).elidedText(
        " ".join(Styled.of(headline.text).text.split()), RIGHT, room
    )
    return [Piece("row", text, QRect(PADDING, 0, room, height), font), *pills, *pieces]


def header_link(text: str, theme: Theme, width: int) -> Piece:
    font = theme.font("small")
    taken = QFontMetrics(font).horizontalAdvance(text) + 1
    area = QRect(width - taken - 2, GAP, taken, row_height(theme) - GAP)
    return Piece("link", text, area, font, Act.KEEP_ALL)


def _pills(badges: Sequence[Badge], theme: Theme, room: int) -> list[Piece]:
    """Lay pills out side by side, from the origin."""
    font = theme.font("tiny", strong=True)
    metrics, left, pills = QFontMetrics(font), 0, []
    for badge in badges:
        text = metrics.elidedText(badge.text, RIGHT, room - left - 2 * PILL_PADDING)
        width = metrics.horizontalAdvance(text) + 2 * PILL_PADDING
        area = QRect(left, 0, width, metrics.height() + 4)
        pills.append(Piece("pill", text, area, font, tone=badge.tone))
        left += width + GAP
    return pills


class CardLayout:
    def __init__(self, card: Card, theme: Theme, width: int) -> None:
        self.pieces: list[Piece] = []
        self._theme = theme
        self._small = theme.font("small")
        self._left, self._right = PADDING, width - PADDING
        self._top = PADDING - 1
        self._add_headline(card.headline)
        for tone, rows in (("bad", card.removed), ("good", card.added)):
            for text in rows:
                self._add_difference(text, tone)
        if card.struck:
            struck = Styled.of(card.struck).text
            self._add_line(("note", tr("Replaces") + " ", None), ("struck", struck, None))
        if card.cause:
            self._add_wrapped("cause", card.cause, self._small)
        if card.reason:
            self._add_wrapped("aside", card.reason, self._small)
        self._add_origin(card)
        self._add_buttons(card)
        self.height = self._top + PADDING - 1

    def area_of(self, look: Look) -> QRect:
        return next(piece.area for piece in self.pieces if piece.look == look)

    @property
    def _width(self) -> int:
        return self._right - self._left

    def _add_headline(self, headline: Headline) -> None:
        # The pills end the text's first line, or stand above it where they would crowd it.
        pills = _pills(headline.badges, self._theme, self._width)
        taken = pills[-1].area.right() + 1 if pills else 0
        is_beside = taken < self._width * 0.45
        for pill in pills:
            pill.area.translate(self._right - taken if is_beside else self._left, self._top)
        if not is_beside:
            self._top += pills[0].area.height() + GAP
        self.pieces += pills
        inset = taken + BUTTON_GAP if pills and is_beside else 0
        self._add_wrapped("text", headline.text, self._theme.font("editor"), inset=inset)
        self._top += 2

    def _add_difference(self, text: str, tone: str) -> None:
        lines = Styled.of(text).laid_out(self._theme, self._small, self._width - DIFF_INDENT - GAP)
        height = round(lines.boundingRect().height()) + 2 * DIFF_PADDING
        area = QRect(self._left, self._top - 1, self._width, height)
        self.pieces.append(Piece("diff", text, area, self._small, tone=tone))
        self._top += height + GAP - 1

    def _add_origin(self, card: Card) -> None:
        """Add the exchange, then where and when it was said, beside one bar."""
        if not (card.preceding or card.said or card.facts or card.link):
            return
        top = self._top
        self._left += QUOTE_INDENT
        if card.preceding:
            self._add_wrapped("aside", card.preceding, self._small)
        if card.said:
            self._add_wrapped("said", card.said, self._small, marked=card.marked)
        self._add_line(("note", card.facts, None), ("link", card.link, Act.SOURCES))
        self._left -= QUOTE_INDENT
        bar = QRect(self._left, top, 2, self._top - top - GAP)
        self.pieces.append(Piece("bar", "", bar, self._small))

    def _add_wrapped(
        self, look: Look, text: str, font: QFont, marked: tuple[int, int] = (0, 0), inset: int = 0
    ) -> None:
        lines = Styled.of(text).laid_out(self._theme, font, self._width, inset)
        height = round(lines.boundingRect().height())
        area = QRect(self._left, self._top, self._width, height)
        self.pieces.append(Piece(look, text, area, font, marked=marked, first_line_inset=inset))
        self._top += height + GAP

    def _add_line(self, *parts: tuple[Look, str, Act | None]) -> None:
        # A link keeps its room; the text around it gives way.
        parts = tuple(part for part in parts if part[1])
        if not parts:
            return
        metrics = QFontMetrics(self._small)
        dot = " · " if parts[-1][2] else ""
        room = self._width - sum(
            metrics.horizontalAdvance(dot + text) for _, text, act in parts if act
        )
        left = self._left
        for look, text, act in parts:
            if not act:
                text = metrics.elidedText(text, RIGHT, room) + dot
            area = QRect(left, self._top, metrics.horizontalAdvance(text) + 1, metrics.height() + 2)
            self.pieces.append(Piece(look, text, area, self._small, act))
            left, room = left + area.width() - 1, room - area.width()
        self._top += metrics.height() + 2 + GAP

    def _add_buttons(self, card: Card) -> None:
        height = QFontMetrics(self._theme.font()).height() + 12
        left, self._top = self._left, self._top + 3
        for position, (text, act) in enumerate(card.buttons):
            look: Look = (
                "quiet" if act in QUIET and position else "plain" if position else "primary"
            )
            pieces = self._button(look, text, act, height)
            width = pieces[0].area.width()
            if position and left + width > self._right:
                left, self._top = self._left, self._top + height + GAP
            for piece in pieces:
                piece.area.translate(left, self._top)
            self.pieces += pieces
            left += width + BUTTON_GAP
        if card.places:
            self._add_destination(card.places, left - BUTTON_GAP, height)
        self._top += height

    def _button(self, look: Look, text: str, act: Act, height: int) -> list[Piece]:
        """Lay out a button at the origin, followed by its key."""
        font = self._theme.font(strong=look == "primary")
        width = QFontMetrics(font).horizontalAdvance(text)
        if look == "quiet":
            return [Piece(look, text, QRect(0, 0, width + 2 * BUTTON_GAP, height), font, act)]
        key_font = self._theme.font("tiny", strong=look == "primary")
        side = QFontMetrics(key_font).height() + 2
        cap = QRect(BUTTON_PADDING + width + BUTTON_GAP, (height - side) // 2, side, side)
        tone = "on_accent" if look == "primary" else "muted"
        return [
            Piece(look, text, QRect(0, 0, cap.right() + BUTTON_GAP + 2, height), font, act),
            Piece("key", KEYS[act], cap, key_font, tone=tone),
        ]

    def _add_destination(self, wordings: Sequence[str], left: int, height: int) -> None:
        """Add the destination beside the buttons if it fits, or else on its own line."""
        metrics, extra = QFontMetrics(self._small), CHEVRON_ROOM + GAP
        room = self._right - left - extra
        text = next((text for text in wordings if metrics.horizontalAdvance(text) <= room), "")
        if not text:
            self._top += height
            text = metrics.elidedText(wordings[0], RIGHT, self._width - extra)
        width = metrics.horizontalAdvance(text) + extra
        area = QRect(self._right - width, self._top, width, height)
        self.pieces.append(Piece("menu", text, area, self._small, Act.DESTINATION))
