"""Earlier contents of a file, with what restoring one would change."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.documents import OpenDocument
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.diff_view import DiffView
from soul.gui.kit.language import date_and_time, say, tr
from soul.gui.kit.layouts import row
from soul.gui.kit.rows import Row, RowList
from soul.gui.kit.widgets import button
from soul.model.base.merge import unified_diff
from soul.model.storage.files.versions import Version

if TYPE_CHECKING:
    from soul.model.changes.edits import Author


class VersionsDialog(Dialog):
    def __init__(self, app: App, document: OpenDocument, parent: QWidget) -> None:
        super().__init__(tr("Versions of {name}", name=document.path.name), parent, 860, 520)
        self._app = app
        self._document = document
        self._authors: dict[float, str] = {}
        self.list = RowList(app.theme, tr("Versions"))
        self.list.setFixedWidth(250)
        self.diff = DiffView(app.theme)
        self.restore = button(tr("Restore"), self._restore, "primary")
        self.arrange(
            (row(self.list, (self.diff, 1), spacing=12), 1),
            buttons=(None, self.close_button(), self.restore),
            note=app.short_path(document.path),
        )
        self.list.currentRowChanged.connect(self._compare)
        document.save()
        document.stored.connect(self._list_versions)
        self._list_versions()
        app.writes.after(self, self._list_versions)
        authors = partial(app.soul.line_stories.authors_of_versions, document.path)
        app.reads.run(self, authors, self._take_authors, lambda _: None)

    def _take_authors(self, authors: dict[float, list["Author"]]) -> None:
        self._authors = {
            saved_at: ", ".join(dict.fromkeys(say(one.name) for one in named))
            for saved_at, named in authors.items()
            if any(one.kind in ("agent", "commit") for one in named)
        }
        self._list_versions()

    def _list_versions(self) -> None:
        origins = {"typed": tr("You typed"), "soul": tr("Soul wrote")}
        rows = [
            Row(
                version,
                self._authors.get(version.saved_at)
                or origins.get(version.origin, tr("Changed outside Soul")),
                date_and_time(version.saved_at),
            )
            for version in self._app.soul.storage.versions.of(self._document.path)
            if not self._document.model.refused_link
        ]
        self.list.show_rows(rows, current=min(1, len(rows) - 1))
        self._compare()

    def _compare(self) -> None:
        version: Version | None = self.list.value
        diff = unified_diff(self._document.model.text, version.read().text) if version else ""
        self.diff.show_diffs((tr("Restoring would make these changes:"), diff))
        self.diff.setPlaceholderText(
            tr("This is the current text.") if version else tr("There are no versions yet.")
        )
        self.restore.setEnabled(bool(diff))

    def _restore(self) -> None:
        path, version = self._document.path, self.list.value
        self._app.change(partial(self._app.soul.memory.restore, path, version), self, self.accept)
