"""Folders that the person picks or drops."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMargins, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from soul.gui.kit.layouts import column, frame
from soul.gui.kit.widgets import label

VEIL_MARGIN = 8


def pick_folder(parent: QWidget, title: str, on_picked: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, on_picked)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def pick_file(
    parent: QWidget, title: str, on_picked: Callable[[Path], object], save_as: str = ""
) -> None:
    """Ask for an existing file, or with `save_as` for a new one."""
    dialog = _file_dialog(parent, title, on_picked)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def _file_dialog(parent: QWidget, title: str, on_picked: Callable[[Path], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: on_picked(Path(name)))
    return dialog


def accept_drops(widget: QWidget, text: str, on_drop: Callable[[list[Path]], object]) -> None:
    """Make a widget take dropped files and folders, and show that it will."""
    invitation = label(text, "brand", wrap=True)
    invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
    veil = frame(column(invitation), "drop")
    veil.setParent(widget)
    veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    veil.hide()

    def take(event: QDropEvent) -> None:
        if not event.mimeData().hasUrls():
            return
        # Never a move: a file manager would then delete the folder that it thinks was taken.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == event.Type.Drop:
            veil.hide()
            on_drop([Path(url.toLocalFile() or url.toString()) for url in event.mimeData().urls()])
        else:
            veil.setGeometry(widget.rect().marginsRemoved(QMargins() + VEIL_MARGIN))
            veil.show()
            veil.raise_()

    widget.setAcceptDrops(True)
    # Not an event filter, which each key and each redrawing would have to pass through.
    for name in ("dragEnterEvent", "dragMoveEvent", "dropEvent"):
        setattr(widget, name, take)
    widget.dragLeaveEvent = lambda _: veil.hide()  # type: ignore[method-assign]
