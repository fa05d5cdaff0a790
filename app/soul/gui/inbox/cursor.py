"""Where the cursor may stand, and where it goes when its card has gone."""

from collections.abc import Mapping, Sequence

from soul.gui.inbox.rows import GroupHeader, ListItem
from soul.model.inbox.candidate import Candidate


def nearest_stop(entries: Sequence[ListItem], row: int, *, upward: bool = False) -> int:
    """A group's header is no stop. It always has a card below it, and one above unless first."""
    if 0 <= row < len(entries) and isinstance(entries[row], GroupHeader):
        return row - 1 if upward and row else row + 1
    return row


def successor(before: Sequence[ListItem], row: int, rows: Mapping[str, int]) -> int:
    """The new row of the next card that is left, or else of the one before.

    It does not go on past the Maybe header, so that a run of A's never accepts what lies below.
    """
    for neighbours in (before[row:], reversed(before[:row])):
        left = (e for e in neighbours if e.id in rows and not isinstance(e, GroupHeader))
        if isinstance(entry := next(left, None), Candidate):
            return rows[entry.id]
    return 0
