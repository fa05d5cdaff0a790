"""A text widget that types into an open document, and the banner for that document's troubles."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent, QGuiApplication

from soul.gui.app import App
from soul.gui.documents import OpenDocument
from soul.gui.editor.markdown_edit import MarkdownEdit
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import say, tr
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import Handler
from soul.model.memory.destinations import ABOUT_YOU, Destination
from soul.model.storage.files.links import Symlink


class BoundEdit(MarkdownEdit):
    typed = Signal()
    followed = Signal()  # the document changed, in this editor or elsewhere

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.source: OpenDocument | None = None
        self.setReadOnly(True)
        self.composing_changed.connect(self._pass_on_composing)
        self.destination: Destination = ABOUT_YOU  # whose file it shows

    def bind(self, source: OpenDocument) -> None:
        if source is self.source:
            return
        if self.source:
            self.source.changed.disconnect(self._follow)
            self.source.composing = False
            self.source.save()
        self.source = source
        self.load(source.model.shown)
        source.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        if self.source:
            self.catch_up(self.source.model.shown)
            # Setting it anew would reset the input method.
            if self.isReadOnly() == self.source.model.editable:
                self.setReadOnly(not self.source.model.editable)
            self.followed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.source:
            self.source.announce_typing()  # another editor may show the same document

    def _report_edit(self) -> None:
        if self.source:
            self.source.edit(lambda: self.text)
            self.typed.emit()

    def _pass_on_composing(self, composing: bool) -> None:
        if self.source:
            self.source.composing = composing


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

    def _allow(self, link: Symlink) -> None:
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
