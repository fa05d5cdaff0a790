"""Pending Candidates."""

from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.inbox.feed import InboxFeed
from soul.gui.kit import widgets
from soul.gui.kit.language import counted, number, say, tr
from soul.gui.kit.layouts import PANE_MARGINS, column, frame, row
from soul.gui.kit.pane import FOOTER_HEIGHT, SidePane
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
        self.filter = PopupButton(self.open_filter, text=tr("All projects"), role="quiet")
        self.filter.setAccessibleDescription(tr("Filter"))
        self.empty = widgets.empty_note()
        self.empty.setContentsMargins(12, 40, 22, 32)
        self.hint = ElidedLabel()
        self.hint.setMinimumHeight(FOOTER_HEIGHT)
        self._review = widgets.button(tr("Review…"), review)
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
                self.empty,
                (frame(self._room), 1),
                row((self.hint, 1), self._several, self._review, margins=BESIDE_THE_BAR),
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

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_footer()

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
        chosen, reviews = len(self.cards.selected), self._app.reviews
        self._several.setVisible(chosen > 1 and not self._feed.listing.view.dismissed)
        self._review.setVisible(chosen <= 1)
        widgets.set_tone(self.hint, "warning" if reviews.trouble and chosen <= 1 else "")
        if chosen > 1:
            self.hint.setText(tr("{count} selected", count=number(chosen)))
        else:
            hints = [*self.cards.key_hints(), (widgets.key_names("Ctrl+Z"), tr("Undo"))]
            words = [f"{key} {_as_hint(title)}" for key, title in hints]
            wordings = [" · ".join(words[:count]) for count in range(len(words), 0, -1)]
            width_of = self.hint.fontMetrics().horizontalAdvance
            keys = next((one for one in wordings if width_of(one) <= self.hint.width()), words[0])
            self.hint.setText(_news_of(reviews) or keys)


def _news_of(reviews: Reviews) -> str:
    status = reviews.status
    if status.state != "open":
        unread = counted(
            "{count} message not reviewed", "{count} messages not reviewed", reviews.unread
        )
        return unread if reviews.unread >= WORTH_OFFERING else ""
    if status.read or reviews.is_running or reviews.trouble:
        return say(reviews.trouble or status.progress)
    return tr("A review waits for your agent.")


def _as_hint(title: str) -> str:
    return title if title.isupper() else title[:1].lower() + title[1:]
