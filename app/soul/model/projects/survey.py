"""Brings the list of clones up to date with the disk, in memory. The registrar stores it."""

import os
import time
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from soul.model.base.git_files import is_bare
from soul.model.base.paths import is_folder, is_storable
from soul.model.projects.checkout import (
    Checkout,
    cloned_at,
    has_branches,
    name_in,
    read_checkout,
    worktrees,
)
from soul.model.projects.clones import Clone, CloneList, Clones
from soul.model.projects.repositories import RepositoryList
from soul.model.projects.roots import checkout_around

REMEMBERED_WORKTREES = 50


class Survey(Clones):
    def __init__(
        self, listed: CloneList, travelling: RepositoryList, home: Path, now: float
    ) -> None:
        super().__init__(listed, travelling, home)
        self.moves: list[tuple[Path, Path]] = []  # what was filed under one path goes to another
        self.unions: list[tuple[str, str]] = []  # a key that is given up, and the one that stays
        self._now = now

    @property
    def listed(self) -> CloneList:
        return CloneList(tuple(self.by_path.values()), tuple(self.repositories.values()))

    def has_news(self, root: Path) -> bool:
        """Whether `see` would find anything. It starts no git."""
        clone, checkout = self.by_path.get(root), read_checkout(root)
        if clone is None or clone != _as_seen(clone, checkout):
            return True
        if checkout is None:
            return not self._still_holds(clone, None) and self.identify(root, None) != clone.key
        return self._lacks_first_commit(clone.key, checkout) or self._succeeds_main(clone)

    def see(self, root: Path) -> str:
        """Take note of what is at `root`, and give its key."""
        checkout, before = read_checkout(root), self.by_path.get(root)
        top = None if checkout else checkout_around(root, self._home)
        if top and top not in self.by_path:
            self.see(top)  # so that this subfolder is found in its other clones
        key = self.key_of(root)
        if before and before.key != key:
            self._oust(before, checkout)
            before = None
        elif before and checkout and not before.is_main and checkout.remote != before.remote:
            key = self._after_new_remote(before, checkout)
        clone = _as_seen(replace(before, key=key) if before else Clone(root, key), checkout)
        self.by_path[root] = clone
        self.repositories[key] = self.repository(key)
        if key not in self.mains or self._succeeds_main(clone):
            self.make_main(root)
        elif before is None:
            self.moves.append((root, self.mains[key]))
        if checkout:
            self._learn(self.by_path[root], checkout, before or self._before_its_move(clone))
        return key

    def make_main(self, root: Path) -> None:
        clone = self.by_path[root]
        former = self.mains.get(clone.key, root)
        self.mains[clone.key] = root
        self.by_path[root] = replace(clone, is_main=True)
        if former != root:
            self.by_path[former] = replace(self.by_path[former], is_main=False)
            self.moves.append((former, root))
            # Subfolders that an earlier Soul made projects of.
            for inner in [c for c in self.by_path.values() if former in c.path.parents]:
                twin = root / inner.path.relative_to(former)
                if not inner.born and is_folder(twin) and self.see(twin) == inner.key:
                    self.make_main(twin)

    def change(self, key: str, values: Mapping[str, Any]) -> None:
        self.repositories[key] = self.repository(key).changed(values, self._now)

    def unite(self, given_up: str, kept: str) -> None:
        """Two projects turn out to be one."""
        other = self.repositories.pop(given_up)
        both = other.merged(self.repository(kept))
        self.repositories[kept] = replace(both, key=kept, former_keys=(*both.former_keys, given_up))
        self.unions.append((given_up, kept))
        for clone in self.of(given_up):
            self.by_path[clone.path] = replace(clone, key=kept, is_main=False)
        if main := self.mains.pop(given_up, None):
            if kept not in self.mains or self._succeeds_main(self.by_path[main]):
                self.make_main(main)
            else:
                self.moves.append((main, self.mains[kept]))

    def unite_doubles(self, theirs: set[str], new: set[str]) -> None:
        """Two machines may each have given one repository a key.

        `theirs` are the keys that the other side has, and `new` those never seen here before.
        """
        by_remote: dict[str, str] = {}
        for key in sorted(self.repositories, key=lambda key: (key not in theirs, key)):
            remote = self.repositories[key].remote
            if remote and by_remote.setdefault(remote, key) != key:
                self.unite(key, by_remote[remote])
        for key in [key for key in self.mains if key not in theirs] if new else ():
            checkout = read_checkout(self.mains[key])
            if checkout and not checkout.is_hosted:
                double = self.by_first_commit(self.mains[key], checkout, new)
                if double:
                    self.unite(key, double)

    def adopt(self, foreign: CloneList) -> dict[Path, Path]:
        """Take in another machine's list. Gives the path here for each project's path there."""
        theirs = {repository.key for repository in foreign.repositories}
        new = theirs - self.repositories.keys()
        for repository in foreign.repositories:
            # Dated so early that whatever has been chosen here wins.
            dated = replace(repository, changed_at=dict.fromkeys(repository.changed_at, 1.0))
            self.repositories[dated.key] = dated.merged(self.repositories.get(dated.key, dated))
        self.unite_doubles(theirs, new)
        renamed = dict(self.unions)
        mains = (replace(c, key=renamed.get(c.key, c.key)) for c in foreign.clones if c.is_main)
        return {clone.path: self._home_for(clone) for clone in mains}

    def _home_for(self, foreign: Clone) -> Path:
        """Until a clone of it is seen here, the project is listed as missing."""
        key, path, here = foreign.key, foreign.path, self.by_path.get(foreign.path)
        if key not in self.mains:
            is_same = self._still_holds(foreign, read_checkout(path)) or self.key_of(path) == key
            if here and is_same and not (foreign.born and here.born):
                return self.mains[here.key]
            path = path if is_same and not here else self._spare_path(path)
            self.by_path[path], self.mains[key] = replace(foreign, path=path), path
            self.repositories[key] = self.repository(key)
        return self.mains[key]

    def _succeeds_main(self, clone: Clone) -> bool:
        main = self.by_path[self.mains[clone.key]]
        return not clone.is_main and clone.is_here and not main.is_here

    def _before_its_move(self, clone: Clone) -> Clone | None:
        twins = (other for other in self.of(clone.key) if other.path != clone.path)
        return next((twin for twin in twins if twin.born == clone.born and not twin.is_here), None)

    def _oust(self, clone: Clone, newcomer: Checkout | None) -> None:
        """Its project is listed as missing, until it turns up or is located."""
        spare, born = self._spare_path(clone.path), newcomer.born / 1e9 if newcomer else 0.0
        self.by_path[spare] = replace(
            clone, path=spare, is_main=False, ousted_from=clone.path, ousted_at=born
        )
        if clone.is_main:
            others = (c.path for c in self.of(clone.key) if c.path != clone.path and c.is_here)
            self.make_main(next(others, spare))
        del self.by_path[clone.path]

    def _spare_path(self, path: Path) -> Path:
        day = time.strftime("%Y-%m-%d", time.localtime(self._now))
        names = (f"{path.name} ({day}{f' {n}' if n > 1 else ''})" for n in count(1))
        spares = (path.parent / name for name in names)
        return next(p for p in spares if p not in self.by_path and not os.path.lexists(p))

    def _after_new_remote(self, clone: Clone, checkout: Checkout) -> str:
        """A second clone that goes its own way was made from a template. Restrictions stay on."""
        main = self.mains[clone.key]
        is_fork = name_in(checkout.remote) == name_in(clone.remote)
        if not is_fork and self.by_path[main].is_here and self.see(main) == clone.key:
            key = self.identify(clone.path, checkout)
            if key not in self.repositories:
                left = self.repository(clone.key)
                limits = {("watched", False), ("sandbox", True)} & left.settings.items()
                self.change(key, dict(limits))
            return key
        return clone.key

    def _learn(self, clone: Clone, checkout: Checkout, before: Clone | None) -> None:
        key, known = clone.key, self.repository(clone.key)
        is_new = before and clone.is_main and before.remote != checkout.remote
        is_reachable = checkout.source is None or is_folder(checkout.source)
        if checkout.remote and (not known.remote or (is_new and is_reachable)):
            self.change(key, {"remote": checkout.remote})
        if self._lacks_first_commit(key, checkout):
            commit = _first_commit(clone.path, checkout)
            self.repositories[key] = replace(self.repositories[key], first_commit=commit)
        if before is None and clone.is_main and not known.name and clone.is_bare:
            # Its folder is named after a branch.
            git = checkout.git
            name = git.parent.name if git.name.startswith(".") else git.name.removesuffix(".git")
            self.repositories[key] = replace(self.repositories[key], name=name)

    def _lacks_first_commit(self, key: str, checkout: Checkout) -> bool:
        is_needed = not checkout.is_hosted and not self.repository(key).first_commit
        return is_needed and has_branches(checkout.git)


def _as_seen(clone: Clone, checkout: Checkout | None) -> Clone:
    if checkout is None:
        return clone
    trees = (tree for tree in worktrees(checkout.git) if is_storable(str(tree)))
    outside = [tree for tree in trees if not tree.is_relative_to(clone.path)]
    deleted = [tree for tree in clone.worktrees if tree not in outside][-REMEMBERED_WORKTREES:]
    return replace(
        clone,
        born=checkout.born,
        remote=checkout.remote,
        is_bare=is_bare(checkout.git),
        worktrees=(*deleted, *outside),
    )


def _first_commit(root: Path, checkout: Checkout) -> str:
    """Of a clone that has cut its tie, the first of its own: the earlier ones are a template's."""
    from soul.model.projects.git import ask_git  # noqa: PLC0415 - hooks only read

    start = "" if checkout.remote else cloned_at(checkout.git)
    chosen = f"^{start}" if start else "--max-parents=0"
    commits = (ask_git(root, "rev-list", "--first-parent", chosen, "HEAD", "--") or "").split()
    return commits[-1] if commits else ""
