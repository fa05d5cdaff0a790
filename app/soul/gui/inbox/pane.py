"""Pending Candidates."""

from functools import cached_property

from soul.gui.app import App
from soul.gui.inbox.card_list import CardList
from soul.gui.inbox.feed import InboxFeed
from soul.gui.inbox.filter import Filter
from soul.gui.inbox.review_offer import ReviewOffer
from soul.gui.kit.language import number, tr
from soul.gui.kit.layouts import PANE_MARGINS, column, frame, row
from soul.gui.kit.pane import SidePane
from soul.gui.kit.widgets import (
    Handler,
    Line,
    PopupButton,
    button,
    empty_note,
    key_names,
    label,
    literal,
)
from soul.model.base.text import shortened

SCROLL_BAR_WIDTH = 10
BESIDE_THE_BAR = (0, 0, SCROLL_BAR_WIDTH, 0)


class InboxPane(SidePane):
    def __init__(self, app: App, feed: InboxFeed, review: Handler) -> None:
        super().__init__(tr("Pending Candidates"), "‹", "›")
        self._app = app
        self._feed = feed
        self.count = label(role="pill")
        self.filter = PopupButton(self.open_filter)
        self.filter.setText(tr("All projects"))
        self.filter.setProperty("role", "quiet")
        self.filter.setAccessibleName(tr("Filter"))
        self.empty = empty_note()
        self.empty.setContentsMargins(12, 40, 22, 32)
        self._hint = Line()
        self._hint.setMinimumHeight(28)
        self._review = button(tr("Review…"), review, "quiet")
        self.offer = ReviewOffer(app.reviews, review)
        accept = button(tr("Accept"), lambda: self.cards.accept_selected(), "link")
        dismiss = button(tr("Dismiss"), lambda: self.cards.dismiss_selected(), "link")
        self._several = frame(row(accept, dismiss))
        self._room = column()
        left, top, right, bottom = PANE_MARGINS
        self.setLayout(
            column(
                row(
                    self.title,
                    self.count,
                    None,
                    self.filter,
                    self.folder,
                    spacing=4,
                    margins=BESIDE_THE_BAR,
                ),
                row(self.offer, margins=BESIDE_THE_BAR),
                self.empty,
                (frame(self._room), 1),
                row((self._hint, 1), self._several, self._review, margins=BESIDE_THE_BAR),
                margins=(left, top, right - SCROLL_BAR_WIDTH, bottom),
            )
        )
        for widget in (self.count, self.empty, self._several):
            widget.hide()
        feed.changed.connect(self._show_listing)
        app.project_changed.connect(self._regroup)
        app.reviews.changed.connect(self._show_footer)
        self._regroup()

    @cached_property
    def cards(self) -> "CardList":
        """Built with the first listing, which comes after the window's first paint."""

        cards = CardList(self._app, self._feed)
        cards.cursor_settled.connect(self._show_hint)
        self._room.addWidget(cards)
        cards.show()
        self.setTabOrder(self.filter, cards)
        if self.window().focusWidget() in (self, None) and not self.is_folded:
            cards.setFocus()
        return cards

    def take_keys(self) -> None:
        super().take_keys()
        self.cards.setFocus()

    def open_filter(self) -> None:
        self.take_keys()  # so that they go to the cards once the popup has closed
        Filter(self._app, self._feed, self.filter).show()

    def _regroup(self) -> None:
        if self._feed.loaded:
            self._show_listing()

    def _show_listing(self) -> None:
        listing = self._feed.listing
        view, count = listing.view, len(listing.suggested_here)
        self.cards.show_listing(listing)
        self.count.setText(number(count))
        self.count.setVisible(count > 0)
        self.rail.set_count(number(count) if count else "")
        if view.dismissed:
            self.filter.setText(tr("Dismissed"))
            self.empty.setText(tr("Nothing has been dismissed."))
            self.empty.setVisible(not listing.dismissed)
        else:
            name = self._app.project_name(view.project) if view.project else tr("All projects")
            self.filter.setText(literal(shortened(name, 14)))
            self.empty.setText(
                tr(
                    "Nothing to decide.\n\nTell any agent something lasting, such as "
                    "“always use pnpm”, and it shows up here."
                )
            )
            self.empty.setVisible(not (count or listing.maybe))

    def _show_footer(self) -> None:
        if self._feed.loaded:
            self._show_hint()

    def _show_hint(self) -> None:
        chosen = len(self.cards.selected)
        self._several.setVisible(chosen > 1 and not self._feed.listing.view.dismissed)
        self._review.setVisible(chosen <= 1 and self.offer.isHidden())
        if chosen > 1:
            self._hint.setText(tr("{count} selected", count=number(chosen)))
        else:
            hints = [*self.cards.key_hints(), (key_names("Ctrl+Z"), tr("Undo"))]
            self._hint.setText(" · ".join(f"{key} {_as_hint(title)}" for key, title in hints))


def _as_hint(title: str) -> str:
    return title if title.isupper() else title[:1].lower() + title[1:]
