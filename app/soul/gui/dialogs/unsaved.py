"""Asks before quitting with typing that could not be saved."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from soul.gui.documents import Unsaved
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.language import say, tr
from soul.gui.kit.widgets import Handler, button, label


class UnsavedDialog(Dialog):
    def __init__(
        self, unsaved: Sequence[Unsaved], try_again: Handler, quit_anyway: Handler, parent: QWidget
    ) -> None:
        super().__init__(tr("Some typing is not saved"), parent, 560)
        self._text = "\n\n".join(item.text for item in unsaved)
        causes = (label(say(item.cause), wrap=True) for item in unsaved if item.cause)
        stay = button(tr("Keep Soul open"), self.reject, "primary")
        stay.setDefault(True)
        self.arrange(
            *causes,
            buttons=(
                button(tr("Quit anyway"), partial(self._leave_for, quit_anyway), "quiet"),
                None,
                button(tr("Copy text"), self._copy),
                button(tr("Try again"), partial(self._leave_for, try_again)),
                stay,
            ),
            note=tr("Soul tries to keep a draft for next time, but on a full disk it cannot."),
        )
        stay.setFocus()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._text)
        self.banner.tell(tr("Copied. Paste it somewhere before you quit."))

    def _leave_for(self, handler: Handler) -> None:
        self.reject()
        handler()
