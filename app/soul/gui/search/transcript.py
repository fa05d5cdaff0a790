"""A whole session to scroll through. Only the turns near the one in view are laid out."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QTextBlock, QTextCursor
from PySide6.QtWidgets import QTextEdit

from soul.gui.app import App
from soul.gui.editor.preview import Preview
from soul.gui.kit.language import tr
from soul.gui.kit.widgets import Handler, add_shortcut, qt_length
from soul.gui.kit.workers import delayed
from soul.gui.search.turn_html import (
    ANCHOR,
    OUTPUT_LINK,
    TOOLS_LINK,
    Tools,
    Unfolded,
    style,
    turn_html,
)
from soul.model.history.history import ToolOutput
from soul.model.history.search.query import Query
from soul.model.history.turns import StoredTurn

MOST_MARKS = 600
# What is laid out on each side of the turns in view.
REACH_TURNS, REACH_TOKENS = 20, 1000
LEAD = 60  # pixels of what came before, above a turn that is gone to


class MarkedText(Preview):
    def __init__(self, app: App, name: str) -> None:
        super().__init__(app)
        self.setAccessibleName(name)
        flags = Qt.TextInteractionFlag  # Tab leaves it, rather than visit every link
        self.setTextInteractionFlags(
            flags.TextSelectableByMouse
            | flags.TextSelectableByKeyboard
            | flags.LinksAccessibleByMouse
        )
        self.marks: list[QTextCursor] = []

    def show_marked(self, rendered: str, query: Query | None) -> None:
        self.show_html(rendered)
        self.marks = list(self._matches(query)) if query else []
        selections = []
        for cursor in self.marks[:MOST_MARKS]:
            selections.append(selection := QTextEdit.ExtraSelection())
            selection.cursor = cursor
            selection.format.setBackground(self._app.theme.colour("selection"))
        self.setExtraSelections(selections)

    def blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _matches(self, query: Query) -> Iterator[QTextCursor]:
        for block in self.blocks():
            text = block.text()
            for start, end in query.ranges_in(text):
                cursor = QTextCursor(block)
                cursor.setPosition(block.position() + qt_length(text[:start]))
                last = block.position() + qt_length(text[:end])
                cursor.setPosition(last, QTextCursor.MoveMode.KeepAnchor)
                yield cursor


class TranscriptView(MarkedText):
    moved = Signal()  # `place` is another turn

    def __init__(self, app: App) -> None:
        super().__init__(app, tr("Session"))
        self.turns: Sequence[StoredTurn] = ()
        self.place = 0  # of the current turn
        self._query: Query | None = None
        self._tools: dict[str, Tools] = {}  # by a turn's id
        self._starts: dict[int, int] = {}  # where in the text each laid-out turn begins, by place
        self._is_drawing = False
        self._output_reader = QObject(self)  # an owner has one read at a time
        self._scrolled = delayed(self, 0, self._follow_scrolling)
        self.verticalScrollBar().actionTriggered.connect(lambda _: self._scrolled.start())
        self.verticalScrollBar().sliderReleased.connect(self._scrolled.start)
        self.cursorPositionChanged.connect(self._scrolled.start)
        self.anchorClicked.connect(self._follow_link)
        commands: dict[str, Handler] = {
            "T": lambda: self._toggle_tools(self.place),
            "O": lambda: self._load_output(self.place),
            "N": partial(self._go_to_match, 1),
            "Shift+N": partial(self._go_to_match, -1),
            "Ctrl+Down": lambda: self.go_to(self.place + 1),
            "Ctrl+Up": lambda: self.go_to(self.place - 1),
            "Ctrl+Home": lambda: self.go_to(0),
            "Ctrl+End": lambda: self.go_to(len(self.turns) - 1),
        }
        for keys, handler in commands.items():
            add_shortcut(self, keys, handler, own_focus=True)

    def show_turns(self, turns: Sequence[StoredTurn], place: int, query: Query | None) -> None:
        self.turns, self._query, self._tools = turns, query, {}
        self.go_to(place)

    def go_to(self, place: int) -> None:
        # A match that is only in its tool calls unfolds them.
        self.place = max(0, min(place, len(self.turns) - 1))
        turn = self.turns[self.place]
        if self._has_match(turn.context) and not self._has_match(turn.prompt, *turn.replies):
            self._tools.setdefault(turn.id, Unfolded.CALLS)
        self._draw(self._reveal)
        self.moved.emit()

    def _has_match(self, *texts: str) -> bool:
        query = self._query
        return bool(query and any(query.first_in(text) is not None for text in texts))

    def _go_to_match(self, step: int) -> None:
        count = len(self.turns)
        onward = ((self.place + step * distance) % count for distance in range(1, count + 1))
        self.go_to(next((p for p in onward if self._has_match(self.turns[p].context)), self.place))

    def _draw(self, position: Callable[[], object] | None = None) -> None:
        """Lay out the turns. Without a `position`, what is in view stays where it is."""
        first, last = (self.place, self.place) if position else self._in_view()
        places = range(self._reach(first, -1), self._reach(last, 1) + 1)
        shown = [(self.turns[p], p, self._tools.get(self.turns[p].id)) for p in places]
        head = style(self._app.theme)

        def show(rendered: str) -> None:
            restore = position or self._hold_view()
            self.show_marked(rendered, self._query)
            self._starts = self._find_starts()
            restore()
            self._scrolled.stop()
            self._is_drawing = False
            if not self.verticalScrollBar().maximum():  # there may be room for more
                self._scrolled.start()

        self._is_drawing = True
        self._app.reads.run(self, lambda: head + "".join(turn_html(*s) for s in shown), show)

    def _in_view(self) -> tuple[int, int]:
        """The first and the last turn in view, the current one included."""
        corners = (QPoint(0, 0), self.viewport().rect().bottomRight())
        places = [self._place_of(self.cursorForPosition(corner).position()) for corner in corners]
        return min(self.place, *places), max(self.place, *places)

    def _reach(self, start: int, step: int) -> int:
        """The furthest place to lay out in that direction."""
        place, tokens = start, 0
        while tokens < REACH_TOKENS and abs(place - start) < REACH_TURNS:
            if not 0 <= place + step < len(self.turns):
                break
            place += step
            tokens += self.turns[place].tokens
        return place

    def _find_starts(self) -> dict[int, int]:
        starts = {}
        for block in self.blocks():
            if not block.text():  # Qt may look for the fragment of an empty block for ever
                continue
            for name in block.begin().fragment().charFormat().anchorNames():
                if name.startswith(ANCHOR):
                    starts[int(name.removeprefix(ANCHOR))] = block.position()
        return starts

    def _reveal(self) -> None:
        """Scroll to the current turn's start, or to its first match if that is lower."""
        start = self._starts[self.place]
        marks = (mark.selectionStart() for mark in self.marks)
        words = self.document().findBlock(start).next().position()
        target = next((at for at in marks if self._place_of(at) == self.place), words)
        self.setTextCursor(self._cursor_at(target))
        is_far = self._height_of(target) - self._height_of(start) > self.height() * 2 // 3
        self._scroll_by(self._height_of(target if is_far else start) - LEAD)

    def _hold_view(self) -> Callable[[], None]:
        """Gives what puts the view and the selection back, once other turns are laid out."""
        place, cursor = self.place, self.textCursor()
        height = self._height_of(self._starts[place])
        offsets = [at - self._starts[place] for at in (cursor.anchor(), cursor.position())]

        def restore() -> None:
            last = self.document().characterCount() - 1
            anchor, end = (max(0, min(self._starts[place] + n, last)) for n in offsets)
            moved = self._cursor_at(anchor)
            moved.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(moved)
            self._scroll_by(self._height_of(self._starts[place]) - height)

        return restore

    def _follow_scrolling(self) -> None:
        if self._is_drawing or not self._starts:
            return
        at = self.textCursor().position()
        if not 0 <= self._height_of(at) < self.viewport().height():
            at = self.cursorForPosition(QPoint(0, LEAD)).position()
        place, bar = self._place_of(at), self.verticalScrollBar()
        if place != self.place:
            self.place = place
            self.moved.emit()
        first, last = self._in_view()
        lacks_earlier = bar.value() < bar.pageStep() and self._reach(first, -1) not in self._starts
        nears_end = bar.value() > bar.maximum() - bar.pageStep()
        lacks_later = nears_end and self._reach(last, 1) not in self._starts
        if (lacks_earlier or lacks_later) and not bar.isSliderDown():
            self._draw()

    def _place_of(self, position: int) -> int:
        begun = (place for place, start in self._starts.items() if start <= position)
        return max(begun, default=min(self._starts))

    def _cursor_at(self, position: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(position)
        return cursor

    def _height_of(self, position: int) -> int:
        """Measure how far below the top of the view a position is."""
        return self.cursorRect(self._cursor_at(position)).top()

    def _scroll_by(self, pixels: int) -> None:
        self.document().documentLayout().documentSize()  # finishes the layout, and so the range
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + pixels)

    def _follow_link(self, link: QUrl) -> None:
        act = {TOOLS_LINK: self._toggle_tools, OUTPUT_LINK: self._load_output}.get(link.scheme())
        if act and link.path() in map(str, self._starts):
            act(int(link.path()))

    def _toggle_tools(self, place: int) -> None:
        is_folded = self._tools.get(self.turns[place].id) is None
        self._show_tools(place, Unfolded.CALLS if is_folded else None)

    def _load_output(self, place: int) -> None:
        turns = self.turns

        def show(outputs: list[ToolOutput] | None) -> None:
            if turns is self.turns:
                self._show_tools(place, Unfolded.LOG_GONE if outputs is None else outputs)

        read = partial(self._app.soul.history.tool_output, turns[place].id)
        self._app.reads.run(self._output_reader, read, show)

    def _show_tools(self, place: int, tools: Tools) -> None:
        self._tools[self.turns[place].id] = tools
        if place in self._starts and not self._is_drawing:
            self.place = place
            self._draw()
            self.moved.emit()
