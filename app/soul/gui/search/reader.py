"""A past session: read it, resume it, or remember some of it."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.kit.banner import Banner
from soul.gui.kit.dates import date_and_time
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.widgets import Line, add_shortcut, button
from soul.gui.search.remember import RememberBox
from soul.gui.search.results import describe
from soul.gui.search.transcript import Transcript
from soul.model.history.resuming import resume_command
from soul.model.history.search.query import Query
from soul.model.history.turns import StoredTurn


class Reader(QWidget):
    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self.facts = Line()
        self.resume = button(tr("Copy the command to resume"), self._copy_command, "link")
        self.transcript = Transcript(app)
        self.banner = Banner()
        self.box = RememberBox(app, self.banner)
        self._keys = Line()
        foot = row((self._keys, 1), button(tr("Remember selection"), self._remember, "link"))
        head = row((self.facts, 1), self.resume)
        self.setLayout(column(head, (self.transcript, 1), self.box, self.banner, foot, spacing=6))
        self.transcript.installEventFilter(self)
        self.transcript.moved.connect(self._describe)
        self.box.closed.connect(self.transcript.setFocus)
        for key in ("Return", "Enter"):
            add_shortcut(self.transcript, key, self._remember, own_focus=True)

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
        """The selected words, or else the paragraph that has the cursor."""
        cursor, project = self.transcript.textCursor(), self._turn.project
        words = cursor.selection().toPlainText() or cursor.block().text()
        self.box.begin(words, Path(project) if project else None)
