"""What each agent has in front of it in the current project, side by side."""

from functools import partial
from math import ceil
from pathlib import Path

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from soul.gui.app import App
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.diff_view import CodeView
from soul.gui.kit.language import say, token_count, tr
from soul.gui.kit.layouts import Part, column, frame, refill, row, scrolling
from soul.gui.kit.widgets import ElidedLabel, as_tooltip, button, empty_note, label
from soul.gui.statuses import tone_of
from soul.model.agents.instructions import SeenFile
from soul.model.agents.registry import untried_note
from soul.model.base.text import shortened
from soul.model.briefing.reports import DeliveryFault, Visibility
from soul.model.projects.project import Project

COLUMN_WIDTH, LONGEST_NAME = 215, 26
GAP, EDGES = 10, 45  # the edges hold the margins and a scroll bar
FILE_TONES = {"loaded": "good", "on_demand": "good", "ignored": "muted"}


class SeesDialog(Dialog):
    def __init__(self, app: App, parent: QWidget, project: Project | None = None) -> None:
        # Without a project, it follows the current one.
        super().__init__(tr("What the agent sees"), parent, 1220, 640)
        self._app = app
        self._project = project
        self._folder = Path()
        self._where = label(role="empty")
        self._rows = column()
        self._shown_length = 0
        self.arrange(self._where, (scrolling(self._rows), 1))
        for signal in (app.project_changed, app.agents_changed, app.store_changed):
            signal.connect(self._load)
        app.documents.stored.connect(self._load)
        app.documents.save_all()
        app.refresh_agents()
        self._visibilities: list[Visibility] = []
        self._load()

    def _load(self) -> None:
        project, forecast = self._project or self._app.project, self._app.soul.forecast
        if project is None or project.missing:
            self._show_note(tr("Choose a project whose folder exists."))
            return
        self._folder = project.path
        self._where.setText(
            tr("When a session starts in {path}", path=self._app.short_path(project.path))
        )
        agents = [status.agent for status in self._app.agents if status.state != "not_found"]
        self._app.reads.run(
            self, lambda: [forecast.sees(agent, project.path) for agent in agents], self._show
        )

    def _show(self, visibilities: list[Visibility]) -> None:
        if not visibilities:
            self._show_note(tr("No agents found"))
        elif visibilities != self._visibilities:
            self._visibilities = visibilities
            self._lay_out()

    def _show_note(self, text: str) -> None:
        self._visibilities = []
        refill(self._rows, empty_note(text))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._visibilities and self._row_length() != self._shown_length:
            self._lay_out()

    def _row_length(self) -> int:
        """Count the buttons in a row, for as few rows as fit, evenly filled."""
        count, room = len(self._visibilities), self.width() - EDGES
        return ceil(count / ceil(count / max(1, room // (COLUMN_WIDTH + GAP))))

    def _lay_out(self) -> None:
        self._shown_length = self._row_length()
        grid = QGridLayout()
        grid.setSpacing(GAP)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, visibility in enumerate(self._visibilities):
            grid.addWidget(self._column(visibility), *divmod(place, self._shown_length))
            grid.setColumnStretch(place % self._shown_length, 1)
        refill(self._rows, frame(grid))

    def _column(self, visibility: Visibility) -> QWidget:
        files = [self._file(file, visibility) for file in visibility.files]
        untried = untried_note(visibility.status.agent)
        check = visibility.last_session
        basis = tr("Checked against {version}", version=visibility.version)
        if check and not check.differences:
            basis = tr("Its last session's log agrees")
        parts: list[Part] = [
            label(visibility.status.name, "title"),
            label(say(visibility.status.label), "pill", tone=tone_of(visibility.status)),
            *([label(say(untried), "note", wrap=True)] if untried else []),
            _caption(tr("Instruction files")),
            *(files or [label(tr("None"), "note")]),
            _caption(tr("From Soul")),
            *self._prefix(visibility),
            *map(self._problem, visibility.problems),
            None,
            ElidedLabel("" if untried else basis),
        ]
        pane = frame(column(*parts, spacing=6, margins=(12, 12, 12, 10)), "pane")
        pane.setMinimumWidth(COLUMN_WIDTH)
        return pane

    def _file(self, file: SeenFile, visibility: Visibility) -> QWidget:
        statuses = {
            "loaded": tr("Loaded"),
            "on_demand": tr("Loaded when needed"),
            "shadowed": tr("Shadowed"),
            "cut": tr("Cut at line {line}", line=file.cut_line),
            "ignored": tr("Ignored"),
        }
        inside = file.path.is_relative_to(self._folder)
        name = (
            str(file.path.relative_to(self._folder)) if inside else self._app.short_path(file.path)
        )
        name = shortened(name[::-1], LONGEST_NAME)[::-1]  # the end of a path says the most
        reveal = partial(self._app.file_requested.emit, file.path, (file.cut_line or 1) - 1)
        link = button(("↳ " if file.imported_by else "") + name, reveal, "file")
        link.setToolTip(
            as_tooltip("\n".join([str(file.path), *([say(file.reason)] if file.reason else [])]))
        )
        status, tone = statuses[file.status], FILE_TONES.get(file.status, "warning")
        if file.path in visibility.supplied:
            status, tone = tr("Supplied by Soul"), "good"
        differences = visibility.last_session.differences if visibility.last_session else ()
        if any(found.is_lost and found.path == file.path for found in differences):
            status, tone = tr("Missed last time"), "warning"
        facts = row(label(status, "note", tone=tone), None)
        facts.addWidget(label(token_count(file.tokens) if file.tokens else "", "note"))
        return frame(column(link, facts, spacing=0))

    def _prefix(self, visibility: Visibility) -> list[Part]:
        if not visibility.prefix.sections:
            return [label(tr("Nothing"), "note")]
        costs = (
            row(
                (ElidedLabel(say(section.title), ""), 1), label(token_count(section.tokens), "note")
            )
            for section in visibility.prefix.sections
        )
        return [
            *costs,
            button(tr("Show the exact text"), partial(self._show_text, visibility), "file"),
        ]

    def _problem(self, problem: DeliveryFault) -> QWidget:
        tone = "muted" if problem.is_made_up_for else "warning"
        lines = column(
            label(say(problem.message), "note", wrap=True, tone=tone),
            spacing=4,
            margins=(10, 8, 10, 8),
        )
        if problem.fix:
            fixer = button(tr("Fix…"), partial(self._app.fix_requested.emit, problem.fix))
            fixer.setToolTip(as_tooltip(say(problem.fix.title)))
            lines.addLayout(row(fixer, None))
        card = frame(lines, "banner")
        card.setProperty("tone", tone)
        return card

    def _show_text(self, visibility: Visibility) -> None:
        dialog = Dialog(tr("What Soul gives {agent}", agent=visibility.status.name), self, 720, 540)
        text = CodeView(self._app.theme, dialog.windowTitle())
        text.setPlainText(visibility.prefix.text)
        dialog.arrange((text, 1), note=token_count(visibility.prefix.tokens))
        dialog.show()


def _caption(text: str) -> QWidget:
    caption = label(text, "strong")
    caption.setContentsMargins(0, 8, 0, 0)
    return caption
