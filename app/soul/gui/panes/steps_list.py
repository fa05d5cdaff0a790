"""The next steps: typed in place, and reordered by dragging or with Alt and the arrow keys."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.widgets import add_shortcut, button, field

MOST_VISIBLE_STEPS = 5


class StepsList(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.list = QListWidget()
        self.list.setProperty("role", "field")
        self.list.setAccessibleName(tr("Next steps"))
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.new_step = field(tr("Add a step"))
        tools = row((self.new_step, 1), spacing=2)
        for symbol, name, keys, handler in (
            ("↑", tr("Move up"), "Alt+Up", lambda: self._move(-1)),
            ("↓", tr("Move down"), "Alt+Down", lambda: self._move(1)),
            ("✕", tr("Remove"), "Delete", self._remove),
        ):
            tools.addWidget(tool := button(symbol, handler, "quiet"))
            tool.setAccessibleName(name)
            tool.setToolTip(name)
            add_shortcut(self.list, keys, handler, own_focus=True)
        self.setLayout(column(self.list, tools, spacing=4))
        self.new_step.editingFinished.connect(self.add_typed_step)
        self.list.itemChanged.connect(self._report)
        self.list.model().rowsMoved.connect(self._report)
        self._fit()

    @property
    def steps(self) -> tuple[str, ...]:
        texts = (self.list.item(n).text() for n in range(self.list.count()))
        return tuple(text for text in texts if text.strip())

    def show_steps(self, steps: Sequence[str]) -> None:
        if tuple(steps) != self.steps:
            self.list.clear()
            for step in steps:
                self.list.addItem(_item(step))
            self._fit()

    def add_typed_step(self) -> None:
        if step := self.new_step.text().strip():
            self.list.addItem(_item(step))
            self.list.scrollToBottom()
            self.new_step.clear()
            self._report()

    def _remove(self) -> None:
        if self.list.takeItem(self.list.currentRow()):
            self._report()

    def _move(self, direction: int) -> None:
        here = self.list.currentRow()
        if here >= 0 and 0 <= here + direction < self.list.count():
            self.list.insertItem(here + direction, self.list.takeItem(here))
            self.list.setCurrentRow(here + direction)
            self._report()

    def _report(self) -> None:
        self._fit()
        self.edited.emit()

    def _fit(self) -> None:
        shown = min(self.list.count(), MOST_VISIBLE_STEPS)
        self.list.setVisible(shown > 0)
        self.list.ensurePolished()
        self.list.setFixedHeight(max(self.list.sizeHintForRow(0), 0) * shown + 8)


def _item(step: str) -> QListWidgetItem:
    item = QListWidgetItem(step)
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    return item
