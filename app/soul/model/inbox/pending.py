"""The open candidates of one tier, kept from one listing to the next."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection
from operator import attrgetter
from pathlib import Path

from msgspec import Struct

from soul.model.inbox.candidate import Candidate, Rank, Tier
from soul.model.inbox.comparison import Comparison
from soul.model.inbox.kinds import SavedLine
from soul.model.inbox.store.service import CandidateStore, Position, Stored
from soul.model.projects.clones import Clones
from soul.model.rules.likeness.compare import Gist
from soul.model.rules.likeness.index import LineIndex, index_words


class _Open(Struct):
    stored: Stored
    gist: Gist
    rank: Rank
    card: Candidate | None = None  # None while memory leaves nothing to ask


class PendingCards:
    """A listing loads only the candidates that have changed, and compares with memory only those
    and the ones that a changed line bears on. Any thread may ask."""

    def __init__(self, tier: Tier, store: CandidateStore, gist: Callable[[str], Gist]) -> None:
        self._tier = tier
        self._store = store
        self._gist = gist
        self._lock = threading.Lock()
        self._position: Position | None = None
        self._comparison: Comparison | None = None
        self._clones: Clones | None = None
        self._open: dict[str, _Open] = {}
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._unsettled: set[str] = set()  # these depend on more than their words

    def cards(self, comparison: Comparison, is_excluded: Callable[[Path], bool]) -> list[Candidate]:
        """Best first, without those that were said only in excluded projects."""
        with self._lock:
            position, self._position = self._position, None  # so that a failure starts afresh
            self._position = self._catch_up(comparison, position)
            oldest = self._store.aged_out if self._tier == "maybe" else float("-inf")
            return [
                item.card
                for item in sorted(self._open.values(), key=attrgetter("rank"), reverse=True)
                if item.card
                and item.stored.record.seen_at > oldest
                and {*map(is_excluded, item.card.said_in)} != {True}
            ]

    def _catch_up(self, comparison: Comparison, since: Position | None) -> Position:
        position = self._store.position()  # first, so that what changes meanwhile comes again
        earlier, clones = self._comparison, self._store.places.projects.registrar.clones
        if (
            since is None
            or since.store != position.store
            or earlier is None
            or clones is not self._clones  # a project may have moved, or been joined or parted
            or earlier.private_projects != comparison.private_projects
        ):
            outdated = self._load(self._store.open(self._tier), replacing=list(self._open))
        else:
            changed = self._store.changed_since(since, self._open)
            outdated = self._load(self._store.open(self._tier, changed), replacing=changed)
            outdated |= self._unsettled
            outdated |= self._touched_by(comparison.lines_changed_since(earlier))
        self._comparison, self._clones, self._unsettled = comparison, clones, set()
        for item in filter(None, map(self._open.get, outdated)):
            item.card = comparison.card_for(item.stored, item.gist)
            if item.stored.decision.line or (item.card and item.card.repeat):
                self._unsettled.add(item.stored.candidate.id)
        return position

    def _load(self, loaded: list[Stored], replacing: Collection[str]) -> set[str]:
        for known in replacing:
            if old := self._open.pop(known, None):
                for word in index_words(old.gist):
                    self._by_word[word].discard(known)
        for stored in loaded:
            candidate = stored.candidate
            item = _Open(stored, self._gist(candidate.content), candidate.rank)
            self._open[candidate.id] = item
            for word in index_words(item.gist):
                self._by_word[word].add(candidate.id)
        return {stored.candidate.id for stored in loaded}

    def _touched_by(self, lines: Collection[SavedLine]) -> set[str]:
        index = LineIndex(lines, self._gist)
        related = {known for word in index.words for known in self._by_word.get(word, ())}
        return {
            known
            for known in related
            if index.saying(self._open[known].gist) or index.contradicting(self._open[known].gist)
        }
