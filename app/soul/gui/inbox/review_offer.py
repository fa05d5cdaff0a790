"""Above the cards: the offer of a review, or the progress of the one that is open."""

from PySide6.QtWidgets import QFrame

from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.widgets import Handler, button, label, set_tone
from soul.gui.reviews import Reviews

WORTH_OFFERING = 30  # messages


class ReviewOffer(QFrame):
    def __init__(self, reviews: Reviews, open_dialog: Handler) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._reviews = reviews
        self.headline = label(wrap=True)
        self.detail = label(role="note", wrap=True)
        text = column(self.headline, self.detail, spacing=1)
        self.setLayout(row((text, 1), button(tr("Review…"), open_dialog), margins=(12, 7, 8, 7)))
        self.hide()
        reviews.changed.connect(self._show)

    def _show(self) -> None:
        reviews, status = self._reviews, self._reviews.status
        is_open = status.state == "open"
        if is_open:
            is_begun = status.read or reviews.is_running
            doing = (
                tr("Reviewing your messages…") if is_begun else tr("A review waits for your agent.")
            )
            self.headline.setText(say(reviews.trouble) if reviews.trouble else doing)
            self.detail.setText(say(status.progress))
        elif reviews.unread_size:
            self.headline.setText(tr("Your agent can find the rules that Soul misses."))
            self.detail.setText(say(reviews.unread_size))
        set_tone(self, "warning" if is_open and reviews.trouble else "")
        self.setVisible(is_open or reviews.unread >= WORTH_OFFERING)
