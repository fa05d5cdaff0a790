"""Underlines what is wrong in a document and shades what an agent would not get."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QMenu, QTextEdit, QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.kit.language import counted, say, tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.timers import delayed
from soul.gui.kit.widgets import Line, add_action, add_shortcut, button, key_names, label, literal
from soul.model.base.text import shortened
from soul.model.briefing.visibility.report import Cut
from soul.model.memory.checks.problems import Problem

PAUSE_MILLISECONDS = 400
MOST_UNDERLINED = 200
FIX_KEYS, NEXT_KEYS = "Ctrl+.", "F8"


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
        self.count = button("", self.go_to_next, "pill")
        self.count.setToolTip(f"{tr('Next problem')} ({key_names(NEXT_KEYS)})")
        self.message = Line()
        self.fixer = button("", self.fix, "link")
        self.fixer.setToolTip(key_names(FIX_KEYS))
        self.setLayout(
            column(self.cut_note, row(self.count, (self.message, 1), self.fixer), spacing=4)
        )
        self.hide()
        self._pause = delayed(self, PAUSE_MILLISECONDS, self._check)
        edit.followed.connect(self._check_soon)
        edit.cursorPositionChanged.connect(self._explain)
        edit.menu_opening.connect(self._extend_menu)
        for signal in (app.settings_changed, app.agents_changed, app.time_passed):
            signal.connect(self._check_soon)
        app.documents.stored.connect(self._check_soon)
        app.theme.changed.connect(self._paint)
        add_shortcut(edit, FIX_KEYS, self.fix)
        add_shortcut(edit, NEXT_KEYS, self.go_to_next)

    @property
    def current(self) -> Problem | None:
        """The problem on the cursor's line, or else the next one."""
        here = self._edit.textCursor().blockNumber() + 1
        later = (problem for problem in self.problems if problem.line >= here)
        return next(later, None) or next(iter(self.problems), None)

    def go_to_next(self) -> None:
        here = self._edit.textCursor().blockNumber() + 1
        lines = [problem.line for problem in self.problems]
        if lines:
            self._edit.go_to_line(next((line for line in lines if line > here), lines[0]) - 1)

    def fix(self) -> None:
        if (problem := self.current) and problem.fix and self._edit.source:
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
        problem, count = self.current, len(self.problems)
        if self.cut:
            note = tr("The shaded text does not arrive. {cause}", cause=self.cut.message)
            self.cut_note.setText(note)
        if problem:
            self.count.setText(counted("{count} problem", "{count} problems", count))
            self.message.setText(say(problem.message))
            self.fixer.setText(
                literal(shortened(say(problem.fix.title), 24)) if problem.fix else ""
            )
        self.cut_note.setVisible(self.cut is not None)
        self.count.setVisible(problem is not None)
        self.message.setVisible(problem is not None)
        self.fixer.setVisible(bool(problem and problem.fix))
        self.setVisible(bool(self.cut or problem))

    def _extend_menu(self, menu: QMenu) -> None:
        problem = self.current
        if problem and problem.fix and problem.line == self._edit.textCursor().blockNumber() + 1:
            add_action(menu, say(problem.fix.title), self.fix)


def _selection(cursor: QTextCursor, style: QTextCharFormat) -> QTextEdit.ExtraSelection:
    selection = QTextEdit.ExtraSelection()
    selection.cursor, selection.format = cursor, style
    return selection
