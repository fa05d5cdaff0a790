"""What an agent may see and do through Soul. It may narrow its access, and only ask for more."""

import sqlite3
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from soul.model.agents.registry import AGENT_IDS
from soul.model.base.arguments import ToolArguments, list_of
from soul.model.base.locations import Locations
from soul.model.base.messages import SoulError
from soul.model.base.paths import require_folder
from soul.model.base.text import one_line
from soul.model.core import Soul
from soul.model.inbox.kinds import AccessRequest
from soul.model.memory.destinations import ABOUT_YOU, Destination, Layer, OnlyMe, ProjectMemory
from soul.model.projects.project import Project
from soul.model.projects.references import checked_reference, with_reference, without_reference
from soul.model.projects.sandbox import Sandbox
from soul.model.state.reading import State

SCAN_WAIT_SECONDS = 10
LONGEST_NAME = 80


class WantedFolder(ToolArguments, frozen=True):
    path: str
    note: Annotated[str, Meta(description="What is there.")] = ""


class ProjectWishes(ToolArguments, frozen=True):
    name: Annotated[str | None, Meta(description="The name shown in Soul.")] = None
    reference_dirs: Annotated[
        tuple[WantedFolder, ...], list_of("Folders to ask for. Those already listed stay.")
    ] = ()
    remove_reference_dirs: Annotated[tuple[str, ...], list_of("Paths to take off the list.")] = ()
    extra_prompt: Annotated[
        str | None, Meta(description="An instruction for every session in this project.")
    ] = None
    sandbox: Annotated[
        bool | None, Meta(description="Whether file tools are kept to the project.")
    ] = None


class Waiting(NamedTuple):
    """A wish that has gone to the inbox."""

    id: str
    request: str


class Caller:
    """The agent at the other end: who it is, and where it works."""

    def __init__(self, soul: Soul, folder: Path) -> None:
        self.soul = soul
        self.folder = folder
        self.agent = "agent"
        self._scan: _Scan | None = None

    def introduce(self, client: str) -> None:
        # Clients go by names such as `claude-code` and `codex-mcp-client`.
        known = (agent for agent in AGENT_IDS if agent in client.lower())
        self.agent = next(known, "".join(filter(str.isprintable, client[:40])) or self.agent)

    @property
    def root(self) -> Path | None:
        return self.soul.memory.projects.root_of(str(self.folder))

    @property
    def project(self) -> Project:
        if (root := self.root) is None:
            raise SoulError("{path} is not in a project.", path=self.folder)
        return self.soul.memory.projects.get(root)

    def history_scope(self, all_projects: bool) -> Path | None:
        if not all_projects:
            return self.project.path
        if not self.soul.storage.settings.get().recall_all_projects:
            raise SoulError("The user has not allowed agents to recall other projects.")
        return None

    def catch_up(self) -> list[str]:
        """Read new logs, as the window may not be running. Gives notes on what is still missing."""
        if self._scan is None or not self._scan.is_alive():
            self._scan = _Scan(self.soul.storage.locations)
            self._scan.start()
        self._scan.join(SCAN_WAIT_SECONDS)
        return list(self._scan.notes)

    def propose(self, content: str, layer: Layer | None, reason: str) -> tuple[str, Destination]:
        is_local = layer == "project" or (layer is None and self.root)
        destination = ProjectMemory(self._main_folder()) if is_local else ABOUT_YOU
        return self.soul.inbox.propose(content, destination, self.agent, reason=reason), destination

    def update_project(self, wishes: ProjectWishes) -> list[Waiting]:
        """Make the changes that need nobody's consent, and ask the person for the others."""
        project = self.project
        prompt = self.soul.memory.extra_prompt(project)
        if prompt and wishes.extra_prompt is not None and not wishes.extra_prompt.strip():
            raise SoulError("Only the user can remove the extra prompt.")
        wanted = [
            checked_reference(project.path, self._path(folder.path), folder.note)
            for folder in wishes.reference_dirs
        ]
        if self._narrowed(wishes, project) != project:
            self.soul.memory.projects.update(project.path, partial(self._narrowed, wishes))
        ask = partial(self.soul.inbox.request_access, self._main_folder(), self.agent)
        waiting = [
            Waiting(ask(AccessRequest(add=(new,))), f"Read {new.path}")
            for new in wanted
            if with_reference(project, new) != project
        ]
        if project.sandbox and wishes.sandbox is False:
            waiting.append(Waiting(ask(AccessRequest(sandbox_off=True)), "Switch the sandbox off"))
        saved = prompt.splitlines()
        lines = [line for line in (wishes.extra_prompt or "").splitlines() if line not in saved]
        if new_text := "\n".join(lines).strip():
            proposal = self.soul.inbox.propose(new_text, OnlyMe(self._main_folder()), self.agent)
            waiting.append(Waiting(proposal, "Add the prompt to the project's memory"))
        return waiting

    def state_file(self, folder: str) -> Path:
        verdict = self._sandbox(self.project).decide("read", folder, self.folder)
        if verdict.place != "project":
            raise SoulError("{path} is not in this project.", path=verdict.path)
        require_folder(verdict.path)
        return self.soul.states.nearest(verdict.path)

    def writable_state_file(self, folder: str) -> Path:
        # The file may be a link, and Soul's tools must be no way around the sandbox.
        path, project = self.state_file(folder), self.project
        verdict = self._sandbox(project).decide("write", str(path), self.folder)
        if project.sandbox and verdict.answer == "deny":
            raise SoulError("{cause}", cause=verdict.reason)
        return path

    def write_state(self, folder: str, changes: Mapping[str, object], body: str | None) -> State:
        states, path = self.soul.states, self.writable_state_file(folder)
        if not changes and body is None:
            raise SoulError("Give at least one field to change.")
        if body is not None and states.read(path).free_form:
            raise SoulError(
                "The file is free-form text, which is never overwritten. Leave out body."
            )
        return states.write(
            path, changes, None if body is None else states.body_with_context(path, body)
        )

    def _main_folder(self) -> Path:
        # For a card, which must find its project again after a move.
        projects, root = self.soul.memory.projects, self.project.path
        projects.recognise([root])
        return projects.main_of(root)

    def _narrowed(self, wishes: ProjectWishes, project: Project) -> Project:
        for written in wishes.remove_reference_dirs:
            project = without_reference(project, self._path(written))
            if self._sandbox(project).decide("write", written, self.folder).answer == "allow":
                raise SoulError(
                    "Removing {path} would make it writable. Ask the user.", path=written
                )
        name = project.name if wishes.name is None else one_line(wishes.name)[:LONGEST_NAME]
        return replace(project, name=name, sandbox=project.sandbox or bool(wishes.sandbox))

    def _sandbox(self, project: Project) -> Sandbox:
        return Sandbox(project, self.soul.storage.locations.home)

    def _path(self, written: str) -> Path:
        if "\0" in written:
            raise SoulError("There is no folder {path}.", path=repr(written))
        locations = self.soul.storage.locations
        return locations.expand(written) if written.startswith("~") else self.folder / written


class _Scan(Thread):
    """A scan in the background, since years of logs take longer than an agent waits."""

    def __init__(self, locations: Locations) -> None:
        super().__init__(daemon=True)
        self._locations = locations
        self.notes = ["Soul is still reading logs, so some turns may be missing."]

    def run(self) -> None:
        try:
            with Soul(self._locations) as soul:
                soul.upkeep.scan()
            self.notes = []
        except (SoulError, OSError, sqlite3.Error) as error:
            self.notes = [f"The newest turns may be missing: {error}"]
