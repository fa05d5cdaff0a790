"""Places a card's parts. Painting and clicking both go by the result, so they cannot disagree."""

from typing import Literal

from msgspec import Struct
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QTextLayout, QTextOption

from soul.gui.inbox.card import Act, Card
from soul.gui.kit.language import tr
from soul.gui.kit.theme import Theme

Look = Literal[
    "pill", "text", "note", "struck", "cause", "link", "primary", "plain", "quiet", "menu"
]

PADDING, GAP, BUTTON_GAP, CHEVRON_ROOM = 12, 4, 6, 16
ENOUGH_OF_A_DESTINATION = 90


class Piece(Struct, frozen=True):
    look: Look
    text: str
    area: QRect  # from the card's corner
    font: QFont
    act: Act | None = None
    tone: str = "accent"


class CardLayout:
    def __init__(self, card: Card, theme: Theme, width: int) -> None:
        self.pieces: list[Piece] = []
        self._theme = theme
        self._small = theme.font("small")
        self._width = width - 2 * PADDING
        self._top = PADDING
        if card.badge:
            self._add_pill(card.badge, card.tone)
        self._add_wrapped("text", card.text, theme.font("editor"))
        if card.struck:
            self._add_line(("note", tr("Replaces") + " ", None), ("struck", card.struck, None))
        if card.cause:
            self._add_wrapped("cause", card.cause, self._small)
        if card.quote:
            self._add_line(("note", card.quote, None))
        self._add_line(("note", card.reason, None), ("link", card.when, Act.SOURCES))
        self._add_buttons(card)
        self.height = self._top + PADDING

    def area_of(self, look: Look) -> QRect:
        return next(piece.area for piece in self.pieces if piece.look == look)

    def _add_pill(self, text: str, tone: str) -> None:
        font = self._theme.font("tiny", strong=True)
        metrics = QFontMetrics(font)
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self._width - 20)
        area = QRect(PADDING, self._top, metrics.horizontalAdvance(text) + 20, metrics.height() + 6)
        self.pieces.append(Piece("pill", text, area, font, tone=tone))
        self._top += area.height() + GAP + 2

    def _add_wrapped(self, look: Look, text: str, font: QFont) -> None:
        height = round(wrapped(text, font, self._width).boundingRect().height())
        self.pieces.append(Piece(look, text, QRect(PADDING, self._top, self._width, height), font))
        self._top += height + GAP

    def _add_line(self, *parts: tuple[Look, str, Act | None]) -> None:
        """A link keeps its room; the text around it gives way."""
        metrics = QFontMetrics(self._small)
        dot = " · " if parts[-1][2] else ""
        room = self._width - sum(
            metrics.horizontalAdvance(dot + text) for _, text, act in parts if act
        )
        left = PADDING
        for look, text, act in parts:
            if not act:
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room) + dot
            area = QRect(left, self._top, metrics.horizontalAdvance(text) + 1, metrics.height() + 2)
            self.pieces.append(Piece(look, text, area, self._small, act))
            left, room = left + area.width() - 1, room - area.width()
        self._top += metrics.height() + 2 + GAP

    def _add_buttons(self, card: Card) -> None:
        height = QFontMetrics(self._theme.font()).height() + 12
        left, self._top = PADDING, self._top + 2
        for position, (text, act) in enumerate(card.buttons):
            look: Look = "quiet" if act is Act.EDIT else "plain" if position else "primary"
            font = self._theme.font(strong=look == "primary")
            width = QFontMetrics(font).horizontalAdvance(text) + (12 if look == "quiet" else 24)
            if position and left + width > PADDING + self._width:
                left, self._top = PADDING, self._top + height + GAP
            self.pieces.append(Piece(look, text, QRect(left, self._top, width, height), font, act))
            left += width + BUTTON_GAP
        if card.destination:
            self._add_destination(card.destination, left, height)
        self._top += height

    def _add_destination(self, text: str, left: int, height: int) -> None:
        """Beside the buttons if most of it fits, else beside the badge, else on its own line."""
        metrics, first = QFontMetrics(self._small), self.pieces[0]
        right, extra, top = PADDING + self._width, CHEVRON_ROOM + GAP, self._top
        needed = min(metrics.horizontalAdvance(text), ENOUGH_OF_A_DESTINATION) + extra
        if right - left < needed:
            if first.look == "pill" and right - first.area.right() > needed:
                left, top = first.area.right() + GAP, first.area.center().y() - height // 2
            else:
                left = PADDING
                top = self._top = top + height
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, right - left - extra + 1)
        width = metrics.horizontalAdvance(text) + extra
        area = QRect(right - width, top, width, height)
        self.pieces.append(Piece("menu", text, area, self._small, Act.DESTINATION))


def wrapped(text: str, font: QFont, width: int) -> QTextLayout:
    """Plain text, broken between words, or inside one that is wider than the card."""
    layout = QTextLayout(text, font)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    top = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, top))
        top += line.height() + 2
    layout.endLayout()
    return layout
