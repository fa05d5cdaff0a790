"""Creates a project or edits its settings."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.folders import pick_folder
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import form, row
from soul.gui.kit.widgets import button, field, label, switch
from soul.gui.panes.folders import FolderList
from soul.gui.panes.references import ReferencesEditor
from soul.model.base.messages import SoulError
from soul.model.projects.project import Project, ProjectChange


class ProjectDialog(Dialog):
    def __init__(self, app: App, project: Project | None, parent: QWidget) -> None:
        super().__init__(tr("Project settings") if project else tr("New project"), parent, 600, 600)
        self._app = app
        self._project = project
        self.name = field(tr("The folder's name"))
        self.path = field(tr("Folder"))
        self.watched = switch(tr("Read this project's sessions"), True)
        self.folders = FolderList(app, project.path) if project else None
        self.references = ReferencesEditor(app)
        self.save = button(tr("Save"), self._save, "primary")
        self.save.setDefault(True)
        self.arrange(
            form(
                (tr("Name"), self.name),
                (tr("Folder"), row((self.path, 1), button(tr("Choose…"), self._pick))),
                ("", self.watched),
            ),
            *filter(None, [self.folders]),
            label(tr("Reference directories"), "strong"),
            (self.references, 1),
            buttons=(
                *([button(tr("Remove from Soul"), self._remove, "quiet")] if project else []),
                *(None, button(tr("Cancel"), self.reject), self.save),
            ),
        )
        if project:
            self.name.setText(project.name)
            self.path.setText(app.short_path(project.path))
            self.watched.setChecked(project.watched)
            self.references.show_project(project)
            app.project_changed.connect(self._follow)
        self._opened_with = self._values()

    def _pick(self) -> None:
        pick_folder(self, tr("Folder"), lambda folder: self.path.setText(str(folder)))

    def _follow(self) -> None:
        self.references.show_project(
            self._app.soul.memory.projects.get(self.references.project.path)
        )

    def _values(self) -> dict[str, object]:
        return {"name": self.name.text().strip(), "watched": self.watched.isChecked()}

    def _save(self) -> None:
        # Only what the person has changed here is written: the rest may have changed elsewhere.
        if not self.path.text().strip():
            self.report(SoulError("Choose the project's folder."))
            return
        soul = self._app.soul
        folder = soul.storage.locations.expand(self.path.text().strip())
        changed = dict(self._values().items() - self._opened_with.items())
        changes: list[ProjectChange] = [*self.references.changes, partial(replace, **changed)]
        root = self._project.path if self._project else None
        edit = partial(soul.upkeep.edit_project, root, folder, changes)
        self.setEnabled(False)  # what was typed from now on would not be saved
        self._app.edit_projects(self, edit, self._finish, self.report)
        self._app.writes.after(self, partial(self.setEnabled, True))

    def _finish(self, project: Project) -> None:
        self._app.select_project(project.path)
        self.accept()

    def _remove(self) -> None:
        if self._project:
            remove = partial(self._app.soul.memory.projects.remove, self._project.path)
            self._app.edit_projects(self, remove, lambda _: self.accept(), self.report)
