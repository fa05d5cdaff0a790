"""Which repository each folder on this machine holds. Asking never writes or starts git.

Two folders are one project only on firm evidence (the same hosted remote, the same git folder, or
the same folder moved), or because the person has joined them.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import chain, count
from pathlib import Path

from msgspec import field
from msgspec.structs import replace

from soul.model.base.git_files import git_folder
from soul.model.base.paths import is_folder, is_same_place
from soul.model.base.records import Record
from soul.model.base.text import first_id, name_in, tag
from soul.model.projects.checkout import Checkout, FolderMark, inode_of, read_checkout, was_cloned
from soul.model.projects.repositories import Joins, Key, Repository, RepositoryList
from soul.model.projects.roots import checkout_around, windows_form
from soul.model.projects.worktrees import repository_of


class Clone(Record, frozen=True, omit_defaults=True):
    """A folder as Soul last saw it. It stays when the folder goes, since logs still name it."""

    path: Path
    key: Key  # of its repository
    id: str = ""  # what the database's rows name it by; it goes along when the folder moves
    is_main: bool = False  # the one of its repository's clones that stands for them all
    is_guest: bool = False  # its repository was known before it, and stays if its remote changes
    is_vacated: bool = False  # its project has moved on, so a folder that appears here is another
    created_ns: int = field(default=0, name="born")
    copied: int = 0
    mark: FolderMark = FolderMark()
    remote: str = ""
    is_bare: bool = False
    worktrees: tuple[Path, ...] = ()  # those outside it, deleted ones too
    ousted_from: Path | None = None  # its real path, until another repository took that over
    ousted_at: float = 0.0
    resembles: tuple[Key, ...] = ()  # repositories that it may be, the likeliest first
    left: tuple[Key, ...] = ()  # those that it shared a remote with, the latest first
    has_lines_to_fetch: bool = False  # from the Only me of the one that it has just left

    @property
    def is_here(self) -> bool:
        return is_folder(self.path) and self.is_held_by(read_checkout(self.path))

    def is_held_by(self, checkout: Checkout | None) -> bool:
        """Whether its folder, which now has `checkout`, still holds this clone."""
        if not self.created_ns:  # a plain folder may gain a repository, but not a ready-made one
            is_brought = checkout and (checkout.copied or was_cloned(checkout.git))
            is_brought = is_brought or (checkout and 0 < checkout.created_ns < self.mark.seen_at)
            return not (self.is_vacated or is_brought)
        if checkout and checkout.created_ns == self.created_ns:
            is_same_copy = self.copied in (0, checkout.copied)
            if is_same_copy or self.mark.inode == inode_of(self.path):  # chmod looks like copying
                return True
        elif (not checkout or checkout.created_ns > self.mark.seen_at) and self.mark.fits(
            self.path
        ):
            return True  # its .git was deleted, and perhaps begun anew
        return checkout is not None and "" != checkout.remote == self.remote


class CloneList(Record, frozen=True):
    """clones.json. It copies the repositories, so an unplugged folder lifts no restriction."""

    clones: tuple[Clone, ...] = ()
    repositories: tuple[Repository, ...] = ()


class Clones:
    """Finds a folder's clone, a clone's repository and a repository's project."""

    def __init__(self, listed: CloneList, synced: RepositoryList, joins: Joins, home: Path) -> None:
        merged = RepositoryList(listed.repositories).merged(synced)
        self.repositories = {repository.key: repository for repository in merged.repositories}
        self.by_path = {clone.path: upgraded(clone) for clone in listed.clones}
        self.joins = joins
        self._home = home
        self._index()

    def _index(self) -> None:
        repositories = self.repositories.values()
        self._renamed = {old: r.key for r in repositories for old in r.former_keys}
        self._joined = {self.renamed(j.key): self.renamed(j.into) for j in self.joins.joined}
        self.by_id: dict[str, Clone] = {}  # at its latest path
        self._ousted = [clone for clone in self.by_path.values() if clone.ousted_from]
        self._by_project: dict[str, list[Clone]] = defaultdict(list)
        self.mains: dict[str, Path] = {}  # by repository
        self.project_mains: dict[str, Path] = {}  # the latest of its repositories' main clones
        for clone in sorted(self.by_path.values(), key=lambda c: (c.is_main, not c.ousted_from)):
            self.by_id[clone.id] = clone
            self.mains[self.key_of(clone)] = self.project_mains[self.project_of(clone)] = clone.path
            self._by_project[self.project_of(clone)].append(clone)

    @property
    def folders(self) -> dict[str, Path]:
        return {one: clone.path for one, clone in self.by_id.items()}

    def renamed(self, key: str) -> str:
        """Today's key of a repository that may have turned out to be another."""
        return key if key in self.repositories else self._renamed.get(key, key)

    def key_of(self, clone: Clone) -> str:
        """The key of its repository, or the one that it got when the person parted it."""
        return self.renamed(self.joins.parted.get(clone.id, clone.key))

    def project_of(self, clone: Clone) -> str:
        """The key of its project, which names the Only me file."""
        return self.project_with(self.key_of(clone))

    def project_with(self, key: str) -> str:
        return self.joined_to(key)[-1]

    def joined_to(self, key: str) -> list[str]:
        """A repository's key, the one that it was joined into, and so on up to its project's."""
        keys = [self.renamed(key)]
        while (into := self._joined.get(keys[-1])) and into not in keys:
            keys.append(into)
        return keys

    def keys_in(self, project: str) -> list[str]:
        """The keys of a project's repositories, its own first."""
        return [project, *(key for key in self._joined if project in self.joined_to(key)[1:])]

    def keys_of(self, clone: Clone) -> tuple[str, ...]:
        """Its project's key, and then every key that the project or the clone has had."""
        keys = (*self.keys_in(self.project_of(clone)), clone.key, *map(self.renamed, clone.left))
        former = (old for key in keys for old in self.repository(key).former_keys)
        return tuple(dict.fromkeys((*keys, *former)))

    def in_project(self, project: str) -> list[Clone]:
        return self._by_project.get(project, [])

    def main_of(self, clone: Clone) -> Path:
        """The folder that stands for the clone's project."""
        return self.project_mains.get(self.project_of(clone), clone.path)

    def repository(self, key: str) -> Repository:
        return self.repositories.get(key) or Repository(key)

    def at(self, root: Path) -> Clone:
        """The clone that a folder holds now, whether or not Soul has seen it there."""
        checkout, known = read_checkout(root), self.by_path.get(root)
        if known and (not is_folder(root) or known.is_held_by(checkout)):
            clone = known
        elif moved := self._before_move(root, checkout):
            clone = replace(moved, path=root, is_main=False, is_vacated=False, ousted_from=None)
        else:
            return self._newcomer(root, checkout, known)
        if checkout and self._has_left(clone, checkout):
            return self._after_leaving(clone, checkout)
        return clone

    def ousted_since(self, root: Path, when: float) -> Clone | None:
        """The clone that a folder held at that moment, if it holds another now."""
        ousted = (c for c in self._ousted if c.ousted_at > when and c.ousted_from == root)
        return min(ousted, key=lambda clone: clone.ousted_at, default=None)

    def whereabouts(self, gone: Path) -> Path | None:
        """Where a folder that no longer exists would be in the clone that it belonged to."""
        worktrees = {tree: clone for clone in self.by_path.values() for tree in clone.worktrees}
        for place in (gone, *gone.parents):
            if is_folder(place):
                break
            clone = worktrees.get(place) or self.by_path.get(place)
            if clone and (clone.created_ns or place == gone):
                return self.present(clone.path) / gone.relative_to(place)
        projects = {path: self.project_of(clone) for path, clone in self.by_path.items()}
        bare = [clone.path for clone in self.by_path.values() if clone.is_bare]
        return repository_of(gone, projects, bare)

    def present(self, root: Path) -> Path:
        """The folder itself, or its project's main one if it is gone."""
        clone = self.by_path.get(root)
        return self.main_of(clone) if clone and not is_folder(root) else root

    def own_key(self, root: Path, checkout: Checkout | None) -> str:
        """A key that no other folder has, on this machine or on another."""
        mark = (
            (checkout.created_ns, checkout.copied)
            if checkout and checkout.created_ns
            else inode_of(root)
        )
        first = tag(root.name, f"{root} {mark}")
        return unused(first, {*self.mains, *self._joined.values(), *self._renamed})

    def _newcomer(self, root: Path, checkout: Checkout | None, known: Clone | None) -> Clone:
        twins = self._twins(root, checkout) if checkout else self._plain_twins(root)
        twin = next(twins, None)
        if twin and known and not known.created_ns and twin.key == known.key:
            return known
        key = self.key_of(twin) if twin else checkout and self._with_remote(checkout.remote)
        clone = Clone(
            root, key or self._new_key(root, checkout), unused(first_id(root), self.by_id)
        )
        return replace(clone, is_guest=twin.is_guest if twin else bool(key))

    def _before_move(self, root: Path, checkout: Checkout | None) -> Clone | None:
        """The clone that this folder was elsewhere. Copies of a template share their birth."""
        if not (checkout and checkout.created_ns):
            inode = inode_of(root)
            plain = (c for c in self.by_path.values() if c.mark.inode == inode and not c.created_ns)
            return next((c for c in plain if c.mark.fits(root) and not c.mark.fits(c.path)), None)
        twins = [
            c
            for c in self.by_path.values()
            if c.created_ns == checkout.created_ns and c.path != root
        ]
        here = {twin.id for twin in twins if twin.is_here}
        gone = [twin for twin in reversed(twins) if twin.id not in here]
        # A move to another disk makes a copy. Only one that has no siblings is surely the same.
        is_alone = len({twin.id for twin in twins}) == 1
        fitting = (t for t in gone if t.copied == checkout.copied or (is_alone and not t.copied))
        return next(fitting, None)

    def _twins(self, root: Path, checkout: Checkout) -> Iterator[Clone]:
        """The clones that share its git folder, as the worktrees of a bare repository do."""
        for clone in self.by_path.values():
            if clone.created_ns and clone.created_ns == checkout.created_ns and clone.path != root:
                git = git_folder(clone.path)
                if git and is_same_place(git, checkout.git) and clone.remote == checkout.remote:
                    yield clone

    def _plain_twins(self, root: Path) -> Iterator[Clone]:
        """Another spelling of a folder, or the same subfolder in another clone."""
        form, name = windows_form(root), root.name.casefold()
        for path, clone in self.by_path.items():
            if form:
                if path != root and form == windows_form(path):
                    yield clone
            elif name == path.name.casefold() and path != root and is_same_place(path, root):
                yield clone
        if top := checkout_around(root, self._home):
            for clone in self.in_project(self.project_of(self.at(top))):
                twin = self.by_path.get(clone.path / root.relative_to(top))
                if twin and not twin.created_ns and twin.path != root:
                    yield twin

    def _with_remote(self, remote: str) -> str | None:
        keys = sorted(key for key, known in self.repositories.items() if known.remote == remote)
        return next((key for key in keys if remote and self._remote_of(key) == remote), None)

    def leads(self, clone: Clone) -> bool:
        """Whether its repository takes on the clone's remote when that changes."""
        is_in_step = self.repository(clone.key).remote in ("", clone.remote)
        return is_in_step and not clone.is_guest and clone.id not in self.joins.parted

    def _remote_of(self, key: str) -> str:
        """A repository's remote, with a change that Soul has yet to store."""
        for clone in self.in_project(self.project_with(key)):
            if clone.key == key and clone.created_ns and self.leads(clone):
                checkout = read_checkout(clone.path)
                if checkout and checkout.remote != clone.remote and clone.is_held_by(checkout):
                    return checkout.remote
        return self.repository(key).remote

    def _has_left(self, clone: Clone, checkout: Checkout) -> bool:
        """Whether it no longer shares the remote that tied it to its repository."""
        if self.leads(clone):
            return False
        if not checkout.remote:
            return bool(clone.remote) and (clone.is_guest or bool(self._remote_of(clone.key)))
        return checkout.remote != self._remote_of(clone.key)

    def _after_leaving(self, clone: Clone, checkout: Checkout) -> Clone:
        parted = self.joins.parted.get(clone.id)
        twin = next((t for t in self._twins(clone.path, checkout) if t.key != clone.key), None)
        key = parted or (twin.key if twin else self._with_remote(checkout.remote))
        return replace(
            clone,
            key=key or self._new_key(clone.path, checkout),
            is_main=clone.is_main and bool(parted),
            is_guest=bool(key) and not parted,
            remote=checkout.remote,
            left=(clone.key, *clone.left),
            has_lines_to_fetch=not parted,
        )

    def _new_key(self, root: Path, checkout: Checkout | None) -> str:
        """Make a key, from the remote if there is one, so that every machine comes to it."""
        remote = checkout.remote if checkout else ""
        is_free = remote and remote not in self.repositories and remote not in self._renamed
        return remote if is_free else self.own_key(root, checkout)


def upgraded(clone: Clone) -> Clone:
    """Upgrade a clone of format 2, which took a local remote for a hosted one."""
    if clone.id:
        return clone
    checkout = read_checkout(clone.path)
    return replace(
        clone,
        id=first_id(clone.path),
        is_guest=not clone.is_main,
        is_vacated=not (clone.is_main or clone.created_ns),
        remote="" if checkout and checkout.source else clone.remote,
    )


def unused(first: str, taken: Container[str]) -> str:
    """This tag, or the next one after it that is not taken."""
    others = (tag(name_in(first), f"{first} {number}") for number in count())
    return next(one for one in chain([first], others) if one not in taken)
