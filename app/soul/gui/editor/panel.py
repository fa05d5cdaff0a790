"""The editor with all that surrounds it: outline, preview, find, problems, cost and versions."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit, DocumentBanner
from soul.gui.editor.completion import PathCompleter
from soul.gui.editor.find_bar import FindBar
from soul.gui.editor.following import follow_link, open_elsewhere, show_in_folder
from soul.gui.editor.footer import Footer
from soul.gui.editor.guard_notes import GuardNotes
from soul.gui.editor.line_note import LineNote, LineSender
from soul.gui.editor.line_tags import LineTags
from soul.gui.editor.marks import Marks
from soul.gui.editor.outline_list import OutlineList
from soul.gui.editor.section_commands import move, toggle_all_folds, toggle_fold
from soul.gui.editor.versions import VersionsDialog
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.pane import FOOTER_HEIGHT
from soul.gui.kit.widgets import Handler, add_action, add_shortcut, button, key_names
from soul.gui.kit.workers import delayed
from soul.model.memory.destinations import Destination

if TYPE_CHECKING:
    from soul.gui.editor.preview import Preview

PAUSE_MILLISECONDS = 250
OUTLINE_WIDTH = 230
EIGHTY_COLUMNS = 46  # times the size of the text


class EditorAction(NamedTuple):
    title: str
    keys: str
    run: Handler

    def add_to(self, menu: QMenu, handler: Handler) -> None:
        # Each editor owns its keys, so a menu only names them.
        action = add_action(menu, self.title, handler)
        if self.keys:
            action.setText(f"{action.text()}\t{key_names(self.keys)}")


class EditorPanel(QWidget):
    def __init__(self, app: App, name: str, *tools: QWidget) -> None:
        super().__init__()
        self._app = app
        self.edit = BoundEdit(app.theme, name)
        self.edit.paint_surface("pane")
        self.banner = DocumentBanner(app, self.edit)
        self.find_bar = FindBar(self._current_view)
        self.outline = OutlineList(app, self.edit)
        self._sender = LineSender(app, self.edit)
        self.line_note = LineNote(app, self.edit, self._sender)
        self._tags = LineTags(app, self.edit)
        self.guards = GuardNotes(app, self.edit, self._tags)
        self.marks = Marks(app, self.edit, self._tags)
        self.cost = Footer(app, self.edit)
        self.completer = PathCompleter(app, self.edit)
        self.preview_toggle = button(tr("Leave the preview"), role="link")
        self.preview_toggle.setCheckable(True)
        self.preview_toggle.hide()
        self.outline.setFixedWidth(OUTLINE_WIDTH)
        self._views = QStackedWidget()
        self._views.addWidget(self.edit)
        self.cost.setMinimumHeight(FOOTER_HEIGHT)
        footer = row((self.cost, 1), self.preview_toggle, self.marks.count, *tools, spacing=0)
        self.setLayout(
            column(
                *(self.banner, self.find_bar),
                (row(self.outline, (self._views, 1), spacing=10), 1),
                *(self.guards, self.marks, self.line_note, footer),
                spacing=2,
            )
        )
        self._arrange()
        pause = delayed(self, PAUSE_MILLISECONDS, self._render)
        self.edit.followed.connect(pause.start)
        self.edit.link_clicked.connect(partial(follow_link, app, self.edit))
        self.edit.menu_opening.connect(self._extend_menu)
        app.theme.changed.connect(self._arrange)
        self.outline.line_chosen.connect(self.go_to_line)
        self.marks.changed.connect(self._show_cost)
        self.preview_toggle.toggled.connect(self._switch_view)
        app.theme.changed.connect(self._render)
        for group in self.commands.values():
            for command in group:
                add_shortcut(self, command.keys, command.run)

    @cached_property
    def commands(self) -> dict[str, list[EditorAction]]:
        edit, marks, app = self.edit, self.marks, self._app

        def in_text(title: str, keys: str, handler: Handler) -> EditorAction:
            return EditorAction(title, keys, partial(self._leave_preview_for, handler))

        return {
            "file": [
                EditorAction(
                    tr("Open in another program"), "", lambda: open_elsewhere(app, self._file)
                ),
                EditorAction(
                    tr("Show in folder"), "", lambda: show_in_folder(app, self, self._file)
                ),
                EditorAction(tr("Versions"), "", self.show_versions),
            ],
            "find": [
                EditorAction(tr("Find"), "Ctrl+F", self.find_bar.begin),
                in_text(
                    tr("Find and replace"), "Ctrl+R", partial(self.find_bar.begin, replacing=True)
                ),
            ],
            "lines": [
                in_text(tr("Send lines to…"), "Ctrl+Shift+M", self._sender.pick_destination),
                in_text(
                    tr("Send section to a scoped file…"), "Ctrl+Shift+N", self._sender.pick_scope
                ),
                in_text(tr("Guard this rule"), "Ctrl+Shift+G", self.guards.guard_this_rule),
            ],
            "rest": [
                in_text(tr("Move up"), "Alt+Up", partial(move, edit, down=False)),
                in_text(tr("Move down"), "Alt+Down", partial(move, edit, down=True)),
                in_text(tr("Tick or clear the task"), "Ctrl+L", edit.toggle_task),
                in_text(tr("Complete the path"), "Ctrl+Space", self.completer.offer),
                in_text(tr("Follow the link"), "Ctrl+Return", partial(follow_link, app, self.edit)),
                in_text(tr("Next problem"), "F8", marks.go_to_next),
                in_text(tr("List of problems"), "Ctrl+Shift+L", marks.enter_list),
                EditorAction(tr("Fix the problem"), "Ctrl+.", marks.fix),
                in_text(tr("Compare with the other line"), "Shift+F8", marks.compare),
                EditorAction(
                    tr("Dismiss the problem or bring it back"), "Ctrl+Shift+D", marks.dismiss
                ),
                in_text(tr("Show or hide dismissed problems"), "", marks.toggle_dismissed),
            ],
            "view": [
                in_text(tr("Outline"), "Ctrl+G", self.outline.pick),
                in_text(tr("Fold or unfold the section"), "Ctrl+T", partial(toggle_fold, edit)),
                in_text(tr("Fold or unfold all"), "Ctrl+Shift+T", partial(toggle_all_folds, edit)),
                EditorAction(tr("Preview"), "Ctrl+Shift+P", self.preview_toggle.toggle),
            ],
        }

    @cached_property
    def preview(self) -> "Preview":
        from soul.gui.editor.preview import Preview  # noqa: PLC0415 - it brings markdown-it

        preview = Preview(self._app)
        self._views.addWidget(preview)
        return preview

    def show_file(self, destination: Destination, hint: str = "") -> None:
        self.edit.destination = destination
        self.edit.hint = hint
        left, opened = self.edit.source, self._app.documents.open(self._file)
        if left and left is not opened:
            left.look()
            if left.model.unsaved and left.model.problem:  # whose banner is about to go
                self._app.toast(
                    f"{say(left.model.problem)} {tr('Your text is kept.')}", tone="warning"
                )
        self.edit.bind(opened)
        if left is not opened:
            self._tags.begin()
        self._show_cost()
        self._render()

    def take_keys(self) -> None:
        self._current_view().setFocus()

    def go_to_line(self, line: int) -> None:
        self._app.documents.look()  # the line was found on disk, perhaps a moment ago
        self.preview_toggle.setChecked(False)
        self.edit.go_to_line(line)

    def show_versions(self) -> None:
        if self.edit.source:
            VersionsDialog(self._app, self.edit.source, self).show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    @property
    def _file(self) -> Path:
        return self._app.soul.memory.file_of(self.edit.destination)

    def _arrange(self) -> None:
        text_width = EIGHTY_COLUMNS * self._app.theme.size("editor")
        self.outline.setVisible(self.width() - OUTLINE_WIDTH >= text_width)

    def _leave_preview_for(self, handler: Handler) -> None:
        self.preview_toggle.setChecked(False)
        if not self.isAncestorOf(self.window().focusWidget() or self.window()):
            self.take_keys()
        handler()

    def _extend_menu(self, menu: QMenu) -> None:
        for group in ("lines", "file"):
            menu.addSeparator()
            for command in self.commands[group]:
                command.add_to(menu, command.run)

    def _current_view(self) -> "Preview | BoundEdit":
        return self.preview if self.preview_toggle.isChecked() else self.edit

    def _switch_view(self) -> None:
        self._views.setCurrentWidget(self._current_view())
        self.take_keys()
        self.preview_toggle.setVisible(self.preview_toggle.isChecked())
        self._render(self.edit.firstVisibleBlock().blockNumber())

    def _render(self, top_line: int | None = None) -> None:
        if self.preview_toggle.isChecked():
            self.preview.show_markdown(self.edit.text, top_line)

    def _show_cost(self) -> None:
        self.cost.show_file(self.edit.destination, self.marks.cut)
