"""A project's files, for choosing the globs of a scoped rule."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from soul.model.guards.matching import is_among
from soul.model.projects.git import files_in

MOST_FILES = 3000  # that are held against a glob, while the person types
MOST_SUGGESTIONS = 6
DEEPEST = 2


class ProjectFiles:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._names = files_in(root)
        self._usual = Counter(glob for name in self._names for glob in _globs_for(name))

    def suggestions(self, query: str) -> list[str]:
        """List the largest folders and kinds of file that have this text."""
        found = (
            glob for glob, _ in self._usual.most_common() if query.casefold() in glob.casefold()
        )
        return [*found][:MOST_SUGGESTIONS]

    def count(self, globs: Sequence[str]) -> int | None:
        """Count the files that match. None if there are too many to look at."""
        if len(globs) == 1 and globs[0] in self._usual:
            return self._usual[globs[0]]
        if len(self._names) > MOST_FILES:
            return None
        root = self._root
        return sum(is_among(root / name, globs, root, root) for name in self._names)


def _globs_for(name: str) -> list[str]:
    path = PurePosixPath(name)
    folders = [f"{folder}/**" for folder in path.parents[:-1]][-DEEPEST:]
    return [*folders, *([f"**/*{path.suffix}"] if path.suffix else [])]
