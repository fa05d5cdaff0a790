"""Current Project: its memory, its agents' notes, state and history."""

# ruff: noqa: PLC0415

from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from soul.gui.app import App
from soul.gui.kit.banner import Actions
from soul.gui.kit.folders import pick_folder
from soul.gui.kit.language import number, tr
from soul.gui.kit.layouts import PANE_MARGINS, column, frame, row
from soul.gui.kit.pane import Pane
from soul.gui.kit.picker import Picker, matching
from soul.gui.kit.rows import Row
from soul.gui.kit.widgets import (
    ElidedLabel,
    PopupButton,
    button,
    empty_note,
    label,
    literal,
    set_tone,
)
from soul.gui.kit.workers import Probe, delayed
from soul.gui.panes.folders import LookalikeBanner
from soul.gui.panes.memory_page import MemoryPage
from soul.gui.statuses import status_of
from soul.model.base.messages import SoulError
from soul.model.base.paths import file_signature, require_answer
from soul.model.base.text import shortened

if TYPE_CHECKING:
    from soul.gui.panes.history_tab import HistoryTab
    from soul.gui.panes.notes_tab import NotesTab
    from soul.gui.panes.state_tab import StateTab
    from soul.model.notes import NoteListing


WIDTH, MOST_ROWS = 400, 60
Page = TypeVar("Page", bound=QWidget)
TEAM, ONLY_ME, NOTES, STATE, HISTORY = range(5)
NOTES_MILLISECONDS = 700


class Switcher(Picker):
    """Chooses the current project: type to filter, most recently used first."""

    def __init__(self, app: App, actions: Actions, anchor: QWidget) -> None:
        rows = [Row(p.path, p.title, app.short_path(p.path)) for p in app.projects]
        missing = {project.path for project in app.projects if project.missing}

        @cache
        def with_status(row: Row) -> Row:
            status, tone = (
                (tr("Folder missing"), "warning")
                if row.value in missing
                else status_of(app.soul.states.around(row.value), app.soul.storage.clock())
            )
            return replace(row, aside=status, tone=tone)

        def rows_for(query: str) -> list[Row]:
            if Path(query).is_absolute():  # a pasted path, which the rows show shortened
                query = app.short_path(Path(query))
            return [with_status(row) for row in matching(query, rows)[:MOST_ROWS]]

        super().__init__(app.theme, anchor, rows_for, app.select_project, actions=actions)
        self.place(WIDTH)


class ProjectPane(Pane):
    """The Current Project pane. Its later tabs are built when first opened."""

    def __init__(self, app: App) -> None:
        super().__init__(tr("Current Project"))
        self._app = app
        self._is_behind = False
        self.switch = PopupButton(self.open_switcher)
        self.switch.setAccessibleDescription(tr("Switch project"))
        self.updated = ElidedLabel()
        self.tabs = self.add_tabs(
            tr("Team"),
            tr("Only me"),
            tr("Agents' notes"),
            tr("State"),
            tr("History"),
        )
        self.conflicts = label(role="pill")  # among the agents' notes
        self.conflicts.setParent(self.tabs)
        self.conflicts.hide()
        set_tone(self.conflicts, "warning")
        self.lookalike = LookalikeBanner(app)
        self._pages = QStackedWidget()
        self.memory = self._add_page(MemoryPage(app))
        self.editor = self.memory.editor
        self._blank = self._add_page(QWidget())  # until the projects are known
        self._welcome = self._add_page(self._build_welcome())
        header = row(self.title, self.switch, None, self.updated, spacing=12)
        bar = row(self.tabs, None)
        self.setLayout(column(header, bar, (self._pages, 1), self.lookalike, margins=PANE_MARGINS))
        self._notes_soon = delayed(self, NOTES_MILLISECONDS, self._load_notes)
        self._files = Probe(self._file_signatures)
        for signal in (self.tabs.currentChanged, self.tabs.tabBarClicked, self.memory.back.clicked):
            signal.connect(self._show_own_files)
        self.memory.back.clicked.connect(self.take_keys)
        app.project_changed.connect(self._show_own_files)
        app.outdated.connect(self._follow_notes)
        app.time_passed.connect(self._show_files)
        app.pulsed.connect(self._look)
        self._show_project()

    @cached_property
    def notes(self) -> "NotesTab":
        from soul.gui.panes.notes_tab import NotesTab

        return self._add_page(NotesTab(self._app))

    @cached_property
    def state_tab(self) -> "StateTab":
        from soul.gui.panes.state_tab import StateTab

        return self._add_page(StateTab(self._app))

    @cached_property
    def history(self) -> "HistoryTab":
        from soul.gui.panes.history_tab import HistoryTab

        return self._add_page(HistoryTab(self._app))

    def take_keys(self) -> None:
        tab = self.tabs.currentIndex()
        if self._pages.currentWidget() is self.memory:
            self.editor.take_keys()
        elif self._app.project is None:
            self._welcome.setFocus()
        elif tab == NOTES and self.notes.list.isVisible():
            self.notes.list.setFocus()
        elif tab == STATE and self.state_tab.body.isEnabled():
            self.state_tab.body.setFocus()
        elif tab == HISTORY and self.history.list.rows:
            self.history.list.setFocus()
        else:
            self.tabs.setFocus()

    def reveal(self, path: Path, line: int) -> None:
        """Open any file in the editor, in its own project if it is one's memory."""
        memory, known = (
            self._app.soul.memory,
            filter(None, [self._app.project, *self._app.projects]),
        )
        if place := memory.project_destination(path, [project.path for project in known]):
            self._app.select_project(place.root)
            self.tabs.setCurrentIndex(ONLY_ME if place.is_personal else TEAM)
            self._show_own_files()
            if not place.is_personal:
                self.memory.open(place)
        else:
            self.memory.host(memory.destination_of(path, memory.projects.root_of(str(path.parent))))
            self._show_project()
        self.editor.go_to_line(line)

    def pick_file(self) -> None:
        if self._app.project:
            self.show_tab(self.tabs, TEAM)
            self.memory.pick_file()

    def open_switcher(self) -> None:

        actions = [
            (tr("Add folder…"), self.add_folder),
            (tr("Project settings…"), self.edit_project),
        ]
        Switcher(self._app, actions if self._app.project else actions[:1], self.switch).show()

    def add_folder(self) -> None:
        pick_folder(self, tr("Add a project"), lambda folder: self._app.add_projects([folder]))

    def edit_project(self, *, new: bool = False) -> None:
        from soul.gui.panes.project_dialog import ProjectDialog

        ProjectDialog(self._app, None if new else self._app.project, self).show()

    def _add_page(self, page: Page) -> Page:
        self._pages.addWidget(page)
        return page

    def _build_welcome(self) -> QWidget:
        note = empty_note(
            tr("Drop a project folder here.\nThose your agents work in appear by themselves.")
        )
        adder = row(None, button(tr("Add folder…"), self.add_folder, "primary"), None)
        return frame(column(None, note, adder, None, spacing=14))

    def _show_own_files(self) -> None:
        self.memory.guest = None
        self._show_project()

    def _mark_guest(self) -> None:
        # A file from elsewhere belongs to no tab, and must not pass for the team's.
        set_tone(self.tabs, "muted" if self.memory.guest else "")

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_behind:
            self._show_project()

    @property
    def _is_covered(self) -> bool:
        # Then it opens no file, for which macOS would stop this thread to ask the person.
        return self.window().isVisible() and not self.isVisible()

    def _show_project(self) -> None:
        self._is_behind = self._is_covered
        if self._is_behind:
            return
        project, tab = self._app.project, self.tabs.currentIndex()
        for widget in (self.switch, self.tabs, self.updated):
            widget.setVisible(project is not None)
        self._mark_guest()
        if self.memory.guest:
            self._pages.setCurrentWidget(self.memory)
            return
        if project is None:
            self._pages.setCurrentWidget(
                self._welcome if self._app.has_listed_projects else self._blank
            )
            return
        self.switch.setText(literal(shortened(project.title, 20)))
        self._load_notes()
        if tab == NOTES:
            self._pages.setCurrentWidget(self.notes)
        elif tab in (STATE, HISTORY):
            page = self.state_tab if tab == STATE else self.history
            page.show_project(project)
            self._pages.setCurrentWidget(page)
        else:
            self._pages.setCurrentWidget(self.memory)
        self._show_files()

    def _follow_notes(self) -> None:
        if self.tabs.currentIndex() == NOTES:
            self._load_notes()
        elif self.isVisible():  # for the tab's count
            self._notes_soon.start()

    def _load_notes(self) -> None:
        if project := self._app.project:
            soul, show = self._app.soul, partial(self._show_notes, project.path)
            # A broken database is reported elsewhere.
            self._app.reads.run(
                self.tabs, lambda: soul.notes.of(project.path), show, lambda _: None
            )

    def _show_notes(self, root: Path, listing: "NoteListing") -> None:
        conflicts = sum(report.state == "conflict" for report in listing.reports)
        self.conflicts.setText(number(conflicts))
        self.conflicts.adjustSize()
        # In the gap after its tab, so that it moves no other.
        self.conflicts.move(self.tabs.tabRect(NOTES).topRight() + QPoint(-23, 6))
        self.conflicts.setVisible(bool(conflicts))
        if self.tabs.currentIndex() == NOTES:
            # Once hidden, the list would pass the keyboard on to the inbox.
            had_keys = (self.notes.list if self.notes.list.isVisible() else self.tabs).hasFocus()
            self.notes.show_notes(listing, root)
            if had_keys:
                self.take_keys()

    def _file_signatures(self) -> object:
        if project := self._app.project:
            files = (project.memory_file, self._app.soul.states.own_file(project.path))
            return [(path, file_signature(path)) for path in files]
        return None

    def _look(self) -> None:
        if self._is_covered:
            return
        if self._files.changed():
            self._show_files()
        if self.tabs.currentIndex() == STATE:
            self.state_tab.follow()

    def _show_files(self) -> None:
        project = self._app.project
        self._is_behind |= self._is_covered
        if project is None or self._is_behind:
            return
        self.memory.show_project(project, private=self.tabs.currentIndex() == ONLY_ME)
        self.updated.setText(tr("Folder missing") if project.missing else "")
        with suppress(OSError, SoulError):
            require_answer(project.path)
            when = self._app.ago(project.memory_file.stat().st_mtime)
            self.updated.setText(tr("Updated {when}", when=when))
