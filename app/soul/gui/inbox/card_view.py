"""The list of cards. It measures and draws only the rows on screen."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from soul.gui.inbox.card import Act, Card
from soul.gui.inbox.card_layout import CardLayout
from soul.gui.inbox.card_painter import CardPainter
from soul.gui.inbox.rows import CardModel, Index, ListItem, MaybeHeader
from soul.gui.kit.language import tr
from soul.gui.kit.theme import Theme
from soul.model.inbox.candidate import Candidate
from soul.model.memory.journal import UNDO_DEPTH

CARD_GAP, HEADER_HEIGHT, USUAL_HEIGHT, SCROLL_STEP = 10, 30, 120, 24
ONLY_THIS = QItemSelectionModel.SelectionFlag.ClearAndSelect


class CardView(QTableView):
    """A table of one column, since a list view would measure every row after every change."""

    pressed_on = Signal(object, object)  # an Act and its entry

    def __init__(self, theme: Theme, describe: Callable[[Candidate], Card]) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.theme = theme
        self.cards = CardModel(self)
        self.hovered: tuple[str, Act | None] = ("", None)
        self._describe = describe
        self._departed: list[str] = []
        self._layouts: dict[str, CardLayout] = {}
        self.setAccessibleName(tr("Pending Candidates"))
        self.setModel(self.cards)
        self.setItemDelegate(_CardDelegate(self))
        self.setMouseTracking(True)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Space for the bar is always kept, or its coming would re-wrap the cards that called it.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(USUAL_HEIGHT)
        self.verticalHeader().hide()
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)
        theme.changed.connect(self.redraw)

    @property
    def current(self) -> ListItem | None:
        row = self.currentIndex().row()
        return self.cards.entries[row] if row >= 0 else None

    @property
    def selected(self) -> list[Candidate]:
        rows = sorted(index.row() for index in self.selectedIndexes())
        entries = [self.cards.entries[row] for row in rows] if rows else [self.current]
        return [entry for entry in entries if isinstance(entry, Candidate)]

    def show_entries(self, entries: Sequence[ListItem]) -> None:
        """The cursor stays on its card. When that goes, the next undecided one takes its place.

        A card that an undo brings back gets the cursor, and an unattended list stays at its top.
        """
        row, before, chosen = max(self.currentIndex().row(), 0), self.current, self.selected
        first_chosen = min((index.row() for index in self.selectedIndexes()), default=row)
        self.cards.show(entries)
        rows = {entry.id: number for number, entry in enumerate(entries)}
        returned = [rows[gone] for gone in self._departed if gone in rows]
        self._departed = [gone for gone in self._departed[-UNDO_DEPTH:] if gone not in rows]
        self._departed += [candidate.id for candidate in chosen if candidate.id not in rows]
        if returned:
            row = min(returned)
        elif row or self.hasFocus():
            row = rows.get(before.id if before else "", min(first_chosen, len(entries) - 1))
        if entries and (row != self.currentIndex().row() or not self.selectedIndexes()):
            self.selectionModel().setCurrentIndex(self.cards.index(row), ONLY_THIS)
        self.redraw()

    def redraw(self) -> None:
        self._layouts.clear()
        self._fit_rows()
        self.viewport().update()

    def layout_of(self, candidate: Candidate) -> CardLayout:
        if candidate.id not in self._layouts:
            card = self._describe(candidate)
            self._layouts[candidate.id] = CardLayout(card, self.theme, self.viewport().width())
        return self._layouts[candidate.id]

    def area_of(self, candidate: Candidate, act: Act) -> QRect:
        """In the viewport: the card's control for `act`, or else its text."""
        row = next(n for n, entry in enumerate(self.cards.entries) if entry.id == candidate.id)
        layout = self.layout_of(candidate)
        areas = (piece.area for piece in layout.pieces if piece.act is act)
        return next(areas, layout.area_of("text")).translated(0, self.rowViewportPosition(row))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.redraw()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        bar = self.verticalScrollBar()
        bar.setSingleStep(SCROLL_STEP)
        bar.setEnabled(bar.maximum() > 0)  # the style sheet hides a disabled handle

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        entry, act = self._hit(event.position().toPoint())
        self._hover(entry.id if entry else "", act)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover("", None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        entry, act = self._hit(event.position().toPoint())
        super().mousePressEvent(event)
        if act and event.button() == Qt.MouseButton.LeftButton:
            self.pressed_on.emit(act, entry)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click must not decide the card that has just moved under the pointer."""
        entry, act = self._hit(event.position().toPoint())
        if act is None and isinstance(entry, Candidate):
            self.pressed_on.emit(Act.EDIT, entry)

    def moveCursor(self, action: QTableView.CursorAction, keys: Qt.KeyboardModifier) -> QModelIndex:
        """In a table, Home and End stay in their row unless Ctrl is held."""
        if action in (self.CursorAction.MoveHome, self.CursorAction.MoveEnd):
            keys = Qt.KeyboardModifier.ControlModifier
        return super().moveCursor(action, keys)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""

    def _hit(self, point: QPoint) -> tuple[ListItem | None, Act | None]:
        row = self.rowAt(point.y())
        entry = self.cards.entries[row] if row >= 0 else None
        if not isinstance(entry, Candidate):
            return entry, Act.TOGGLE if entry else None
        inside = point - QPoint(0, self.rowViewportPosition(row))
        hits = (piece.act for piece in self.layout_of(entry).pieces if piece.area.contains(inside))
        return entry, next(hits, None)

    def _hover(self, entry: str, act: Act | None) -> None:
        if (entry, act) != self.hovered:
            self.hovered = (entry, act)
            shape = Qt.CursorShape.PointingHandCursor if act else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(shape)
            self.viewport().update()

    def _fit_rows(self) -> None:
        row = max(self.rowAt(0), 0)
        height = self.viewport().height()
        while row < len(self.cards.entries) and self.rowViewportPosition(row) <= 2 * height:
            entry = self.cards.entries[row]
            own = HEADER_HEIGHT if isinstance(entry, MaybeHeader) else self.layout_of(entry).height
            self.setRowHeight(row, own + CARD_GAP)
            row += 1


class _CardDelegate(QStyledItemDelegate):
    def __init__(self, view: CardView) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, width = self._view, option.rect.width()
        entry = view.cards.entries[index.row()]
        focused = view.hasFocus() and view.currentIndex() == index
        painter.save()
        painter.fillRect(option.rect, view.theme.colour("pane"))  # over the style's own selection
        painter.translate(option.rect.topLeft())
        artist = CardPainter(painter, view.theme)
        if isinstance(entry, MaybeHeader):
            artist.header(entry, QRect(0, 0, width, HEADER_HEIGHT), focused=focused)
        else:
            artist.card(
                view.layout_of(entry),
                width,
                selected=view.selectionModel().isSelected(index),
                active=view.hasFocus(),
                focused=focused,
                hovered=view.hovered[1] if view.hovered[0] == entry.id else None,
            )
        painter.restore()
