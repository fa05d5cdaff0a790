"""The table of all projects with its filter, and the details beside it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from soul.gui.app import App
from soul.gui.kit import widgets
from soul.gui.kit.language import number, tr
from soul.gui.kit.layouts import PANE_MARGINS, column, frame, row
from soul.gui.kit.pane import close_link
from soul.gui.kit.rows import FilterField
from soul.gui.kit.widgets import ElidedLabel
from soul.gui.overview.details import Details
from soul.gui.overview.feed import OverviewFeed
from soul.gui.overview.rows import ProjectRows
from soul.gui.overview.table import ProjectTable

FILTER_WIDTH = 180


class OverviewPage(QWidget):
    finished = Signal()

    def __init__(self, app: App, feed: OverviewFeed) -> None:
        super().__init__()
        self._app = app
        self._feed = feed
        self._awaited: Path | None = None  # to be chosen once it is listed
        self.rows = ProjectRows(app, feed, self)
        self.table = ProjectTable(app.theme, self.rows, tr("All projects"))
        self.filter = FilterField(tr("Filter"), self.table)
        self.filter.setFixedWidth(FILTER_WIDTH)
        self.details = Details(app, feed)
        self.count = widgets.label(role="pill", tone="muted")
        self.progress = ElidedLabel()
        self.empty = widgets.empty_note()
        self.table.viewport().setLayout(column(self.empty))
        self._arrange()
        self.filter.textChanged.connect(self._narrow)
        self.table.chosen.connect(self._show_chosen)
        self.table.opened.connect(self.details.open)
        self.details.left.connect(self.finished)
        self.details.located.connect(self._choose)
        self.details.keys_freed.connect(self.table.setFocus)
        feed.listed.connect(self._follow_list)
        feed.reported.connect(self._follow_report)
        widgets.add_shortcut(self, "Esc", self.finished.emit)
        widgets.add_shortcut(self, "Ctrl+F", self.take_keys)

    def take_keys(self) -> None:
        self.filter.setFocus()
        self.filter.selectAll()

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.open()
        if not event.spontaneous():
            self.filter.clear()
            self._choose(self._app.project.path if self._app.project else None)

    def hideEvent(self, event: QHideEvent) -> None:
        self._feed.close()

    def _arrange(self) -> None:
        header = row(
            *(
                widgets.label(tr("All projects"), "title"),
                self.count,
                (self.progress, 1),
                self.filter,
            ),
            widgets.menu_button(tr("Sort"), self._offer_orders, "quiet"),
            close_link(self.finished.emit),
        )
        listing = frame(column(header, (self.table, 1), margins=PANE_MARGINS), "pane")
        self.setLayout(row((listing, 8), (self.details, 3), spacing=12))

    def _offer_orders(self, menu: QMenu) -> None:
        for place, title in enumerate(self.rows.titles):
            widgets.add_action(menu, title, partial(self.table.sort_by, place))

    def _choose(self, root: Path | None) -> None:
        self._awaited = root
        self._follow_list()

    def _narrow(self, query: str) -> None:
        self.table.narrow(query)
        self._show_counts()

    def _follow_list(self) -> None:
        if self._awaited in self._feed.projects:
            self.table.choose(self._awaited)
            self._awaited = None
        self._show_chosen()
        self._show_counts()

    def _follow_report(self, root: Path) -> None:
        if root == self.table.root:
            self.details.show_project(root)
        self._feed.hurry(self.table.roots_in_view())
        self._feed.choose(self.table.root)
        self._show_counts()

    def _show_chosen(self) -> None:
        self._feed.choose(self.table.root)
        self.details.show_project(self.table.root)

    def _show_counts(self) -> None:
        feed, shown = self._feed, self.table.model().rowCount()
        self.count.setText(number(shown))
        left = tr("Reading… {count} to go", count=feed.remaining)
        self.progress.setText(left if feed.remaining > 1 else "")
        self.empty.setVisible(feed.has_listed and not shown)
        self.empty.setText(
            tr("No project matches.") if feed.projects else tr("Drop a folder to add a project.")
        )
