"""The task at hand, in two lines above the project's memory."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame

from soul.gui.app import App
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import CARD_MARGINS, column, row
from soul.gui.kit.widgets import ENTER_KEYS, Line, label, set_tone
from soul.gui.statuses import status_of
from soul.model.state.reading import State


class StateStrip(QFrame):
    opened = Signal()

    def __init__(self, app: App) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(tr("State"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._app = app
        self.status = label(role="pill")
        self.task = Line(role="strong")
        self._when = label(role="note")
        self._next = Line()
        top = row(self.status, (self.task, 1), self._when)
        self.setLayout(column(top, self._next, spacing=5, margins=CARD_MARGINS))
        self.hide()

    def show_state(self, state: State) -> None:
        status, tone = status_of(state, self._app.soul.storage.clock())
        self.setVisible(bool(status))
        self.status.setText(status)
        set_tone(self.status, tone)
        first_line = state.notes.strip().partition("\n")[0].lstrip("# ")
        self.task.setText(
            say(state.error.cause) if state.error else state.fields.task or first_line
        )
        self._when.setText(self._app.ago(state.changed_at) if state.exists else "")
        self._next.setText(tr("Next: {steps}", steps=" · ".join(state.fields.next_steps)))
        self._next.setVisible(bool(state.fields.next_steps))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Space):
            self.opened.emit()
        else:
            super().keyPressEvent(event)
