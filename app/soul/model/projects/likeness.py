"""Which repositories a new clone may be. A likeness makes a question, and never a project."""

from collections.abc import Iterator
from pathlib import Path

from soul.model.base.paths import real_path
from soul.model.base.tags import name_in, tag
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
    """By a former remote, the same place, its source, shared commits, a birth and a name."""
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
        yield from (clones.key_of(other) for other in known if other.born == clone.born != 0)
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
