"""One past turn in full. Any text selected in it can become a memory."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from soul.gui.app import App
from soul.gui.editor.spacing import line_spacing
from soul.gui.kit.dates import date_and_time
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.language import tr
from soul.gui.kit.layouts import CARD_MARGINS, column, frame
from soul.gui.kit.widgets import PopupButton, button, label
from soul.gui.saving.picker import DestinationPicker
from soul.gui.saving.saver import Saver
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.history.outputs import ToolOutput
from soul.model.history.turns import StoredTurn
from soul.model.memory.destinations import ABOUT_YOU, Destination

LONGEST_OUTPUT = 20_000


class TurnDialog(Dialog):
    def __init__(self, app: App, turn: StoredTurn, parent: QWidget) -> None:
        super().__init__(tr("Turn {number}", number=turn.number), parent, 760, 580)
        self._app = app
        self._turn = turn
        self._project = Path(turn.project) if turn.project else None
        self.text = QTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(self.windowTitle())
        self._saver = Saver(app, self, self.banner.tell)
        self.remember = PopupButton(self._pick_place)
        self.remember.setText(tr("Remember selection"))
        self.remember.setEnabled(False)
        self.output = button(tr("Show tool output"), self._load_output, "quiet")
        place = app.project_name(self._project) if self._project else ""
        facts = [agent_name(turn.agent), place, date_and_time(turn.started)]
        self.arrange(
            label(turn.summary, wrap=True),
            (frame(column(self.text, margins=CARD_MARGINS), "pane"), 1),
            buttons=(self.remember, self.output, None, self.close_button()),
            note=" · ".join(filter(None, facts)),
        )
        self.output.setVisible(bool(turn.tools))
        self.text.copyAvailable.connect(self.remember.setEnabled)
        written = (path.removeprefix(f"{turn.project}{os.sep}") for path in turn.files_written)
        self._add(tr("You"), " ".join(filter(None, (turn.trigger, turn.prompt))))
        self._add(agent_name(turn.agent), "\n\n".join(turn.replies))
        self._add(tr("Files written"), "\n".join(written), code=True)
        self._add(tr("Commands"), "\n".join(turn.commands), code=True)
        self._add(tr("Failures"), "\n".join(turn.failures), code=True)
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def _add(self, heading: str, text: str, *, code: bool = False) -> None:
        if not text:
            return
        theme, cursor = self._app.theme, QTextCursor(self.text.document())
        title, body = QTextCharFormat(), QTextCharFormat()
        title.setFont(theme.font("small", strong=True))
        title.setForeground(theme.colour("accent"))
        body.setFont(theme.code_font() if code else theme.font("editor"))
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.setBlockFormat(line_spacing())
        cursor.insertText(f"{heading}\n", title)
        cursor.insertText(f"{reveal_hidden(text)}\n\n", body)

    def _load_output(self) -> None:
        self.output.setEnabled(False)
        read = partial(self._app.soul.history.tool_output, self._turn.id)
        self._app.reads.run(self, read, self._show_output)

    def _show_output(self, outputs: list[ToolOutput] | None) -> None:
        if outputs is None:
            self.banner.tell(tr("The agent's log is gone, and the tool output with it."))
        elif not outputs:
            self.banner.tell(tr("The log holds no tool output for this turn."))
        for output in outputs or ():
            self._add(output.call, output.text[:LONGEST_OUTPUT], code=True)

    def _pick_place(self) -> None:
        likely = [self._project] if self._project else []
        DestinationPicker(self._app, self.remember, ABOUT_YOU, self._remember, likely=likely).show()

    def _remember(self, destination: Destination, heading: str | None) -> None:
        saved = tr("Saved in {place}.", place=self._app.label(destination))
        text = self.text.textCursor().selectedText()
        self._saver.jot(text, destination, heading, lambda _: self.banner.tell(saved))
