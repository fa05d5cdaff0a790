"""The next steps: typed in place, and reordered by dragging or with Alt and the arrow keys."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from soul.gui.kit.language import tr
from soul.gui.kit.layouts import column, row
from soul.gui.kit.widgets import add_shortcut, as_tooltip, button, field

MOST_VISIBLE_STEPS = 5


class StepsList(QWidget):
    """Lists the next steps. A ticked one stays on show, but is no longer among `steps`."""

    edited = Signal()
    ticked = Signal(str, bool)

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
        add_shortcut(self.list, "Space", self._tick, own_focus=True)
        self.setLayout(column(self.list, tools, spacing=4))
        self.new_step.editingFinished.connect(self.add_typed_step)
        self.list.itemChanged.connect(self._take_change)
        self.list.model().rowsMoved.connect(self._report)
        self._fit()

    @property
    def steps(self) -> tuple[str, ...]:
        items = map(self.list.item, range(self.list.count()))
        return tuple(item.text() for item in items if item.text().strip() and not _is_ticked(item))

    def clear(self) -> None:
        self.list.clear()
        self._fit()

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

    def _tick(self) -> None:
        if item := self.list.currentItem():
            item.setCheckState(
                Qt.CheckState.Unchecked if _is_ticked(item) else Qt.CheckState.Checked
            )

    def _remove(self) -> None:
        if self.list.takeItem(self.list.currentRow()):
            self._report()

    def _move(self, direction: int) -> None:
        here = self.list.currentRow()
        if here >= 0 and 0 <= here + direction < self.list.count():
            self.list.insertItem(here + direction, self.list.takeItem(here))
            self.list.setCurrentRow(here + direction)
            self._report()

    def _take_change(self, item: QListWidgetItem) -> None:
        font = item.font()
        if font.strikeOut() == _is_ticked(item):
            self._report()
        else:
            font.setStrikeOut(_is_ticked(item))
            self.ticked.emit(item.text(), _is_ticked(item))
            item.setFont(font)  # which comes back here, to report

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
    item.setCheckState(Qt.CheckState.Unchecked)
    item.setToolTip(as_tooltip(step))
    return item


def _is_ticked(item: QListWidgetItem) -> bool:
    return item.checkState() == Qt.CheckState.Checked
