"""The open file's headings with their tokens, among the files that could be open instead."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.kit.inline import Styled
from soul.gui.kit.language import number, token_count, tr
from soul.gui.kit.picker import Picker
from soul.gui.kit.rows import Row, RowList
from soul.gui.kit.widgets import as_tooltip
from soul.gui.kit.workers import delayed
from soul.model.memory.markdown.sections import Section, section_at

PAUSE_MILLISECONDS = 300
PICKER_WIDTH, DEEPEST_INDENT = 400, 3


class OutlineList(RowList):
    """Lists a file's headings. Each row's value is the heading's line."""

    place_changed = Signal(str)  # the heading over the line in view
    file_chosen = Signal(object)
    line_chosen = Signal(int)

    def __init__(self, app: App, edit: BoundEdit) -> None:
        super().__init__(app.theme, tr("Outline"), padding=5)
        self._app = app
        self._edit = edit
        self._files: Sequence[Row] = ()
        self._open_file: object = None
        self._sections: Sequence[Section] = ()
        self._read: tuple[object, str] = (None, "")  # the document and text they are from
        self._pause = delayed(self, PAUSE_MILLISECONDS, self._read_sections)
        self.chosen.connect(self._go_to)
        edit.followed.connect(self._follow_text)
        edit.typed.connect(self._pause.stop)
        edit.line_changed.connect(self._follow_cursor)
        edit.verticalScrollBar().valueChanged.connect(self._follow_cursor)

    def show_files(self, files: Sequence[Row], open_file: object) -> None:
        self._files, self._open_file = files, open_file
        self._fill()

    def pick(self, under: QWidget | None = None) -> None:
        """Offer its rows in a popup, under a widget or else over the text."""
        self._take(self._edit.sections)
        if not self.rows:
            self._app.toast(tr("This file has no headings."))
            return
        picker = Picker(self._app.theme, under or self._edit, self.rows, self._go_to, tr("Outline"))
        picker.list.select(self.value)
        picker.place(PICKER_WIDTH, None if under else self._edit.mapToGlobal(QPoint()))
        picker.show()

    def _go_to(self, value: object) -> None:
        if isinstance(value, int):
            self.line_chosen.emit(value)
        elif value == self._open_file:
            self.line_chosen.emit(0)
        else:
            self.file_chosen.emit(value)

    def _follow_text(self) -> None:
        if self._read[0] is not self._edit.source:
            self._take(())
            self._read_sections()
        elif self._read[1] != self._edit.text:
            self._pause.start()

    def _read_sections(self) -> None:
        self._read = (self._edit.source, self._edit.text)
        self._app.reads.run(self, partial(self._edit.sections_of, self._edit.text), self._take)

    def _take(self, sections: Sequence[Section]) -> None:
        self._sections = sections
        self._fill()

    def _fill(self) -> None:
        sections, rows = self._sections, []
        # A title over the whole file says no more than the file's name.
        has_title = sum(not section.depth for section in sections) == 1
        listed = sections[has_title:]
        indent = bool(self._files) - has_title
        headings = [_row(s, s.depth + indent, number(s.tokens)) for s in listed]
        for file in self._files:
            is_open = file.value == self._open_file
            rows += [Row(file.value, file.title, is_heading=is_open), *headings * is_open]
        if (rows := rows or headings) != self.rows:
            scroll, costs = self.verticalScrollBar().value(), {s.lines.start: s for s in listed}
            self.show_rows(rows, -1)
            for place, row in enumerate(rows):
                cost = f" · {token_count(costs[row.value].tokens)}" if row.value in costs else ""
                self.item(place).setToolTip(as_tooltip(row.title + cost))
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scroll)
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        section = section_at(self._sections, self._edit.line_in_view)
        wanted = [section.lines.start if section else -1, self._open_file]
        values = [row.value for row in self.rows]
        self.place_changed.emit(_title(section) if section and wanted[0] in values else "")
        self.setCurrentRow(next((values.index(v) for v in wanted if v in values), -1))


def _title(section: Section) -> str:
    return Styled.of(section.title, with_addresses=False).text


def _row(section: Section, depth: int, aside: str) -> Row:
    return Row(section.lines.start, _title(section), aside=aside, indent=min(depth, DEEPEST_INDENT))
