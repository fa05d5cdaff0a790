"""Pending Candidates."""

from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QWidget

from soul.gui.app import App
from soul.gui.inbox.feed import InboxFeed
from soul.gui.kit import widgets
from soul.gui.kit.language import number, say, tr
from soul.gui.kit.layouts import PANE_MARGINS, column, frame, row
from soul.gui.kit.pane import SidePane
from soul.gui.kit.picker import Picker
from soul.gui.kit.rows import Row
from soul.gui.kit.widgets import ElidedLabel, Handler, PopupButton
from soul.gui.reviews import Reviews
from soul.model.base.text import shortened

if TYPE_CHECKING:
    from soul.gui.inbox.card_list import CardList


WORTH_OFFERING = 30  # messages
WIDTH = 320
SCROLL_BAR_WIDTH = 10
BESIDE_THE_BAR = (0, 0, SCROLL_BAR_WIDTH, 0)


class ReviewOffer(QFrame):
    """Above the cards: the offer of a review, or the progress of the one that is open."""

    def __init__(self, reviews: Reviews, open_dialog: Handler) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._reviews = reviews
        self.headline = widgets.label(wrap=True)
        self.detail = widgets.label(role="note", wrap=True)
        text = column(self.headline, self.detail, spacing=1)
        self.setLayout(
            row((text, 1), widgets.button(tr("Review…"), open_dialog), margins=(12, 7, 8, 7))
        )
        self.hide()
        reviews.changed.connect(self._show)

    def _show(self) -> None:
        reviews, status = self._reviews, self._reviews.status
        is_open = status.state == "open"
        if is_open:
            is_begun = status.read or reviews.is_running
            work = (
                tr("Tidying your memory…") if status.is_tidying else tr("Reviewing your messages…")
            )
            doing = work if is_begun else tr("A review waits for your agent.")
            self.headline.setText(say(reviews.trouble) if reviews.trouble else doing)
            self.detail.setText(say(status.progress))
        elif reviews.unread_size:
            self.headline.setText(tr("Your agent can find the rules that Soul misses."))
            self.detail.setText(say(reviews.unread_size))
        widgets.set_tone(self, "warning" if is_open and reviews.trouble else "")
        self.setVisible(is_open or reviews.unread >= WORTH_OFFERING)


class Filter(Picker):
    """Chooses which cards the pane lists: all, the dismissed, or one project's.

    Projects that have cards come first, each with its count.
    """

    def __init__(self, app: App, feed: InboxFeed, anchor: QWidget) -> None:
        suggested, view = feed.listing.suggested, feed.view
        counts: Counter[Path | None] = Counter(
            path for card in suggested for path in {card.destination.project, *card.said_in}
        )
        counts.update(change.project for change in feed.listing.changes)
        counts[None] = len(feed.listing.waiting)

        def row_for(path: Path | None, title: str, detail: str = "") -> Row:
            return Row((path, False), title, detail, number(counts[path]) if counts[path] else "")

        projects = sorted(app.projects, key=lambda project: not counts[project.path])
        rows = [
            row_for(None, tr("All projects")),
            Row((None, True), tr("Dismissed")),
            *(row_for(p.path, p.title, app.short_path(p.path)) for p in projects),
        ]
        super().__init__(
            app.theme,
            anchor,
            rows,
            lambda chosen: feed.show(project=chosen[0], dismissed=chosen[1]),
        )
        self.place(WIDTH)
        self.list.select((view.project, view.dismissed))


class InboxPane(SidePane):
    def __init__(self, app: App, feed: InboxFeed, review: Handler) -> None:
        super().__init__(tr("Pending Candidates"), "‹", "›")
        self._app = app
        self._feed = feed
        self.count = widgets.label(role="pill")
        self.filter = PopupButton(self.open_filter, tr("Filter"), tr("All projects"), "quiet")
        self.empty = widgets.empty_note()
        self.empty.setContentsMargins(12, 40, 22, 32)
        self._hint = ElidedLabel()
        self._hint.setMinimumHeight(28)
        self._review = widgets.button(tr("Review…"), review, "quiet")
        self.offer = ReviewOffer(app.reviews, review)
        accept = widgets.button(tr("Accept"), lambda: self.cards.accept_selected(), "link")
        dismiss = widgets.button(tr("Dismiss"), lambda: self.cards.dismiss_selected(), "link")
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
        from soul.gui.inbox.card_list import CardList  # noqa: PLC0415 - after the first paint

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
        view, count = listing.view, len(listing.suggested_here) + len(listing.changes_here)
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
            self.filter.setText(widgets.literal(shortened(name, 14)))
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
            hints = [*self.cards.key_hints(), (widgets.key_names("Ctrl+Z"), tr("Undo"))]
            self._hint.setText(" · ".join(f"{key} {_as_hint(title)}" for key, title in hints))


def _as_hint(title: str) -> str:
    return title if title.isupper() else title[:1].lower() + title[1:]
