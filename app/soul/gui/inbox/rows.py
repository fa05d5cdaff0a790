"""The list model: cards, and the header of the Maybe group."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from soul.gui.kit.language import say, tr
from soul.model.base.diffs import hunks
from soul.model.inbox.candidate import Candidate


class MaybeHeader(Struct, frozen=True):
    count: int
    is_open: bool
    id: str = "maybe"


ListItem = Candidate | MaybeHeader
Index = QModelIndex | QPersistentModelIndex


class CardModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: list[ListItem] = []

    def show(self, entries: Sequence[ListItem]) -> None:
        """Rows come and go one stretch at a time, so selection, scroll and an edit all stay."""
        changes = hunks([entry.id for entry in self.entries], [entry.id for entry in entries])
        by_id = {entry.id: entry for entry in entries}
        for start, end, added in reversed(changes):
            if start < end:
                self.beginRemoveRows(QModelIndex(), start, end - 1)
                del self.entries[start:end]
                self.endRemoveRows()
            if added:
                self.beginInsertRows(QModelIndex(), start, start + len(added) - 1)
                self.entries[start:start] = [by_id[key] for key in added]
                self.endInsertRows()
        self.entries = list(entries)

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008 - Qt's signature
        return 0 if parent.isValid() else len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        entry = self.entries[index.row()]
        if isinstance(entry, MaybeHeader):
            return f"{tr('Maybe')} {entry.count}"
        return f"{entry.content} {say(entry.reason)}"
