"""The sandbox's table: what an agent's file tools may do where. It does not contain a shell."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from soul.model.base.git_files import git_folder, main_checkout
from soul.model.base.messages import Message
from soul.model.base.paths import is_file, is_same_place, real_path
from soul.model.projects.project import Project

Action = Literal["read", "write", "edit", "bash"]
Answer = Literal["allow", "ask", "deny"]
Place = Literal["project", "own", "reference", "elsewhere"]

FROM_FREE_TO_STRICT: tuple[Place, ...] = ("project", "own", "reference", "elsewhere")
HOME = r"(?:~|\$HOME|\$\{HOME\}|%USERPROFILE%)(?:[/\\]+|$)"


class Verdict(NamedTuple):
    answer: Answer
    place: Place
    path: Path  # resolved
    reason: Message


class Sandbox:
    """Decides what an agent may do with a path, whether or not the sandbox is switched on.

    `own` is where the agent keeps its plans and its own memory, which must keep working. `working`
    is the folder that the session has in the project. It is never outside it.
    """

    def __init__(
        self, project: Project, home: Path, own: Iterable[Path] = (), working: Path | None = None
    ) -> None:
        self._working = working and real_path(working)
        self._home = home
        self._root = real_path(project.path)
        self._own = [real_path(path) for path in own]
        self._references = [real_path(reference.path) for reference in project.reference_dirs]

    def decide(self, action: Action, path: str, cwd: Path) -> Verdict:
        return self.decide_all(action, [path], cwd)

    def decide_all(self, action: Action, paths: Iterable[str], cwd: Path) -> Verdict:
        """The strictest answer among `paths`, which start at `cwd`. No path means `cwd` itself."""
        placed = [found for path in [*paths] or ["."] for found in self._placed(path, cwd)]
        place, path = max(placed, key=lambda found: FROM_FREE_TO_STRICT.index(found[0]))
        answer, reason = _look_up(action, place, path)
        return Verdict(answer, place, path, reason)

    def _placed(self, written: str, cwd: Path) -> list[tuple[Place, Path]]:
        """Place every reading of a path, since tools differ on `~` and on `link/..`."""
        paths = [cwd / written]
        if home := re.match(HOME, written):
            paths.append(self._home / written[home.end() :])
        try:
            readings = [
                real_path(way) for path in paths for way in (path, Path(os.path.normpath(path)))
            ]
        except (ValueError, OSError, RecursionError):  # a NUL, or an endless chain of links
            return [("elsewhere", paths[-1])]
        return [(self._place(path), path) for path in dict.fromkeys(readings)]

    def _place(self, path: Path) -> Place:
        """Classify a path by the innermost project or reference that it lies in."""
        for folder in (path, *path.parents):
            if place := self._named_place(folder):
                return place
            if (twin := self._in_main_checkout(path, folder)) and (place := self._twin_place(twin)):
                return place
        return "project" if self._working in path.parents else "elsewhere"

    def _twin_place(self, twin: Path) -> Place | None:
        """Classify a path in a worktree, whose references are as read-only as the project's.

        A link in the main checkout says nothing about the worktree's own file of that name.
        """
        unlinked = (folder for folder in (twin, *twin.parents) if real_path(folder) == folder)
        places = [*map(self._named_place, unlinked)]
        return next(filter(None, places)) if "project" in places else None

    def _named_place(self, folder: Path) -> Place | None:
        if is_same_place(folder, self._root):
            return "project"
        if any(is_same_place(folder, reference) for reference in self._references):
            return "reference"
        return "own" if any(is_same_place(folder, own) for own in self._own) else None

    def _in_main_checkout(self, path: Path, folder: Path) -> Path | None:
        if not is_file(folder / ".git"):
            return None
        is_sibling = (git := git_folder(folder)) and git == git_folder(self._root)
        return (self._root if is_sibling else main_checkout(folder)) / path.relative_to(folder)


def _look_up(action: Action, place: Place, path: Path) -> tuple[Answer, Message]:
    if action == "bash":
        return "ask", Message("Shell commands are left to the agent's own approval.")
    if place == "elsewhere":
        return "deny", Message(
            "{path} is outside this project and its reference directories.", path=path
        )
    if place == "reference":
        reason = Message("{path} is in a reference directory, which is read-only.", path=path)
        return "allow" if action == "read" else "deny", reason
    if place == "own":
        return "allow", Message("{path} is one of the agent's own files.", path=path)
    return "allow", Message("{path} is in the project.", path=path)
