"""The list of cards. Only the open one is measured, and only the rows on screen are drawn."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from soul.gui.inbox.card import KEYS, Act, Card, Headline, spoken
from soul.gui.inbox.card_buttons import CardButtons
from soul.gui.inbox.card_layout import CardLayout, Piece, header_link, row_height, row_pieces
from soul.gui.inbox.card_painter import CardPainter
from soul.gui.inbox.rows import (
    CardModel,
    GroupHeader,
    Header,
    MaybeHeader,
    Subject,
    nearest_stop,
    successor,
)
from soul.gui.kit.rows import Index
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import add_shortcut
from soul.model.memory.journal import UNDO_DEPTH

CARD_MARGIN, SCROLL_STEP = 2, 24
ONLY_THIS = QItemSelectionModel.SelectionFlag.ClearAndSelect


class CardView(QTableView, Generic[Subject]):
    """Shows the cards, as a one-column table: a list view would measure every row anew."""

    pressed_on = Signal(object, object)  # an Act and its entry
    cursor_settled = Signal()  # after it has moved, or the entries have changed

    def __init__(
        self,
        theme: Theme,
        name: str,
        headline: Callable[[Subject], Headline],
        describe: Callable[[Subject], Card],
    ) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.theme = theme
        self.cards = CardModel[Subject](lambda item: spoken(describe(item)), self)
        self.hovered: tuple[str, Act | None] = ("", None)
        self._headline = headline
        self._describe = describe
        self._open_row = QPersistentModelIndex()
        self._is_changing_rows = False
        self._pressed_open = ""  # the card that was open already when it was last pressed
        self._departed: list[str] = []
        self._layouts: dict[str, CardLayout] = {}
        self._buttons = CardButtons(self)
        self._buttons.pressed.connect(lambda act: self.pressed_on.emit(act, self.opened))
        self.verticalScrollBar().valueChanged.connect(self._cover_buttons)
        self.setAccessibleName(name)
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
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().hide()
        self.selectionModel().selectionChanged.connect(self._follow_selection)
        theme.changed.connect(self.redraw)
        for key in set(KEYS.values()):
            add_shortcut(self, key, partial(self.press_key, key), own_focus=True)

    @property
    def current(self) -> Subject | Header | None:
        row = self.currentIndex().row()
        return self.cards.entries[row] if row >= 0 else None

    @property
    def selected(self) -> list[Subject]:
        entries = [self.cards.entries[row] for row in self._selected_rows()]
        return [entry for entry in entries if not isinstance(entry, Header)]

    @property
    def opened(self) -> Subject | None:
        """The open card, which is the selected one unless several are selected."""
        entry = self.cards.entries[self._open_row.row()] if self._open_row.isValid() else None
        return entry if not isinstance(entry, Header) else None

    def show_entries(self, entries: Sequence[Subject | Header], *, leads: bool = False) -> None:
        """Show other rows, keeping the person's place.

        The cursor stays on its card. When that goes, the next undecided one takes its place. A card
        that an undo brings back gets the cursor, and an unattended list stays at its top. With
        `leads`, or if it had only a header, so does one that has the keyboard.
        """
        before, current, chosen = list(self.cards.entries), self.current, self.selected
        first_chosen = min(self._selected_rows(), default=0)
        is_at_top = self.currentIndex().row() <= nearest_stop(before, 0) and len(chosen) < 2
        had_no_card = len(before) == 1 and not chosen
        rows = {entry.id: number for number, entry in enumerate(entries)}
        returned = [rows[gone] for gone in self._departed if gone in rows]
        self._departed = [gone for gone in self._departed[-UNDO_DEPTH:] if gone not in rows]
        self._departed += [item.id for item in chosen if item.id not in rows]
        if returned:
            row = min(returned)
        elif is_at_top and (not self.hasFocus() or leads or had_no_card):
            row = 0
        elif current and current.id in rows:
            row = rows[current.id]
        else:
            row = successor(before, first_chosen, rows)
        row = nearest_stop(entries, row)
        has_moved = bool(entries) and (current is None or entries[row].id != current.id)
        self._is_changing_rows = True
        self.cards.show(entries)
        if (
            has_moved
            or row != self.currentIndex().row()
            or not self.selectionModel().hasSelection()
        ):
            self._put_cursor(row)
        self._is_changing_rows = False
        self.redraw()
        if has_moved:
            self._reveal_cursor()
        self.cursor_settled.emit()

    def press_key(self, key: str) -> None:
        """Do what the open card offers under a key."""
        if item := self.opened:
            self._reveal_cursor()
            offered = (piece.act for piece in self.layout_of(item).pieces if piece.act)
            if act := next((act for act in offered if KEYS.get(act) == key), None):
                self.pressed_on.emit(act, item)

    def go_to(self, item: Subject) -> None:
        if (row := self._row_of(item)) >= 0:
            self._put_cursor(row)
            self._reveal_cursor()

    def redraw(self) -> None:
        # An open card that was in view stays there when it grows.
        was_in_view = self.viewport().rect().contains(self.visualRect(self._open_row))
        self._layouts.clear()
        self._fit_rows()
        if was_in_view and self._open_row.isValid():
            self.scrollTo(self._open_row)

    def row_pieces_of(self, item: Subject) -> list[Piece]:
        return row_pieces(self._headline(item), self.theme, self.viewport().width())

    def layout_of(self, item: Subject) -> CardLayout:
        if item.id not in self._layouts:
            card = self._describe(item)
            self._layouts[item.id] = CardLayout(card, self.theme, self.viewport().width())
        return self._layouts[item.id]

    def row_area(self, item: Subject) -> QRect:
        return self.visualRect(self.cards.index(self._row_of(item)))

    def area_of(self, item: Subject, act: Act) -> QRect:
        """Find the open card's control for `act`, or else its text, in the viewport."""
        layout = self.layout_of(item)
        areas = (piece.area for piece in layout.pieces if piece.act is act)
        top = self.row_area(item).top() + CARD_MARGIN
        return next(areas, layout.area_of("text")).translated(0, top)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self._cover_buttons()

    def hideEvent(self, event: QHideEvent) -> None:
        self._buttons.cover([], 0)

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
        point = event.position().toPoint()
        entry, act = self._hit(point)
        self._pressed_open = opened.id if (opened := self.opened) and entry is opened else ""
        if isinstance(entry, GroupHeader) and act:
            self.pressed_on.emit(act, entry)
        if entry is None or isinstance(entry, GroupHeader):
            return
        if event.modifiers() or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
            return
        self._put_cursor(self.rowAt(point.y()))
        if act:
            self.pressed_on.emit(act, entry)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The press has done it all, and another row may be under the pointer by now."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The second click must not act on a card that has just opened or moved under it.
        entry, act = self._hit(event.position().toPoint())
        if act is None and entry and entry.id == self._pressed_open:
            self.pressed_on.emit(Act.EDIT, entry)

    def moveCursor(self, action: QTableView.CursorAction, keys: Qt.KeyboardModifier) -> QModelIndex:
        # In a table, Home and End stay in their row unless Ctrl is held.
        if action in (self.CursorAction.MoveHome, self.CursorAction.MoveEnd):
            keys = Qt.KeyboardModifier.ControlModifier
        row = super().moveCursor(action, keys).row()
        upward = row < self.currentIndex().row()
        return self.cards.index(nearest_stop(self.cards.entries, row, upward=upward))

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""

    def _hit(self, point: QPoint) -> tuple[Subject | Header | None, Act | None]:
        row = self.rowAt(point.y())
        entry = self.cards.entries[row] if row >= 0 else None
        if entry is None or isinstance(entry, MaybeHeader):
            return entry, Act.TOGGLE if entry else None
        inside = point - QPoint(0, self.rowViewportPosition(row))
        if isinstance(entry, GroupHeader):
            pieces = [header_link(entry.link, self.theme, self.viewport().width())]
        elif entry is self.opened:
            pieces, inside = self.layout_of(entry).pieces, inside - QPoint(0, CARD_MARGIN)
        else:
            pieces = self.row_pieces_of(entry)
        return entry, next((p.act for p in pieces if p.text and p.area.contains(inside)), None)

    def _hover(self, entry: str, act: Act | None) -> None:
        if (entry, act) != self.hovered:
            self.hovered = (entry, act)
            shape = Qt.CursorShape.PointingHandCursor if act else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(shape)
            self.viewport().update()

    def _row_of(self, item: Subject) -> int:
        return next((n for n, e in enumerate(self.cards.entries) if e.id == item.id), -1)

    def _selected_rows(self) -> list[int]:
        spans = self.selectionModel().selection().toList()
        rows = {row for span in spans for row in range(span.top(), span.bottom() + 1)}
        return sorted(rows) or ([self.currentIndex().row()] if self.current else [])

    def _put_cursor(self, row: int) -> None:
        index = self.cards.index(row)
        self.setCurrentIndex(index)  # which is also where a Shift selection will start
        self.selectionModel().select(index, ONLY_THIS)

    def _follow_selection(self) -> None:
        if not self._is_changing_rows:
            self._fit_rows()
            self._reveal_cursor()
            self.cursor_settled.emit()

    def _reveal_cursor(self) -> None:
        # With its header, if it is the first of a group.
        row = self.currentIndex().row()
        if row > 0 and isinstance(self.cards.entries[row - 1], GroupHeader):
            self.scrollTo(self.cards.index(row - 1))
        self.scrollTo(self.currentIndex())

    def _fit_rows(self) -> None:
        usual, entries = row_height(self.theme), self.cards.entries
        if self.verticalHeader().defaultSectionSize() != usual:
            self.verticalHeader().setDefaultSectionSize(usual)
        if self._open_row.isValid():
            self.setRowHeight(self._open_row.row(), usual)
        chosen = [row for row in self._selected_rows() if not isinstance(entries[row], Header)]
        row = chosen[0] if len(chosen) == 1 else -1
        self._open_row = QPersistentModelIndex(self.cards.index(row))
        if opened := self.opened:
            self.setRowHeight(row, self.layout_of(opened).height + 2 * CARD_MARGIN)
        self.updateGeometries()
        self.viewport().update()
        self._cover_buttons()

    def _cover_buttons(self) -> None:
        pieces = []
        if self.isVisible() and (opened := self.opened):
            pieces = [piece for piece in self.layout_of(opened).pieces if piece.act]
        self._buttons.cover(pieces, self.visualRect(self._open_row).top() + CARD_MARGIN)


class _CardDelegate(QStyledItemDelegate):
    def __init__(self, view: CardView[Any]) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, area = self._view, QRect(QPoint(), option.rect.size())
        entry = view.cards.entries[index.row()]
        focused = view.hasFocus() and view.currentIndex() == index
        painter.save()
        painter.fillRect(option.rect, view.theme.colour("pane"))  # over the style's own selection
        painter.translate(option.rect.topLeft())
        artist = CardPainter(painter, view.theme)
        is_hovered, act = view.hovered[0] == entry.id, view.hovered[1]
        if isinstance(entry, Header):
            artist.header(entry, area, focused=focused)
        elif entry is view.opened:
            painter.translate(0, CARD_MARGIN)
            hovered = act if is_hovered else None
            artist.card(
                view.layout_of(entry), area.width(), active=view.hasFocus(), hovered=hovered
            )
        else:
            selected = view.selectionModel().isSelected(index)
            pieces = view.row_pieces_of(entry)
            artist.row(pieces, area, selected=selected, focused=focused, hovered=is_hovered)
        painter.restore()
