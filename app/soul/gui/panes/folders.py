"""Which folders are one project: the question about a lookalike, and the list to change it in."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import column, frame, refill, row
from soul.gui.kit.picker import Picker
from soul.gui.kit.rows import Row
from soul.gui.kit.widgets import ElidedLabel, PopupButton, button, label
from soul.model.projects.questions import Folder, JoinQuestion

PICKER_WIDTH = 400


class LookalikeBanner(Banner):
    """Asks whether the current project is the one that it resembles."""

    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        app.project_changed.connect(self._refresh)
        app.projects_listed.connect(self._refresh)

    def _refresh(self) -> None:
        app = self._app
        if project := app.project:
            app.reads.run(self, lambda: app.soul.memory.projects.question(project.path), self._ask)
        else:
            self.tell("")

    def _ask(self, question: JoinQuestion | None) -> None:
        if question is None:
            self.tell("")
            return
        actions = [
            (tr("Join"), partial(join, self._app, question.root)),
            (tr("Keep apart"), partial(part, self._app, question.root)),
        ]
        self.tell(say(question.text(self._app.soul.storage.locations)), actions)


class FolderList(QWidget):
    """Lists a project's folders. Joining and parting act at once, and can be undone."""

    def __init__(self, app: App, root: Path) -> None:
        super().__init__()
        self._app = app
        self._root = root
        self._rows = column(spacing=2)
        self.joiner = PopupButton(self._pick_project, text=tr("Join with"))
        header = row(label(tr("Folders that share its Only me and history"), "strong"), None)
        header.addWidget(self.joiner)
        self.setLayout(column(header, self._rows, spacing=4))
        app.projects_listed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        soul, root = self._app.soul, self._root
        self._app.reads.run(self, lambda: soul.memory.projects.folders(root), self._show)

    def _show(self, folders: list[Folder]) -> None:
        refill(self._rows, *(self._row(folder, may_part=len(folders) > 1) for folder in folders))

    def _row(self, folder: Folder, *, may_part: bool) -> QWidget:
        path = ElidedLabel()
        path.setText(self._app.short_path(folder.path))
        missing = [label(tr("Folder missing"), tone="warning")] if folder.is_missing else []
        parter = button(tr("Keep apart"), partial(part, self._app, folder.path), "link")
        return frame(row((path, 1), *missing, *([parter] if may_part else [])))

    def _pick_project(self) -> None:
        app, own = self._app, self._app.soul.memory.projects.main_of(self._root)
        rows = [Row(p.path, p.title, app.short_path(p.path)) for p in app.projects if p.path != own]
        choose = partial(join, app, self._root)
        picker = Picker(app.theme, self.joiner, rows, choose)
        picker.place(PICKER_WIDTH)
        picker.show()


def join(app: App, root: Path, other: Path | None = None) -> None:
    app.change(lambda: app.soul.upkeep.joining.join(root, other))


def part(app: App, root: Path) -> None:
    app.change(lambda: app.soul.upkeep.joining.part(root))
