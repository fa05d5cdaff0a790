"""Draws the open card, compact rows and headers."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPen

from soul.gui.inbox.card import Act
from soul.gui.inbox.card_layout import (
    BUTTON_GAP,
    BUTTON_PADDING,
    CHEVRON_ROOM,
    DIFF_INDENT,
    DIFF_PADDING,
    GAP,
    CardLayout,
    Piece,
    header_link,
)
from soul.gui.inbox.rows import GroupHeader, MaybeHeader
from soul.gui.kit.inline import Styled
from soul.gui.kit.rows import highlight
from soul.gui.kit.theme import Theme
from soul.model.base.hidden_text import reveal_hidden

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
INKS = {
    "text": "text",
    "row": "text",
    "said": "text",
    "diff": "text",
    "plain": "text",
    "primary": "on_accent",
    "link": "accent",
    "cause": "warning",
}


class CardPainter:
    def __init__(self, painter: QPainter, theme: Theme) -> None:
        self._painter = painter
        self._theme = theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def card(self, layout: CardLayout, width: int, *, active: bool, hovered: Act | None) -> None:
        """Paint an open card. `active` says that keys go to the list."""
        outline = "accent" if active else "outline"
        self._box(QRect(0, 0, width, layout.height), "card", outline, 8, 2 if active else 1)
        for piece in layout.pieces:
            self._piece(piece, is_hovered=piece.act is not None and piece.act is hovered)

    def row(
        self, pieces: Sequence[Piece], area: QRect, *, selected: bool, focused: bool, hovered: bool
    ) -> None:
        if selected or focused or hovered:
            fill = "accent_soft" if selected else "hover"
            self._box(area.adjusted(0, 1, 0, -1), fill, "accent" if focused else None, 6)
        for piece in pieces:
            self._piece(piece)

    def header(self, header: GroupHeader | MaybeHeader, area: QRect, *, focused: bool) -> None:
        painter = self._painter
        line = area.adjusted(0, 4, 0, 0)  # nearer to its own cards than to those above
        if focused:
            self._box(line, "accent_soft", "accent", 6)
        if isinstance(header, MaybeHeader):
            self._chevron(QPointF(8, line.center().y() + 1), down=header.is_open)
            line.setLeft(18)
        elif header.link:
            link = header_link(header.link, self._theme, area.width())
            self._piece(link)
            line.setRight(link.area.left() - GAP)
        painter.setPen(self._theme.colour("muted"))
        painter.setFont(self._theme.font("small", strong=True))
        title = painter.fontMetrics().elidedText(
            reveal_hidden(header.title), Qt.TextElideMode.ElideMiddle, line.width()
        )
        painter.drawText(line, LEFT, title)

    def _piece(self, piece: Piece, *, is_hovered: bool = False) -> None:
        self._ground(piece, is_hovered=is_hovered)
        painter, area, font = self._painter, piece.area, QFont(piece.font)
        font.setStrikeOut(piece.look == "struck")
        font.setUnderline(piece.look == "link" and is_hovered)
        painter.setFont(font)
        ink = piece.tone if piece.look in ("pill", "key") else INKS.get(piece.look, "muted")
        painter.setPen(self._theme.colour(ink))
        match piece.look:
            case "text" | "cause" | "aside" | "said":
                styled, colour = Styled.of(piece.text), self._theme.colour("selection")
                marked = highlight(styled.text, styled.place(*piece.marked), colour)
                lines = styled.laid_out(self._theme, font, area.width(), piece.first_line_inset)
                lines.draw(painter, QPointF(area.topLeft()), [marked] if marked.length else [])
            case "diff":
                corner = QPointF(area.left() + DIFF_INDENT, area.top() + DIFF_PADDING)
                width, sign = area.width() - DIFF_INDENT - GAP, "+" if piece.tone == "good" else "−"
                Styled.of(piece.text).laid_out(self._theme, font, width).draw(painter, corner)
                corner -= QPointF(DIFF_INDENT - BUTTON_GAP, 0)
                Styled(sign).laid_out(self._theme, font, DIFF_INDENT).draw(painter, corner)
            case "menu":
                painter.drawText(area.adjusted(4, 0, 0, 0), LEFT, piece.text)
                self._chevron(QPointF(area.right() - CHEVRON_ROOM / 2 + 2, area.center().y() + 1))
            case "primary" | "plain":
                painter.drawText(area.adjusted(BUTTON_PADDING, 0, 0, 0), LEFT, piece.text)
            case "pill" | "quiet" | "key":
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, piece.text)
            case _:
                painter.drawText(area, LEFT, piece.text)

    def _ground(self, piece: Piece, *, is_hovered: bool) -> None:
        area = piece.area
        match piece.look:
            case "pill":
                fill = "hover" if piece.tone == "muted" else f"{piece.tone}_soft"
                self._box(area, fill, None, area.height() / 2)
            case "dot":
                self._box(area, "accent", None, area.height() / 2)
            case "diff":
                self._box(area, f"{piece.tone}_soft", None, 4)
            case "primary":
                self._box(area, "accent_hover" if is_hovered else "accent", None, 6)
            case "plain":
                self._box(area, "hover" if is_hovered else "pane", "border", 6)
            case "key":
                self._painter.setOpacity(0.45)
                self._box(area, None, piece.tone, 4)
                self._painter.setOpacity(1)
            case "bar":
                self._box(area, "selection", None, 1)
            case "quiet" | "menu" if is_hovered:
                self._box(area, "hover", None, 6)

    def _box(
        self, area: QRect, fill: str | None, outline: str | None, radius: float, thickness: int = 1
    ) -> None:
        inset = thickness / 2 if outline else 0
        pen = QPen(self._theme.colour(outline), thickness) if outline else Qt.PenStyle.NoPen
        self._painter.setPen(pen)
        self._painter.setBrush(self._theme.colour(fill) if fill else Qt.BrushStyle.NoBrush)
        inner = QRectF(area).adjusted(inset, inset, -inset, -inset)
        self._painter.drawRoundedRect(inner, radius, radius)

    def _chevron(self, centre: QPointF, *, down: bool = True) -> None:
        corners = [(-3, -1.5), (0, 1.5), (3, -1.5)]
        self._painter.setPen(QPen(self._theme.colour("muted"), 1.4))
        self._painter.drawPolyline(
            [centre + QPointF(*(xy if down else xy[::-1])) for xy in corners]
        )
