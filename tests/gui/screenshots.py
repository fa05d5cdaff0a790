"""Photographs every window, in a scratch home.

python -m tests.gui.screenshots FOLDER [--language zh] [--theme dark] [--size 1024x640]
    [--home empty | newcomer | crowded] [--pages]
"""

import argparse
import time
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication, QDialog

from soul.gui.kit.language import tr
from soul.gui.panes.project import NOTES, TEAM
from soul.gui.shell.desktop import Desktop
from soul.model.guards.store import Guard
from soul.model.memory.destinations import ABOUT_YOU
from soul.model.review.messages import Scope
from tests.gui.driving import button_in, overlay, press, top_dialog
from tests.support.demo import (
    add_edits,
    add_guards,
    add_long_session,
    add_notes_and_changes,
    crowd,
    furnish,
    furnish_newcomer,
    scratch_soul,
)
from tests.support.hooked import HookedSession
from tests.support.repositories import clone, repository


def settle(seconds=0.4):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        QApplication.processEvents()
        time.sleep(0.01)


def scenes(desktop, pages_only):
    """Each name, with the widget to photograph once it has been brought about."""
    window, app = desktop.window, desktop.app
    dialogs, project = window.dialogs, window.project

    def opened(action):
        action()
        settle()
        return [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()][-1]

    if sheet := window.pages.welcome:
        yield "welcome", window
        yield "welcome-rules", opened(button_in(sheet, tr("Show them")).click)
        yield "welcome-changes", opened(button_in(sheet, tr("Show the exact changes")).click)
        button_in(sheet, tr("What it reads")).click()
        yield "welcome-reads", window
        sheet.confirm.click()
        settle(1)
        yield "welcome-review", top_dialog(window)
    yield "window", window
    yield from oversight_scenes(window, app) if app.project else ()
    window.pages.toggle_overview()
    settle()
    while desktop.overview.busy:
        settle()
    yield "projects", window
    if app.projects:
        window.pages.overview.table.selectRow(min(6, len(app.projects) - 1))
        yield "projects-other", window
    for agent in ("claude", "codex", "opencode"):
        window.pages.show_agents(agent)
        yield f"agents-{agent}", window
    window.pages.show_panes()
    if app.project:
        yield from search_scenes(window, app)
    if pages_only or app.project is None:
        return
    desktop.feed.show(maybe_open=True)
    window.about_you.editor.preview_toggle.click()
    project.pick_file()
    yield "outline", QApplication.activePopupWidget()
    for tab, name in enumerate(("only-me", "notes-later", "state", "history"), 1):
        project.tabs.setCurrentIndex(tab)
        yield name, window
    project.open_switcher()
    yield "switcher", QApplication.activePopupWidget()
    window.inbox.open_filter()
    yield "filter", QApplication.activePopupWidget()
    yield "project", opened(project.edit_project)
    yield "folder", opened(project.add_folder)
    yield from review_scenes(window, app, opened)
    app.soul.lines.remember("Explain a trade-off before choosing.", ABOUT_YOU)
    yield "versions", opened(window.about_you.editor.show_versions)
    window.pages.show_agents("claude")
    settle()
    yield "disconnect", opened(button_in(window.pages.agents, tr("Disconnect…")).click)
    window.pages.show_panes()
    for tab in range(4):
        settings = opened(dialogs.settings)
        settings.tabs.setCurrentIndex(tab)
        yield f"settings-{tab}", settings
    add_guards(app.soul, app.project.path)
    window.about_you.editor.preview_toggle.setChecked(False)
    project.tabs.setCurrentIndex(0)
    project.editor.go_to_line(4)
    settle(2)
    yield "guards", window
    yield "guard", opened(project.editor.guards.guard_this_rule)
    project.editor.go_to_line(5)
    yield "guard-first", opened(project.editor.guards.guard_this_rule)
    press(project.editor.edit, "Ctrl+Shift+N")
    yield "scope", QApplication.activePopupWidget()
    app.soul.guards.add(Guard("Never push unless I ask.", "git push", ask=True), None)
    HookedSession(app.soul, "codex", app.project.path).run("git push -u origin checkout")
    settle(1)
    yield "refused", window
    desktop.show_quick()
    yield "quick", desktop.quick
    first = repository(app.project.path.with_name("storefront-starter"))
    app.add_projects([first, second := clone(first, first.with_name("acme-storefront"))])
    settle()
    app.select_project(second)
    yield "lookalike", window
    button_in(project.lookalike, tr("Join")).click()
    settle()
    yield "folders", opened(project.edit_project)


def pages_of(window):
    edit = window.project.editor.edit
    for line in range(0, edit.blockCount(), 28):
        edit.scroll_to(line)
        yield f"file-{line}", window
    window.pages.show_agents("claude")
    yield "file-agents", window


def review_scenes(window, app, opened):
    for tab, name in enumerate(("review", "tidy", "reflect")):
        review = opened(window.dialogs.review)
        review.tabs.setCurrentIndex(tab)
        yield name, review
    app.reviews.start(Scope())
    yield "review-open", opened(window.dialogs.review)
    yield "window-reviewing", window
    app.reviews.stop()


def oversight_scenes(window, app):
    add_notes_and_changes(app.soul, app.project.path)
    settle(1.5)
    project, cards = window.project, window.inbox.cards
    for name, keys in (("changes-note", ["Home"]), ("changes", ["Down"])):
        press(cards, *keys)
        yield name, window
    project.editor.go_to_line(9)
    yield "story", window
    project.show_tab(project.tabs, NOTES)
    yield "notes", window
    press(project.notes.list, "Down")
    yield "notes-other", window
    project.show_tab(project.tabs, TEAM)
    edits = add_edits(app.soul, app.project.path)
    settle(1.5)
    for card in edits:
        cards.go_to(card)
        yield f"edit-{card.kind.action}", window
    app.reviews.stop()


def search_scenes(window, app):
    add_long_session(app.soul, app.project.path)
    window.dialogs.search()
    search = overlay(window)
    yield "search-empty", window
    search.query.setText("why did we pick postgres for the job queue")
    yield "search-line", window
    press(search.query, "Down")
    yield "search", window
    press(search.query, "Return")
    settle()
    press(search.detail.reader.transcript, "T")
    settle()
    press(search.detail.reader.transcript, "Return")
    yield "search-remember", window
    search.reject()


def photograph(soul, options):
    soul.storage.settings.update(
        lambda now: replace(now, language=options.language, theme=options.theme)
    )
    application = QApplication(["soul", "-style", "fusion"])
    desktop = Desktop(application, soul)
    if options.home == "newcomer":
        furnish_newcomer(soul)
    elif options.home != "empty":
        desktop.app.select_project(furnish(soul))
    if options.home == "crowded":
        crowd(soul, 30)
    if options.project:
        desktop.app.add_projects([options.project])
    desktop.show_window().resize(*map(int, options.size.split("x")))
    settle(1.5)
    for name, widget in (
        pages_of(desktop.window) if options.project else scenes(desktop, options.pages)
    ):
        settle()
        shown = widget if widget.isWindow() else desktop.window
        shown.grab().save(str(options.folder / f"{name}-{options.language}-{options.theme}.png"))
        if widget is not desktop.window:
            widget.close()
    desktop.shut_down()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", default="en")
    parser.add_argument("--theme", default="light")
    parser.add_argument("--size", default="1360x780")
    parser.add_argument("--home", choices=("empty", "newcomer", "crowded"))
    parser.add_argument("--project", type=Path, help="show only this folder's memory, page by page")
    parser.add_argument("--pages", action="store_true", help="only what fills the main window")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with scratch_soul() as soul:
        photograph(soul, options)


if __name__ == "__main__":
    main()
