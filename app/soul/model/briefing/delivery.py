"""Predicts what arrives at each agent, and says what stands in the way."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from soul.model.agents.registry import AGENT_IDS
from soul.model.agents.wiring.instructions import SeenFile
from soul.model.agents.wiring.paths import is_same_file
from soul.model.briefing.agents import Agents
from soul.model.briefing.composer import BRIEF_CHARACTERS, Composer
from soul.model.briefing.fixes import Fixes, needs_connection, own_lines
from soul.model.briefing.prefix import TITLES
from soul.model.briefing.values import AgentStatus, Cause, Cut, Fix, Problem, Reach, Sight
from soul.model.briefing.view import View
from soul.model.memory.roots import existing_memory_file
from soul.model.memory.service import Memory
from soul.model.storage.messages import Message
from soul.model.storage.service import Storage

SOME_NEW_LINE = "- A line of the usual length that is yet to be written (soul)."


class Delivery:
    def __init__(
        self,
        storage: Storage,
        memory: Memory,
        agents: Agents,
        new_composer: Callable[[Mapping[Path, str]], Composer],
    ) -> None:
        self._storage = storage
        self._memory = memory
        self._agents = agents
        self._new_composer = new_composer
        self._fixes = Fixes(storage, memory, agents)

    def cut(self, file: Path, text: str) -> Cut | None:
        cuts = [self._brief_cut(file, text)]
        for view in self._views(None if self._is_personal(file) else file.parent, {file: text}):
            seen = view.file(file) if view.is_connected else None
            if seen and seen.cut_at is not None and seen.reason:
                cuts.append(Cut(seen.cut_at, seen.reason))
        return min(filter(None, cuts), key=lambda cut: cut.offset, default=None)

    def sees(self, agent: str, folder: Path) -> Sight:
        status = self._agents.status(agent)
        view = self._view(agent, folder.resolve(), {})
        references = [found.path for found in self._memory.projects.around(folder).reference_dirs]
        problems = [
            *self._connection_problems(view, status),
            *self._file_problems(view),
            *self._cap_problems(view),
            *map(Problem, view.instructions.advice(folder, references) if status.wired else ()),
        ]
        version = view.instructions.CHECKED_VERSION
        return Sight(status, version, tuple(view.files), view.prefix, tuple(problems))

    def reach(self, file: Path, project: Path | None, line: str | None) -> list[Reach]:
        line, text = (line or SOME_NEW_LINE).strip(), self._storage.files.read(file).text
        if line not in text:
            text = f"{text.rstrip()}\n{line}\n".lstrip("\n")
        folder = project or (None if self._is_personal(file) else file.parent)
        return [self._reach(view, file, text, line) for view in self._views(folder, {file: text})]

    def _reach(self, view: View, file: Path, text: str, line: str) -> Reach:
        def blocked(cause: Cause, message: Message | None, fix: Fix | None = None) -> Reach:
            return Reach(view.agent, view.is_connected, cause, message, fix)

        if any(line in received for received in view.received):
            return Reach(view.agent, view.is_connected)
        seen = view.file(file)
        if needs_connection(view, seen) if seen else self._is_personal(file):
            obstacle = view.wiring.obstacle() if view.is_connected else None
            if obstacle:
                return blocked("not_connected", obstacle.advice)
            return blocked("not_connected", _not_connected(view), self._fixes.connect(view))
        brief = self._brief_cut(file, text)
        if brief and line not in text[: brief.offset]:
            return blocked("cut", brief.message)
        if seen is None or seen.status == "loaded":
            ignored = Message("{agent} does not read this file.", agent=view.instructions.name)
            return blocked("ignored", ignored)
        return blocked(seen.status, _about(seen), self._fix(view, seen))

    def _connection_problems(self, view: View, status: AgentStatus) -> Iterator[Problem]:
        if status.state == "not_connected":
            yield Problem(_not_connected(view), self._fixes.connect(view))
        elif status.detail:
            yield Problem(status.detail, self._fixes.connect(view) if status.needs_repair else None)

    def _file_problems(self, view: View) -> Iterator[Problem]:
        received = {line for text in view.received for line in own_lines(text)}
        for file in view.files:
            if not file.reason or file.twin_of or needs_connection(view, file):
                continue
            is_missed = not set(own_lines(file.text)) <= received
            if file.status in ("loaded", "cut") or (is_missed and _is_meant_for_it(file)):
                yield Problem(_about(file), self._fix(view, file), file.path)

    def _cap_problems(self, view: View) -> Iterator[Problem]:
        sources = {"system_memory": self._memory.about_you_file, "rules": self._memory.rules_file}
        for name in view.prefix.cut:
            message = Message(
                "{section} is cut short or left out: {reason}",
                section=TITLES[name],
                reason=view.cap_message(),
            )
            source = sources.get(name)
            remedy = view.instructions.global_import(source) if source else None
            yield Problem(message, self._fixes.of(remedy), source)

    def _fix(self, view: View, file: SeenFile) -> Fix | None:
        if self._is_personal(file.path):
            return self._fixes.of(view.instructions.global_import(file.path))
        return self._fixes.for_file(view, file)

    def _brief_cut(self, file: Path, text: str) -> Cut | None:
        is_brief = self._storage.settings.get().brief and len(text.strip()) > BRIEF_CHARACTERS
        if not is_brief or not is_same_file(file, self._memory.about_you_file):
            return None
        message = Message(
            "Brief mode sends only the first {count} characters.", count=BRIEF_CHARACTERS
        )
        return Cut(len(text) - len(text.lstrip()) + BRIEF_CHARACTERS, message)

    def _is_personal(self, file: Path) -> bool:
        personal = (self._memory.about_you_file, self._memory.rules_file)
        return any(is_same_file(file, path) for path in personal)

    def _views(self, folder: Path | None, drafts: Mapping[Path, str]) -> list[View]:
        return [self._view(agent, folder, drafts) for agent in AGENT_IDS]

    def _view(self, agent: str, folder: Path | None, drafts: Mapping[Path, str]) -> View:
        return View(agent, folder, self._storage, self._new_composer(drafts), drafts)


def _is_meant_for_it(file: SeenFile) -> bool:
    """Another agent's own file is no loss, unless it is all the memory that the folder has."""
    if file.status == "shadowed" or file.imported_by:
        return True
    folders = (file.path.parent, file.path.parent.parent)
    return any(existing_memory_file(folder) == file.path for folder in folders)


def _not_connected(view: View) -> Message:
    return Message("{agent} is not connected to Soul.", agent=view.instructions.name)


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
