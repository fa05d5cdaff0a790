"""Says why a document cannot be saved or will not last, or that a conflict was kept twice."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import say, tr
from soul.gui.kit.widgets import Handler
from soul.model.storage.files.links import Link


class DocumentBanner(Banner):
    def __init__(self, app: App, edit: BoundEdit) -> None:
        super().__init__()
        self._app = app
        self._edit = edit
        edit.followed.connect(self._update)

    def _update(self) -> None:
        source = self._edit.source
        if source is None:
            return
        if problem := source.model.problem:
            remedies: list[tuple[str, Handler]] = (
                [(tr("Copy text"), self._copy)] if source.model.unsaved else []
            )
            if source.model.is_removed:
                remedies.append((tr("Create it again"), source.create_again))
            if link := source.model.refused_link:
                remedies.append((tr("Allow this link"), partial(self._allow, link)))
            kept = tr("Your text is kept.") if source.model.unsaved else ""
            self.tell(f"{say(problem)} {kept}".strip(), remedies, "warning")
        elif source.model.conflicts:
            text = tr(
                "Another program changed line {line} while you typed. Both texts are kept.",
                line=source.model.conflicts[0] + 1,
            )
            self.tell(text, [(tr("Show"), self._show), (tr("OK"), self._acknowledge)], "warning")
        elif generated := source.model.generated:
            opening = [(tr("Open the source"), self._open_source)] if generated.source else []
            self.tell(say(generated.message), opening, "warning")
        else:
            self.tell("")

    def _allow(self, link: Link) -> None:
        self._app.writes.run(self, partial(self._app.soul.storage.links.allow, link))

    def _open_source(self) -> None:
        if self._edit.source and (generated := self._edit.source.model.generated):
            self._app.file_requested.emit(generated.source, 0)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._edit.text)

    def _show(self) -> None:
        if self._edit.source and self._edit.source.model.conflicts:
            self._edit.go_to_line(self._edit.source.model.conflicts[0])

    def _acknowledge(self) -> None:
        if self._edit.source:
            self._edit.source.acknowledge_conflict()
