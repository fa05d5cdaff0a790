"""Keeps a rule one rule when it stands both in About You or Rules and in an agent's global file."""

from collections.abc import Mapping
from pathlib import Path

from soul.model.agents.existing import existing_memory
from soul.model.base.paths import is_same_file
from soul.model.base.text import wording
from soul.model.inbox.candidate import Finding, Source
from soul.model.inbox.kinds import TiedEdit
from soul.model.inbox.saved import SavedMemory
from soul.model.inbox.sources.collector import Collector
from soul.model.inbox.store.candidates import CandidateStore
from soul.model.inbox.store.erasing import remove_candidate
from soul.model.memory.destinations import ABOUT_YOU
from soul.model.storage.storage import Storage


class Ties:
    """Two lines are tied while they have the same wording, so no tie has to be stored."""

    def __init__(
        self, storage: Storage, saved: SavedMemory, store: CandidateStore, collector: Collector
    ) -> None:
        self._storage = storage
        self._saved = saved
        self._store = store
        self._collector = collector

    def offer(self, source: Path, successors: Mapping[str, str]) -> None:
        """Offer a file's rewordings and removals, as old and new text, to the files tied to it."""
        earlier = [
            (stored.candidate.id, kind)
            for stored in (self._store.of_kind("tied") if successors else ())
            if isinstance(kind := stored.candidate.kind, TiedEdit)
            and not stored.decision.decided_at
        ]
        for file, agent in self._others(source).items() if successors else ():
            present = self._saved.wordings_in(file)
            offered = {(kind.path, kind.old, kind.new) for _, kind in earlier}
            for old, new in successors.items():
                if (str(source), new, old) in offered:  # accepting that offer has been undone
                    continue
                # The copy may still be as it was several rewordings ago.
                for card, kind in earlier:
                    if (kind.source, kind.path, kind.new) == (str(source), str(file), old):
                        remove_candidate(self._store.database, card)
                        old = kind.old
                if wording(old) in present and wording(new) not in present:
                    self._collector.add(self._finding(source, file, agent, old, new))

    def rewordings(self) -> set[str]:
        """The wordings that have been offered in place of another."""
        kinds = (stored.candidate.kind for stored in self._store.of_kind("tied"))
        return {wording(kind.new) for kind in kinds if isinstance(kind, TiedEdit)}

    def _others(self, source: Path) -> dict[Path, str]:
        """The files on the other side of the tie, each with the agent whose file is involved."""
        excluded, places = self._storage.settings.get().excluded_agents, self._store.places
        theirs = {
            f.path: f.agent for f in existing_memory(self._storage) if f.agent not in excluded
        }
        if places.is_personal(source):
            return {file: agent for file, agent in theirs.items() if not is_same_file(file, source)}
        return dict.fromkeys(places.personal_files(), theirs[source]) if source in theirs else {}

    def _finding(self, source: Path, file: Path, agent: str, old: str, new: str) -> Finding:
        now = self._storage.clock()
        return Finding(
            kind=TiedEdit(str(source), str(file), self._storage.locations.shorten(file), old, new),
            content=new or old,
            destination=ABOUT_YOU,
            tier="suggested",
            source=Source(agent, "", now, headless=True),
            score=2.0,
            identity=f"{file}\n{old}\n{new}\n{now}",
        )
