"""Underlines what is wrong in a document and shades what an agent would not get."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtGui import QFontMetrics, QMouseEvent, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QMenu, QTextEdit, QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.editor.line_tags import LineTags, Tag
from soul.gui.kit.language import counted, say, tr
from soul.gui.kit.layouts import column, frame
from soul.gui.kit.rows import PADDING, Row, RowList
from soul.gui.kit.theme import Theme
from soul.gui.kit.widgets import Handler, add_action, as_tooltip, button, label
from soul.gui.kit.workers import delayed
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.text import shortened
from soul.model.briefing.reports import Cut
from soul.model.memory.checks.problems import Problem

MOST_ROWS_SHOWN, LONGEST_FIX = 5, 24
WIDTH_FOR_ALL_LINKS = 480
BETWEEN_LINKS = " · "
PAUSE_MILLISECONDS = 400
MOST_UNDERLINED, MOST_NOTED = 200, 40


class ProblemList(RowList):
    """A file's problems, a few rows high, each with what can be done about it."""

    fix_clicked = Signal(object)
    compare_clicked = Signal(object)
    dismiss_clicked = Signal(object)  # for a dismissed one, that brings it back

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, tr("Problems"), padding=4)
        self._theme = theme
        self._width = 0

    def show_problems(self, problems: Sequence[Problem], width: int) -> None:
        self._width = width
        rows = [
            Row(
                p,
                f"{p.line}   {say(p.message)}",
                aside=BETWEEN_LINKS.join(self._links(p)),
                tone="accent",
            )
            for p in problems
        ]
        if rows != self.rows:
            self.show_rows(rows, -1)
            for place, problem in enumerate(problems):
                self.item(place).setToolTip(as_tooltip(say(problem.message)))
        self.rows = rows  # equal ones may still have newer fixes
        self.setFixedHeight(min(len(rows), MOST_ROWS_SHOWN) * max(self.sizeHintForRow(0), 0))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = self.indexAt(event.position().toPoint()).row()
        from_right = self.viewport().width() - PADDING - event.position().x()
        width_of = QFontMetrics(self._theme.font("small")).horizontalAdvance
        links = self._links(self.rows[place].value) if place >= 0 else {}
        for title, clicked in reversed(links.items()):
            if from_right <= width_of(title):
                clicked.emit(self.rows[place].value)
                return
            from_right -= width_of(title + BETWEEN_LINKS)
        super().mouseReleaseEvent(event)

    def _links(self, problem: Problem) -> dict[str, SignalInstance]:
        """The links of a problem's row. A narrow list shows only the fix."""
        if problem.is_dismissed:
            return {tr("Bring back"): self.dismiss_clicked}
        links = {}
        if not problem.fix or self._width >= WIDTH_FOR_ALL_LINKS:
            links[tr("Dismiss")] = self.dismiss_clicked
            if problem.other:
                links[tr("Compare")] = self.compare_clicked
        if problem.fix:
            links[shortened(say(problem.fix.title), LONGEST_FIX)] = self.fix_clicked
        return links


class Marks(QWidget):
    """Shows a file's problems at their lines, and lists them below the text on demand."""

    changed = Signal()

    def __init__(self, app: App, edit: BoundEdit, tags: LineTags) -> None:
        super().__init__()
        self._tags = tags
        self._noted: object = None  # what the notes at the lines say
        self.cut: Cut | None = None
        self.problems: list[Problem] = []
        self.dismissed: list[Problem] = []
        self._shows_dismissed = False
        self._app = app
        self._edit = edit
        self._checked: tuple[object, str] = (None, "")  # the document and text they are about
        self.cut_note = label(role="note", wrap=True, tone="warning")
        self.count = button("", self._toggle_list, "link")  # which the footer holds
        self.count.setToolTip(tr("Show or hide the list"))
        self.count.hide()
        self.list = ProblemList(app.theme)
        self._is_listing = False
        rule = frame(column(margins=(0, 0, 0, 1)), "ruled")
        self.setLayout(column(rule, self.cut_note, self.list, spacing=4))
        self.list.chosen.connect(self._go_to)
        self.list.fix_clicked.connect(self._apply_fix)
        self.list.compare_clicked.connect(self._compare)
        self.list.dismiss_clicked.connect(self._dismiss_or_restore)
        self.hide()
        self._pause = delayed(self, PAUSE_MILLISECONDS, self._check)
        edit.followed.connect(self._check_soon)
        edit.typed.connect(self._pause.stop)
        edit.line_changed.connect(self._follow_cursor)
        edit.menu_opening.connect(self._extend_menu)
        for signal in (app.outdated, app.agents_changed, app.time_passed):
            signal.connect(self._check_soon)
        app.theme.changed.connect(self._paint)

    @property
    def current(self) -> Problem | None:
        """The problem that is chosen in the list, or else the one at or after the cursor."""
        if self.list.hasFocus() and self.list.value:
            return self._listed[self.list.currentRow()]
        here = self._edit.textCursor().blockNumber() + 1
        later = (problem for problem in self.problems if problem.line >= here)
        return next(later, None) or next(iter(self.problems), None)

    @property
    def _listed(self) -> list[Problem]:
        return self.problems + (self.dismissed if self._shows_dismissed else [])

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

    def dismiss(self) -> None:
        self._dismiss_or_restore(self.current)

    def toggle_dismissed(self) -> None:
        """List the dismissed problems too, so that they can be brought back."""
        self._shows_dismissed = bool(self.dismissed) and not self._shows_dismissed
        self._is_listing = True
        self._explain()
        if self._shows_dismissed:
            self.list.setCurrentRow(len(self.problems))
            self.list.setFocus()
        elif not self.dismissed:
            self._app.toast(tr("This file has no dismissed problems."))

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

    def _dismiss_or_restore(self, problem: Problem | None) -> None:
        if problem and self._edit.source:
            toggle, project = self._app.soul.checker.toggle, self._edit.destination.project
            self._app.change(partial(toggle, [problem], self._edit.source.path, project))
            self._app.writes.after(self, self._check)

    def _check_soon(self) -> None:
        if self._checked[0] is not self._edit.source:
            self._shows_dismissed = self._is_listing = False
            self._take((self._edit.source, self._edit.text, None, []), is_checked=False)
        self._pause.start()

    def _check(self) -> None:
        source, text, soul = self._edit.source, self._edit.text, self._app.soul
        project = self._edit.destination.project
        if source:
            self._app.reads.run(
                self,
                lambda: (
                    source,
                    text,
                    soul.forecast.cut(source.path, text, project),
                    soul.checker.check(text, source.path, project),
                ),
                self._take,
                lambda _: None,  # the banner says why a file cannot be read
            )

    def _take(
        self, result: tuple[object, str, Cut | None, list[Problem]], *, is_checked: bool = True
    ) -> None:
        if result[:2] == (self._edit.source, self._edit.text):
            self._checked, self.cut = result[:2], result[2]
            self.problems = [problem for problem in result[3] if not problem.is_dismissed]
            self.dismissed = [problem for problem in result[3] if problem.is_dismissed]
            self._shows_dismissed &= bool(self.dismissed)
            self._paint()
            self._explain()
            self.changed.emit()
            if is_checked:
                self._tags.settle("problems")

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
        noted = self.problems[:MOST_NOTED]
        if (shown := (theme.scheme, self._checked, noted)) != self._noted:
            self._noted = shown
            self._tags.show_tags("problems", list(map(self._tag, noted)))

    def _tag(self, problem: Problem) -> Tag:
        actions: list[tuple[str, Handler]] = []
        if problem.fix:
            actions.append(
                (reveal_hidden(say(problem.fix.title)), partial(self._apply_fix, problem))
            )
        if problem.other:
            actions.append((tr("Compare"), partial(self._compare, problem)))
        actions.append((tr("Dismiss"), partial(self._dismiss_or_restore, problem)))
        fact = reveal_hidden(say(problem.message)).rstrip(".。")
        note = self._tags.sentence([fact], actions, "warning")
        return Tag(self._edit.span(problem.line - 1, 0, 0), note=note)

    def _explain(self) -> None:
        count, place = len(self._listed), self.list.currentRow()
        if self.cut:
            note = tr("The shaded text does not arrive. {cause}", cause=self.cut.message)
            self.cut_note.setText(note)
        self.count.setText(counted("{count} problem", "{count} problems", len(self.problems)))
        self.list.show_problems(self._listed, self.width())
        if not self.list.hasFocus():
            self._follow_cursor()
        elif count:
            self.list.setCurrentRow(min(place, count - 1))
        else:
            self._edit.setFocus()
        self.cut_note.setVisible(self.cut is not None)
        self.count.setVisible(bool(self.problems))
        self.list.setVisible(bool(count) and self._is_listing)
        self.setVisible(bool(self.cut or (count and self._is_listing)))

    def _follow_cursor(self) -> None:
        here = (at for at, p in enumerate(self.problems) if p.line == self._edit.line + 1)
        self.list.setCurrentRow(next(here, -1))

    def _extend_menu(self, menu: QMenu) -> None:
        problem = self.current
        if problem and problem.line == self._edit.textCursor().blockNumber() + 1:
            if problem.fix:
                add_action(menu, say(problem.fix.title), self.fix)
            add_action(menu, tr("Dismiss the problem"), self.dismiss)


def _selection(cursor: QTextCursor, style: QTextCharFormat) -> QTextEdit.ExtraSelection:
    selection = QTextEdit.ExtraSelection()
    selection.cursor, selection.format = cursor, style
    return selection
