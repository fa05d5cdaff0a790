"""What one agent receives when a session starts: its own files, and what Soul adds."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from soul.model.agents.agent import Agent
from soul.model.agents.formats.markdown import has_block, strip_block
from soul.model.agents.instructions import SeenFile
from soul.model.agents.registry import INSTRUCTION_FILES
from soul.model.agents.spec import Cap
from soul.model.agents.wiring.base import Obstacle, can_run
from soul.model.base.messages import Message
from soul.model.base.paths import is_same_file, repository_folders
from soul.model.briefing.prefix.chunks import KnownText
from soul.model.briefing.prefix.composer import SUPPLY_CAP, Composer, WantedFile, legible, own_texts
from soul.model.briefing.prefix.sections import Prefix, PrefixSection
from soul.model.briefing.scoped.rules import ScopedRule, ScopedRules
from soul.model.memory.notes.stores import holds, is_looked_up
from soul.model.projects.roots import existing_memory_file
from soul.model.storage.storage import Storage


class AgentContext:
    """What one agent gets in one folder, worked out on demand. `drafts` stand in for files."""

    def __init__(
        self,
        agent: Agent,
        folder: Path | None,
        storage: Storage,
        composer: Composer,
        drafts: Mapping[Path, str],
        scoped_folders: Callable[[Path], list[Path]] = lambda _: [],
    ) -> None:
        self._scoped_folders = scoped_folders
        self.agent = agent.spec.id
        self.name = agent.spec.name
        self.folder = folder
        self.wiring = agent.wiring_in(storage)
        self.instructions = agent.instructions(agent.spec, storage, drafts)
        self._spec = agent.spec
        self._composer = composer
        self._files = storage.files

    @property
    def is_connected(self) -> bool:
        return self._program is not None

    @cached_property
    def obstacle(self) -> Obstacle | None:
        """What keeps a connected agent from running its hooks in this folder."""
        return self.wiring.obstacle(self.folder) if self.is_connected else None

    @cached_property
    def hooks_run(self) -> bool:
        program = self._program
        return program is not None and can_run(program, self.wiring.locations) and not self.obstacle

    @property
    def carries_project_memory(self) -> bool:
        return not self._spec.project_files

    @cached_property
    def sources(self) -> list[WantedFile]:
        return self._composer.sources(self.folder)

    @cached_property
    def own_files(self) -> list[SeenFile]:
        found = [*self._global_files, *self._local_files]
        return list({file.path: file for file in reversed(found)}.values())[::-1]

    @cached_property
    def files(self) -> list[SeenFile]:
        """Every file: its own, those that Soul carries for it, and those that it skips."""
        found = [*self.own_files, *self._carried_files(), *self._ignored_files(), *self.scoped]
        listed: dict[Path, SeenFile] = {}
        for file in found:
            listed.setdefault(file.path, file)
        return [_through_link(file, found) for file in listed.values()]

    @cached_property
    def scoped(self) -> list[SeenFile]:
        """The files that it gets only on touching others, by itself or from Soul."""
        return [self._as_seen(rule) for rule in self._scoped_rules]

    @property
    def scope_globs(self) -> dict[Path, tuple[str, ...]]:
        top = self._scopes and self._scopes.top
        return {rule.path: rule.globs_from(top) for rule in self._scoped_rules} if top else {}

    @cached_property
    def prefix(self) -> Prefix:
        return Prefix((*self._in_block, *self._hooked.sections), self._hooked.cut)

    @cached_property
    def held(self) -> KnownText:
        """All the memory that arrives, by whichever way."""
        sent = (section.body for section in self.prefix.sections if section.source)
        return KnownText([*own_texts(self.own_files), *sent])

    @property
    def tokens(self) -> int:
        return self.prefix.tokens + sum(file.tokens for file in self.own_files)

    def file(self, path: Path) -> SeenFile | None:
        return next((file for file in self.files if is_same_file(file.path, path)), None)

    def has_note_in(self, path: Path) -> bool:
        """Whether it is one of the agent's notes, which its index names or it finds by itself."""
        stores = filter(None, map(self.instructions.note_store, {self.folder, None}))
        is_named = any(path.name in file.received for file in self.own_files)
        return any(holds(s, path) and (is_named or is_looked_up(s, path)) for s in stores)

    def source(self, path: Path) -> WantedFile | None:
        return next((source for source in self.sources if is_same_file(source.path, path)), None)

    def is_supplied(self, file: SeenFile) -> bool:
        """Whether the hook makes up for all that the agent does not read of `file`."""
        if any(rule.path == file.path and rule.missing for rule in self._scoped_rules):
            return file.status == "on_demand"
        is_sent = any(section.source == file.path for section in self._hooked.sections)
        return is_sent and self.held.first_gap(file.text) is None

    def saved_text(self, path: Path) -> str:
        return self._files.read(path).text

    def cap_message(self, cap: Cap | None = None) -> Message:
        if (cap := cap or self._spec.cap) is None:
            limit = f"{SUPPLY_CAP.limit:,}"
            return Message(
                "Soul supplies only {limit} characters of a project's memory.", limit=limit
            )
        values = {"agent": self.name, "limit": f"{cap.limit:,}"}
        if cap.unit == "bytes":
            return Message("{agent} takes only {limit} bytes from Soul.", **values)
        return Message("{agent} takes only {limit} characters from Soul.", **values)

    def unread_message(self) -> Message:
        return Message("{agent} does not read this file.", agent=self.name)

    @cached_property
    def _scopes(self) -> ScopedRules | None:
        return ScopedRules(self.instructions, self._composer, self.folder) if self.folder else None

    @cached_property
    def _scoped_rules(self) -> list[ScopedRule]:
        if not ((scopes := self._scopes) and scopes.top):
            return []
        return [rule for at in self._scoped_folders(scopes.top) for rule in scopes.in_folder(at)]

    def _as_seen(self, rule: ScopedRule) -> SeenFile:
        file = self.instructions.load(rule.path)
        if file.status == "ignored" or not (rule.missing and self._scopes):
            return file._replace(status="on_demand") if file.status == "loaded" else file
        if not self.hooks_run:
            return file._replace(status="ignored", reason=self.unread_message())
        if (prefix := self._scopes.as_prefix([rule])).cut:
            given = KnownText(section.body.partition("\n")[2] for section in prefix.sections)
            cut_at = len(file.text) - len(rule.text) + (given.first_gap(rule.text) or 0)
            reason = self.cap_message(self._scopes.cap)
            return file._replace(status="cut", reason=reason, cut_at=cut_at, altered_text=" ")
        return file._replace(status="on_demand")

    @cached_property
    def _program(self) -> list[str] | None:
        return self.wiring.program()

    @cached_property
    def _global_files(self) -> list[SeenFile]:
        return self.instructions.global_files(self.folder)

    @cached_property
    def _local_files(self) -> list[SeenFile]:
        if self.folder is None:
            return []
        return self.instructions.project_files(self.folder) + self.instructions.notes(self.folder)

    @cached_property
    def _in_block(self) -> tuple[PrefixSection, ...]:
        # The block follows every change, so a draft counts as being in it.
        if any(map(has_block, legible(self._global_files))):
            return self._composer.for_block(self.instructions.global_files()).sections
        return ()

    @cached_property
    def _hooked(self) -> Prefix:
        if not self.hooks_run:
            return Prefix()
        everywhere = own_texts(self._global_files)
        everywhere += (section.body for section in self._in_block)
        left = self._composer.remainder(self.folder, everywhere, own_texts(self._local_files))
        return left.within(self._spec.cap)

    def _carried_files(self) -> Iterator[SeenFile]:
        if not (self.carries_project_memory and self.hooks_run):
            return
        for source in self.sources:
            if source.section == "project_memory" and not source.failure:
                file = SeenFile(source.path, "loaded", source.text)
                if (gap := self.held.first_gap(strip_block(source.text))) is not None:
                    file = file._replace(status="cut", reason=self.cap_message(), cut_at=gap)
                yield file

    def _ignored_files(self) -> Iterator[SeenFile]:
        # Other agents' files are listed too, since people expect all agents to read them.
        for at in repository_folders(self.folder) if self.folder else ():
            paths = [*(at / name for name in INSTRUCTION_FILES), existing_memory_file(at)]
            for file in self.instructions.load_all(filter(None, paths)):
                yield file._replace(status="ignored", reason=self.unread_message())


def _through_link(file: SeenFile, files: list[SeenFile]) -> SeenFile:
    # A file that the agent passes over still arrives if a link to it is loaded.
    if file.status in ("shadowed", "ignored"):
        for other in files:
            if other.status in ("loaded", "cut") and is_same_file(other.path, file.path):
                return other._replace(path=file.path, twin_of=other.path)
    return file
