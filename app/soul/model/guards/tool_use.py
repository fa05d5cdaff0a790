"""Holds one tool call against the sandbox and the guards."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from soul.model.agents.hooks import FOLDER_KEYS, GUARD_MARK, Hooks, Payload, text_of
from soul.model.base.paths import is_folder, real_path
from soul.model.base.tool_requests import files_meant, is_plain, patch_paths
from soul.model.guards.matching import holds_in, place_of, stops_command, stops_write
from soul.model.guards.store import Guard, GuardFile, Stops
from soul.model.projects.project import Project
from soul.model.projects.projects import Projects
from soul.model.projects.sandbox import Sandbox, Verdict
from soul.model.storage.storage import Storage

# The first two are read by a model, and the last by the person.
REFUSAL = (
    "{guard} refused this, because it breaks {rule} Follow the rule, and do not work around it."
)
ASK_FIRST = (
    "{guard} refused this, because it falls under {rule} Stop and ask the user. If they agree, "
    "they can do it themselves or remove the guard in Soul. Do not work around it."
)
QUESTION = "{guard} asks because of your rule: “{rule}”"


class ToolUse:
    """Judges one tool call by the sandbox and the guards. Errors are added to `failures`."""

    def __init__(
        self,
        hooks: Hooks,
        storage: Storage,
        projects: Projects,
        guards: GuardFile,
        payload: Payload,
        failures: list[Exception],
    ) -> None:
        self._hooks = hooks
        self._storage = storage
        self._projects = projects
        self._guards = guards
        self._payload = payload
        self._failures = failures
        self._tool, arguments = hooks.tool_use(payload)
        self._call = hooks.tool_call(self._tool, arguments)
        self._is_shell = self._tool in hooks.spec.shell_tools
        self._command = text_of(arguments, "command") if self._is_shell else ""
        folders = [*map(self._absolute, hooks.working_folders(payload))]
        if self._is_shell and (named := text_of(arguments, *FOLDER_KEYS)):
            folders.insert(0, self._absolute(os.path.expanduser(named), folders[0]))  # noqa: PTH111
        self._cwd = folders[0]
        # Each with the folder that led to it. The session's own comes before where it has wandered.
        self._around = [pair for folder in reversed(folders) for pair in self._projects_at(folder)]

    def answer(self) -> Payload | None:
        """Refuse, ask, or allow a reference. None leaves it to the agent's own approval."""
        verdict = None
        try:
            verdict = self._ask_sandbox()
        except Exception as error:  # the guards still have their say
            self._failures.append(error)
        if verdict and verdict.answer == "deny":
            return self._hooks.deny(f"Soul's sandbox refused this: {verdict.reason}")
        if guard := next(self._guards_against(), None):
            Stops(self._storage).note(guard)
            return self._step_in(guard)
        if verdict and verdict.place == "reference":
            return self._hooks.allow(str(verdict.reason))
        return None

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

    def _ask_sandbox(self) -> Verdict | None:
        hooks, call = self._hooks, self._call
        fenced = next((pair for pair in self._around if pair[0].sandbox), None)
        if call is None or fenced is None:
            return None
        project, folder = fenced
        own = hooks.own_paths(self._payload, project.path)
        if call.access == "read":
            reading = hooks.own_reading(self._payload)
            own += (*reading, *self._links_in(reading))
        sandbox = Sandbox(project, self._storage.locations.home, own, folder)
        references = (reference.path for reference in project.reference_dirs)
        paths = [*self._named_paths(), *hooks.guesses(call, self._cwd, references)]
        return sandbox.decide_all(call.access, dict.fromkeys(paths), self._cwd)

    def _links_in(self, folders: Iterable[Path]) -> Iterator[Path]:
        # A skill is usually shared by a link. One further down may be a stranger's.
        for folder in filter(is_folder, folders):
            with suppress(OSError):
                links = filter(Path.is_symlink, folder.iterdir())
                yield from (link for link in links if not self._storage.links.refused(link))

    def _named_paths(self) -> list[str]:
        # Some agents take a patch that is given to their shell for a call of their patch tool.
        if self._call:
            named = [*self._call.paths, *patch_paths(self._call.patch)]
        else:
            named = patch_paths(self._command) if "apply_patch" in self._command else []
        odd = (path for path in named if not is_plain(path))
        return [*named, *(reading for path in odd for reading in self._hooks.readings(path))]

    @cached_property
    def _roots(self) -> list[Path]:
        return [*dict.fromkeys(project.path for project, _ in self._around)]

    def _guards_against(self) -> Iterator[Guard]:
        """Yield the guards that this call meets, those that refuse before those that ask.

        A command is the business of the session's project, and a write that of the file's.
        """
        guards = sorted(self._guards.all(), key=lambda guard: guard.ask)
        home, command = self._storage.locations.home, self._command
        writes = self._is_shell or (self._call and self._call.access != "read")
        files = self._written_files() if writes and any(guard.write for guard in guards) else {}
        for guard in guards:
            if guard.command and stops_command(guard, command):
                yield from self._if_on(guard, self._roots)
            for file, (root, top) in files.items() if guard.write else ():
                if stops_write(guard, file, top, home):
                    yield from self._if_on(guard, [root, *root.parents])

    def _written_files(self) -> dict[Path, tuple[Path, Path]]:
        """Find the files that it writes, each with its project and its checkout's top."""
        files: dict[Path, tuple[Path, Path]] = {}
        for name in self._named_paths():
            with suppress(ValueError, OSError, RuntimeError):  # a NUL, or an endless chain of links
                meant = files_meant(name, str(self._cwd), lambda path: str(real_path(Path(path))))
                for file in map(Path, meant):
                    files[file] = place_of(file, self._projects, self._roots[0])
        return files

    def _if_on(self, guard: Guard, roots: list[Path]) -> Iterator[Guard]:
        """Yield a guard that has matched as it now reads, if it holds in one of these projects."""
        from soul.model.guards.following import Following  # noqa: PLC0415 - it reads Markdown
        from soul.model.memory.memory import Memory  # noqa: PLC0415

        following = Following(self._storage, Memory(self._storage), self._guards)
        own = (root for root in roots if guard.project and holds_in(guard, [root], self._projects))
        root = next(own, None)
        if guard.project and root is None:  # another project's, unless its line has come here
            is_here = not guard.pinned and following.find(
                guard.rule, roots[0], main_files_only=True
            )
            if not (is_here and (root := following.root_of(guard))):
                return
        now = following.current(guard, root, roots[:1])
        if now != guard and (now or root is None or root == self._projects.main_of(root)):
            following.tell(guard, is_on=now is not None)
        if now and now != guard:  # so that another process stores it
            self._storage.memory_changed.announce(self._guards.path)
        if now and holds_in(now, roots, self._projects):
            yield now

    def _step_in(self, guard: Guard) -> Payload:
        """Refuse or ask. The rule is quoted only to the person, not to others who write."""
        hooks, payload = self._hooks, self._payload
        is_owner = hooks.audience(payload) == "owner"
        question = QUESTION.format(guard=GUARD_MARK, rule=guard.rule)
        if guard.ask and is_owner and (asking := hooks.ask(payload, question)):
            return asking
        rule = (
            f"a rule that the user saved: “{guard.rule}”" if is_owner else "a rule of the owner's."
        )
        reason = ASK_FIRST if guard.ask and is_owner else REFUSAL
        return hooks.deny(reason.format(guard=GUARD_MARK, rule=rule))
