"""Finds the guards that one tool call meets."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from soul.model.base.messages import SoulError
from soul.model.base.paths import is_folder, real_path, relative_name
from soul.model.base.tool_requests import FileUse
from soul.model.guards import matching
from soul.model.guards.runs import Run
from soul.model.guards.store import Guard, GuardFile
from soul.model.guards.tool_use import ToolUse
from soul.model.projects.projects import Projects
from soul.model.storage.storage import Storage

if TYPE_CHECKING:
    from soul.model.guards.preparation import Preparation


class Breach(NamedTuple):
    guard: Guard  # as its line now reads
    what: str  # the command, or the file
    root: Path


class Breaches:
    """A command goes by the session's project and its own, and a write by the file's."""

    def __init__(
        self, use: ToolUse, storage: Storage, projects: Projects, guards: GuardFile
    ) -> None:
        self._use = use
        self._storage = storage
        self._home = storage.locations.home
        self._projects = projects
        self._guards = guards

    def all(self) -> list[Breach]:
        """List one for each guard that is on."""
        found = []
        for guard in self._guards.all():
            matches = self._writes(guard) if guard.write else self._commands(guard)
            for what, roots in matches:
                if now := self._if_on(guard, roots):
                    found.append(Breach(now, what, roots[0]))
                    break
        return found

    def awaited_runs(self) -> dict[str, list[str]]:
        """List the commands in this call that some guard wants first, for each checkout."""
        awaited: dict[str, list[str]] = {}
        for guard in (guard for guard in self._guards.all() if guard.after):
            for top, commands in self._preparation(guard).awaited():
                awaited.setdefault(str(top), []).extend(commands)
        return awaited

    def _commands(self, guard: Guard) -> Iterator[tuple[str, list[Path]]]:
        use = self._use
        for run in use.runs:
            if not matching.is_stopped(guard, run, self._texts_given(run)):
                continue
            roots = use.roots
            if (use.cwd != use.session_folder or run.folder) and (own := use.place_of_run(run)):
                # What must run first is a matter of that checkout alone.
                roots = [own[0], *(own[0].parents if guard.after else roots)]
            if not (guard.after and self._preparation(guard).is_done_for(run)):
                yield " ".join([run.program, *run.arguments]), roots

    def _texts_given(self, run: Run) -> Iterator[str]:
        """Read the files that a run takes its text from, unless the script writes them first."""
        folder = self._use.folder_of(run)
        for name in run.values(*run.facts.text_file) if folder and not run.input else ():
            yield self._text_of(Path(folder or "", name))

    def _preparation(self, guard: Guard) -> "Preparation":
        from soul.model.guards.preparation import Preparation  # noqa: PLC0415 - few guards need it

        return Preparation(guard, self._use, self._storage)

    def _writes(self, guard: Guard) -> Iterator[tuple[str, list[Path]]]:
        for use in (use for use in self._use.files if use.is_write and guard.adding in use.new):
            file = Path(use.path)
            root, top = self._use.place_of(file)
            files = [file] if matching.stops_write(guard, file, top, self._home) else []
            if not files and use.removes and is_folder(file) and not file.is_symlink():
                root, top = self._use.place_of(file / "any")
                files = matching.files_below(guard, file, top, self._home)
            if files and (not guard.adding or self._adds(guard, use)):
                is_inside = files[0].is_relative_to(top)
                yield relative_name(files[0], top) if is_inside else use.path, [root, *root.parents]

    def _adds(self, guard: Guard, use: FileUse) -> bool:
        old = self._text_of(Path(use.path)) if use.old is None else use.old
        return matching.adds_text(guard, use.new, old)

    def _text_of(self, file: Path) -> str:
        with suppress(SoulError, ValueError):
            return self._storage.config_files.read(real_path(file)).text
        return ""

    def _if_on(self, guard: Guard, roots: list[Path]) -> Guard | None:
        """Give a guard that has matched as it now reads, if it holds in one of these projects."""
        from soul.model.guards.following import Following  # noqa: PLC0415 - it reads Markdown
        from soul.model.memory.memory import Memory  # noqa: PLC0415

        projects = self._projects
        following = Following(self._storage, Memory(self._storage), self._guards)
        root = (
            next((r for r in roots if guard.project in projects.keys_of(r)), None)
            if guard.project
            else None
        )
        if guard.project and root is None:  # another project's, unless its line has come here
            is_here = not guard.pinned and following.find(
                guard.rule, roots[0], main_files_only=True
            )
            if not (is_here and (root := following.root_of(guard))):
                return None
        now = following.current(guard, root, roots[:1])
        if now != guard and (now or root is None or root == projects.main_of(root)):
            following.tell(guard, is_on=now is not None)
        if now and now != guard:  # so that another process stores it
            self._storage.memory_changed.announce(self._guards.path)
        return now if now and matching.holds_in(now, roots, projects) else None
