"""Real buttons over the open card's painted ones, for a screen reader and for Tab."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QRect, Qt, Signal
from PySide6.QtWidgets import QAbstractScrollArea, QPushButton, QWidget

from soul.gui.inbox.card import KEYS, Act
from soul.gui.inbox.card_layout import Piece
from soul.gui.kit.language import tr
from soul.gui.kit.widgets import button


class CardButtons(QObject):
    """They are the list's siblings, as Qt tells a screen reader only of a table's cells."""

    pressed = Signal(object)  # an Act

    def __init__(self, view: QAbstractScrollArea) -> None:
        super().__init__(view)
        self._view = view
        self._buttons: list[QPushButton] = []
        self._acts: list[Act | None] = []

    def cover(self, pieces: Sequence[Piece], top: int) -> None:
        """Put a button over each of these pieces of a card that begins at `top` in the viewport."""
        viewport, holder = self._view.viewport(), self._view.parentWidget()
        if holder is None:
            return
        self._acts = [piece.act for piece in pieces]
        while len(self._buttons) < len(pieces):
            self._add(holder)
        for spare in self._buttons[len(pieces) :]:
            if spare.hasFocus():
                self._view.setFocus()
            spare.hide()
        for piece, cover in zip(pieces, self._buttons, strict=False):
            area = piece.area.translated(0, top).intersected(viewport.rect())
            cover.setGeometry(QRect(viewport.mapTo(holder, area.topLeft()), area.size()))
            cover.setAccessibleName(_name_of(piece))
            cover.setAccessibleDescription(KEYS.get(piece.act, "") if piece.act else "")
            cover.show()

    def _add(self, holder: QWidget) -> None:
        cover = button("", partial(self._press, len(self._buttons)), "cover")
        cover.setParent(holder)
        cover.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        QWidget.setTabOrder(self._buttons[-1] if self._buttons else self._view, cover)
        self._buttons.append(cover)

    def _press(self, place: int) -> None:
        self._view.setFocus()
        self.pressed.emit(self._acts[place])


def _name_of(piece: Piece) -> str:
    if piece.act is Act.DESTINATION:
        return tr("Save to: {place}", place=piece.text)
    return f"{tr('Source')}: {piece.text}" if piece.act is Act.SOURCES else piece.text
