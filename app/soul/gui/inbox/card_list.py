"""Cards that can be decided, by mouse or key, one or several at a time."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtWidgets import QMenu

from soul.gui.app import App
from soul.gui.inbox.card import KEYS, Act, Card, Headline, describe, headline_of, shown_source
from soul.gui.inbox.card_editor import CardEditor
from soul.gui.inbox.card_view import CardView
from soul.gui.inbox.change_card import change_headline, describe_change
from soul.gui.inbox.edit_card import describe_edit, edit_headline
from soul.gui.inbox.feed import InboxFeed, Listing
from soul.gui.inbox.rows import GroupHeader, Header, MaybeHeader, grouped
from soul.gui.kit.language import number, say, tr
from soul.gui.kit.widgets import add_action, add_shortcut, key_names, popup_menu
from soul.gui.saving.picker import DestinationPicker
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.text import shortened
from soul.model.changes.changes import Change
from soul.model.history.catalog import Exchange
from soul.model.inbox.candidate import Candidate, Source
from soul.model.inbox.decisions import Acceptance
from soul.model.inbox.kinds import MemoryEdit
from soul.model.memory.destinations import Destination, InProject, OnlyMe, ProjectMemory
from soul.model.memory.line import Line

LONGEST_ENTRY = 60
PRIVATE_KEY, KEEP_ALL_KEY = "P", "Shift+A"
# The exchanges of this many rows on each side are loaded too, so that the next card opens whole.
ROWS_AHEAD = 3


def fill_sources(menu: QMenu, app: App, candidate: Candidate) -> None:
    """Fill a menu with the places where a card's rule was said."""
    for source in candidate.sources:
        quote = shortened(reveal_hidden(" ".join(source.quote.split())), LONGEST_ENTRY)
        place = app.project_name(source.project) if source.project else ""
        facts = [quote and f"“{quote}”", agent_name(source.agent), place, app.ago(source.said_at)]
        open_turn = partial(app.turn_requested.emit, source.turn)
        add_action(menu, " · ".join(filter(None, facts)), open_turn).setEnabled(bool(source.turn))


class CardList(CardView[Candidate | Change]):
    def __init__(self, app: App, feed: InboxFeed) -> None:
        super().__init__(app.theme, tr("Pending Candidates"), self._headline_of, self._card)
        self._showing_dismissed = self._is_grouped = False
        self._app = app
        self._feed = feed
        self._wordings: dict[str, str] = {}  # edits that were left, not cancelled
        self._exchanges: dict[Source, Exchange | None] = {}
        self._has_had_a_key = False
        self.cursor_settled.connect(self._load_exchanges)
        self.pressed_on.connect(self.act)
        app.time_passed.connect(self.redraw)
        for keys, handler in (
            (KEEP_ALL_KEY, self.keep_all),
            (PRIVATE_KEY, self.switch_privacy),
            ("Delete", self.dismiss_selected),
            ("Return", self._open_current),
            ("Space", self._open_current),
        ):
            add_shortcut(self, keys, handler, own_focus=True)
        add_shortcut(self, QKeySequence.StandardKey.Undo, app.undo, own_focus=True)

    @property
    def selected_candidates(self) -> list[Candidate]:
        return [entry for entry in self.selected if isinstance(entry, Candidate)]

    def show_listing(self, listing: Listing) -> None:
        # The dismissed are not grouped: the one to restore is usually the latest.
        view, app, changes = listing.view, self._app, listing.changes_here
        self._showing_dismissed, self._is_grouped = view.dismissed, not view.dismissed
        if view.dismissed:
            self.show_entries(listing.dismissed)
            return
        entries: list[Candidate | Change | Header] = []
        if changes:
            title = f"{tr('Changed since you looked')} · {number(len(changes))}"
            entries += [GroupHeader(title, "changes", tr("Keep all")), *changes]
        project = app.project.path if app.project else None
        entries += grouped(listing.suggested_here, self._feed.destination_of, app.label, project)
        if listing.maybe_count:
            entries += [MaybeHeader(listing.maybe_count, view.maybe_open), *listing.maybe]
        # The first look for changes ends a moment after the cards have been listed.
        self.show_entries(entries, leads=bool(changes) and not self._has_had_a_key)

    def press_key(self, key: str) -> None:
        self._has_had_a_key = True
        if key == KEYS[Act.ACCEPT]:
            self.accept_selected()
        elif key == KEYS[Act.DISMISS]:
            self.dismiss_selected()
        elif key == KEYS[Act.SOURCES] and self.opened:  # also before its exchange is loaded
            self.act(Act.SOURCES, self.opened)
        else:
            super().press_key(key)

    def keep_all(self) -> None:
        self._feed.keep([entry for entry in self.cards.entries if isinstance(entry, Change)])

    def act(self, act: Act, entry: Candidate | Change | Header) -> None:
        if isinstance(entry, MaybeHeader):
            self._feed.show(maybe_open=not entry.is_open)
        elif isinstance(entry, GroupHeader):
            self.keep_all()
        elif isinstance(entry, Change):
            self._act_on_change(entry, act)
        elif self._offers(entry, act):
            self._decide(entry, act)

    def key_hints(self) -> list[tuple[str, str]]:
        """The open card's keys that are not on its buttons, with their titles."""
        titles = {Act.DESTINATION: tr("Move"), Act.EDIT: tr("Edit")}
        card = self.opened
        if isinstance(card, Change):
            return [(KEYS[Act.OPEN], tr("Open")), (key_names(KEEP_ALL_KEY), tr("Keep all"))]
        hints = [
            (KEYS[act], title) for act, title in titles.items() if card and self._offers(card, act)
        ]
        if card and (other := self._other_side(card)):
            hints.insert(1, (PRIVATE_KEY, say(other.place)))
        return hints

    def accept_selected(self) -> None:
        # This never replaces a line.
        chosen = self.selected_candidates
        self._feed.keep([entry for entry in self.selected if isinstance(entry, Change)])
        if len(chosen) == 1:
            self._decide(chosen[0], Act.RESTORE if self._showing_dismissed else Act.ACCEPT)
        elif not self._showing_dismissed:
            self._accept_together(chosen)

    def dismiss_selected(self) -> None:
        if not self._showing_dismissed:
            self._feed.dismiss(self.selected_candidates)

    def switch_privacy(self) -> None:
        # Of several, all go the way that the first one goes.
        moves = [
            (card, other) for card in self.selected_candidates if (other := self._other_side(card))
        ]
        for card, other in moves:
            if type(other) is type(moves[0][1]):
                self._feed.place(card, other, None)
        if len(moves) == 1:
            self.go_to(moves[0][0])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        entry, menu = self.opened, popup_menu(self)
        if len(self.selected) > 1 and not self._showing_dismissed:
            add_action(menu, tr("Accept"), self.accept_selected)
            add_action(menu, tr("Dismiss"), self.dismiss_selected)
        elif entry:
            for title, act in self._card(entry).buttons:
                add_action(menu, title, partial(self.act, act, entry))
            if isinstance(entry, Candidate):
                fill_sources(menu.addMenu(tr("Sources")), self._app, entry)
        menu.popup(event.globalPos())

    def _act_on_change(self, change: Change, act: Act) -> None:
        match act:
            case Act.ACCEPT:
                self._feed.keep([change])
            case Act.REVERT:
                self._feed.revert(change)
            case Act.GIVE:
                self._feed.give(change)
            case Act.OPEN | Act.EDIT:
                self._app.file_requested.emit(change.file, change.row)
            case Act.SOURCES if change.turn:
                self._app.turn_requested.emit(change.turn.id)

    def _act_on(self, candidate: Candidate, act: Act) -> None:
        match act:
            case Act.ACCEPT | Act.REPLACE if not self._needs_rewording(candidate):
                self._accept(candidate, act)
            case Act.ACCEPT | Act.REPLACE | Act.EDIT:
                self._edit(candidate)
            case Act.DISMISS:
                self._feed.dismiss([candidate])
            case Act.REMOVE:
                self._feed.remove_note(candidate)
            case Act.RESTORE:
                self._feed.restore(candidate)
            case Act.FIX:
                self._feed.fix(candidate)
            case Act.GUARD if candidate.repeat:
                self._app.guard_requested.emit(candidate.repeat.line, candidate.id, None)
            case Act.DESTINATION:
                DestinationPicker(
                    self._app,
                    self,
                    self._choice(candidate).destination,
                    partial(self._send_to, candidate),
                    likely=candidate.said_in,
                    corner=self._below(candidate, act),
                ).show()
            case Act.SOURCES:
                self._show_sources(candidate)

    def _act_on_edit(self, card: Candidate, edit: MemoryEdit, act: Act) -> None:
        def offer_guard(line: Line) -> None:
            self._app.guard_requested.emit(line, card.id, edit.guard)

        if edit.guard and act in (Act.ACCEPT, Act.GUARD):
            line = partial(self._app.soul.inbox.edits.line_of, card)
            self._app.writes.run(self, line, offer_guard)
        elif act in (Act.OPEN, Act.SOURCES) or (act is Act.ACCEPT and not edit.changes_text):
            place = edit.main_place
            self._app.file_requested.emit(place.path(card.said_in[0]), place.first - 1)
        else:
            self._act_on(card, act)

    def _decide(self, candidate: Candidate, act: Act) -> None:
        if isinstance(candidate.kind, MemoryEdit):
            self._act_on_edit(candidate, candidate.kind, act)
        else:
            self._act_on(candidate, act)

    def _accept(self, candidate: Candidate, act: Act) -> None:
        self._feed.accept([replace(self._choice(candidate), replace=act is Act.REPLACE)])

    def _accept_together(self, candidates: list[Candidate]) -> None:
        """Accept those that can stand as they are. The others stay, to be reworded one by one."""
        ready = [self._choice(c) for c in candidates if not self._needs_rewording(c)]
        self._feed.accept(ready)
        if candidates and not ready:
            self.go_to(candidates[0])
            self._edit(candidates[0])

    def _needs_rewording(self, candidate: Candidate) -> bool:
        return self._choice(candidate).needs_rewording

    def _show_sources(self, candidate: Candidate) -> None:
        if len(candidate.sources) == 1 and candidate.sources[0].turn:
            self._app.turn_requested.emit(candidate.sources[0].turn)
        else:
            fill_sources(menu := popup_menu(self), self._app, candidate)
            menu.popup(self._below(candidate, Act.SOURCES))

    def _offers(self, candidate: Candidate, act: Act) -> bool:
        if act is Act.SOURCES and candidate.sources[0].turn:  # also before its exchange is loaded
            return True
        return any(piece.act is act for piece in self.layout_of(candidate).pieces)

    def _open_current(self) -> None:
        if isinstance(self.current, MaybeHeader):
            self.act(Act.TOGGLE, self.current)
        elif self.opened:
            self._reveal_cursor()
            self.act(Act.EDIT, self.opened)

    def _load_exchanges(self) -> None:
        """Read the exchanges near the open card anew, so that a forgotten turn does not linger."""
        if self.opened:
            self._feed.note_opened(self.opened)
            row, catalog = self._open_row.row(), self._app.soul.history.catalog
            near = self.cards.entries[max(row - ROWS_AHEAD, 0) : row + ROWS_AHEAD + 1]
            sources = [shown_source(entry) for entry in near if isinstance(entry, Candidate)]
            self._app.reads.run(
                self,
                lambda: {s: catalog.exchange(s.turn, s.quote) for s in sources if s.turn},
                self._take_exchanges,
                lambda _: self._take_exchanges({}),  # a card still has its own quote
            )

    def _take_exchanges(self, loaded: dict[Source, Exchange | None]) -> None:
        if loaded != self._exchanges:
            self._exchanges = loaded
            self.redraw()

    def _below(self, candidate: Candidate, act: Act) -> QPoint:
        return self.viewport().mapToGlobal(self.area_of(candidate, act).bottomLeft())

    def _other_side(self, candidate: Candidate) -> InProject | None:
        """The destination that switching privacy leads to: Only me, or back to Team."""
        choice = self._choice(candidate)
        root = choice.destination.project or next(iter(candidate.said_in), None)
        if not root or self._showing_dismissed or candidate.repeat or not choice.adds_a_line:
            return None
        return ProjectMemory(root) if isinstance(choice.destination, OnlyMe) else OnlyMe(root)

    def _edit(self, candidate: Candidate) -> None:
        offers = [
            (title, partial(self._accept, candidate, act))
            for title, act in self._card(candidate).buttons
            if act in (Act.ACCEPT, Act.REPLACE)
        ]
        editor = CardEditor(self._choice(candidate).text, offers, self)
        editor.reworded.connect(partial(self._reword, candidate))
        top = max(self.row_area(candidate).top(), 0)
        corner = self.viewport().mapToGlobal(QPoint(0, top))
        editor.cover(corner, self.viewport().width(), self.layout_of(candidate).height)

    def _reword(self, candidate: Candidate, text: str) -> None:
        self._wordings[candidate.id] = text
        self.redraw()

    def _send_to(self, candidate: Candidate, destination: Destination, heading: str | None) -> None:
        self._feed.place(candidate, destination, heading)
        self.go_to(candidate)

    def _choice(self, candidate: Candidate) -> Acceptance:
        offered = self._feed.offer(candidate)
        return replace(offered, text=self._wordings.get(candidate.id, offered.text))

    def _headline_of(self, entry: Candidate | Change) -> Headline:
        if isinstance(entry, Change):
            return replace(change_headline(self._app, entry), is_new=self._feed.is_new(entry))
        is_new = (
            entry.tier == "suggested" and not self._showing_dismissed and self._feed.is_new(entry)
        )
        if isinstance(entry.kind, MemoryEdit):
            return replace(edit_headline(entry.content, entry.kind), is_new=is_new)
        return replace(headline_of(self._choice(entry)), is_new=is_new)

    def _card(self, candidate: Candidate | Change) -> Card:
        if isinstance(candidate, Change):
            return describe_change(self._app, candidate)
        if isinstance(edit := candidate.kind, MemoryEdit):
            return describe_edit(self._choice(candidate), edit, dismissed=self._showing_dismissed)
        return describe(
            self._app,
            self._choice(candidate),
            self._exchanges.get(shown_source(candidate)),
            dismissed=self._showing_dismissed,
            is_grouped=self._is_grouped and candidate.tier == "suggested",
        )
