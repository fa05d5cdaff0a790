"""What the person has said about which folders are one project, as joins.json holds it.

Nothing else changes when they say it, so taking it out of the file takes all of it back.
"""

from collections.abc import Callable

from msgspec import field

from soul.model.base.records import Record
from soul.model.projects.repositories import Key

JOINS_FILE = "joins.json"


class Join(Record, frozen=True):
    key: Key
    into: Key
    lines: tuple[str, ...] = ()  # checksums of the lines that it brought to the other's Only me


class Joins(Record, frozen=True):
    joined: tuple[Join, ...] = ()
    parted: dict[str, Key] = field(default_factory=dict)  # a clone's id, and its own key
    answered: tuple[str, ...] = ()  # ids of the clones that are not to be asked about again

    def renaming(self, id_for: Callable[[str], str]) -> "Joins":
        """The same with other ids for its clones."""
        parted = {id_for(clone): key for clone, key in self.parted.items()}
        return Joins(self.joined, parted, tuple(map(id_for, self.answered)))

    def merged(self, other: "Joins") -> "Joins":
        """With what `other` says of the projects that this says nothing of."""
        named = {key for join in self.joined for key in (join.key, join.into)}
        return Joins(
            (*self.joined, *(join for join in other.joined if join.key not in named)),
            other.parted | self.parted,
            tuple(dict.fromkeys((*self.answered, *other.answered))),
        )
