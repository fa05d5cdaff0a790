"""Predicts what arrives at each agent, and says what stands in the way."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from soul.model.agents.instructions import SeenFile
from soul.model.agents.registry import AGENT_IDS, agent_named
from soul.model.base.messages import Message
from soul.model.base.paths import is_same_file, require_folder
from soul.model.briefing.connect.service import Connections
from soul.model.briefing.connect.status import AgentStatus
from soul.model.briefing.prefix.composer import BRIEF_CHARACTERS, Composer
from soul.model.briefing.prefix.sections import TITLES
from soul.model.briefing.visibility.context import AgentContext
from soul.model.briefing.visibility.fixes import Fixes, needs_connection, own_lines
from soul.model.briefing.visibility.report import (
    Arrival,
    Cause,
    Cut,
    Fix,
    Miss,
    Problem,
    Reach,
    Visibility,
)
from soul.model.memory.destinations import Destination
from soul.model.memory.service import Memory
from soul.model.projects.roots import existing_memory_file
from soul.model.storage.service import Storage

SOME_NEW_LINE = "- A line of the usual length that is yet to be written (soul)."


class Forecast:
    def __init__(
        self,
        storage: Storage,
        memory: Memory,
        connections: Connections,
    ) -> None:
        self._storage = storage
        self._memory = memory
        self._connections = connections
        self._fixes = Fixes(storage, memory, connections)

    def arrival(self, agent: str, folder: Path) -> Arrival:
        """Whether About You, the rules, the project's memory and Only me all reach the agent."""
        seen = self.sees(agent, folder)
        misses = (
            Miss(
                Message("Misses {name}", name=found.path.name) if found.path else seen.status.label,
                found.message,
                found.fix,
                found.path,
            )
            for found in seen.problems
        )
        tokens = seen.prefix.tokens + sum(file.tokens for file in seen.files)
        return Arrival(agent, tokens, tuple(misses))

    def cut(self, file: Path, text: str, project: Path | None = None) -> Cut | None:
        """The earliest point at which `text`, saved as `file`, would stop reaching some agent."""
        cuts = [self._brief_cut(file, text)]
        folder = project or (None if self._memory.places.is_personal(file) else file.parent)
        for context in self._contexts(folder, {file: text}):
            seen = context.file(file) if context.is_connected else None
            if seen and seen.cut_at is not None and seen.reason:
                cuts.append(Cut(seen.cut_at, seen.reason))
        return min(filter(None, cuts), key=lambda cut: cut.offset, default=None)

    def sees(self, agent: str, folder: Path) -> Visibility:
        require_folder(folder)
        status = self._connections.status(agent)
        context = self._context(agent, folder.resolve(), {})
        references = [found.path for found in self._memory.projects.around(folder).reference_dirs]
        problems = [
            *self._connection_problems(context, status),
            *self._file_problems(context),
            *self._cap_problems(context),
            *map(Problem, context.instructions.advice(folder, references) if status.wired else ()),
        ]
        version = context.instructions.spec.checked_version
        return Visibility(status, version, tuple(context.files), context.prefix, tuple(problems))

    def reach(
        self,
        file: Path,
        project: Path | None,
        line: str | None = None,
        agents: Sequence[str] = AGENT_IDS,
    ) -> list[Reach]:
        """For each agent, whether `line` of `file` gets there; a line not in it counts as last."""
        line, text = (line or SOME_NEW_LINE).strip(), self._storage.files.read(file).text
        if line not in text:
            text = f"{text.rstrip()}\n{line}\n".lstrip("\n")
        folder = project or (None if self._memory.places.is_personal(file) else file.parent)
        contexts = (self._context(agent, folder, {file: text}) for agent in agents)
        return [self._reach(context, file, text, line) for context in contexts]

    def obstacles(self, destination: Destination, line: str) -> list[Reach]:
        """The connected agents that a line saved there misses."""
        reaches = self.reach(self._memory.file_of(destination), destination.project, line)
        return [reach for reach in reaches if reach.connected and not reach.arrives]

    def _reach(self, context: AgentContext, file: Path, text: str, line: str) -> Reach:
        def blocked(cause: Cause, message: Message | None, fix: Fix | None = None) -> Reach:
            return Reach(context.agent, context.is_connected, cause, message, fix)

        if any(line in received for received in context.received):
            return Reach(context.agent, context.is_connected)
        seen = context.file(file)
        if needs_connection(context, seen) if seen else self._memory.places.is_personal(file):
            obstacle = context.wiring.obstacle() if context.is_connected else None
            if obstacle:
                return blocked("not_connected", obstacle.advice)
            return blocked("not_connected", _not_connected(context), self._fixes.connect(context))
        brief = self._brief_cut(file, text)
        if brief and line not in text[: brief.offset]:
            return blocked("cut", brief.message)
        if seen is None or seen.status == "loaded":
            ignored = Message("{agent} does not read this file.", agent=context.instructions.name)
            return blocked("ignored", ignored)
        return blocked(seen.status, _about(seen), self._fix(context, seen))

    def _connection_problems(self, context: AgentContext, status: AgentStatus) -> Iterator[Problem]:
        if status.state == "not_connected":
            yield Problem(_not_connected(context), self._fixes.connect(context))
        elif status.detail:
            yield Problem(
                status.detail, self._fixes.connect(context) if status.needs_repair else None
            )

    def _file_problems(self, context: AgentContext) -> Iterator[Problem]:
        received = {line for text in context.received for line in own_lines(text)}
        for file in context.files:
            if not file.reason or file.twin_of or needs_connection(context, file):
                continue
            is_missed = not set(own_lines(file.text)) <= received
            if file.status in ("loaded", "cut") or (is_missed and _is_meant_for_it(file)):
                yield Problem(_about(file), self._fix(context, file), file.path)

    def _cap_problems(self, context: AgentContext) -> Iterator[Problem]:
        sources = {"system_memory": self._memory.about_you_file, "rules": self._memory.rules_file}
        for name in context.prefix.cut:
            message = Message(
                "{section} is cut short or left out: {reason}",
                section=TITLES[name],
                reason=context.cap_message(),
            )
            source = sources.get(name)
            remedy = context.instructions.global_import(source) if source else None
            yield Problem(message, self._fixes.of(remedy), source)

    def _fix(self, context: AgentContext, file: SeenFile) -> Fix | None:
        if self._memory.places.is_personal(file.path):
            return self._fixes.of(context.instructions.global_import(file.path))
        return self._fixes.for_file(context, file)

    def _brief_cut(self, file: Path, text: str) -> Cut | None:
        is_brief = self._storage.settings.get().brief and len(text.strip()) > BRIEF_CHARACTERS
        if not is_brief or not is_same_file(file, self._memory.about_you_file):
            return None
        message = Message(
            "Brief mode sends only the first {count} characters.", count=BRIEF_CHARACTERS
        )
        return Cut(len(text) - len(text.lstrip()) + BRIEF_CHARACTERS, message)

    def _contexts(self, folder: Path | None, drafts: Mapping[Path, str]) -> list[AgentContext]:
        return [self._context(agent, folder, drafts) for agent in AGENT_IDS]

    def _context(self, agent: str, folder: Path | None, drafts: Mapping[Path, str]) -> AgentContext:
        return AgentContext(
            agent_named(agent),
            folder,
            self._storage,
            Composer(self._storage, self._memory.places, drafts),
            drafts,
        )


def _is_meant_for_it(file: SeenFile) -> bool:
    """Another agent's own file is no loss, unless it is all the memory that the folder has."""
    if file.status == "shadowed" or file.imported_by:
        return True
    folders = (file.path.parent, file.path.parent.parent)
    return any(existing_memory_file(folder) == file.path for folder in folders)


def _not_connected(context: AgentContext) -> Message:
    return Message("{agent} is not connected to Soul.", agent=context.instructions.name)


def _about(file: SeenFile) -> Message:
    name = file.path.name
    if file.status == "cut":
        return Message(
            "{file} is cut at line {line}. {reason}",
            file=name,
            line=file.cut_line,
            reason=file.reason,
        )
    if file.status == "loaded":
        return Message("{file}: {reason}", file=name, reason=file.reason)
    return Message("{file} does not arrive. {reason}", file=name, reason=file.reason)
