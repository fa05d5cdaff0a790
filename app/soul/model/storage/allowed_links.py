"""Which links Soul follows: the person's own, and those of a project that they have allowed."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from soul.model.base.locations import Locations
from soul.model.base.messages import SoulError
from soul.model.base.mounts import answers
from soul.model.base.paths import real_path
from soul.model.base.records import Record
from soul.model.storage.files.links import ForeignLinkError, Symlink, foreign_links
from soul.model.storage.json_store import JsonStore


class Allowed(Record, frozen=True):
    links: tuple[Symlink, ...] = ()


class AllowedLinks:
    """The links that the person has allowed. Those in `own_folders` need no consent."""

    def __init__(
        self,
        store: JsonStore[Allowed],
        locations: Locations,
        own_folders: Callable[[], Iterable[Path]],
    ) -> None:
        self.path = store.path
        self._store = store
        self._locations = locations
        self._own_folders = own_folders

    def all(self) -> tuple[Symlink, ...]:
        return self._store.get().links

    def refused(self, path: Path) -> Symlink | None:
        """The first link on the way to `path` that waits for the person."""
        for link in foreign_links(path, self._locations) if answers(path) else ():
            if not (self._is_own(path) or self._is_own(link.path) or link in self.all()):
                return link
        return None

    def require(self, path: Path) -> None:
        if link := self.refused(path):
            raise ForeignLinkError(link)

    def allow(self, link: Symlink) -> None:
        """Allow a link, for as long as it leads to this target."""
        self._store.update(lambda now: Allowed((*_without(now, link.path), link)))

    def withdraw(self, path: Path) -> None:
        link = real_path(path.parent) / path.name
        if all(allowed.path != link for allowed in self.all()):
            raise SoulError("{path} is not a link that you have allowed.", path=path)
        self._store.update(lambda now: Allowed(_without(now, link)))

    def _is_own(self, path: Path) -> bool:
        # Agents keep worktrees and plugins in their homes, and those are projects all the same.
        return ".." not in path.parts and any(
            not any(os.path.lexists(at / ".git") for at in path.parents if folder in at.parents)
            for folder in self._own_folders()
            if path.is_relative_to(folder)
        )


def _without(allowed: Allowed, path: Path) -> tuple[Symlink, ...]:
    return tuple(link for link in allowed.links if link.path != path)
