"""The inbox: candidates that wait for the person, and what becomes of them."""

from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from soul.model.base.messages import SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.inbox.access_requests import AccessRequest
from soul.model.inbox.candidate import Candidate, Finding, Source, Tier
from soul.model.inbox.causes import FindReach
from soul.model.inbox.comparison import Comparison
from soul.model.inbox.decisions import Decisions
from soul.model.inbox.saved import SavedMemory
from soul.model.inbox.store import CandidateStore, Stored
from soul.model.memory.markdown.insertion import clean_line, heading_for
from soul.model.memory.service import Memory
from soul.model.projects.project import Project, Reference
from soul.model.rules.likeness.compare import Gist
from soul.model.storage.service import Storage

if TYPE_CHECKING:
    from soul.model.inbox.sources.collector import Collector

TIERS: tuple[Tier, ...] = ("suggested", "maybe")
# How many projects are searched for a rule that is saved somewhere else only.
RECENT_PROJECTS = 12
LONGEST_PROPOSAL = 1000


class Inbox:
    def __init__(self, storage: Storage, memory: Memory, find_reach: FindReach) -> None:
        self._storage = storage
        self._memory = memory
        self._find_reach = find_reach
        self.store = CandidateStore(storage)
        self._gist = lru_cache(maxsize=8192)(Gist.of)
        self.saved = SavedMemory(storage, memory, self.store)
        self.decisions = Decisions(memory, self.store)

    @cached_property
    def collector(self) -> "Collector":
        """On demand, since listing and deciding need no rule detection."""
        from soul.model.inbox.sources.collector import Collector

        return Collector(self.store, self._memory.projects)

    def pending(self, project: Path | None = None, tier: Tier | None = None) -> list[Candidate]:
        """Best first. `project` keeps those that were said in it or belong to it."""
        self._memory.journal.recover()
        projects = self._memory.projects.all()
        review = self._review(projects)
        excluded = {known.path for known in projects if not known.watched}
        cards = (
            review.card_for(stored)
            for wanted in ([tier] if tier else TIERS)
            for stored in self.store.open(wanted)
            if stored.candidate.concerns(project)
            and not (excluded and set() < set(stored.candidate.said_in) <= excluded)
        )
        return sorted(filter(None, cards), key=lambda card: card.rank, reverse=True)

    def count_maybe(self, project: Path | None = None) -> int:
        """Quick, because it does not look for those that memory already says."""
        return self.store.count_open("maybe", project)

    def dismissed(self, project: Path | None = None) -> list[Candidate]:
        """Most recently dismissed first."""
        stored = sorted(self.store.dismissed(), key=lambda s: s.decision.decided_at, reverse=True)
        return [s.candidate for s in stored if s.candidate.concerns(project)]

    def get(self, candidate: str) -> Candidate:
        self._memory.journal.recover()
        stored = self._stored(candidate)
        stored.require_unsettled()
        return self._review(self._memory.projects.all()).card_for(stored) or stored.candidate

    def offer_existing(self) -> None:
        """Offer the lines in the agents' own memory files, each file's content once."""
        from soul.model.inbox.sources.imports import offer_existing_memory

        offer_existing_memory(
            self._storage, self._memory.projects, lambda line: self.collector.add(line)
        )

    def heading_for(self, line: str, project: Path | None) -> str:
        """Where accepting would put a line; empty in a file with no headings."""
        return heading_for(self.saved.of(project).outline, line)

    def propose(
        self,
        content: str,
        project: Path | None,
        agent: str,
        session: str = "",
        turn: str = "",
        quote: str = "",
        reason: str = "",
    ) -> str:
        """Add a model's suggestion for `project`, or for About You, and give its id."""
        if len(content) > LONGEST_PROPOSAL:
            raise SoulError(
                "A memory is one line of at most {limit} characters.", limit=LONGEST_PROPOSAL
            )
        line, quote, reason = (_tidy(text) for text in (clean_line(content), quote, reason))
        source = Source(agent, quote, self._storage.clock(), session, turn, project, headless=True)
        finding = Finding("proposal", line, project, "suggested", source, 0.5, detail=reason)
        candidate = self.collector.add(finding)
        known = self._stored(candidate).candidate
        if known.tier == "maybe":
            self.store.revise(replace(known, tier="suggested"))
        return candidate

    def request_access(
        self, project: Path, agent: str, add: Reference | None = None, sandbox_off: bool = False
    ) -> str:
        request = AccessRequest((add,) if add else (), sandbox_off)
        source = Source(agent, "", self._storage.clock(), project=project, headless=True)
        finding = Finding("access", request.wording, project, "suggested", source, 2.0)
        identity = f"{project}\n{request.detail}"
        candidate = self.collector.add(replace(finding, detail=request.detail, identity=identity))
        # Access that was granted once and taken away has to be asked for anew.
        self.store.reopen_accepted(candidate)
        return candidate

    def reword(self, candidate: str, text: str) -> None:
        known = self._stored(candidate).candidate
        if known.kind == "access":
            raise SoulError("A request for access cannot be reworded.")
        self.store.revise(replace(known, content=_tidy(clean_line(text))), pin=True)

    def demote(self, candidate: str) -> None:
        self.store.revise(replace(self._stored(candidate).candidate, tier="maybe"), pin=True)

    def _stored(self, candidate: str) -> Stored:
        stored = self.store.get(candidate)
        if stored is None:
            raise SoulError("There is no candidate {id}.", id=candidate)
        return stored

    def _review(self, projects: list[Project]) -> Comparison:
        recent = [project.path for project in projects[:RECENT_PROJECTS]]
        return Comparison(self.saved, recent, self._gist, self._find_reach)


def _tidy(text: str) -> str:
    return mask_secrets(" ".join(text.split()))[:LONGEST_PROPOSAL]
