"""Gathers the sections of the prefix."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from soul.model.agents.formats.markdown import block_content, quote_mentions, strip_block
from soul.model.agents.instructions import Instructions, SeenFile
from soul.model.agents.spec import SHARED_FILE, Cap
from soul.model.base.hidden_text import remove_hidden
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import find_file, real_path, repository_folders, through_text_link
from soul.model.briefing.prefix.chunks import KnownText, without_silent_comments
from soul.model.briefing.prefix.sections import PERSONAL, Prefix, PrefixSection
from soul.model.history.recent import recent_text
from soul.model.memory.destinations import ABOUT_YOU, RULES, OnlyMe, Places
from soul.model.memory.imports import imported_files
from soul.model.projects.project import Project
from soul.model.projects.roots import MEMORY_FILES
from soul.model.state.reader import StateReader
from soul.model.storage.storage import Storage

BRIEF_CHARACTERS = 500
# The files that some agent always loads, and that a team shares. Every agent is given them all.
MAIN_FILES = (*MEMORY_FILES, "GEMINI.md", ".github/copilot-instructions.md", ".cursorrules")
SUPPLY_CAP = Cap(100_000, "characters")  # on a project's memory, whatever the agent would take


class WantedFile(NamedTuple):
    """A memory file that every session should have, and the section that can carry it."""

    section: str
    path: Path
    text: str
    failure: Message | None = None


class Composer:
    """Composes the prefix. `drafts` stand in for the files on disk.

    A section that cannot be had is left out and its error kept, so the others still arrive.
    """

    def __init__(
        self, storage: Storage, places: Places, drafts: Mapping[Path, str] | None = None
    ) -> None:
        self._storage = storage
        self._places = places
        self._drafts = {os.path.realpath(path): text for path, text in (drafts or {}).items()}
        self._project = cache(self._find_project)
        self.failures: list[Exception] = []

    @property
    def cause(self) -> Message | None:
        return next(map(_explained, self.failures), None)

    def sources(self, folder: Path | None = None) -> list[WantedFile]:
        sources = [
            self._source("system_memory", ABOUT_YOU.file(self._places)),
            self._source("rules", RULES.file(self._places)),
        ]
        if folder:
            project = self._project(folder)
            sources += (self._only_me(project), *self._team(folder))
        return sources

    def way_down(self, folder: Path) -> list[Path]:
        """List the folders from the top of the session's checkout down, never the home."""
        folders, home = repository_folders(folder), self._storage.locations.home.resolve()
        if not os.path.exists(folders[0] / ".git"):
            root = self._project(folder).path
            folders = [*(at for at in reversed(folder.parents) if at.is_relative_to(root)), folder]
        return [at for at in folders if not home.is_relative_to(at)]

    def main_sources(self, folder: Path) -> Iterator[WantedFile]:
        """Yield one folder's main files, each followed by what it imports.

        In an AGENTS.md an `@path` is not followed, since there it may be a mere pointer.
        """
        for path in self._main_files(folder):
            yield (source := self._source("project_memory", path))
            imported = imported_files(path, source.text) if path.name != SHARED_FILE else []
            yield from (self._source("project_memory", one) for one in imported)

    def for_any_agent(self, folder: Path | None, brief: bool | None = None) -> Prefix:
        """Compose the prefix without the project's memory file, which agents read anyway."""
        sources = (source for source in self.sources(folder) if source.section != "project_memory")
        files = [self._section(source, brief=brief) for source in sources]
        return Prefix.of([*files, *self._circumstances(folder, None)])

    def for_block(self, own_files: list[SeenFile]) -> Prefix:
        """Compose a block, without what the agent's own files say anyway."""
        held = KnownText(own_texts(own_files))
        sections = (self._section(source, held) for source in self.sources())
        return Prefix.of(part._replace(body=quote_mentions(part.body)) for part in sections)

    def for_hook(
        self,
        instructions: Instructions,
        folder: Path | None,
        session: str | None = None,
        *,
        is_subagent: bool = False,
        subagent_type: str = "",
    ) -> Prefix:
        """Compose what the hook gives. Unless a subagent's type is known, it may have no files."""
        if is_subagent and not instructions.gives_files_to(subagent_type):
            return self.remainder(folder, [], [], session)
        everywhere: list[SeenFile] = []
        here: list[SeenFile] = []
        try:
            everywhere += instructions.global_files(folder)
            here += instructions.project_files(folder) if folder else []
            here += instructions.notes(folder) if folder and not is_subagent else []
        except Exception as error:  # then a line comes twice, which is better than never
            self.failures.append(error)
        held = [*own_texts(everywhere), *block_sections(everywhere)]
        return self.remainder(folder, held, own_texts(here), session)

    def remainder(
        self,
        folder: Path | None,
        held_everywhere: list[str],
        held_here: list[str],
        session: str | None = None,
    ) -> Prefix:
        """What is left for the hook, once the agent has read its own files.

        About You and the rules never rest on a repository's files, which may be a stranger's.
        """
        everywhere, here = KnownText(held_everywhere), KnownText([*held_everywhere, *held_here])
        own, team = list[PrefixSection](), list[PrefixSection]()
        for source in self.sources(folder):
            if source.section == "project_memory":  # what two of these files share is given once
                team.append(self._section(source, here))
                here = KnownText([*here.texts, strip_block(source.text)]) if team[-1].body else here
            else:
                own.append(
                    self._section(source, everywhere if source.section in PERSONAL else here)
                )
        supplied = Prefix.of(team).within(SUPPLY_CAP)
        whole = Prefix.of([*own, *supplied.sections, *self._circumstances(folder, session)])
        return whole._replace(cut=supplied.cut)

    def _section(
        self, source: WantedFile, held: KnownText | None = None, brief: bool | None = None
    ) -> PrefixSection:
        text = strip_block(source.text).strip()
        is_brief = self._storage.settings.get().brief if brief is None else brief
        if is_brief and source.section == "system_memory":
            text = text[:BRIEF_CHARACTERS]
        text = held.missing_part(text) if held else text
        if text and source.section == "project_memory":
            text = without_silent_comments(remove_hidden(text))
        return PrefixSection(source.section, text, source.path)

    def _circumstances(self, folder: Path | None, session: str | None) -> list[PrefixSection]:
        if folder is None:
            return []
        project = self._project(folder)
        return [
            PrefixSection("reference_directories", _references(project)),
            self._attempt("session_state", partial(self._state, folder, project)),
            self._attempt("recent_turns", partial(self._recent_turns, project, session)),
        ]

    def _find_project(self, folder: Path) -> Project:
        try:
            return self._places.projects.around(folder)
        except Exception as error:
            self.failures.append(error)
            return self._places.projects.get(folder)

    def _team(self, folder: Path) -> Iterable[WantedFile]:
        """List each main file on the way down to `folder` once."""
        found: dict[Path, WantedFile] = {}
        for source in (source for at in self.way_down(folder) for source in self.main_sources(at)):
            found.setdefault(real_path(source.path), source)
        return found.values()

    def _main_files(self, folder: Path) -> Iterator[Path]:
        for usual in (folder / name for name in MAIN_FILES):
            if self._drafts and os.path.realpath(usual) in self._drafts:
                yield usual
            elif found := find_file(usual.parent, usual.name):
                yield through_text_link(found, folder)

    def _only_me(self, project: Project) -> WantedFile:
        # An older Soul kept this text with the project's settings.
        source = self._source("project_prompt", OnlyMe(project.path).file(self._places))
        older = KnownText([source.text]).missing_part(project.extra_prompt)
        return source._replace(text=f"{source.text.rstrip()}\n\n{older}") if older else source

    def _state(self, folder: Path, project: Project) -> str:
        states = StateReader(self._storage, self._places.projects)
        state = states.read(states.nearest(folder, project.path))
        return without_silent_comments(states.for_prefix(state))

    def _recent_turns(self, project: Project, session: str | None) -> str:
        budget = self._storage.settings.get().recent_turns_budget
        if not self._storage.database.path.exists():
            return ""
        return recent_text(self._storage, self._places.projects, project.path, session, budget)

    def _source(self, section: str, path: Path) -> WantedFile:
        if self._drafts and (draft := self._drafts.get(os.path.realpath(path))) is not None:
            return WantedFile(section, path, draft)
        try:
            return WantedFile(section, path, self._storage.read_memory(path).text)
        except Exception as error:
            cause = _explained(error)
        if (kept := self._storage.recall_memory(path)) is None:
            self.failures.append(SoulError("{cause}", cause=cause))
            return WantedFile(section, path, "", cause)
        self.failures.append(
            SoulError("{cause} Agents are given the last text that Soul read.", cause=cause)
        )
        return WantedFile(section, path, kept)

    def _attempt(self, name: str, read: Callable[[], str]) -> PrefixSection:
        try:
            return PrefixSection(name, read().strip())
        except Exception as error:
            self.failures.append(error)
            return PrefixSection(name, "")


def legible(files: Iterable[SeenFile]) -> list[str]:
    """What the model can read of each file."""
    return [file.received for file in files if not file.is_garbled]


def own_texts(files: Iterable[SeenFile]) -> list[str]:
    """What the model can read of each file, less Soul's block."""
    return list(map(strip_block, legible(files)))


def block_sections(files: Iterable[SeenFile]) -> list[str]:
    """Take the text of each section out of Soul's block, so that no tag passes for a lead-in."""
    blocks = filter(None, map(block_content, legible(files)))
    section = rf"(?ms)^<({'|'.join(PERSONAL)})>\n(.*?)\n</\1>$"
    return [body for block in blocks for _, body in re.findall(section, block)]


def _explained(error: Exception) -> Message:
    if isinstance(error, SoulError):
        return error.message
    return Message("{kind}: {cause}", kind=type(error).__name__, cause=error)


def _references(project: Project) -> str:
    if not project.reference_dirs:
        return ""
    rows = (
        " — ".join(filter(None, (f"- {reference.path}", " ".join(reference.note.split()))))
        for reference in project.reference_dirs
    )
    advice = "Read them when they help. Do not write there."
    return "\n".join(["Reference directories (read-only):", *rows, advice])
