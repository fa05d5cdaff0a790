"""Brings the list of clones up to date with the disk, in memory. The registrar stores it."""

import os
import time
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from soul.model.base.git_files import git_folder, is_bare, main_checkout
from soul.model.base.paths import is_folder, is_storable
from soul.model.base.text import name_in, tag
from soul.model.projects.checkout import Checkout, has_branches, read_checkout, worktrees
from soul.model.projects.clones import Clone, CloneList, Clones, upgraded
from soul.model.projects.project import ProjectList
from soul.model.projects.questions import first_commit, lookalikes
from soul.model.projects.repositories import Joins, RepositoryList
from soul.model.projects.roots import checkout_around, upward_from

REMEMBERED_WORKTREES = 50
NOT_CHOSEN = 0.5  # dates an exclusion that came by likeness, so early that any choice wins


class Survey(Clones):
    def __init__(
        self, listed: CloneList, synced: RepositoryList, joins: Joins, home: Path, now: float
    ) -> None:
        super().__init__(listed, synced, joins, home)
        self.ousted: list[tuple[Path, Path]] = []  # a path that was taken over, and its stand-in
        self.unions: list[tuple[str, str]] = []  # a key that is given up, and the one that stays
        self.doubtful: list[Clone] = []  # new ones that resemble another project
        self.list_changes: list[Callable[[ProjectList], ProjectList]] = []  # for projects.json
        self._now = now

    @property
    def listed(self) -> CloneList:
        return CloneList(tuple(self.by_path.values()), tuple(self.repositories.values()))

    def has_news(self, root: Path) -> bool:
        """Whether `see` would find anything. It starts no git."""
        known, checkout = self.by_path.get(root), read_checkout(root)
        if known is None or known != _as_seen(self.at(root), checkout):
            return True
        if (outer := self._outer(root)) and outer not in self.by_path:
            return True
        return self._lacks_first_commit(known, checkout) or self._succeeds(known)

    def see(self, root: Path, clone_id: str = "") -> Clone:
        """Take note of what is at `root`. A clone that is new gets `clone_id`, if one is given."""
        if (outer := self._outer(root)) and outer not in self.by_path:
            self.see(outer)  # its exclusion covers this folder, and its other clones have it too
        checkout, known, found = read_checkout(root), self.by_path.get(root), self.at(root)
        before = self.by_id.get(found.id)
        if clone_id and not (known or before):
            found = replace(found, id=clone_id)
        if known and known.id != found.id:
            self._oust(known, checkout)
        is_new_repository = found.key not in self.repositories
        self.repositories[found.key] = self.repository(found.key)
        clone = _as_seen(found, checkout)
        if checkout:
            self._learn(found, clone, checkout)
        has_left = before is not None and before.key != clone.key
        if has_left:
            self._carry_restrictions(clone)
        if before and before.path != root:
            self._note_move(before, clone)
        if (is_new_repository or has_left) and is_folder(root):
            clone = replace(clone, resembles=lookalikes(clone, self))
            self.doubtful += [clone] if clone.resembles else []
        self.put(clone)
        if self._succeeds(clone):
            self.make_main(root)
        return self.by_path[root]

    def put(self, clone: Clone) -> None:
        """Store a clone. Its entries under earlier paths stay with the same repository."""
        for earlier in [
            c for c in self.by_path.values() if c.id == clone.id and c.key != clone.key
        ]:
            self.by_path[earlier.path] = replace(earlier, key=clone.key, is_main=False)
        self.by_path[clone.path] = clone
        self._index()

    def make_main(self, root: Path) -> None:
        clone = self.by_path[root]
        former = self.by_path[self.mains[self.key_of(clone)]]
        if former.path != root:
            self.by_path[former.path] = replace(
                former, is_main=False, is_vacated=not former.is_here
            )
        del self.by_path[root]  # of joined repositories' main clones, the last one counts
        self.put(replace(clone, is_main=True, is_vacated=False))
        # Subfolders that an earlier Soul made projects of.
        for inner in [c for c in self.by_path.values() if former.path in c.path.parents]:
            twin = root / inner.path.relative_to(former.path)
            is_twin = twin != inner.path and not inner.created_ns and is_folder(twin)
            if is_twin and self.see(twin).key == inner.key:
                self.make_main(twin)

    def change(self, key: str, values: Mapping[str, Any]) -> None:
        self.repositories[key] = self.repository(key).changed(values, self._now)

    def unite(self, given_up: str, kept: str) -> None:
        """Make one repository of two, for good."""
        other = self.repositories.pop(given_up)
        both = other.merged(self.repository(kept))
        self.repositories[kept] = replace(both, key=kept, former_keys=(*both.former_keys, given_up))
        self.unions.append((given_up, kept))
        is_known_here = kept in self.mains
        for clone in [c for c in self.by_path.values() if c.key == given_up]:
            is_main, is_guest = clone.is_main and not is_known_here, clone.is_guest or is_known_here
            self.by_path[clone.path] = replace(clone, key=kept, is_main=is_main, is_guest=is_guest)
        self._index()
        if clone_here := next(filter(self._succeeds, self.in_project(kept)), None):
            self.make_main(clone_here.path)

    def relocate(self, old: Clone, root: Path) -> None:
        """Make `root` the home of a project whose folder has gone."""
        new = self.see(root)
        if self.project_of(new) != self.project_of(old):
            kept = self.key_of(old)
            self.repositories[kept] = self.repository(kept)
            self.unite(new.key, kept)
            self.change(kept, {"remote": new.remote})
            self.put(replace(self.by_path[root], is_guest=False))
        self.make_main(root)

    def unite_doubles(self, theirs: set[str]) -> None:
        """Unite repositories that have the same remote, keeping the keys in `theirs`."""
        by_remote: dict[str, str] = {}
        for key in sorted(self.repositories, key=lambda key: (key not in theirs, key)):
            remote = self._remote_of(key)
            if remote and by_remote.setdefault(remote, key) != key:
                self.unite(key, by_remote[remote])

    def spread_exclusions(self) -> None:
        """Exclude what resembles an excluded project, until the person says what it is."""
        for clone in self.by_path.values():
            for key in clone.resembles if clone.id not in self.joins.answered else ():
                pair = [self.repository(self.key_of(clone)), self.repository(self.renamed(key))]
                for one, other in (pair, reversed(pair)):
                    is_chosen = one.changed_at.get("watched") != NOT_CHOSEN
                    if is_chosen and not one.watched and self._exclude_unless_chosen(other.key):
                        self.doubtful.append(clone)

    def restore(self, clone_id: str, path: Path) -> None:
        """Take in a clone that only the database knows of, as after clones.json was deleted."""
        key = self.see(path, clone_id).key
        if clone_id not in self.by_id:
            self.put(Clone(self._spare_path(path), key, clone_id, is_guest=True))

    def adopt(self, foreign: CloneList) -> dict[str, Clone]:
        """Take in another machine's list. Give the clone here for each id there."""
        for repository in foreign.repositories:
            # Dated so early that whatever has been chosen here wins.
            dated = replace(repository, changed_at=dict.fromkeys(repository.changed_at, 1.0))
            if self.renamed(dated.key) == dated.key:
                ours = self.repositories.get(dated.key, dated)
                self.repositories[dated.key] = dated.merged(ours)
        self.unite_doubles({repository.key for repository in foreign.repositories})
        mains_first = sorted(foreign.clones, key=lambda clone: not clone.is_main)
        return {clone.id: self._adopted(clone) for clone in map(upgraded, mains_first)}

    def _adopted(self, foreign: Clone) -> Clone:
        """The clone that stands for a foreign one. Without a folder here, it counts as missing."""
        key, path = self.renamed(foreign.key), foreign.path
        ids = (foreign.id, tag(name_in(foreign.id), f"{foreign.id} {foreign.key}"))
        known = (self.by_id[one] for one in ids if one in self.by_id)
        if same := next((c for c in known if c.key == key or c.id == ids[1]), None):
            return same
        self.repositories[key] = self.repository(key)
        if path in self.by_path or is_folder(path):
            here = self.see(path)
            if here.key != key and here.created_ns == foreign.created_ns and key not in self.mains:
                self.unite(here.key, key)  # the export was made of this very folder
            if self.by_path[path].key == key or not (foreign.created_ns and here.created_ns):
                return self.by_path[path]
            path = self._spare_path(path)
        is_first = key not in self.mains
        clone = Clone(path, key, ids[foreign.id in self.by_id], is_main=is_first, is_guest=True)
        self.put(
            replace(
                clone, created_ns=foreign.created_ns, copied=foreign.copied, remote=foreign.remote
            )
        )
        if is_first:
            self._ask_again(self.repository(key).first_commit)
        return self.by_path[path]

    def _ask_again(self, commit: str) -> None:
        """Look for what the clones with this first commit resemble."""
        for clone in [*self.by_path.values()] if commit else ():
            if self.repository(clone.key).first_commit == commit and clone.is_here:
                self.put(replace(clone, resembles=lookalikes(clone, self)))
                self.doubtful.append(clone)

    def _outer(self, root: Path) -> Path | None:
        """The other repository that a folder lies in."""
        is_inside = root.is_absolute() and not self._home.is_relative_to(root.parent)
        outer = checkout_around(root.parent, self._home) if is_inside else None
        is_another = outer and git_folder(outer) != git_folder(root)
        return main_checkout(outer) if outer and is_another else None

    def _succeeds(self, clone: Clone) -> bool:
        """Whether it should become its project's main clone."""
        main = self.by_path[self.main_of(clone)]
        if main.path == clone.path:
            return not clone.is_main
        return clone.is_here and not main.is_here

    def _oust(self, clone: Clone, newcomer: Checkout | None) -> None:
        """Set a clone aside whose folder now holds another. Its project is listed as missing."""
        spare = self._spare_path(clone.path)
        since = max(newcomer.created_ns, newcomer.copied) / 1e9 if newcomer else self._now
        del self.by_path[clone.path]
        self.put(replace(clone, path=spare, ousted_from=clone.path, ousted_at=since))
        self.ousted.append((clone.path, spare))
        if heir := next(filter(self._succeeds, self.in_project(self.project_of(clone))), None):
            self.make_main(heir.path)

    def _spare_path(self, path: Path) -> Path:
        """A path that nothing has, by which a project with no folder can be listed and located."""
        day = time.strftime("%Y-%m-%d", time.localtime(self._now))
        names = (f"{path.name} ({day}{f' {n}' if n > 1 else ''})" for n in count(1))
        spares = (path.parent / name for name in names)
        return next(p for p in spares if p not in self.by_path and not os.path.lexists(p))

    def _note_move(self, before: Clone, clone: Clone) -> None:
        """Free the old place, and keep the exclusion of any project that it lay in."""
        if before.mark.fits(clone.path) and not before.mark.fits(before.path):
            self.by_path[before.path] = replace(before, is_vacated=True)
        outer = filter(None, map(self.by_path.get, upward_from(before.path, self._home)[1:]))
        if any(not self.repository(self.key_of(one)).watched for one in outer):
            self._exclude_unless_chosen(clone.key)

    def _exclude_unless_chosen(self, key: str) -> bool:
        """Exclude a repository, unless the person has said whether to read it. True if it did."""
        known = self.repository(key)
        if "watched" in known.changed_at:
            return False
        excluded = known.changed({"watched": False}, self._now)
        times = excluded.changed_at | {"watched": NOT_CHOSEN}
        self.repositories[key] = replace(excluded, changed_at=times)
        return True

    def _carry_restrictions(self, clone: Clone) -> None:
        if restrictions := self.repository(clone.left[0]).restrictions:
            self.change(clone.key, restrictions)

    def _learn(self, before: Clone, clone: Clone, checkout: Checkout) -> None:
        """Take the remote, first commit and name of a repository from one of its clones."""
        key, known = clone.key, self.repository(clone.key)
        is_news = clone.remote != before.remote or (clone.remote and not known.remote)
        if is_news and clone.remote != known.remote and self.leads(before):
            self.change(key, {"remote": clone.remote})
        if clone.created_ns != before.created_ns and self.leads(
            before
        ):  # it may have been begun anew
            self.repositories[key] = replace(self.repositories[key], first_commit="")
        if self._lacks_first_commit(clone, checkout):
            commit = first_commit(clone.path)
            self.repositories[key] = replace(self.repositories[key], first_commit=commit)
        if key not in self.mains and not known.name and clone.is_bare:
            # Its folder is named after a branch.
            git = checkout.git
            name = git.parent.name if git.name.startswith(".") else git.name.removesuffix(".git")
            self.repositories[key] = replace(self.repositories[key], name=name)

    def _lacks_first_commit(self, clone: Clone, checkout: Checkout | None) -> bool:
        is_unknown = not self.repository(clone.key).first_commit
        return is_unknown and checkout is not None and has_branches(checkout.git)


def _as_seen(clone: Clone, checkout: Checkout | None) -> Clone:
    clone = replace(clone, mark=clone.mark.renewed(clone.path))
    if checkout is None:
        return clone
    trees = (tree for tree in worktrees(checkout.git) if is_storable(str(tree)))
    outside = [tree for tree in trees if not tree.is_relative_to(clone.path)]
    deleted = [tree for tree in clone.worktrees if tree not in outside][-REMEMBERED_WORKTREES:]
    return replace(
        clone,
        created_ns=checkout.created_ns,
        copied=checkout.copied,
        remote=checkout.remote,
        is_bare=is_bare(checkout.git),
        worktrees=(*deleted, *outside),
    )
