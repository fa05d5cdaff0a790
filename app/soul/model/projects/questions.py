"""Which projects a new clone resembles, and the question that Soul then asks about it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from soul.model.base.locations import Locations
from soul.model.base.messages import Message
from soul.model.base.paths import real_path
from soul.model.base.text import name_in, tag
from soul.model.projects.checkout import read_checkout
from soul.model.projects.clones import Clone, Clones
from soul.model.projects.git import ask_git
from soul.model.projects.repositories import Repository


def first_commit(root: Path) -> str:
    found = ask_git(root, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
    return (found or "").strip()


def lookalikes(clone: Clone, clones: Clones) -> tuple[str, ...]:
    """The keys of other projects' repositories that the clone resembles, the likeliest first."""
    own = clones.keys_in(clones.project_of(clone))
    return tuple(key for key in dict.fromkeys(_resembling(clone, clones)) if key not in own)


def _resembling(clone: Clone, clones: Clones) -> Iterator[str]:
    """Yield look-alikes by a former remote, place, source, commits, age and name."""
    known, others = [*clones.by_path.values()], clones.repositories.values()
    commit = clones.repository(clone.key).first_commit
    yield from clone.left[:1]
    yield from (clones.key_of(c) for c in reversed(known) if c.ousted_from == clone.path)
    checkout = read_checkout(clone.path)
    if checkout and checkout.source and (source := clones.by_path.get(real_path(checkout.source))):
        yield clones.key_of(source)
    related = (other for other in others if commit and other.first_commit == commit)
    yield from (other.key for other in related if not _are_siblings(clone, other, clones))
    if not commit:
        yield from (
            clones.key_of(other) for other in known if other.created_ns == clone.created_ns != 0
        )
    yield from (other.key for other in others if _is_namesake(clone, other, clones))


def _is_namesake(clone: Clone, theirs: Repository, clones: Clones) -> bool:
    """Whether their remotes have one name, or its folder has the name of one that is not here."""
    if clone.remote and theirs.remote:
        return name_in(clone.remote) in map(name_in, (theirs.remote, *theirs.former_remotes))
    is_named_alike = name_in(tag(clone.path.name, "")) == name_in(theirs.key)
    return is_named_alike and not any(other.is_here for other in clones.in_project(theirs.key))


def _are_siblings(clone: Clone, theirs: Repository, clones: Clones) -> bool:
    """Whether both have a remote and commits of their own, as copies of a template come to."""
    other = clones.by_path.get(clones.mains.get(theirs.key, Path()))
    if not (clone.remote and theirs.remote and other and other.is_here):
        return False
    return not (_has_head_of(clone.path, other.path) or _has_head_of(other.path, clone.path))


def _has_head_of(root: Path, other: Path) -> bool:
    head = (ask_git(other, "rev-parse", "HEAD") or "").strip()
    return ask_git(root, "cat-file", "-e", head) is not None


class Folder(NamedTuple):
    path: Path
    is_missing: bool


class JoinQuestion(Struct, frozen=True):
    root: Path
    key: str  # of the project that it resembles
    name: str
    folder: Path | None  # None if only another machine has it
    is_excluded: bool

    def text(self, locations: Locations) -> Message:
        other = self.name if self.folder is None else locations.shorten(self.folder)
        question = Message(
            "{folder} looks like {other}. Soul keeps their Only me and history apart unless you "
            "join them.",
            folder=locations.shorten(self.root),
            other=other,
        )
        if self.is_excluded:
            return Message("{question} The exclusion of one holds for both.", question=question)
        return question


def folders_of(project: str, clones: Clones) -> list[Folder]:
    """Where each of a project's clones is, or was last."""
    own = sorted(clones.in_project(project), key=lambda clone: clone.is_here)
    return sorted(
        Folder(clone.path, not clone.is_here) for clone in {c.id: c for c in own}.values()
    )


def question_about(clone: Clone, clones: Clones) -> JoinQuestion | None:
    """Find what to ask about a clone. None once answered, or the two are one project."""
    projects = [clones.project_with(key) for key in clone.resembles]
    if not projects or clones.project_of(clone) in projects or clone.id in clones.joins.answered:
        return None
    key = projects[0]
    name = clones.repository(key).name or name_in(key)
    is_excluded = not clones.repository(clones.key_of(clone)).watched
    return JoinQuestion(clone.path, key, name, clones.project_mains.get(key), is_excluded)
