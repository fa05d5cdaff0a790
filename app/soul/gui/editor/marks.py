"""Underlines what is wrong in a document and shades what an agent would not get."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QMenu, QTextEdit, QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.editor.problem_list import ProblemList
from soul.gui.kit.language import counted, say, tr
from soul.gui.kit.layouts import column, frame, row
from soul.gui.kit.timers import delayed
from soul.gui.kit.widgets import add_action, button, label
from soul.model.briefing.visibility.report import Cut
from soul.model.memory.checks.problems import Problem

PAUSE_MILLISECONDS = 400
MOST_UNDERLINED = 200


class Marks(QWidget):
    """The widget itself is the explanation below the text."""

    changed = Signal()

    def __init__(self, app: App, edit: BoundEdit) -> None:
        super().__init__()
        self.project: Path | None = None
        self.cut: Cut | None = None
        self.problems: list[Problem] = []
        self._app = app
        self._edit = edit
        self._checked: tuple[object, str] = (None, "")  # the document and text they are about
        self.cut_note = label(role="note", wrap=True, tone="warning")
        self.count = button("", self._toggle_list, "pill")
        self.count.setToolTip(tr("Show or hide the list"))
        self.list = ProblemList(app.theme)
        self._is_listing = True
        rule = frame(column(margins=(0, 0, 0, 1)), "ruled")
        self.setLayout(column(rule, self.cut_note, row(self.count, None), self.list, spacing=4))
        self.list.chosen.connect(self._go_to)
        self.list.fix_clicked.connect(self._apply_fix)
        self.list.compare_clicked.connect(self._compare)
        self.hide()
        self._pause = delayed(self, PAUSE_MILLISECONDS, self._check)
        edit.followed.connect(self._check_soon)
        edit.typed.connect(self._pause.stop)
        edit.line_changed.connect(self._follow_cursor)
        edit.menu_opening.connect(self._extend_menu)
        for signal in (app.settings_changed, app.agents_changed, app.time_passed):
            signal.connect(self._check_soon)
        app.documents.stored.connect(self._check_soon)
        app.theme.changed.connect(self._paint)

    @property
    def current(self) -> Problem | None:
        """The one that is chosen in the list; from the text, the cursor's or else the next."""
        if self.list.hasFocus() and self.list.value:
            return self.problems[self.list.currentRow()]
        here = self._edit.textCursor().blockNumber() + 1
        later = (problem for problem in self.problems if problem.line >= here)
        return next(later, None) or next(iter(self.problems), None)

    def go_to_next(self) -> None:
        here = self._edit.textCursor().blockNumber() + 1
        lines = [problem.line for problem in self.problems]
        if lines:
            self._edit.go_to_line(next((line for line in lines if line > here), lines[0]) - 1)

    def enter_list(self) -> None:
        self._is_listing = True
        self._explain()
        if self.problems:
            self.list.select(self.current)
            self.list.setFocus()

    def fix(self) -> None:
        self._apply_fix(self.current)

    def compare(self) -> None:
        self._compare(self.current)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._explain()

    def _go_to(self, problem: Problem) -> None:
        self._edit.go_to_line(problem.line - 1)

    def _compare(self, problem: Problem | None) -> None:
        if problem and problem.other:
            if problem.other.file:
                self._app.file_requested.emit(problem.other.file, problem.other.line - 1)
            else:
                self._edit.go_to_line(problem.other.line - 1)
                self.list.select(problem)  # the way back

    def _toggle_list(self) -> None:
        self._is_listing = not self._is_listing
        self._explain()

    def _apply_fix(self, problem: Problem | None) -> None:
        if problem and problem.fix and self._edit.source:
            edits = {self._edit.source.path: problem.fix.edit}
            change = problem.describe_fix(self._checked[1])
            self._app.change(partial(self._app.soul.memory.change, change, edits))
            self._app.writes.after(self, self._check)

    def _check_soon(self) -> None:
        if self._checked[0] is not self._edit.source:
            self._take((self._edit.source, self._edit.text, None, []))
        self._pause.start()

    def _check(self) -> None:
        source, text, project, soul = (
            self._edit.source,
            self._edit.text,
            self.project,
            self._app.soul,
        )
        if source:
            self._app.reads.run(
                self,
                lambda: (
                    source,
                    text,
                    soul.briefing.forecast.cut(source.path, text, project),
                    soul.checker.check(text, source.path, project),
                ),
                self._take,
                lambda _: None,  # the banner says why a file cannot be read
            )

    def _take(self, result: tuple[object, str, Cut | None, list[Problem]]) -> None:
        if result[:2] == (self._edit.source, self._edit.text):
            self._checked, self.cut, self.problems = result[:2], result[2], result[3]
            self._paint()
            self._explain()
            self.changed.emit()

    def _paint(self) -> None:
        theme, selections = self._app.theme, []
        if self.cut:
            lost = QTextCharFormat()
            lost.setForeground(theme.colour("muted"))
            lost.setBackground(theme.colour("warning_soft"))
            kept = self._checked[1][: self.cut.offset]
            cursor = self._edit.span(kept.count("\n"), len(kept.rpartition("\n")[2]))
            cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
            selections.append(_selection(cursor, lost))
        wrong = QTextCharFormat()
        wrong.setForeground(theme.colour("warning"))
        wrong.setUnderlineColor(theme.colour("warning"))
        wrong.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        for problem in self.problems[:MOST_UNDERLINED]:
            # Hidden characters have no width, so their neighbours carry the line.
            reach = 2 if problem.kind == "hidden-text" else 0
            span = (problem.line - 1, max(problem.start - reach, 0), problem.end + reach)
            selections.append(_selection(self._edit.span(*span), wrong))
        self._edit.setExtraSelections(selections)

    def _explain(self) -> None:
        count, place = len(self.problems), self.list.currentRow()
        if self.cut:
            note = tr("The shaded text does not arrive. {cause}", cause=self.cut.message)
            self.cut_note.setText(note)
        self.count.setText(counted("{count} problem", "{count} problems", count))
        self.list.show_problems(self.problems, self.width())
        if not self.list.hasFocus():
            self._follow_cursor()
        elif count:
            self.list.setCurrentRow(min(place, count - 1))
        else:
            self._edit.setFocus()
        self.cut_note.setVisible(self.cut is not None)
        self.count.setVisible(bool(count))
        self.list.setVisible(bool(count) and self._is_listing)
        self.setVisible(bool(self.cut or count))

    def _follow_cursor(self) -> None:
        here = (at for at, p in enumerate(self.problems) if p.line == self._edit.line + 1)
        self.list.setCurrentRow(next(here, -1))

    def _extend_menu(self, menu: QMenu) -> None:
        problem = self.current
        if problem and problem.fix and problem.line == self._edit.textCursor().blockNumber() + 1:
            add_action(menu, say(problem.fix.title), self.fix)


def _selection(cursor: QTextCursor, style: QTextCharFormat) -> QTextEdit.ExtraSelection:
    selection = QTextEdit.ExtraSelection()
    selection.cursor, selection.format = cursor, style
    return selection
