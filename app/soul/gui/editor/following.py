"""Follows links, and hands files to the desktop. Nothing that could run is ever opened."""

import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.kit.language import tr
from soul.model.base.messages import SoulError
from soul.model.base.paths import is_file, is_folder, real_path
from soul.model.core import Soul
from soul.model.memory.destinations import Destination
from soul.model.memory.links import Link, is_markdown, link_at


def follow_link(app: App, edit: BoundEdit) -> None:
    link = link_at(edit.textCursor().block().text(), len(edit.before_cursor))
    if link is None:
        app.toast(tr("There is no link or path on this line."))
    elif link.is_web:
        hand_over(app, QUrl(link.address))
    elif link.anchor:
        if section := next((s for s in edit.sections if s.anchor == link.anchor), None):
            edit.go_to_line(section.lines.start)
        else:
            app.report(SoulError("{path} does not exist.", path=link.address))
    else:

        def go(found: tuple[Path, int] | QUrl) -> None:
            if isinstance(found, QUrl):
                hand_over(app, found)
            else:
                app.file_requested.emit(*found)

        app.reads.run(edit, partial(_locate, app.soul, link, edit.destination), go)


def open_elsewhere(app: App, path: Path) -> None:
    # Once it is saved. Any file but Markdown is only shown.
    def address() -> QUrl:
        return QUrl.fromLocalFile(real_path(path)) if _can_open(path) else _folder_of(path)

    app.documents.save_all()
    app.writes.run(app, address, partial(hand_over, app))


def show_in_folder(app: App, owner: QObject, path: Path) -> None:
    app.reads.run(owner, partial(_folder_of, path), partial(hand_over, app))


def hand_over(app: App, address: QUrl) -> None:
    if not QDesktopServices.openUrl(address):
        name = address.toLocalFile() or address.toString()
        app.toast(tr("No program is set to open {name}.", name=name), tone="warning")


def _locate(soul: Soul, link: Link, place: Destination) -> tuple[Path, int] | QUrl:
    """Resolve a link to a file and its line, or else to a folder to show."""
    file = soul.memory.file_of(place)
    folder = place.project if place.project and place.is_personal else file.parent
    confined_to = None if place.is_personal else place.project
    path, line = link.locate(folder, confined_to, soul.storage.locations.home)
    return (path, line) if _can_open(path) else _folder_of(path)


def _can_open(path: Path) -> bool:
    return is_file(path) and is_markdown(path)


def _folder_of(path: Path) -> QUrl:
    real = real_path(path)
    folders = (folder for folder in real.parents if is_folder(folder))
    # On macOS a folder with an extension may be a program, which opening would start.
    harmless = (f for f in folders if not (sys.platform == "darwin" and f.suffix))
    return QUrl.fromLocalFile(next(harmless, Path(real.anchor)))
