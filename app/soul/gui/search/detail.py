"""What stands beside the results: a session, a line among its neighbours, or a note."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from soul.gui.app import App
from soul.gui.editor.preview import render_markdown
from soul.gui.kit import widgets
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import date_and_time, tr
from soul.gui.kit.layouts import CARD_MARGINS, column, frame, row
from soul.gui.kit.widgets import ElidedLabel, Handler, PopupButton
from soul.gui.saving.picker import DestinationPicker
from soul.gui.saving.saver import Saver
from soul.gui.search.results import describe
from soul.gui.search.transcript import MarkedText, TranscriptView
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.text import one_line, shortened
from soul.model.history.history import resume_command
from soul.model.history.search.query import Query
from soul.model.history.turns import StoredTurn
from soul.model.memory.destinations import ABOUT_YOU, Destination, OnlyMe, ProjectMemory
from soul.model.search import FileRow

LONGEST_PLACE = 40


class RememberBox(QFrame):
    """Rewords something that was said, and saves it as a line of memory."""

    closed = Signal()

    def __init__(self, app: App, banner: Banner) -> None:
        super().__init__()
        self.setProperty("role", "wording")
        self._app = app
        self._banner = banner
        self._saver = Saver(app, self, banner.tell)
        self._destination: Destination = ABOUT_YOU
        self._heading: str | None = None
        self.wording = widgets.field(tr("What to remember"))
        self.place = PopupButton(self._pick_place, role="quiet")
        save = widgets.button(tr("Remember"), self._save, "primary")
        buttons = row(save, widgets.button(tr("Cancel"), self.put_away, "quiet"), None, self.place)
        self.setLayout(column(self.wording, buttons, margins=CARD_MARGINS))
        self.wording.returnPressed.connect(self._save)
        self.wording.textEdited.connect(lambda: banner.tell(""))  # it spoke of other words
        self.hide()

    def begin(self, words: str, project: Path | None) -> None:
        known = next((p for p in self._app.projects if p.path == project and not p.missing), None)
        self._aim(
            (OnlyMe if known.only_me else ProjectMemory)(known.path) if known else ABOUT_YOU, None
        )
        self.wording.setText(one_line(words))
        self.show()
        self.wording.setFocus()

    def put_away(self) -> None:
        self._banner.tell("")
        if self.isVisible():
            self.closed.emit()
            self.hide()

    def _pick_place(self) -> None:
        DestinationPicker(self._app, self.place, self._destination, self._aim).show()

    def _aim(self, destination: Destination, heading: str | None) -> None:
        self._destination, self._heading = destination, heading
        self._banner.tell("")
        name = " › ".join(filter(None, (self._app.full_label(destination), heading)))
        self.place.setText(widgets.literal(shortened(name, LONGEST_PLACE)))
        self.wording.setFocus()

    def _undo(self) -> None:
        self._banner.tell("")
        self._app.undo()

    def _save(self) -> None:
        saved = tr("Saved in {place}.", place=self._app.full_label(self._destination))

        def finish(_: bool) -> None:
            self.put_away()
            self._banner.tell(saved, [(tr("Undo"), self._undo)])

        if self.wording.text().strip():
            self._saver.jot(self.wording.text(), self._destination, self._heading, finish)


class SessionReader(QWidget):
    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self.facts = ElidedLabel()
        self.resume = widgets.button(tr("Copy the command to resume"), self._copy_command, "link")
        self.transcript = TranscriptView(app)
        self.banner = Banner()
        self.box = RememberBox(app, self.banner)
        self._keys = ElidedLabel()
        foot = row(
            (self._keys, 1), widgets.button(tr("Remember selection"), self._remember, "link")
        )
        head = row((self.facts, 1), self.resume)
        self.setLayout(column(head, (self.transcript, 1), self.box, self.banner, foot, spacing=6))
        self.transcript.installEventFilter(self)
        self.transcript.moved.connect(self._describe)
        self.box.closed.connect(self.transcript.setFocus)
        for key in ("Return", "Enter"):
            widgets.add_shortcut(self.transcript, key, self._remember, own_focus=True)

    def show_session(self, turns: list[StoredTurn], turn_id: str, query: Query | None) -> None:
        self.banner.tell("")
        self.box.hide()
        if not self.transcript.hasFocus():
            self._keys.setText(tr("Enter moves into the session"))
        self.resume.setVisible(resume_command(turns[0]) is not None)
        self.transcript.show_turns(turns, [turn.id for turn in turns].index(turn_id), query)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._keys.setText(tr("Enter remembers · N next match · T tool calls · O their output"))
        elif event.type() == QEvent.Type.FocusOut:
            self._keys.setText("")
        return False

    @property
    def _turn(self) -> StoredTurn:
        return self.transcript.turns[self.transcript.place]

    def _describe(self) -> None:
        number, total = self.transcript.place + 1, len(self.transcript.turns)
        place = tr("turn {number} of {total}", number=number, total=total)
        when = date_and_time(self._turn.started)
        self.facts.setText(describe(self._app, self._turn, when, place))

    def _copy_command(self) -> None:
        if command := resume_command(self.transcript.turns[0]):
            QGuiApplication.clipboard().setText(command)
            self.banner.tell(tr("Copied: {command}", command=command))

    def _remember(self) -> None:
        """Offer to save the selected words, or else the cursor's paragraph."""
        cursor, project = self.transcript.textCursor(), self._turn.project
        words = cursor.selection().toPlainText() or cursor.block().text()
        self.box.begin(words, Path(project) if project else None)


class Detail(QStackedWidget):
    def __init__(self, app: App, open_line: Handler) -> None:
        super().__init__()
        self._app = app
        self.note = widgets.empty_note()
        self.reader = SessionReader(app)
        self.passage = MarkedText(app, tr("Memory"))
        self._source = ElidedLabel()
        head = row((self._source, 1), widgets.button(tr("Open in the editor"), open_line, "link"))
        self._line_page = frame(column(head, (self.passage, 1), spacing=6))
        for page in (self.note, self.reader, self._line_page):
            self.addWidget(page)

    def tell(self, text: str) -> None:
        self._app.reads.cancel(self)
        self.note.setText(text)
        self.setCurrentWidget(self.note)

    def show_turn(self, turn_id: str, query: Query | None, *, take_focus: bool = False) -> None:
        def show(turns: list[StoredTurn]) -> None:
            if not turns:
                self.tell(tr("That turn is no longer stored."))
                return
            self.reader.show_session(turns, turn_id, query)
            self.setCurrentWidget(self.reader)
            if take_focus:
                self.reader.transcript.setFocus()

        self._app.reads.run(self, partial(self._app.soul.history.catalog.session_of, turn_id), show)

    def show_line(self, line: FileRow, query: Query | None) -> None:
        def show(rendered: str) -> None:
            place = tr("line {number}", number=line.number + 1)
            self._source.setText(f"{place} · {self._app.short_path(line.file)}")
            self.passage.show_marked(rendered, query)
            self.passage.verticalScrollBar().setValue(0)
            self.setCurrentWidget(self._line_page)

        search = self._app.soul.search
        self._app.reads.run(self, lambda: render_markdown(reveal_hidden(search.around(line))), show)
