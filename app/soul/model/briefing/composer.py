"""Gathers the sections of the prefix."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from soul.model.agents.wiring.block import has_block, strip_block
from soul.model.agents.wiring.hooks import Hooks
from soul.model.agents.wiring.instructions import SeenFile, repository_folders
from soul.model.briefing.prefix import Prefix, Section
from soul.model.history.service import History
from soul.model.memory.projects import Project
from soul.model.memory.roots import existing_memory_file
from soul.model.memory.service import Memory
from soul.model.storage.messages import Message, SoulError
from soul.model.storage.service import Storage

BRIEF_CHARACTERS = 500


class Composer:
    """A section that cannot be had is left out and its error kept, so the others still arrive.

    `drafts` stand in for the files on disk.
    """

    def __init__(
        self,
        storage: Storage,
        memory: Memory,
        history: History,
        drafts: Mapping[Path, str] | None = None,
    ) -> None:
        self._storage = storage
        self._memory = memory
        self._history = history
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
        about_you = self._file("system_memory", self._memory.about_you_file)
        if self._storage.settings.get().brief if brief is None else brief:
            about_you = about_you._replace(body=about_you.body[:BRIEF_CHARACTERS])
        return [about_you, self._file("rules", self._memory.rules_file)]

    def for_folder(self, folder: Path, session: str | None = None) -> list[Section]:
        try:
            project = self._memory.projects.around(folder)
        except Exception as error:
            self.failures.append(error)
            project = self._memory.projects.get(folder)
        return [
            Section("project_prompt", project.extra_prompt.strip()),
            Section("reference_directories", _references(project)),
        ]

    def for_hook(self, hooks: Hooks, folder: Path | None, session: str | None = None) -> Prefix:
        """What is left for the hook to give, once the agent has read its own files."""
        own_files = hooks.instructions.global_files()
        sections = self.personal()
        if folder and hooks.CARRIES_PROJECT_MEMORY:
            sections.append(self._project_memory(folder, own_files))
        sections = [section for section in sections if not is_held(section, own_files)]
        return Prefix.of(sections + (self.for_folder(folder, session) if folder else []))

    def _project_memory(self, folder: Path, own_files: list[SeenFile]) -> Section:
        loaded = {os.path.realpath(file.path) for file in own_files}
        found = filter(None, map(existing_memory_file, repository_folders(folder)))
        paths = [path for path in found if os.path.realpath(path) not in loaded]
        bodies = (self._file("project_memory", path).body for path in paths)
        return Section("project_memory", "\n\n".join(filter(None, bodies)))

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


def is_held(section: Section, files: list[SeenFile]) -> bool:
    """Whether the agent gets this section from its own files: in Soul's block, linked, imported."""
    source = os.path.realpath(section.source) if section.source else None
    return any(
        os.path.realpath(file.path) == source
        or (has_block(file.text) and section.text.strip() in file.text)
        for file in files
        if file.received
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
