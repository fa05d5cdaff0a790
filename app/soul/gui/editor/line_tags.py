"""Keeps small widgets with their lines: a pill after one, and notes below it."""

import html
import json
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, QRect, QRectF, Qt
from PySide6.QtGui import QTextBlock, QTextCursor
from PySide6.QtWidgets import QLabel, QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.editor.folding import blocks_in
from soul.gui.editor.line_layout import LINE_GAP, is_arranged
from soul.gui.kit.banner import Actions
from soul.gui.kit.workers import delayed
from soul.model.base.text import short_id

PILL_GAP, LONGEST_UNBROKEN = 8, 20
SOURCES = ("guards", "problems")
FIRST_PAGE = range(80)  # of lines


@dataclass
class Tag:
    anchor: QTextCursor  # on the line
    pill: QWidget | None = None
    note: QLabel | None = None
    room: int = 0  # the height that it takes below the line

    @property
    def widgets(self) -> list[QWidget]:
        return [widget for widget in (self.pill, self.note) if widget]


class LineTags(QObject):
    """Places the tags of each of `SOURCES`, and owns their widgets.

    Tags are found only after a file is on screen. So that its lines do not move then, the room
    that they took last time is kept free from the start.
    """

    def __init__(self, app: App, edit: BoundEdit) -> None:
        super().__init__(edit)
        self._app = app
        self._edit = edit
        self._tags: dict[str, Sequence[Tag]] = dict.fromkeys(SOURCES, ())
        self._is_following = False
        self._areas: list[QRect] = []  # of the lines on screen that have tags
        self._key = ""  # of the file's rooms, in the window's state
        self._awaited: set[str] = set()
        self._rooms: dict[int, int] = {}  # by the line that they are above
        self._soon = delayed(self, 0, self._place)  # the view asks in the middle of laying out

    def begin(self) -> None:
        """Start on the file that the editor has just been given."""
        self._key = f"rooms/{short_id(str(self._edit.source and self._edit.source.path))}"
        kept = json.loads(str(self._app.window_state.value(self._key, "{}")))
        blocks = blocks_in(self._edit.document(), FIRST_PAGE if kept else range(0))
        self._rooms = {b.blockNumber() + 1: kept[_name(b)] for b in blocks if _name(b) in kept}
        self._awaited = set(SOURCES)
        self._place()

    def settle(self, source: str) -> None:
        """Note that a source has looked at the file."""
        self._awaited.discard(source)
        self._place()

    def show_tags(self, source: str, tags: Sequence[Tag]) -> None:
        for widget in (widget for tag in self._tags[source] for widget in tag.widgets):
            widget.hide()
            widget.deleteLater()
        self._tags[source] = tags
        for widget in (widget for tag in tags for widget in tag.widgets):
            widget.setParent(self._edit.viewport())
        if self._is_following != any(self._tags.values()):  # that signal comes with every key
            self._is_following, signal = not self._is_following, self._edit.updateRequest
            (signal.connect if self._is_following else signal.disconnect)(self._follow_view)
        self._place()

    def sentence(self, facts: Sequence[str], actions: Actions, tone: str) -> QLabel:
        """Make a note of facts and links, which wraps between them if it can."""
        look = f"color: {self._app.theme.colour('accent').name()}; text-decoration: none"
        links = (
            f"<a href='{place}' style='{look}'>{_unbroken(title)}</a>"
            for place, (title, _) in enumerate(actions)
        )
        label = QLabel(" · ".join([*map(_unbroken, facts), *links]), wordWrap=True)
        label.setTextFormat(Qt.TextFormat.RichText)
        label.setProperty("role", "line-note")
        label.setProperty("tone", tone)
        label.linkActivated.connect(lambda place: actions[int(place)][1]())
        return label

    def _follow_view(self, changed: QRect, scrolled: int) -> None:
        reaches_the_end = changed.bottom() >= self._edit.viewport().rect().bottom()
        if scrolled or reaches_the_end or any(map(changed.intersects, self._areas)):
            self._soon.start()

    def _place(self) -> None:
        rooms: dict[int, int] = {}
        self._areas, view = [], self._edit.viewport().rect()
        for tag in (tag for tags in self._tags.values() for tag in tags):
            block = tag.anchor.block()
            below, is_shown = block.blockNumber() + 1, block.isVisible() and is_arranged(block)
            if is_shown:
                area = self._edit.area_of(block)
                tag.room = self._lay_out(tag, block, area, rooms.get(below, 0))
                self._areas += [area.toRect()] * view.intersects(area.toRect())
            if tag.room and block.isVisible():
                rooms[below] = rooms.get(below, 0) + tag.room
            for widget in tag.widgets:
                widget.setVisible(is_shown)
        if self._awaited:
            rooms |= {line: max(room, rooms.get(line, 0)) for line, room in self._rooms.items()}
        elif rooms != self._rooms and self._edit.isVisible():
            self._remember(rooms)
        self._edit.make_room(rooms)

    def _remember(self, rooms: dict[int, int]) -> None:
        self._rooms, find = rooms, self._edit.document().findBlockByNumber
        kept = {_name(find(line - 1)): room for line, room in rooms.items() if line in FIRST_PAGE}
        self._app.window_state.setValue(self._key, json.dumps(kept))

    def _lay_out(self, tag: Tag, block: QTextBlock, area: QRectF, taken: int) -> int:
        """Place a tag's widgets at its line, below those of others. Give the height they need."""
        layout = block.layout()
        last: QRectF = layout.lineAt(layout.lineCount() - 1).naturalTextRect()
        last.translate(area.topLeft())
        left = round(self._edit.text_left(block))
        top = bottom = round(last.bottom()) + LINE_GAP + taken
        if pill := tag.pill:
            pill.adjustSize()
            is_drawn_over = last.height() < LINE_GAP  # as a table's row is
            if last.right() + PILL_GAP + pill.width() <= area.right() and not is_drawn_over:
                pill.move(
                    round(last.right()) + PILL_GAP, round(last.center().y() - pill.height() / 2)
                )
            else:
                pill.move(left, top)
                bottom += pill.height() + LINE_GAP
        if note := tag.note:
            width = round(area.right()) - left
            note.setGeometry(left, bottom - 2, width, note.heightForWidth(width))
            bottom += note.height() + LINE_GAP - 2
        return bottom - top


def _name(block: QTextBlock) -> str:
    return short_id(block.text())


def _unbroken(text: str) -> str:
    # A longer one might not fit a narrow pane.
    return html.escape(text).replace(" ", "&nbsp;" if len(text) <= LONGEST_UNBROKEN else " ")
