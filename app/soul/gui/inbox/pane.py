"""Pending Candidates."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from soul.gui.desk import Desk
from soul.gui.inbox.card_list import CardList
from soul.gui.inbox.feed import InboxFeed
from soul.gui.inbox.rows import Entry, MaybeHeader
from soul.gui.kit.language import number, tr
from soul.gui.kit.layouts import PANE_MARGINS, column, frame, row
from soul.gui.kit.pane import Pane
from soul.gui.kit.widgets import (
    Handler,
    Line,
    add_action,
    button,
    empty_note,
    key_names,
    label,
    literal,
    menu_button,
    shortened,
)

SCROLL_BAR_WIDTH = 10


class InboxPane(Pane):
    def __init__(self, desk: Desk, feed: InboxFeed, reflect: Handler) -> None:
        super().__init__(tr("Pending Candidates"))
        self._desk = desk
        self._feed = feed
        self.cards = CardList(desk, feed)
        self.count = label(role="pill")
        self.filter = menu_button("", self._fill_filter, "quiet")
        self.filter.setAccessibleName(tr("Filter"))
        self.empty = empty_note()
        self.empty.setContentsMargins(12, 40, 22, 32)
        self._hint = Line()
        self._reflect = button(tr("Reflect…"), reflect, "quiet")
        self._several = frame(
            row(
                button(tr("Accept"), self.cards.accept_selected, "link"),
                button(tr("Dismiss"), self.cards.dismiss_selected, "link"),
            )
        )
        left, top, right, bottom = PANE_MARGINS
        beside_bar = (0, 0, SCROLL_BAR_WIDTH, 0)
        self._hint.setMinimumHeight(28)
        self.setLayout(
            column(
                row(self.title, self.count, None, self.filter, margins=beside_bar),
                self.empty,
                (self.cards, 1),
                row((self._hint, 1), self._several, self._reflect, margins=beside_bar),
                margins=(left, top, right - SCROLL_BAR_WIDTH, bottom),
            )
        )
        self.cards.selectionModel().selectionChanged.connect(self._show_hint)
        feed.changed.connect(self._show_listing)
        self._show_listing()

    def take_keys(self) -> None:
        self.cards.setFocus()

    def _show_listing(self) -> None:
        listing = self._feed.listing
        view = listing.view
        suggested = [
            candidate for candidate in listing.suggested if candidate.concerns(view.project)
        ]
        entries: list[Entry] = list(listing.dismissed if view.dismissed else suggested)
        self.empty.setVisible(self._feed.loaded and not (entries or listing.maybe))
        if listing.maybe_count and not view.dismissed:
            entries += [MaybeHeader(listing.maybe_count, view.maybe_open), *listing.maybe]
        self.cards.showing_dismissed = view.dismissed
        self.cards.show_entries(entries)
        self.count.setText(number(len(suggested)))
        self.count.setVisible(bool(suggested))
        if view.dismissed:
            self.filter.setText(tr("Dismissed"))
            self.empty.setText(tr("Nothing has been dismissed."))
        else:
            name = self._desk.place_name(view.project) if view.project else tr("All projects")
            self.filter.setText(literal(shortened(name, 14)))
            self.empty.setText(
                tr(
                    "Nothing to decide.\n\nTell any agent something lasting, such as "
                    "“always use pnpm”, and it shows up here."
                )
            )
        self._show_hint()

    def _show_hint(self) -> None:
        chosen = len(self.cards.selectedIndexes())
        self._several.setVisible(chosen > 1 and not self.cards.showing_dismissed)
        self._reflect.setVisible(chosen <= 1)
        if chosen > 1:
            self._hint.setText(tr("{count} selected", count=number(len(self.cards.selected))))
        else:
            hints = [*self.cards.key_hints(), (key_names("Ctrl+Z"), tr("Undo"))]
            self._hint.setText(" · ".join(f"{key} {title.lower()}" for key, title in hints))

    def _fill_filter(self, menu: QMenu) -> None:
        add_action(menu, tr("All projects"), partial(self._filter_by, None))
        add_action(menu, tr("Dismissed"), partial(self._feed.show, dismissed=True))
        menu.addSeparator()
        for project in self._desk.projects():
            add_action(menu, project.title, partial(self._filter_by, project.path))

    def _filter_by(self, project: Path | None) -> None:
        self._feed.show(project=project, dismissed=False)
