"""Cards that can be decided, by mouse or key, one or several at a time."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtWidgets import QMenu

from soul.gui.app import App
from soul.gui.inbox.card import Act, Card, describe
from soul.gui.inbox.card_editor import CardEditor
from soul.gui.inbox.card_menus import fill_destinations, fill_sources
from soul.gui.inbox.card_view import CardView
from soul.gui.inbox.feed import InboxFeed, Listing
from soul.gui.inbox.rows import ListItem, MaybeHeader
from soul.gui.kit.language import tr
from soul.gui.kit.widgets import add_action, add_shortcut, popup_menu
from soul.model.inbox.candidate import Candidate
from soul.model.inbox.decisions import Acceptance
from soul.model.memory.destinations import Destination

KEYS = {"E": Act.EDIT, "M": Act.DESTINATION, "S": Act.SOURCES, "R": Act.REPLACE, "F": Act.FIX}


class CardList(CardView):
    def __init__(self, app: App, feed: InboxFeed) -> None:
        super().__init__(app.theme, self._card)
        self._showing_dismissed = False
        self._app = app
        self._feed = feed
        self._wordings: dict[str, str] = {}  # edits that were left, not cancelled
        self.pressed_on.connect(self.act)
        app.time_passed.connect(self.redraw)
        for key, act in KEYS.items():
            add_shortcut(self, key, partial(self._act_on_current, act), own_focus=True)
        for keys, handler in (
            ("A", self.accept_selected),
            ("D", self.dismiss_selected),
            ("Delete", self.dismiss_selected),
            ("Return", self._open_current),
            ("Space", self._open_current),
        ):
            add_shortcut(self, keys, handler, own_focus=True)
        add_shortcut(self, QKeySequence.StandardKey.Undo, app.undo, own_focus=True)

    def show_listing(self, listing: Listing) -> None:
        view = listing.view
        self._showing_dismissed = view.dismissed
        entries: list[ListItem] = list(
            listing.dismissed if view.dismissed else listing.suggested_here
        )
        if listing.maybe_count and not view.dismissed:
            entries += [MaybeHeader(listing.maybe_count, view.maybe_open), *listing.maybe]
        self.show_entries(entries)

    def act(self, act: Act, entry: ListItem) -> None:
        if isinstance(entry, MaybeHeader):
            self._feed.show(maybe_open=not entry.is_open)
        elif any(piece.act is act for piece in self.layout_of(entry).pieces):
            self._act_on(entry, act)

    def key_hints(self) -> list[tuple[str, str]]:
        """The keys of the current card's buttons, with their titles."""
        keys = {act: key for key, act in KEYS.items()} | {
            Act.ACCEPT: "A",
            Act.RESTORE: "A",
            Act.DISMISS: "D",
        }
        buttons = self._card(self.current).buttons if isinstance(self.current, Candidate) else ()
        return [(keys[act], title) for title, act in buttons]

    def accept_selected(self) -> None:
        """This never replaces a line."""
        chosen = self.selected
        if len(chosen) == 1:
            self._act_on(chosen[0], Act.RESTORE if self._showing_dismissed else Act.ACCEPT)
        elif not self._showing_dismissed:
            self._feed.accept([self._choice(candidate) for candidate in chosen])

    def dismiss_selected(self) -> None:
        if not self._showing_dismissed:
            self._feed.dismiss(self.selected)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        entry, menu = self.current, popup_menu(self)
        if len(self.selected) > 1 and not self._showing_dismissed:
            add_action(menu, tr("Accept"), self.accept_selected)
            add_action(menu, tr("Dismiss"), self.dismiss_selected)
        elif isinstance(entry, Candidate):
            for title, act in self._card(entry).buttons:
                add_action(menu, title, partial(self.act, act, entry))
            fill_sources(menu.addMenu(tr("Sources")), self._app, entry)
        menu.popup(event.globalPos())

    def _act_on(self, candidate: Candidate, act: Act) -> None:
        match act:
            case Act.ACCEPT | Act.REPLACE:
                self._feed.accept([replace(self._choice(candidate), replace=act is Act.REPLACE)])
            case Act.DISMISS:
                self._feed.dismiss([candidate])
            case Act.RESTORE:
                self._feed.restore(candidate)
            case Act.EDIT:
                self._edit(candidate)
            case Act.FIX:
                self._feed.fix(candidate)
            case Act.DESTINATION:
                choose = partial(self._send_to, candidate)
                fill_destinations(
                    menu := popup_menu(self), self._app, self._choice(candidate), choose
                )
                self._open_below(menu, candidate, act)
            case Act.SOURCES if len(candidate.sources) == 1 and candidate.sources[0].turn:
                self._app.turn_requested.emit(candidate.sources[0].turn)
            case Act.SOURCES:
                fill_sources(menu := popup_menu(self), self._app, candidate)
                self._open_below(menu, candidate, act)

    def _act_on_current(self, act: Act) -> None:
        if isinstance(self.current, Candidate):
            self.act(act, self.current)

    def _open_current(self) -> None:
        if self.current:
            self.act(Act.EDIT, self.current)

    def _open_below(self, menu: QMenu, candidate: Candidate, act: Act) -> None:
        menu.popup(self.viewport().mapToGlobal(self.area_of(candidate, act).bottomLeft()))

    def _edit(self, candidate: Candidate) -> None:
        offers = [
            (title, partial(self._act_on, candidate, act))
            for title, act in self._card(candidate).buttons
            if act in (Act.ACCEPT, Act.REPLACE)
        ]
        editor = CardEditor(self._choice(candidate).text, offers, self)
        editor.reworded.connect(partial(self._reword, candidate))
        top = max(self.rowViewportPosition(self.cards.entries.index(candidate)), 0)
        corner = self.viewport().mapToGlobal(QPoint(0, top))
        editor.cover(corner, self.viewport().width(), self.layout_of(candidate).height)

    def _reword(self, candidate: Candidate, text: str) -> None:
        self._wordings[candidate.id] = text
        self.redraw()

    def _send_to(self, candidate: Candidate, destination: Destination, heading: str | None) -> None:
        self._feed.place(candidate, destination, heading)
        self.redraw()

    def _choice(self, candidate: Candidate) -> Acceptance:
        offered = self._feed.offer(candidate)
        return replace(offered, text=self._wordings.get(candidate.id, offered.text))

    def _card(self, candidate: Candidate) -> Card:
        return describe(self._app, self._choice(candidate), dismissed=self._showing_dismissed)
