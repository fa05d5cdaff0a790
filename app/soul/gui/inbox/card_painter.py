"""Draws cards and the Maybe header."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPen

from soul.gui.inbox.card import Act
from soul.gui.inbox.card_layout import CHEVRON_ROOM, CardLayout, Piece, wrapped
from soul.gui.inbox.rows import MaybeHeader
from soul.gui.kit.language import number, tr
from soul.gui.kit.theme import Theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
INKS = {
    "text": "text",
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

    def card(
        self,
        layout: CardLayout,
        width: int,
        *,
        selected: bool,
        active: bool,
        focused: bool,
        hovered: Act | None,
    ) -> None:
        """`active` says that keys go to the list, `focused` that they go to this card."""
        outline = ("accent" if active else "outline") if selected else "border"
        self._box(QRect(0, 0, width, layout.height), "card", outline, 8, 2 if focused else 1)
        for piece in layout.pieces:
            self._piece(piece, is_hovered=piece.act is not None and piece.act is hovered)

    def header(self, header: MaybeHeader, area: QRect, *, focused: bool) -> None:
        if focused:
            self._box(area, "accent_soft", "accent", 6)
        self._painter.setPen(self._theme.colour("muted"))
        self._painter.setFont(self._theme.font(strong=True))
        title = f"{tr('Maybe')}  {number(header.count)}"
        self._painter.drawText(area.adjusted(26, 0, 0, 0), LEFT, title)
        self._chevron(QPointF(14, area.center().y() + 1), down=header.is_open)

    def _piece(self, piece: Piece, *, is_hovered: bool) -> None:
        painter, area, font = self._painter, piece.area, QFont(piece.font)
        if piece.look == "pill":
            self._box(area, f"{piece.tone}_soft", None, area.height() / 2)
        elif piece.look == "primary":
            self._box(area, "accent_hover" if is_hovered else "accent", None, 6)
        elif piece.look == "plain":
            self._box(area, "hover" if is_hovered else "pane", "border", 6)
        elif is_hovered and piece.look != "link":
            self._box(area, "hover", None, 6)
        font.setStrikeOut(piece.look == "struck")
        font.setUnderline(piece.look == "link" and is_hovered)
        painter.setFont(font)
        ink = piece.tone if piece.look == "pill" else INKS.get(piece.look, "muted")
        painter.setPen(self._theme.colour(ink))
        if piece.look in ("text", "cause"):
            wrapped(piece.text, font, area.width()).draw(painter, QPointF(area.topLeft()))
        elif piece.look == "menu":
            painter.drawText(area.adjusted(4, 0, 0, 0), LEFT, piece.text)
            self._chevron(QPointF(area.right() - CHEVRON_ROOM / 2 + 2, area.center().y() + 1))
        else:
            is_boxed = piece.look in ("pill", "primary", "plain", "quiet")
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter if is_boxed else LEFT, piece.text)

    def _box(
        self, area: QRect, fill: str, outline: str | None, radius: float, thickness: int = 1
    ) -> None:
        inset = thickness / 2 if outline else 0
        pen = QPen(self._theme.colour(outline), thickness) if outline else Qt.PenStyle.NoPen
        self._painter.setPen(pen)
        self._painter.setBrush(self._theme.colour(fill))
        inner = QRectF(area).adjusted(inset, inset, -inset, -inset)
        self._painter.drawRoundedRect(inner, radius, radius)

    def _chevron(self, centre: QPointF, *, down: bool = True) -> None:
        corners = [(-3, -1.5), (0, 1.5), (3, -1.5)]
        self._painter.setPen(QPen(self._theme.colour("muted"), 1.4))
        self._painter.drawPolyline(
            [centre + QPointF(*(xy if down else xy[::-1])) for xy in corners]
        )
