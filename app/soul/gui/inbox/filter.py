"""Chooses which cards the pane lists: all, the dismissed, or one project's."""

from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.inbox.feed import InboxFeed
from soul.gui.kit.language import number, tr
from soul.gui.kit.picker import Picker, matching
from soul.gui.kit.rows import Row

WIDTH = 320


class Filter(Picker):
    """Projects that have cards come first, each with its count."""

    def __init__(self, app: App, feed: InboxFeed, anchor: QWidget) -> None:
        suggested, view = feed.listing.suggested, feed.view
        counts: Counter[Path | None] = Counter(
            path for card in suggested for path in {card.destination.project, *card.said_in}
        )
        counts[None] = len(suggested)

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
            partial(matching, rows=rows),
            lambda chosen: feed.show(project=chosen[0], dismissed=chosen[1]),
        )
        self.place(WIDTH)
        shown = (view.project, view.dismissed)
        self.list.setCurrentRow(next((n for n, row in enumerate(rows) if row.value == shown), 0))
