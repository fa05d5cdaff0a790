"""The inbox: candidates that wait for the person, and what becomes of them."""

from functools import cache, lru_cache
from pathlib import Path

from soul.model.agents.instructions import NoteStore
from soul.model.base.messages import SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import one_line
from soul.model.briefing.visibility.forecast import Forecast
from soul.model.history.history import History
from soul.model.inbox.candidate import Candidate, Finding, Source, Tier
from soul.model.inbox.cautions import Cautions
from soul.model.inbox.comparison import Comparison, PendingCards
from soul.model.inbox.decisions import Decisions
from soul.model.inbox.edits import Edits
from soul.model.inbox.kinds import AccessRequest, MemoryEdit, Proposal
from soul.model.inbox.saved import SavedMemory
from soul.model.inbox.sources.collector import Collector
from soul.model.inbox.sources.examiner import Examiner
from soul.model.inbox.sources.imports import offer_existing_memory
from soul.model.inbox.sources.notes import offer_notes, remove_fragments
from soul.model.inbox.sources.ties import Ties
from soul.model.inbox.store.candidates import CandidateStore, Stored
from soul.model.inbox.store.identity import Identities
from soul.model.memory.destinations import Destination, ProjectMemory
from soul.model.memory.markdown.insertion import clean_line, heading_for
from soul.model.memory.memory import Memory
from soul.model.memory.notes.reading import read_notes
from soul.model.rules.likeness.compare import Gist
from soul.model.storage.storage import Storage

TIERS: tuple[Tier, ...] = ("suggested", "maybe")
LONGEST_PROPOSAL = 1000


class Inbox:
    def __init__(
        self, storage: Storage, memory: Memory, history: History, forecast: Forecast
    ) -> None:
        self._storage = storage
        self._memory = memory
        self._forecast = forecast
        self._gist = gist = lru_cache(maxsize=4096)(Gist.of)
        self.store = store = CandidateStore(storage, memory.places)
        self.identities = Identities(storage.database, gist)
        self.collector = Collector(store, self.identities, storage.clock)
        self.examiner = Examiner(
            history, memory.projects, store, self.identities, self.collector, gist
        )
        self.saved = SavedMemory(storage, memory, store, gist)
        self.ties = Ties(storage, self.saved, store, self.collector)
        self.edits = Edits(storage, memory, store)
        self.decisions = Decisions(memory, store, self.edits)
        self.cautions = Cautions(memory.places, self.saved, gist)
        self._pending = {tier: PendingCards(tier, store, gist) for tier in TIERS}

    def pending(self, concerning: Path | None = None, tier: Tier | None = None) -> list[Candidate]:
        """List open cards, best first. `concerning` keeps those of one project."""
        self._memory.journal.recover()
        projects = self._memory.projects.all()
        excluded = cache(self._memory.projects.exclusion().covers)
        cards = [
            card
            for wanted in ([tier] if tier else TIERS)
            for card in self._pending[wanted].cards(
                Comparison(self.saved, self._forecast, projects, self.edits), excluded
            )
        ]
        concerning = concerning and self._memory.projects.main_of(concerning)
        return [card for card in cards if card.concerns(concerning)] if concerning else cards

    def dismissed(self, concerning: Path | None = None) -> list[Candidate]:
        stored = sorted(self.store.dismissed(), key=lambda s: s.decision.decided_at, reverse=True)
        concerning = concerning and self._memory.projects.main_of(concerning)
        return [s.candidate for s in stored if not concerning or s.candidate.concerns(concerning)]

    def get(self, candidate: str) -> Candidate:
        self._memory.journal.recover()
        stored = self._stored(candidate)
        stored.require_unsettled()
        comparison = Comparison(self.saved, self._forecast, self._memory.projects.all(), self.edits)
        return comparison.card_for(stored, self._gist(stored.candidate.content)) or stored.candidate

    def offer_existing(self) -> None:
        """Offer the lines in the agents' global files, each file's content once."""
        self.identities.bring_up_to_date()
        remove_fragments(self.store)
        offer_existing_memory(self._storage, self.ties.rewordings, self.collector.add)

    def offer_notes(self, store: NoteStore) -> None:
        """Bring the cards for an agent's notes up to date, unless their project is excluded."""
        exclusion = self._memory.projects.exclusion()
        # Projects with similar paths can share a folder.
        theirs = self._memory.note_stores.for_projects(exclusion.roots) if exclusion.roots else []
        is_shared = any(other.project and other.folder == store.folder for other in theirs)
        if not (is_shared or (store.project and exclusion.covers(store.project))):
            notes = read_notes(store, self._storage.files).notes
            offer_notes(store, notes, self.store, self.collector)

    def heading_for(self, line: str, destination: Destination) -> str:
        """Where accepting would put a line; empty in a file with no headings."""
        return heading_for(self.saved.of(destination).outline, line)

    def propose(
        self,
        content: str,
        destination: Destination,
        agent: str,
        session: str = "",
        turn: str = "",
        quote: str = "",
        reason: str = "",
    ) -> str:
        """Add a model's suggestion, and give its id."""
        if len(content) > LONGEST_PROPOSAL:
            raise SoulError(
                "A memory is one line of at most {limit} characters.", limit=LONGEST_PROPOSAL
            )
        line, quote, reason = (_tidy(text) for text in (clean_line(content), quote, reason))
        now = self._storage.clock()
        source = Source(agent, quote, now, session, turn, destination.project, headless=True)
        finding = Finding(Proposal(reason), line, destination, "suggested", source, 0.5)
        candidate = self.collector.add(finding)
        self.store.set_tier(candidate, "suggested")
        return candidate

    def request_access(self, project: Path, agent: str, request: AccessRequest) -> str:
        finding = Finding(
            kind=request,
            content=request.wording,
            destination=ProjectMemory(project),
            tier="suggested",
            source=Source(agent, "", self._storage.clock(), project=project, headless=True),
            score=2.0,
            identity=f"{project}\n{request.identity}",
        )
        candidate = self.collector.add(finding)
        # Access that was granted once and taken away has to be asked for anew.
        self.store.reopen_accepted(candidate)
        return candidate

    def reword(self, candidate: str, text: str) -> None:
        known = self._stored(candidate).candidate
        if isinstance(known.kind, AccessRequest | MemoryEdit):
            raise SoulError("A request for access or an edit cannot be reworded.")
        self.store.reword(known.id, _tidy(clean_line(text)), pin=True)

    def demote(self, candidate: str) -> None:
        known = self._stored(candidate).candidate
        self.store.set_tier(known.id, "maybe", pin=True)
        self.store.touch(known.id)

    def place(self, candidate: str, destination: Destination, heading: str | None = None) -> None:
        """Remember where the person wants it, until they decide on it."""
        known = self._stored(candidate).candidate
        if not isinstance(known.kind, AccessRequest | MemoryEdit):
            self.store.place(known.id, destination, heading)

    def _stored(self, candidate: str) -> Stored:
        # An imported candidate that joined one of this store is still found by its own id.
        ids = [candidate, *self.identities.by_digest(candidate)]
        if stored := next(filter(None, map(self.store.get, ids)), None):
            return stored
        raise SoulError("There is no card {id}.", id=candidate)


def _tidy(text: str) -> str:
    return mask_secrets(one_line(text))[:LONGEST_PROPOSAL]
