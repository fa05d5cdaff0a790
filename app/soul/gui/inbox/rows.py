"""The list model: cards under the headers of their groups, and where the cursor may stand."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt

from soul.gui.inbox.edit_card import as_saving
from soul.gui.kit.language import number, tr
from soul.gui.kit.rows import Index
from soul.model.base.merge import hunks
from soul.model.inbox.candidate import Candidate
from soul.model.inbox.kinds import MemoryEdit, tokens_saved_by
from soul.model.memory.destinations import KINDS, Destination, ProjectMemory


class GroupHeader(Struct, frozen=True):
    title: str
    id: str
    link: str = ""  # which keeps all of its changes


class MaybeHeader(Struct, frozen=True):
    count: int
    is_open: bool
    id: str = "maybe"

    @property
    def title(self) -> str:
        return f"{tr('Maybe')} · {number(self.count)}"


class Identified(Protocol):
    @property
    def id(self) -> str: ...


Subject = TypeVar("Subject", bound=Identified)  # what a card stands for
Header = GroupHeader | MaybeHeader


def grouped(
    candidates: Sequence[Candidate],
    destination_of: Callable[[Candidate], Destination],
    name_of: Callable[[Destination], str],
    current_project: Path | None,
) -> list[Candidate | Header]:
    """Sort cards into one group for each file that is tidied, and one for each project.

    The groups' order does not depend on their cards, so a decision never shuffles them.
    """
    groups: dict[Path | Destination, list[Candidate]] = {}
    tidied: dict[tuple[bool, str, str, str], list[Candidate]] = {}
    for candidate in candidates:
        place = destination_of(candidate)
        if isinstance(edit := candidate.kind, MemoryEdit):
            is_elsewhere = place.project != current_project
            key = (is_elsewhere, name_of(place), place.key, edit.places[0].file)
            tidied.setdefault(key, []).append(candidate)
        else:
            groups.setdefault(place.project or place, []).append(candidate)
    by_place = {
        ProjectMemory(k) if isinstance(k, Path) else k: cards for k, cards in groups.items()
    }
    names = {place: name_of(place) for place in by_place}

    def order(place: Destination) -> tuple[int, bool, str, str]:
        is_elsewhere = place.project != current_project
        return KINDS.index(type(place)), is_elsewhere, names[place].casefold(), place.key

    entries: list[Candidate | Header] = []
    for (is_elsewhere, project, place_key, file), cards in sorted(tidied.items()):
        name = f"{project} › " * is_elsewhere + Path(file).name
        entries += [GroupHeader(_tidy_title(name, cards), f"{place_key}\n{file}"), *cards]
    for place in sorted(by_place, key=order):
        cards = by_place[place]
        entries += [GroupHeader(f"{names[place]} · {number(len(cards))}", place.key), *cards]
    return entries


def _tidy_title(name: str, cards: Sequence[Candidate]) -> str:
    saved = tokens_saved_by([card.kind for card in cards if isinstance(card.kind, MemoryEdit)])
    title = f"{tr('Tidy {file}', file=name)} · {number(len(cards))}"
    return f"{title} · {tr('{saving} tokens', saving=as_saving(saved))}" if saved > 0 else title


class CardModel(QAbstractListModel, Generic[Subject]):
    def __init__(self, spoken: Callable[[Subject], str], parent: QObject) -> None:
        super().__init__(parent)
        self.entries: list[Subject | Header] = []
        self._spoken = spoken

    def show(self, entries: Sequence[Subject | Header]) -> None:
        """Take new rows one stretch at a time, so that selection, scroll and an edit stay."""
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
        return entry.title if isinstance(entry, Header) else self._spoken(entry)


def nearest_stop(entries: Sequence[Identified], row: int, *, upward: bool = False) -> int:
    """Find the nearest row that the cursor may rest on, which a group's header is not."""
    if 0 <= row < len(entries) and isinstance(entries[row], GroupHeader):
        return row - 1 if upward and row else row + 1
    return row


def successor(before: Sequence[Identified], row: int, rows: Mapping[str, int]) -> int:
    """The new row of the next card that is left, or else of the one before.

    It does not go on past the Maybe header, so that a run of A's never accepts what lies below.
    """
    for neighbours in (before[row:], reversed(before[:row])):
        left = (e for e in neighbours if e.id in rows and not isinstance(e, GroupHeader))
        if (entry := next(left, None)) and not isinstance(entry, Header):
            return rows[entry.id]
    return 0
