"""What Soul knows of each repository, and which of them the person has joined or parted."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Self

from msgspec import Meta, field
from msgspec.structs import replace

from soul.model.base.records import Record
from soul.model.projects.project import PERSONAL_SETTINGS, Project

JOINS_FILE = "joins.json"
REPOSITORIES_FILE = "repositories.json"
RESTRICTIONS = {"sandbox": True, "watched": False}
# It names a file, and may come from another machine.
Key = Annotated[str, Meta(pattern=r"^\w[\w.-]{0,80}\Z")]


class Join(Record, frozen=True):
    key: Key
    into: Key
    lines: tuple[str, ...] = ()  # checksums of the lines that it brought to the other's Only me


class Joins(Record, frozen=True):
    """The contents of joins.json. An entry changes nothing else, so removing it undoes it."""

    joined: tuple[Join, ...] = ()
    parted: dict[str, Key] = field(default_factory=dict)  # a clone's id, and its own key
    answered: tuple[str, ...] = ()  # ids of the clones that are not to be asked about again

    def renaming(self, id_for: Callable[[str], str]) -> "Joins":
        """Copy it with other ids for its clones."""
        parted = {id_for(clone): key for clone, key in self.parted.items()}
        return Joins(self.joined, parted, tuple(map(id_for, self.answered)))

    def merged(self, other: "Joins") -> "Joins":
        """Add what `other` says of the projects that this says nothing of."""
        named = {key for join in self.joined for key in (join.key, join.into)}
        return Joins(
            (*self.joined, *(join for join in other.joined if join.key not in named)),
            other.parted | self.parted,
            tuple(dict.fromkeys((*self.answered, *other.answered))),
        )


class Repository(Record, frozen=True, omit_defaults=True):
    key: Key  # its Only me file is named after it, so it never changes
    remote: str = ""
    former_remotes: tuple[str, ...] = ()
    former_keys: tuple[str, ...] = ()  # of projects that turned out to be this one
    first_commit: Annotated[str, Meta(pattern=r"^([0-9a-f]{40,64})?\Z")] = ""
    name: str = ""
    sandbox: bool = False
    watched: bool = True
    only_me: bool = False
    excluded_at: float = 0.0  # when it was last excluded
    pauses: tuple[tuple[float, float], ...] = ()  # past exclusions, whose turns stay unread
    changed_at: dict[str, float] = field(default_factory=dict)  # for the remote and each setting

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in PERSONAL_SETTINGS}

    @property
    def restrictions(self) -> dict[str, Any]:
        """The settings that keep something from Soul or from agents."""
        return dict(self.settings.items() & RESTRICTIONS.items())

    @property
    def has_settings(self) -> bool:
        return any(name in self.changed_at for name in PERSONAL_SETTINGS)

    def differences(self, project: Project) -> dict[str, Any]:
        return dict(project.settings.items() - self.settings.items())

    def changed(self, values: Mapping[str, Any], now: float) -> Self:
        """Change settings, dated after their last change even if this clock is behind."""
        times = {name: max(now, self.changed_at.get(name, 0) + 0.001) for name in values}
        values = dict(values)
        if self.watched and values.get("watched") is False:
            values["excluded_at"] = now
        elif values.get("watched") and not self.watched:
            since = self.excluded_at or self.changed_at.get("watched", now)
            values["pauses"] = (*self.pauses, (since, now))
        return self._with(values, self.changed_at | times, ())

    def merged(self, other: "Repository") -> Self:
        """Merge two copies. Of each setting the later change wins, and the other's in a tie."""
        later = {
            name: other.changed_at.get(name, 0)
            for name in ("remote", *PERSONAL_SETTINGS)
            if other.changed_at.get(name, 0) >= self.changed_at.get(name, 0)
        }
        values = {name: getattr(other, name) for name in later}
        values["first_commit"] = other.first_commit or self.first_commit
        values["excluded_at"] = max(self.excluded_at, other.excluded_at)
        values["pauses"] = tuple(sorted({*self.pauses, *other.pauses}))
        values["former_keys"] = tuple(sorted({*self.former_keys, *other.former_keys}))
        times = self.changed_at | {name: at for name, at in later.items() if at}
        return self._with(values, times, (other.remote, *other.former_remotes))

    def _with(
        self, values: Mapping[str, Any], times: dict[str, float], remotes: Iterable[str]
    ) -> Self:
        former = {self.remote, *self.former_remotes, *remotes}
        former -= {"", values.get("remote", self.remote)}
        return replace(self, **values, former_remotes=tuple(sorted(former)), changed_at=times)


class RepositoryList(Record, frozen=True):
    repositories: tuple[Repository, ...] = ()

    def merged(self, other: "RepositoryList") -> "RepositoryList":
        by_key = {repository.key: repository for repository in self.repositories}
        for new in other.repositories:
            by_key[new.key] = by_key[new.key].merged(new) if new.key in by_key else new
        return RepositoryList(tuple(by_key[key] for key in sorted(by_key)))
