"""Shows exactly what would be written, and writes it on request."""

from collections.abc import Iterable

from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.diff_view import DiffView
from soul.gui.kit.language import tr
from soul.gui.kit.widgets import Handler, button
from soul.model.base.messages import SoulError
from soul.model.briefing.reports import FileChange


class ChangesDialog(Dialog):
    """Shows the diffs of a change. The caller adds the buttons that apply it."""

    def __init__(
        self, app: App, title: str, changes: Iterable[FileChange], parent: QWidget
    ) -> None:
        super().__init__(title, parent, 720, 500)
        self.diff = DiffView(app.theme)
        self.diff.setPlaceholderText(tr("Nothing would change."))
        self.diff.show_diffs(*((app.short_path(change.path), change.diff) for change in changes))


class ChangePreview(ChangesDialog):
    def __init__(
        self, app: App, title: str, changes: Iterable[FileChange], apply: Handler, parent: QWidget
    ) -> None:
        super().__init__(app, title, changes, parent)
        self._app = app
        self._apply = apply
        self.confirm = button(tr("Apply"), self._confirm, "primary")
        self.confirm.setDefault(True)
        self.arrange(
            (self.diff, 1),
            buttons=(None, button(tr("Cancel"), self.reject), self.confirm),
            note=tr("Nothing is written until you apply these changes."),
        )

    def _confirm(self) -> None:
        self.confirm.setEnabled(False)
        self._app.change(self._apply, self, self.accept, self._refuse)
        self._app.writes.after(self._app, self._app.refresh_agents)

    def _refuse(self, error: SoulError) -> None:
        self.confirm.setEnabled(True)
        self.report(error)
