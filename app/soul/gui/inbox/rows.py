"""The list model: cards, under the headers of their groups."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from soul.gui.kit.language import number, say, tr
from soul.model.base.diffs import hunks
from soul.model.inbox.candidate import Candidate
from soul.model.memory.destinations import KINDS, Destination, ProjectMemory


class GroupHeader(Struct, frozen=True):
    name: str
    count: int
    id: str

    @property
    def title(self) -> str:
        return f"{self.name} · {number(self.count)}"


class MaybeHeader(Struct, frozen=True):
    count: int
    is_open: bool
    id: str = "maybe"

    @property
    def title(self) -> str:
        return f"{tr('Maybe')} · {number(self.count)}"


ListItem = Candidate | GroupHeader | MaybeHeader
Index = QModelIndex | QPersistentModelIndex


def grouped(
    candidates: Sequence[Candidate],
    destination_of: Callable[[Candidate], Destination],
    name_of: Callable[[Destination], str],
    current_project: Path | None,
) -> list[ListItem]:
    """One group for each project, so that a card stays put when it goes to another of its files.

    The groups' order does not depend on their cards, so a decision never shuffles them.
    """
    groups: dict[Path | Destination, list[Candidate]] = {}
    for candidate in candidates:
        place = destination_of(candidate)
        groups.setdefault(place.project or place, []).append(candidate)
    by_place = {
        ProjectMemory(k) if isinstance(k, Path) else k: cards for k, cards in groups.items()
    }
    names = {place: name_of(place) for place in by_place}

    def order(place: Destination) -> tuple[int, bool, str, str]:
        is_elsewhere = place.project != current_project
        return KINDS.index(type(place)), is_elsewhere, names[place].casefold(), place.key

    entries: list[ListItem] = []
    for place in sorted(by_place, key=order):
        entries += [GroupHeader(names[place], len(by_place[place]), place.key), *by_place[place]]
    return entries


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
        if not isinstance(entry, Candidate):
            return entry.title
        return f"{entry.content} {say(entry.reason)}"
