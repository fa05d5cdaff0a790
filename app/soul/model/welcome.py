"""What a first launch finds, and the steps that it offers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct

from soul.model.agents.existing import existing_memory
from soul.model.agents.registry import SPECS, agent_name
from soul.model.base.hidden_text import remove_hidden
from soul.model.base.merge import unified_diff
from soul.model.base.messages import Message, Plural, SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import one_line
from soul.model.briefing.connect.connections import Connections
from soul.model.briefing.reports import AgentStatus, FileChange
from soul.model.history.history import History, use_of
from soul.model.memory.destinations import ABOUT_YOU
from soul.model.memory.line_changes import LineChange
from soul.model.memory.markdown.carrying import Passage, passages_of, with_passages
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.memory import Memory
from soul.model.rules.likeness.compare import Gist
from soul.model.rules.likeness.index import LineIndex
from soul.model.storage.storage import Storage


class OwnRules(Struct, frozen=True):
    """The rules in one agent's global files."""

    agent: str
    passages: tuple[Passage, ...]

    @property
    def count(self) -> int:
        return sum(passage.rules for passage in self.passages)

    @property
    def headings(self) -> list[str]:
        return list(dict.fromkeys(p.heading for p in self.passages if p.heading))


def unsaid(passages: Iterable[Passage], text: str) -> tuple[Passage, ...]:
    """Keep the passages that `text` lacks. One with nested parts must match word for word."""
    outline, words = Outline(text), f" {one_line(text)} "
    blocks = outline.blocks
    said = LineIndex((block for block in blocks if block.text), Gist.of)

    def is_said(passage: Passage) -> bool:
        if passage.statement:
            return said.saying(Gist.of(passage.statement)) is not None
        return f" {one_line(passage.markdown)} " in words

    return tuple(passage for passage in passages if not is_said(passage))


def each_once(sources: Sequence[OwnRules], text: str = "") -> list[OwnRules]:
    """Drop the rules that `text` or an earlier agent says. A file's own repeats stay."""
    kept = []
    for source in sources:
        kept.append(OwnRules(source.agent, unsaid(source.passages, text)))
        text = with_passages(text, kept[-1].passages)
    return kept


def with_own_rules(text: str, sources: Sequence[OwnRules]) -> str:
    return with_passages(text, (p for kept in each_once(sources, text) for p in kept.passages))


class FoundAgent(Struct, frozen=True):
    status: AgentStatus
    last_used: float | None
    is_suggested: bool

    @property
    def can_connect(self) -> bool:
        return self.status.state == "not_connected" or self.status.needs_repair

    @property
    def asks_for_trust(self) -> bool:
        return SPECS[self.status.agent].asks_for_trust


class MachineContents(Struct, frozen=True):
    rules: tuple[OwnRules, ...]  # without those that About You or Rules has
    agents: tuple[FoundAgent, ...]
    log_folders: tuple[Path, ...]


class Welcome:
    def __init__(
        self, storage: Storage, memory: Memory, history: History, connections: Connections
    ) -> None:
        self._storage = storage
        self._memory = memory
        self._history = history
        self._connections = connections

    def survey(self) -> MachineContents:
        folders = dict.fromkeys(folder.path for folder in self._history.scanner.finder.folders())
        outermost = (f for f in folders if not any(parent in folders for parent in f.parents))
        return MachineContents(self._own_rules(), self._agents(), tuple(outermost))

    def preview_rules(self, sources: Sequence[OwnRules]) -> list[FileChange]:
        file = self._memory.about_you_file
        text = self._memory.read(file)
        return [FileChange(file, unified_diff(text, with_own_rules(text, sources), file.name))]

    def preview_connecting(self, agents: Iterable[str]) -> list[FileChange]:
        plans = map(self._connections.plan_connect, agents)
        return [change for plan in plans for change in plan.changes]

    def bring_in(self, sources: Sequence[OwnRules]) -> None:
        """Add the rules to About You, as one undo step. The agents' own files are only read."""
        if count := sum(kept.count for kept in each_once(sources)):
            label = Plural("Brought in {count} rule", "Brought in {count} rules", count)
            change = LineChange(self._memory)
            change.add_all(ABOUT_YOU, partial(with_own_rules, sources=sources))
            change.apply(label)

    def connect(self, agents: Iterable[str]) -> list[Message]:
        """Connect the agents, and give the failures. One does not stop the others."""
        failures = []
        for agent in agents:
            try:
                self._connections.apply(self._connections.plan_connect(agent))
            except SoulError as error:
                failures.append(
                    Message(
                        "{agent} was not connected: {cause}",
                        agent=agent_name(agent),
                        cause=error.message,
                    )
                )
        return failures

    def _own_rules(self) -> tuple[OwnRules, ...]:
        saved = "\n\n".join(map(self._memory.read, self._memory.places.personal_files()))
        excluded = self._storage.settings.get().excluded_agents
        found: dict[str, list[Passage]] = defaultdict(list)
        for file, text in existing_memory(self._storage).items():
            if file.agent not in excluded:
                found[file.agent] += passages_of(remove_hidden(mask_secrets(text)))
        news = (OwnRules(agent, unsaid(passages, saved)) for agent, passages in found.items())
        return tuple(rules for rules in news if rules.passages)

    def _agents(self) -> tuple[FoundAgent, ...]:
        # Someone who uses no agent at present is offered those that they have just installed.
        found = {s.agent: s for s in self._connections.statuses() if s.state != "not_found"}
        uses = use_of(found, self._history, self._storage.clock())
        uses_none = not any(use.is_recent for use in uses.values())
        return tuple(
            FoundAgent(found[agent], use.last, use.is_recent or (uses_none and not use.last))
            for agent, use in uses.items()
        )
