"""A text widget that shows an open document and types into it."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent

from soul.gui.documents import OpenDocument
from soul.gui.editor.markdown_edit import MarkdownEdit
from soul.gui.kit.theme import Theme


class BoundEdit(MarkdownEdit):
    typed = Signal()
    followed = Signal()  # the document changed, in this editor or elsewhere

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.source: OpenDocument | None = None
        self.setReadOnly(True)
        self.composing_changed.connect(self._pass_on_composing)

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
