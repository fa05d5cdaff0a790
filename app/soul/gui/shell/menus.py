"""The window's commands. Search lists them all, and the menus those that people look for there."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from soul import __version__
from soul.gui.app import App
from soul.gui.kit.language import tr
from soul.gui.kit.widgets import Handler, add_action, in_turn

if TYPE_CHECKING:
    from soul.gui.shell.window import MainWindow

Key = QKeySequence.StandardKey


def add_commands(window: "MainWindow", app: App) -> None:
    menus = [window.menu_bar.addMenu(title) for title in (tr("&File"), tr("&Edit"), tr("&View"))]
    menus.append(QMenu(window))  # which is never shown
    for fill, menu in zip((_fill_file, _fill_edit, _fill_view, _fill_rest), menus, strict=True):
        fill(menu, window, app)
        window.addActions([action for action in menu.actions() if not action.isSeparator()])


def _fill_file(menu: QMenu, window: "MainWindow", app: App) -> None:
    pane, dialogs = window.project, window.dialogs
    add_action(menu, tr("Add folder…"), pane.add_folder, Key.Open)
    add_action(menu, tr("Switch project"), _in_panes(window, pane.open_switcher), "Ctrl+P")
    add_action(menu, tr("Project settings…"), pane.edit_project)
    menu.addSeparator()
    _add_editor_commands(menu, window, "file")
    add_action(menu, tr("Export history…"), dialogs.export_history)
    add_action(menu, tr("Import history…"), dialogs.import_history)
    menu.addSeparator()
    add_action(menu, tr("Get started"), window.pages.show_welcome)
    settings = add_action(menu, tr("Settings"), dialogs.settings, "Ctrl+,")
    settings.setMenuRole(QAction.MenuRole.PreferencesRole)
    about = add_action(menu, tr("About Soul"), lambda: app.toast(f"Soul {__version__} · MIT"))
    about.setMenuRole(QAction.MenuRole.AboutRole)
    menu.addSeparator()
    leave = add_action(menu, tr("Quit"), window.quit_requested.emit, "Ctrl+Q")
    leave.setMenuRole(QAction.MenuRole.QuitRole)


def _fill_edit(menu: QMenu, window: "MainWindow", app: App) -> None:
    add_action(menu, tr("Undo typing"), partial(_tell_focused, "undo"))
    add_action(menu, tr("Redo typing"), partial(_tell_focused, "redo"))
    add_action(menu, tr("Undo Soul's last change"), app.undo, "Ctrl+Alt+Z")
    menu.addSeparator()
    for title, method in ((tr("Cut"), "cut"), (tr("Copy"), "copy"), (tr("Paste"), "paste")):
        add_action(menu, title, partial(_tell_focused, method))
    menu.addSeparator()
    for group in ("find", "lines"):
        _add_editor_commands(menu, window, group)
    add_action(menu, tr("Quick edit"), window.quick_requested.emit, "Ctrl+J")
    add_action(menu, tr("Review…"), window.dialogs.review)


def _fill_view(menu: QMenu, window: "MainWindow", app: App) -> None:
    add_action(menu, tr("Search"), window.dialogs.search, "Ctrl+K")
    add_action(menu, tr("Agents"), window.pages.show_agents, "Ctrl+4")
    add_action(menu, tr("All projects"), window.pages.toggle_overview, "Ctrl+5")
    menu.addSeparator()
    _add_editor_commands(menu, window, "view")
    larger = add_action(menu, tr("Larger text"), lambda: app.zoom(app.theme.zoom + 1))
    larger.setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])
    add_action(menu, tr("Smaller text"), lambda: app.zoom(app.theme.zoom - 1), "Ctrl+-")
    add_action(menu, tr("Actual size"), lambda: app.zoom(0), "Ctrl+0")


def _fill_rest(menu: QMenu, window: "MainWindow", app: App) -> None:
    project, about_you = window.project, window.about_you
    add_action(menu, tr("New project…"), partial(project.edit_project, new=True), Key.New)
    add_action(menu, tr("Instruction files"), _in_panes(window, project.pick_file), "Ctrl+Shift+O")
    add_action(menu, tr("Reference directories and sandbox"), project.edit_project)
    add_action(menu, tr("Tidy…"), partial(window.dialogs.review, tidy=True))
    add_action(menu, tr("Save now"), app.documents.save_all, Key.Save)
    add_action(menu, tr("Select all"), partial(_tell_focused, "selectAll"))
    add_action(menu, tr("Close window"), window.close, "Ctrl+W")
    _add_editor_commands(menu, window, "rest")
    for place, pane in enumerate((about_you, project, window.inbox), start=1):
        add_action(menu, pane.accessibleName(), _in_panes(window, pane.take_keys), f"Ctrl+{place}")
    for owner in (about_you, project):
        for tab in range(1, owner.tabs.count()):
            show = _in_panes(window, partial(owner.show_tab, owner.tabs, tab))
            add_action(menu, owner.tabs.tabText(tab), show)
    for place, side in ((1, about_you), (3, window.inbox)):
        title = tr("Hide or show {pane}", pane=side.accessibleName())
        add_action(menu, title, _in_panes(window, side.toggle_folded), f"Ctrl+Alt+{place}")


def _add_editor_commands(menu: QMenu, window: "MainWindow", group: str) -> None:
    def run(place: int) -> None:
        window.editor.commands[group][place].run()

    for place, command in enumerate(window.editor.commands[group]):
        command.add_to(menu, _in_panes(window, partial(run, place)))
    menu.addSeparator()


def _in_panes(window: "MainWindow", handler: Handler) -> Handler:
    """Wrap a command so that the panes are shown first, or it would act unseen."""
    return in_turn(window.pages.show_panes, handler)


def _tell_focused(method: str) -> None:
    """Call a method of the focused text widget, as its own key would."""
    if handler := getattr(QApplication.focusWidget(), method, None):
        handler()
