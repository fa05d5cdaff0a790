"""Gathers the sections of the prefix."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from soul.model.agents.formats.markdown import block_content, strip_block
from soul.model.agents.hooks import Hooks
from soul.model.agents.instructions import SeenFile
from soul.model.agents.spec import SHARED_FILE
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_same_file, repository_folders
from soul.model.briefing.prefix.sections import Prefix, Section
from soul.model.history.recent import recent_text
from soul.model.memory.destinations import ABOUT_YOU, RULES, Places
from soul.model.projects.project import Project
from soul.model.projects.roots import existing_memory_file
from soul.model.state.reader import StateReader
from soul.model.storage.service import Storage

BRIEF_CHARACTERS = 500


class Composer:
    """A section that cannot be had is left out and its error kept, so the others still arrive.

    `drafts` stand in for the files on disk.
    """

    def __init__(
        self,
        storage: Storage,
        places: Places,
        drafts: Mapping[Path, str] | None = None,
    ) -> None:
        self._storage = storage
        self._places = places
        self._drafts = {os.path.realpath(path): text for path, text in (drafts or {}).items()}
        self.failures: list[Exception] = []

    @property
    def cause(self) -> Message | None:
        """The first failure, for the person."""
        for error in self.failures:
            if isinstance(error, SoulError):
                return error.message
            return Message("{kind}: {cause}", kind=type(error).__name__, cause=error)
        return None

    def personal(self, brief: bool | None = None) -> list[Section]:
        about_you = self._file("system_memory", ABOUT_YOU.file(self._places))
        if self._storage.settings.get().brief if brief is None else brief:
            about_you = about_you._replace(body=about_you.body[:BRIEF_CHARACTERS])
        return [about_you, self._file("rules", RULES.file(self._places))]

    def for_folder(self, folder: Path, session: str | None = None) -> list[Section]:
        try:
            project = self._places.projects.around(folder)
        except Exception as error:
            self.failures.append(error)
            project = self._places.projects.get(folder)
        return [
            Section("project_prompt", project.extra_prompt.strip()),
            Section("reference_directories", _references(project)),
            self._attempt("session_state", partial(self._state, folder)),
            self._attempt("recent_turns", partial(self._recent_turns, project, session)),
        ]

    def for_block(self, own_files: list[SeenFile]) -> Prefix:
        """A file that the agent loads anyway, through a link or an import, needs no copy."""
        return Prefix.of(part for part in self.personal() if not _is_loaded(part, own_files))

    def for_hook(self, hooks: Hooks, folder: Path | None, session: str | None = None) -> Prefix:
        about_folder = self.for_folder(folder, session) if folder else []
        return Prefix.of(self.files_for_hook(hooks, folder) + about_folder)

    def files_for_hook(self, hooks: Hooks, folder: Path | None) -> list[Section]:
        """The memory files that are left for the hook, once the agent has read its own."""
        sections = self.personal()
        if folder and not hooks.spec.project_files:
            found = filter(None, map(self._memory_file, repository_folders(folder)))
            sections += (self._file("project_memory", path) for path in found)
        own_files = hooks.instructions.global_files()
        return [section for section in sections if not _is_held(section, own_files)]

    def _memory_file(self, folder: Path) -> Path | None:
        new = folder / SHARED_FILE
        return new if os.path.realpath(new) in self._drafts else existing_memory_file(folder)

    def _state(self, folder: Path) -> str:
        states = StateReader(self._storage, self._places.projects)
        return states.for_prefix(states.around(folder))

    def _recent_turns(self, project: Project, session: str | None) -> str:
        budget = self._storage.settings.get().recent_turns_budget
        if not self._storage.database.path.exists():
            return ""
        return recent_text(self._storage.database, project.path, session, budget)

    def _file(self, name: str, path: Path) -> Section:
        return self._attempt(name, partial(self._read, path))._replace(source=path)

    def _read(self, path: Path) -> str:
        draft = self._drafts.get(os.path.realpath(path))
        return strip_block(self._storage.files.read(path).text if draft is None else draft)

    def _attempt(self, name: str, read: Callable[[], str]) -> Section:
        try:
            return Section(name, read().strip())
        except Exception as error:
            self.failures.append(error)
            return Section(name, "")


def _is_held(section: Section, files: list[SeenFile]) -> bool:
    """Whether the agent gets this section from its own files: in Soul's block, linked, imported."""
    blocks = (block_content(file.received) or "" for file in files if not file.is_garbled)
    return _is_loaded(section, files) or any(section.text.strip() in block for block in blocks)


def _is_loaded(section: Section, files: list[SeenFile]) -> bool:
    source = section.source
    return any(
        source and is_same_file(file.path, source)
        for file in files
        if file.received and not file.is_garbled
    )


def _references(project: Project) -> str:
    if not project.reference_dirs:
        return ""
    rows = (
        " — ".join(filter(None, (f"- {reference.path}", " ".join(reference.note.split()))))
        for reference in project.reference_dirs
    )
    advice = "Read them when they help. Do not write there."
    return "\n".join(["Reference directories (read-only):", *rows, advice])
