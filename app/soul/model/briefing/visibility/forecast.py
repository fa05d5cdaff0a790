"""Predicts what arrives at each agent, and says what stands in the way."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from soul.model.agents.formats.markdown import blank_block
from soul.model.agents.instructions import SeenFile
from soul.model.agents.registry import AGENT_IDS, agent_named
from soul.model.agents.wiring.base import Obstacle
from soul.model.base.messages import Message
from soul.model.base.mounts import answers
from soul.model.base.paths import (
    real_path,
    relative_name,
    repository_folders,
    require_answer,
    require_folder,
)
from soul.model.briefing import reports
from soul.model.briefing.connect.connections import Connections
from soul.model.briefing.prefix.composer import Composer, WantedFile
from soul.model.briefing.prefix.sections import TITLES
from soul.model.briefing.visibility import fixes
from soul.model.briefing.visibility.context import AgentContext
from soul.model.briefing.visibility.fixes import Fixes, Losses
from soul.model.briefing.visibility.last_session import LastSession
from soul.model.guards.matching import holds_in
from soul.model.memory.destinations import Destination
from soul.model.memory.instruction_files import folder_governed_by
from soul.model.memory.memory import Memory
from soul.model.storage.storage import Storage

SOME_NEW_LINE = "- A line of the usual length that is yet to be written (soul)."


class Forecast:
    def __init__(self, storage: Storage, memory: Memory, connections: Connections) -> None:
        self._storage = storage
        self._memory = memory
        self._connections = connections
        self._fixes = Fixes(storage, memory, connections)
        self._losses = Losses(storage, self._fixes)
        self._last_session = LastSession(storage, memory.projects)

    def arrival(self, agent: str, folder: Path) -> reports.Arrival:
        """Whether About You, the rules, the project's memory and the guards all reach the agent."""
        require_folder(folder)
        context = self._context(agent, folder, {})
        misses = [self._miss(context, source) for source in context.sources]
        misses += (self._unguarded(context, folder), self._scoped_miss(context))
        if context.obstacle and not any(misses):  # session state and recent turns need the hook
            misses.append(_no_hook(context.obstacle))
        if check := self._last_session.check(context):
            misses += (
                reports.Miss(
                    Message("Did not load {name}", name=found.path.name),
                    found.message(context.name),
                    path=found.path,
                )
                for found in check.differences
                if found.is_lost
            )
        return reports.Arrival(agent, context.tokens, tuple(filter(None, misses)))

    def cut(self, file: Path, text: str, project: Path | None = None) -> reports.Cut | None:
        """The earliest point at which `text`, saved as `file`, would stop reaching some agent."""
        if not answers(file):
            return None
        folder = self._session_folder(file, project)
        cuts = (self._cut(self._context(agent, folder, {file: text}), file) for agent in AGENT_IDS)
        return min(filter(None, cuts), key=lambda cut: cut.offset, default=None)

    def sees(self, agent: str, folder: Path) -> reports.Visibility:
        require_folder(folder)
        status = self._connections.status(agent)
        context = self._context(agent, folder, {})
        if status.state == "connected" and context.obstacle:  # in this folder only
            status = replace(status, state=context.obstacle.state, detail=context.obstacle.advice)
        references = [found.path for found in self._memory.projects.around(folder).reference_dirs]
        check = self._last_session.check(context)
        problems = [
            *self._connection_problems(context, status),
            *self._file_problems(context),
            *self._cap_problems(context),
            *map(
                reports.DeliveryFault,
                context.instructions.advice(folder, references) if status.wired else (),
            ),
            *(
                reports.DeliveryFault(
                    found.message(context.name), None, found.path, not found.is_lost
                )
                for found in (check.differences if check else ())
            ),
        ]
        return reports.Visibility(
            status,
            context.instructions.spec.checked_version,
            tuple(context.files),
            frozenset(file.path for file in context.files if context.is_supplied(file)),
            context.prefix,
            tuple(problems),
            check,
            context.scope_globs,
            {
                file.path: real
                for file in context.files
                if (real := real_path(file.path)) != file.path
            },
        )

    def reach(
        self,
        file: Path,
        project: Path | None,
        line: str | None = None,
        agents: Sequence[str] = AGENT_IDS,
    ) -> list[reports.Reach]:
        """For each agent, whether `line` of `file` gets there; a line not in it counts as last."""
        line, text = (line or SOME_NEW_LINE).strip(), self._storage.files.read(file).text
        if line not in text:
            text = f"{text.rstrip()}\n{line}\n".lstrip("\n")
        folder = self._session_folder(file, project)
        contexts = (self._context(agent, folder, {file: text}) for agent in agents)
        return [self._reach(context, file, text, line) for context in contexts]

    def obstacles(self, destination: Destination, line: str) -> list[reports.Reach]:
        """The connected agents that a line saved there misses."""
        reaches = self.reach(self._memory.file_of(destination), destination.project, line)
        return [reach for reach in reaches if reach.connected and not reach.arrives]

    def _miss(self, context: AgentContext, source: WantedFile) -> reports.Miss | None:
        gap = context.held.first_gap(blank_block(source.text))
        if gap is None and not source.failure:
            return None
        loss = self._losses.explain(context, source.path)
        name = source.path.name if source.section == "project_memory" else TITLES[source.section]
        label = Message("Misses {name}", name=name)
        message = Message(
            "{agent} misses {name}. {reason}", agent=context.name, name=name, reason=loss.reason
        )
        reason: Message | None = loss.reason
        if loss.cause == "cut" and gap:
            line = source.text.count("\n", 0, gap) + 1
            label = Message("Cut at line {line}", line=line)
            message = Message(
                "{agent} misses {name} from line {line} on. {reason}", **message.values, line=line
            )
            reason = Message("{file}: {reason}", file=name, reason=loss.reason)
        elif context.obstacle and context.obstacle.state == "switched_off":
            label = Message("Hooks off here")
            reason = None
        return reports.Miss(label, message, loss.fix, source.path, reason)

    def _unguarded(self, context: AgentContext, folder: Path) -> reports.Miss | None:
        # Memory may arrive by a file, but a guard needs the hook.
        projects, guards = self._memory.projects, self._connections.guards.all()
        if not (guards and context.obstacle):
            return None
        if not any(holds_in(guard, [projects.around(folder).path], projects) for guard in guards):
            return None
        reason = context.obstacle.advice
        message = Message("No guard holds in {agent}. {reason}", agent=context.name, reason=reason)
        return reports.Miss(Message("Guards are off"), message, reason=reason)

    def _scoped_miss(self, context: AgentContext) -> reports.Miss | None:
        for file in context.scoped if context.is_connected else ():
            if file.status == "cut":
                return reports.Miss(
                    Message("Cut at line {line}", line=file.cut_line), _about(file), path=file.path
                )
            if file.status == "ignored" and context.obstacle:
                name, reason = file.path.name, context.obstacle.advice
                message = Message(
                    "{agent} misses {name}. {reason}", agent=context.name, name=name, reason=reason
                )
                return reports.Miss(
                    _no_hook(context.obstacle).label, message, None, file.path, reason
                )
        return None

    def _cut(self, context: AgentContext, path: Path) -> reports.Cut | None:
        source = context.source(path)
        if source and (end := self._losses.brief_end(source)) is not None:
            return reports.Cut(end, fixes.brief_message())
        for one in (one for one in context.scoped if one.path == path and one.status != "ignored"):
            return reports.Cut(one.cut_at, one.reason) if one.cut_at and one.reason else None
        file = context.is_connected and (source or context.file(path))
        gap = context.held.first_gap(blank_block(file.text)) if file else None
        if gap is None:
            return None
        loss = self._losses.explain(context, path)
        return reports.Cut(gap, loss.reason) if loss.cause == "cut" else None

    def _reach(self, context: AgentContext, path: Path, text: str, line: str) -> reports.Reach:
        held, file = context.held, context.file(path)
        is_on_demand = file.status == "on_demand" if file else context.has_note_in(path)
        if file and file in context.scoped and file.cut_at:
            is_on_demand = text.find(line) + len(line) <= file.cut_at
        if held.has_line(line, text) or is_on_demand:
            return reports.Reach(context.agent, context.is_connected)
        cause, reason, fix = self._losses.explain(context, path)
        if file and cause != "not_connected" and reason != context.unread_message():
            gap = held.first_gap(blank_block(file.text)) if cause == "cut" else None
            reason = _about(file._replace(status=cause, reason=reason, cut_at=gap))
        return reports.Reach(context.agent, context.is_connected, cause, reason, fix)

    def _connection_problems(
        self, context: AgentContext, status: reports.AgentStatus
    ) -> Iterator[reports.DeliveryFault]:
        if status.state == "not_connected":
            loss = self._losses.no_hook(context)
            yield reports.DeliveryFault(loss.reason, loss.fix)
        elif status.detail:
            yield reports.DeliveryFault(
                status.detail, self._fixes.connect(context) if status.needs_repair else None
            )

    def _file_problems(self, context: AgentContext) -> Iterator[reports.DeliveryFault]:
        for file in context.files:
            if not file.reason or file.twin_of or fixes.needs_connection(context, file):
                continue
            fix = self._fixes.for_file(context, file)
            if context.is_supplied(file):
                message = Message(
                    "Soul supplies what is missing of {file}; a teammate without Soul lacks it. "
                    "{reason}",
                    file=file.path.name,
                    reason=file.reason,
                )
                yield reports.DeliveryFault(message, fix, file.path, is_made_up_for=True)
            elif file.status == "loaded":
                yield reports.DeliveryFault(_about(file), fix, file.path)
            elif file.status == "cut":
                gap = context.held.first_gap(blank_block(file.text)) or file.cut_at
                yield reports.DeliveryFault(_about(file._replace(cut_at=gap)), fix, file.path)
            elif _is_meant_for_it(context, file) and context.held.missing_part(
                fixes.own_text(file.text)
            ):
                yield reports.DeliveryFault(_about(file), fix, file.path)

    def _cap_problems(self, context: AgentContext) -> Iterator[reports.DeliveryFault]:
        # The project's memory is left to `_file_problems`.
        sources = {source.section: source for source in context.sources}
        for name in context.prefix.cut:
            if name == "project_memory":
                continue
            message = Message(
                "{section} is cut short or left out: {reason}",
                section=TITLES[name],
                reason=context.cap_message(),
            )
            if source := sources.get(name):
                yield reports.DeliveryFault(
                    message, self._losses.past_cap(context, source), source.path
                )
            else:
                yield reports.DeliveryFault(message)

    def _session_folder(self, file: Path, project: Path | None) -> Path | None:
        """Find where a session that should get `file` starts: a nested file's own folder."""
        if self._memory.places.holds(file) or self._memory.places.is_personal(file):
            return project
        if store := self._memory.note_stores.holding(file, project):
            return store.project or self._storage.locations.home
        root = project or repository_folders(file.parent)[0]
        governed = folder_governed_by(relative_name(file, root))
        if governed is None or not file.is_relative_to(root):
            return project or file.parent
        return root / governed

    def _context(self, agent: str, folder: Path | None, drafts: Mapping[Path, str]) -> AgentContext:
        for path in filter(None, [folder, *drafts]):
            require_answer(path)
        return AgentContext(
            agent_named(agent),
            folder.resolve() if folder else None,
            self._storage,
            Composer(self._storage, self._memory.places, drafts),
            drafts,
            lambda top: self._memory.instruction_files.scoped_folders(top, *drafts),
        )


def _no_hook(obstacle: Obstacle) -> reports.Miss:
    is_off = obstacle.state == "switched_off"
    return reports.Miss(
        Message("Hooks off here") if is_off else reports.LABELS[obstacle.state], obstacle.advice
    )


def _is_meant_for_it(context: AgentContext, file: SeenFile) -> bool:
    """Whether passing over `file` is a loss. Another agent's private file or rule is none."""
    is_memory = any(source.path == file.path for source in context.sources)
    return is_memory or file.status == "shadowed" or bool(file.imported_by)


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
