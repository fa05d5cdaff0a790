"""A stand-in for a file manager: a press in its window starts dragging the paths it was given."""

import sys

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QApplication, QWidget


class Files(QWidget):
    def mousePressEvent(self, event):
        data, drag = QMimeData(), QDrag(self)
        data.setUrls([QUrl.fromLocalFile(path) for path in sys.argv[1:]])
        drag.setMimeData(data)
        print("dragging", flush=True)
        print(drag.exec(Qt.DropAction.CopyAction | Qt.DropAction.MoveAction).name, flush=True)


if __name__ == "__main__":
    application = QApplication([])
    window = Files(windowTitle="Files")
    window.setGeometry(0, 30, 90, 90)
    window.show()
    application.exec()
