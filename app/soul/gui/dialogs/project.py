"""Creates a project or edits its settings."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from soul.gui.app import App
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.folders import pick_folder
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import form, row
from soul.gui.kit.widgets import button, field, label, switch
from soul.gui.panes.references import ReferencesEditor
from soul.model.base.messages import SoulError
from soul.model.projects.project import Project


class ProjectDialog(Dialog):
    def __init__(self, app: App, project: Project | None, parent: QWidget) -> None:
        super().__init__(tr("Project settings") if project else tr("New project"), parent, 600, 600)
        self._app = app
        self._project = project
        self.name = field(tr("The folder's name"))
        self.path = field(tr("Folder"))
        self.prompt = QPlainTextEdit(tabChangesFocus=True)
        self.prompt.setMaximumHeight(72)
        self.prompt.setAcceptDrops(False)
        self.prompt.setPlaceholderText(
            tr("Told to agents in this project, and kept out of its repository")
        )
        self.watched = switch(tr("Read this project's sessions"), True)
        self.references = ReferencesEditor(app)
        self.save = button(tr("Save"), self._save, "primary")
        self.save.setDefault(True)
        self.arrange(
            form(
                (tr("Name"), self.name),
                (tr("Folder"), row((self.path, 1), button(tr("Choose…"), self._pick))),
                (tr("Extra prompt"), self.prompt),
                ("", self.watched),
            ),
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
            self.prompt.setPlainText(project.extra_prompt)
            self.watched.setChecked(project.watched)
            self.references.show_project(project)

    def _pick(self) -> None:
        pick_folder(self, tr("Folder"), lambda folder: self.path.setText(str(folder)))

    def _save(self) -> None:
        if self.attempt(self._store):
            self.accept()

    def _store(self) -> None:
        projects, old = self._app.soul.memory.projects, self._project
        if not self.path.text().strip():
            raise SoulError("Choose the project's folder.")
        folder = self._app.soul.storage.locations.expand(self.path.text().strip())
        root = old.path if old and folder == old.path else self._adopt(folder)
        edited = replace(
            self.references.project,
            path=root,
            name=self.name.text().strip(),
            extra_prompt=self.prompt.toPlainText().strip(),
            watched=self.watched.isChecked(),
        )
        projects.update(root, lambda _: edited)
        if old and old.path != root:
            projects.remove(old.path)
        self._app.select_project(root)

    def _adopt(self, folder: Path) -> Path:
        known = self._app.soul.memory.projects.add(folder)
        if known != Project(known.path) and known != self._project:
            raise SoulError("{name} has settings already. Open it to edit them.", name=known.title)
        return known.path

    def _remove(self) -> None:
        project = self._project
        if project and self.attempt(lambda: self._app.soul.memory.projects.remove(project.path)):
            self._app.follow_projects()
            self.accept()
