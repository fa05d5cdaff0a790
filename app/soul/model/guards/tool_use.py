"""One tool call, as a hook is told it: its folders, its commands and its files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from soul.model.agents.hooks import Hooks, Payload, text_of
from soul.model.base import tool_requests
from soul.model.base.messages import SoulError
from soul.model.base.paths import is_folder, real_path
from soul.model.base.tool_requests import FileUse
from soul.model.guards import shell_files
from soul.model.guards.matching import place_of
from soul.model.guards.runs import Run, runs_in
from soul.model.projects.project import Project
from soul.model.projects.projects import Projects
from soul.model.projects.sandbox import Sandbox, Verdict
from soul.model.storage.storage import Storage


class ToolUse:
    """A call that is about to be made. Errors that it can do without are added to `failures`."""

    def __init__(
        self,
        hooks: Hooks,
        storage: Storage,
        projects: Projects,
        payload: Payload,
        failures: list[Exception],
    ) -> None:
        self.hooks = hooks
        self.payload = payload
        self._storage = storage
        self._home = str(storage.locations.home)
        self._projects = projects
        self._failures = failures
        tool, self._arguments = hooks.tool_use(payload)
        self._call = hooks.tool_call(tool, self._arguments)
        is_shell = tool in hooks.spec.shell_tools
        self.command = text_of(self._arguments, "command") if is_shell else ""
        folders = [*map(self._absolute, hooks.working_folders(payload))]
        if is_shell and (named := text_of(self._arguments, *tool_requests.FOLDER_KEYS)):
            folders.insert(0, self._absolute(os.path.expanduser(named), folders[0]))  # noqa: PTH111
        self.cwd, self.session_folder = folders[0], folders[-1]
        # Each with the folder that led to it. The session's own comes before where it has wandered.
        self._around = [pair for folder in reversed(folders) for pair in self._projects_at(folder)]

    @cached_property
    def roots(self) -> list[Path]:
        """The projects that have a say, the session's first."""
        return [*dict.fromkeys(project.path for project, _ in self._around)]

    @cached_property
    def runs(self) -> list[Run]:
        return runs_in(self.command)

    @cached_property
    def files(self) -> list[FileUse]:
        """The files that it reads or writes, also under the names that links give them."""
        found: list[FileUse] = []
        for use in (*self._named, *self.files_of(self.runs)):
            with suppress(ValueError, OSError, RuntimeError):  # a NUL, or an endless chain of links
                meant = tool_requests.files_meant(use.path, str(self.cwd), _resolve)
                found += map(use.at, meant)
        return found

    def files_of(self, runs: Iterable[Run]) -> Iterator[FileUse]:
        return shell_files.on_disk(shell_files.files_used(runs, str(self.cwd), self._home))

    def folder_of(self, run: Run) -> Path | None:
        folder = shell_files.folder_of(run, str(self.cwd), self._home)
        return Path(folder) if folder else None

    def place_of(self, file: Path) -> tuple[Path, Path]:
        """A file's project, and the top of its checkout."""
        if file.parent not in self._places:
            self._places[file.parent] = place_of(file, self._projects, self.roots[0])
        return self._places[file.parent]

    def place_of_run(self, run: Run) -> tuple[Path, Path] | None:
        with suppress(SoulError, ValueError):  # a name that the disk cannot have
            return self.place_of(folder / run.program) if (folder := self.folder_of(run)) else None
        return None

    def ask_sandbox(self) -> Verdict | None:
        hooks, call = self.hooks, self._call
        fenced = next((pair for pair in self._around if pair[0].sandbox), None)
        if call is None or fenced is None:
            return None
        project, folder = fenced
        own = hooks.own_paths(self.payload, project.path)
        if call.access == "read":
            reading = hooks.own_reading(self.payload)
            own += (*reading, *self._links_in(reading))
        sandbox = Sandbox(project, self._storage.locations.home, own, folder)
        references = (reference.path for reference in project.reference_dirs)
        paths = [*(use.path for use in self._named), *hooks.guesses(call, self.cwd, references)]
        return sandbox.decide_all(call.access, dict.fromkeys(paths), self.cwd)

    @cached_property
    def _places(self) -> dict[Path, tuple[Path, Path]]:
        return {}

    @cached_property
    def _named(self) -> list[FileUse]:
        """The files that a file tool or a patch names, however the agent may read the names."""
        if (call := self._call) is None:
            # Some agents take a patch that is given to their shell for a call of their patch tool.
            named = tool_requests.patch_writes(self.command * ("apply_patch" in self.command))
        elif call.access == "read":
            named = [*map(FileUse, call.paths)]
        else:
            named = [tool_requests.tool_write(path, self._arguments) for path in call.paths]
            named += tool_requests.patch_writes(call.patch)
        odd = [use for use in named if not tool_requests.is_plain(use.path)]
        return [*named, *(use.at(path) for use in odd for path in self.hooks.readings(use.path))]

    def _absolute(self, folder: str, start: Path | None = None) -> Path:
        path = Path(start or "", folder.replace("\0", ""))
        try:
            return path.absolute()
        except OSError:  # this process's own folder has been deleted
            return self._storage.locations.folder("PWD", "~") / path

    def _projects_at(self, folder: Path) -> list[tuple[Project, Path]]:
        # A submodule or a vendored repository is a project too, under the outer one's rules.
        try:
            inner = self._projects.around(folder)
            return [(p, folder) for p in (inner, *map(self._projects.get, inner.path.parents))]
        except Exception as error:  # the guards that hold everywhere need no project
            self._failures.append(error)
            return [(Project(folder), folder)]

    def _links_in(self, folders: Iterable[Path]) -> Iterator[Path]:
        # A skill is usually shared by a link. One further down may be a stranger's.
        for folder in filter(is_folder, folders):
            with suppress(OSError):
                links = filter(Path.is_symlink, folder.iterdir())
                yield from (link for link in links if not self._storage.links.refused(link))


def _resolve(path: str) -> str:
    return str(real_path(Path(path)))
