"""What one agent receives when a session starts: its own files, and what Soul adds."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from soul.model.agents.agent import Agent
from soul.model.agents.formats.markdown import block_content, strip_block
from soul.model.agents.instructions import SeenFile
from soul.model.agents.registry import INSTRUCTION_FILES
from soul.model.base.messages import Message
from soul.model.base.paths import is_same_file, repository_folders
from soul.model.briefing.prefix.composer import Composer
from soul.model.briefing.prefix.sections import PERSONAL, Prefix, Section
from soul.model.projects.roots import existing_memory_file
from soul.model.storage.service import Storage


class AgentContext:
    """Each part is worked out when it is first asked for. `drafts` stand in for files on disk."""

    def __init__(
        self,
        agent: Agent,
        folder: Path | None,
        storage: Storage,
        composer: Composer,
        drafts: Mapping[Path, str],
    ) -> None:
        self.agent = agent.spec.id
        self.folder = folder
        self.wiring = agent.wiring_in(storage)
        self.instructions = agent.instructions(agent.spec, storage, drafts)
        self._hooks = agent.hooks(self.instructions)
        self._composer = composer
        self._files = storage.files

    @cached_property
    def is_connected(self) -> bool:
        return self.wiring.program() is not None

    @cached_property
    def hooks_run(self) -> bool:
        return self.is_connected and self.wiring.hooks_run()

    @property
    def carries_project_memory(self) -> bool:
        return not self._hooks.spec.project_files

    @cached_property
    def files(self) -> list[SeenFile]:
        found = [*self._global_files]
        if self.folder:
            found += [*self.instructions.project_files(self.folder), *self._carried_files()]
            found += self._ignored_files(self.folder)
        listed: dict[Path, SeenFile] = {}
        for file in found:
            listed.setdefault(file.path, file)
        return [_through_link(file, found) for file in listed.values()]

    @cached_property
    def prefix(self) -> Prefix:
        hooked = Prefix()
        if self.hooks_run:
            hooked = self._composer.for_hook(self._hooks, self.folder).within(self._hooks.spec.cap)
        sections = [section for section in hooked.sections if section not in self._in_block]
        return Prefix((*self._in_block, *sections), hooked.cut)

    @cached_property
    def received(self) -> list[str]:
        """The text of every file, as far as it arrives."""
        own = (strip_block(file.received) for file in self.files)
        return [*own, *(section.body for section in self._sent if section.name in PERSONAL)]

    def file(self, path: Path) -> SeenFile | None:
        """What becomes of `path`, whether the agent reads it or Soul passes it on."""
        own = [file for file in self.files if is_same_file(file.path, path)]
        passed = (self._as_file(part) for part in self._offered if _is_from(part, path))
        return next(iter(own), None) or next(passed, None)

    def saved_text(self, path: Path) -> str:
        return self._files.read(path).text

    def cap_message(self) -> Message:
        cap = self._hooks.spec.cap
        assert cap is not None
        values = {"agent": self.instructions.name, "limit": f"{cap.limit:,}"}
        if cap.unit == "bytes":
            return Message("{agent} takes only {limit} bytes from Soul.", **values)
        return Message("{agent} takes only {limit} characters from Soul.", **values)

    @cached_property
    def _global_files(self) -> list[SeenFile]:
        return self.instructions.global_files()

    @cached_property
    def _in_block(self) -> list[Section]:
        """The block follows every change, so a draft counts as being in it."""
        if any(block_content(file.received) is not None for file in self._global_files):
            return list(self._composer.for_block(self._global_files).sections)
        return []

    @cached_property
    def _hooked_files(self) -> Prefix:
        """Files come first in the prefix, so what follows them cannot cut them."""
        sections = self._composer.files_for_hook(self._hooks, self.folder) if self.hooks_run else []
        return Prefix.of(section for section in sections if section not in self._in_block)

    @cached_property
    def _offered(self) -> list[Section]:
        return [*self._in_block, *self._hooked_files.sections]

    @cached_property
    def _sent(self) -> list[Section]:
        return [*self._in_block, *self._hooked_files.within(self._hooks.spec.cap).sections]

    def _as_file(self, section: Section) -> SeenFile:
        assert section.source is not None
        file = self.instructions.load(section.source)
        kept = next((part.body for part in self._sent if part.source == section.source), "")
        if kept == section.body:
            return SeenFile(file.path, "loaded", file.text)
        cut_at = len(file.text) - len(file.text.lstrip()) + len(kept)
        return SeenFile(file.path, "cut", file.text, self.cap_message(), cut_at)

    def _carried_files(self) -> list[SeenFile]:
        if not self.carries_project_memory:
            return []
        return [self._as_file(part) for part in self._offered if part.name not in PERSONAL]

    def _ignored_files(self, folder: Path) -> Iterator[SeenFile]:
        """Other agents' files are listed too, since people expect all agents to read them."""
        reason = Message("{agent} does not read this file.", agent=self.instructions.name)
        for at in repository_folders(folder):
            paths = [*(at / name for name in INSTRUCTION_FILES), existing_memory_file(at)]
            for file in self.instructions.load_all(filter(None, paths)):
                yield file._replace(status="ignored", reason=reason)


def _is_from(section: Section, path: Path) -> bool:
    return section.source is not None and is_same_file(section.source, path)


def _through_link(file: SeenFile, files: list[SeenFile]) -> SeenFile:
    """A file that the agent passes over still arrives if a link to it is loaded."""
    if file.status in ("shadowed", "ignored"):
        for other in files:
            if other.status in ("loaded", "cut") and is_same_file(other.path, file.path):
                return other._replace(path=file.path, twin_of=other.path)
    return file
