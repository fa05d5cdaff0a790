"""Offers a project's paths inside backticks."""

import re
from functools import partial

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QListView

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.editor.lists import KEEP
from soul.gui.kit.widgets import qt_length
from soul.gui.kit.workers import delayed
from soul.model.memory.tree import Tree

PAUSE_MILLISECONDS = 150
WIDTH = 320
IN_BACKTICKS = re.compile(r"[^`]*(?:`[^`]*`[^`]*)*`(?:[^`]* )?([^`\s]*)")


class PathCompleter(QCompleter):
    """Completes paths of the project. It opens by itself only after a slash."""

    def __init__(self, app: App, edit: BoundEdit) -> None:
        super().__init__(edit)
        self._app = app
        self._edit = edit
        self._paths = QStringListModel(self)
        self._list = QListView()
        self._list.setProperty("role", "completions")
        self.setModel(self._paths)
        self.setPopup(self._list)
        self.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.activated.connect(self._insert)
        edit.typed.connect(delayed(self, PAUSE_MILLISECONDS, self._follow_typing).start)
        edit.line_changed.connect(self._list.hide)

    def offer(self) -> None:
        if self._edit.destination.project and (typed := self._typed) is not None:
            tree = Tree(self._edit.destination.project, self._app.soul.storage.files)
            self._app.reads.run(self, partial(tree.completions, typed), partial(self._show, typed))

    @property
    def _typed(self) -> str | None:
        found = IN_BACKTICKS.fullmatch(self._edit.before_cursor)
        return found[1] if found else None

    def _follow_typing(self) -> None:
        typed = self._typed
        if typed and ("/" in typed or self._list.isVisible()):
            self.offer()
        else:
            self._list.hide()

    def _show(self, typed: str, paths: list[str]) -> None:
        if typed != self._typed or not self._edit.hasFocus() or paths in ([], [typed]):
            self._list.hide()
            return
        self._paths.setStringList(paths)
        self.setWidget(self._edit)
        under = self._edit.cursorRect()
        under.setWidth(WIDTH)
        self.complete(under)
        self._list.setCurrentIndex(self.completionModel().index(0, 0))

    def _insert(self, path: str) -> None:
        # Typing may have gone on since the list was filled.
        typed = self._typed
        if typed is not None and path.casefold().startswith(typed.casefold()):
            cursor = self._edit.textCursor()
            cursor.setPosition(cursor.position() - qt_length(typed), KEEP)
            cursor.insertText(path)
