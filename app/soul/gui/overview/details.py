"""Beside the table: what is wrong in the chosen project, and the lines that projects share."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from soul.gui.app import App
from soul.gui.kit.folders import pick_folder
from soul.gui.kit.language import say, token_count, tr
from soul.gui.kit.layouts import (
    column,
    frame,
    refill,
    row,
    scrolling,
    tab_in_reading_order,
    widgets_in,
)
from soul.gui.kit.widgets import ElidedLabel, button, label, set_tip
from soul.gui.overview.feed import OverviewFeed
from soul.gui.saving.saver import Saver
from soul.gui.statuses import headline_of
from soul.model.base.hidden_text import reveal_hidden
from soul.model.briefing.reports import Fix, Miss
from soul.model.memory.destinations import ABOUT_YOU
from soul.model.overview import Listed, Report, SharedLine
from soul.model.projects.project import Project

NARROWEST, MOST_NAMED = 250, 4


class Details(QFrame):
    left = Signal()  # for the panes
    located = Signal(object)  # the project's new root
    keys_freed = Signal()  # the button that had them is about to go

    def __init__(self, app: App, feed: OverviewFeed) -> None:
        super().__init__()
        self.setProperty("role", "pane")
        self.setMinimumWidth(NARROWEST)
        self._app = app
        self._feed = feed
        self._saver = Saver(app, self)
        self._listed: Listed | None = None
        self._shown_project: object = None
        self._shown_lines: object = None
        self._project, self._lines = column(spacing=8), column(spacing=0)
        self._about_lines = label(role="note", wrap=True)
        title = label(tr("Saved in several projects"), "title", wrap=True)
        shared = column(title, self._about_lines, self._lines, spacing=4)
        area = scrolling(column(self._project, shared, None, spacing=22, margins=(0, 0, 10, 0)))
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(area, margins=(16, 18, 6, 12)))
        feed.compared.connect(self._show_shared)
        self._show_shared()

    def show_project(self, root: Path | None) -> None:
        listed = self._listed = self._feed.projects.get(root) if root else None
        report = self._feed.reports.get(root) if root else None
        shown = listed and (listed.project, listed.is_missing, report)
        if shown != self._shown_project:
            self._shown_project = shown
            self._refill(self._project, self._about(listed, report) if listed else [])

    def open(self) -> None:
        # A project whose folder is missing is looked for instead.
        if self._listed and self._listed.is_missing:
            project = self._listed.project
            title = tr("Where is {name} now?", name=project.title)
            pick_folder(self, title, partial(self._locate, project.path))
        elif self._listed:
            self._app.select_project(self._listed.project.path)
            self.left.emit()

    def _about(self, listed: Listed, report: Report | None) -> list[QWidget]:
        project = listed.project
        name = ElidedLabel(reveal_hidden(project.title), "title")
        where = row(ElidedLabel(self._app.short_path(project.path)), None)
        if report and not report.failure:
            where.addWidget(label(token_count(report.tokens), "note"))
        heading = frame(column(name, where, spacing=2))
        if listed.is_missing:
            advice = tr("If it has moved, say where. Its history and Only me go along.")
            locate = button(tr("Locate…"), self.open, "primary")
            return [heading, self._warning(tr("Folder missing"), advice), frame(row(locate, None))]
        sees = button(tr("Agents"), partial(self._show_agents, project))
        buttons = row(button(tr("Open"), self.open, "primary"), sees, None)
        return [heading, frame(buttons), *(self._findings(report) if report else ())]

    def _findings(self, report: Report) -> list[QWidget]:
        if report.failure:
            return [self._warning(tr("Unreadable"), say(report.failure))]
        if not report.arrivals:
            return [label(tr("No agent is connected"), "note", wrap=True)]
        causes: dict[tuple[str, str], list[tuple[str, Miss]]] = {}
        for arrival in report.arrivals:
            for miss in arrival.causes:
                cause = (say(miss.label), say(miss.reason or miss.message))
                causes.setdefault(cause, []).append((arrival.agent, miss))
        return [
            self._warning(headline_of(dict(missed), missed[0][1]), reason, missed[0][1].fix)
            for (_, reason), missed in causes.items()
        ] or [label(tr("Everything arrives"), "note", wrap=True, tone="good")]

    def _show_agents(self, project: Project) -> None:
        self._app.select_project(project.path)
        self._app.agent_requested.emit("")

    def _warning(self, headline: str, text: str, fix: Fix | None = None) -> QWidget:
        parts = (_wrapping(headline, "caption"), _wrapping(text, "small"))
        lines = column(*parts, spacing=3, margins=(11, 8, 11, 9))
        if fix:
            fixer = button(tr("Fix…"), partial(self._app.fix_requested.emit, fix))
            set_tip(fixer, say(fix.title))
            lines.addLayout(row(fixer, None, margins=(0, 3, 0, 0)))
        card = frame(lines, "banner")
        card.setProperty("tone", "warning")
        return card

    def _locate(self, old: Path, new: Path) -> None:
        locate = partial(self._app.soul.memory.projects.locate, old, new)
        self._app.edit_projects(self, locate, lambda project: self.located.emit(project.path))

    def _show_shared(self) -> None:
        feed = self._feed
        if feed.shared:
            note = tr("Adding one to About You leaves the teams' files as they are.")
        elif feed.remaining or not feed.has_listed:
            note = tr("Comparing…")
        else:
            note = tr("Your projects share no line that About You lacks.")
        self._about_lines.setText(note)
        if feed.shared != self._shown_lines:
            self._shown_lines = feed.shared
            self._refill(self._lines, list(map(self._shared_line, feed.shared)))

    def _shared_line(self, line: SharedLine) -> QWidget:
        names = ", ".join(map(self._app.project_name, line.projects[:MOST_NAMED]))
        if len(line.projects) > MOST_NAMED:
            names = tr("{count} projects: {names}…", count=len(line.projects), names=names)
        add = button(tr("Add to About You"), partial(self._saver.jot, line.text, ABOUT_YOU), "link")
        add.setAccessibleDescription(line.text)
        foot = row((ElidedLabel(names), 1), add)
        return frame(column(_wrapping(line.text), foot, spacing=1, margins=(0, 8, 0, 7)), "ruled")

    def _refill(self, box: QBoxLayout, parts: list[QWidget]) -> None:
        if (focused := self.window().focusWidget()) and any(
            old.isAncestorOf(focused) for old in widgets_in(box)
        ):
            self.keys_freed.emit()
        refill(box, *parts)
        tab_in_reading_order(self)


def _wrapping(text: str, role: str = "") -> QWidget:
    # A long path in it does not make the pane wider.
    widget = label(text, role, wrap=True)
    widget.setMinimumWidth(1)
    return widget
