"""Follows links, and hands files to the desktop. Nothing that could run is ever opened."""

import sys
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.kit.language import tr
from soul.model.base.messages import SoulError
from soul.model.base.paths import is_file, is_folder, real_path
from soul.model.memory.destinations import Destination
from soul.model.memory.links import is_markdown, link_at
from soul.model.memory.markdown.sections import sections_of


def follow_link(app: App, edit: BoundEdit, place: Destination) -> None:
    link = link_at(edit.textCursor().block().text(), len(edit.before_cursor))
    if link is None:
        app.toast(tr("There is no link or path on this line."))
    elif link.is_web:
        _hand_over(app, QUrl(link.address))
    elif link.anchor:
        if section := next((s for s in sections_of(edit.text) if s.anchor == link.anchor), None):
            edit.go_to_line(section.lines.start)
        else:
            app.report(SoulError("{path} does not exist.", path=link.address))
    else:
        file = app.soul.memory.file_of(place)
        folder = place.project if place.project and place.is_personal else file.parent
        confined_to = None if place.is_personal else place.project
        try:
            path, line = link.locate(folder, confined_to, app.soul.storage.locations.home)
        except SoulError as error:
            app.report(error)
            return
        if is_file(path) and is_markdown(path):
            app.file_requested.emit(path, line)
        else:
            show_in_folder(app, path)


def open_elsewhere(app: App, path: Path) -> None:
    """Once it is saved. Any file but Markdown is only shown."""

    def open_it() -> None:
        if is_file(path) and is_markdown(path):
            _hand_over(app, QUrl.fromLocalFile(real_path(path)))
        else:
            show_in_folder(app, path)

    app.documents.save_all()
    app.writes.after(app, open_it)


def show_in_folder(app: App, path: Path) -> None:
    folders = (folder for folder in real_path(path).parents if is_folder(folder))
    # On macOS a folder with an extension may be a program, which opening would start.
    folder = next((f for f in folders if not (sys.platform == "darwin" and f.suffix)), None)
    if folder:
        _hand_over(app, QUrl.fromLocalFile(folder))


def _hand_over(app: App, address: QUrl) -> None:
    if not QDesktopServices.openUrl(address):
        name = address.toLocalFile() or address.toString()
        app.toast(tr("No program is set to open {name}.", name=name), tone="warning")
