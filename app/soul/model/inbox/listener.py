"""Passes history's news to the inbox, which is only built once there is some."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from soul.model.history.turns import StoredTurn
    from soul.model.inbox.service import Inbox


class InboxListener:
    """Called inside history's transactions."""

    def __init__(self, inbox: Callable[[], "Inbox"]) -> None:
        self._inbox = inbox

    def turns_stored(self, turns: Sequence["StoredTurn"]) -> None:
        self._inbox().collector.collect(turns)

    def turns_removed(self, turn_ids: Sequence[str]) -> None:
        self._inbox().collector.withdraw(turn_ids)

    def forgotten(self, project: str | None) -> None:
        self._inbox().store.remove_project(project)
