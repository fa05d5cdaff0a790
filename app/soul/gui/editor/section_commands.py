"""Folding sections, and moving them and lines."""

from collections.abc import Iterable

from PySide6.QtGui import QTextBlock

from soul.gui.editor.folding import is_folded, set_hidden, unfold_at
from soul.gui.editor.lists import KEEP
from soul.gui.editor.markdown_edit import MarkdownEdit
from soul.gui.editor.syntax import heading_level
from soul.model.memory.markdown.sections import Section, move_lines, move_section, section_at


def section_headed_by_cursor(edit: MarkdownEdit) -> Section | None:
    cursor = edit.textCursor()
    if cursor.hasSelection() or not heading_level(cursor.block()):
        return None
    section = section_at(edit.sections, cursor.blockNumber())
    return section if section and section.lines.start == cursor.blockNumber() else None


def toggle_fold(edit: MarkdownEdit) -> None:
    if section := section_at(edit.sections, edit.line):
        if is_folded(bearer := _pill_bearer(edit, section)):
            unfold_at(bearer)
        else:
            _fold(edit, [section])


def toggle_all_folds(edit: MarkdownEdit) -> None:
    # A title over the whole file stays open.
    if _folded(edit):
        _unfold_all(edit)
    else:
        sections = edit.sections
        depth = int(sum(not section.depth for section in sections) == 1 < len(sections))
        _fold(edit, [section for section in sections if section.depth == depth])


def move(edit: MarkdownEdit, *, down: bool) -> None:
    """Move the selected lines or the cursor's; on a heading, its whole section."""
    if section := section_headed_by_cursor(edit):
        moved = move_section(edit.text, edit.sections, section, down=down)
    else:
        moved = move_lines(edit.text, edit.selected_lines, down=down)
    if edit.isReadOnly() or not moved.by:
        return
    cursor, document = edit.textCursor(), edit.document()
    first = edit.selected_lines.start
    start = document.findBlockByNumber(first).position()
    anchor, position = cursor.anchor() - start, cursor.position() - start
    folded = {(s.title, len(s.body)) for s in _folded(edit)} if section else set()
    if folded:
        _unfold_all(edit)
    edit.rewrite(moved.text)
    start, end = document.findBlockByNumber(first + moved.by).position(), document.characterCount()
    cursor.setPosition(min(start + anchor, end - 1))
    cursor.setPosition(min(start + position, end - 1), KEEP)
    edit.setTextCursor(cursor)
    if folded:
        _fold(edit, [s for s in edit.sections if (s.title, len(s.body)) in folded])


def _pill_bearer(edit: MarkdownEdit, section: Section) -> QTextBlock:
    return edit.document().findBlockByNumber(section.lines.start)


def _folded(edit: MarkdownEdit) -> list[Section]:
    bearers = ((section, _pill_bearer(edit, section)) for section in edit.sections)
    return [section for section, block in bearers if block.isVisible() and is_folded(block)]


def _fold(edit: MarkdownEdit, sections: Iterable[Section]) -> None:
    for section in sections:
        lines = range(section.lines.start + 1, section.body.stop)  # with a heading's underline
        if edit.textCursor().blockNumber() in lines:
            edit.setTextCursor(edit.span(section.lines.start, 0, 0))
        set_hidden(edit.document(), lines, hidden=True)
    edit.ensureCursorVisible()


def _unfold_all(edit: MarkdownEdit) -> None:
    set_hidden(edit.document(), range(edit.blockCount()), hidden=False)
    edit.ensureCursorVisible()
