"""Makes a card of a remark once it is said again in another session."""

from collections.abc import Sequence

from soul.model.history.turns import StoredTurn
from soul.model.inbox.candidate import Source
from soul.model.inbox.sources.collector import Collector
from soul.model.inbox.sources.turns import repeated_rule, source_in
from soul.model.inbox.store.remarks import RemarkStore
from soul.model.inbox.store.service import CandidateStore
from soul.model.rules.detection.remarks import Remark
from soul.model.rules.recurrence import Saying, echoes_of, repeated_words

MOST_PER_TURN = 3
# Those before them joined the card when they were said.
MOST_ECHOES = 2


class Repeats:
    """A remark is compared with a fixed number of others, however long the history is."""

    def __init__(self, store: CandidateStore, collector: Collector) -> None:
        self._store = store
        self._collector = collector
        self.remarks = RemarkStore(store.database, store.places.projects.folder_of)

    def collect(self, turn: StoredTurn, remarks: Sequence[Remark]) -> set[str]:
        """Keep a turn's remarks, and give the candidates that they are sightings of."""
        taken: dict[str, str | None] = {}
        for remark in remarks:
            if len(taken) == MOST_PER_TURN or any(remark.clause in words for words in taken):
                continue
            near = self.remarks.near(remark)
            if echoes := echoes_of(Saying(remark, turn.session, turn.started), list(near)):
                words = repeated_words(remark, echoes[0].remark)
                earlier = [
                    self.remarks.source(near[echo], repeated_words(echo.remark, remark))
                    for echo in echoes[:MOST_ECHOES]
                ]
                taken[words] = self._join(source_in(turn, words), earlier)
        self.remarks.replace(turn.id, remarks)
        return set(filter(None, taken.values()))

    def _join(self, latest: Source, earlier: list[Source]) -> str | None:
        """All go to one card. Words that have another card already stay there."""
        cards = {source: self._card_quoting(source) for source in (latest, *earlier)}
        if self._collector.is_reviewed(latest.turn):
            return cards[latest]  # a model has judged these words
        card = max(filter(None, cards.values()), key=self._standing, default=None)
        for source, own in cards.items():
            if own in (None, card):
                card = self._collector.add(repeated_rule(source), card)
        return cards[latest] or card

    def _card_quoting(self, source: Source) -> str | None:
        card: str | None = self._store.database.value(
            "SELECT id FROM sources CROSS JOIN candidates ON id = candidate WHERE turn = :turn "
            "AND kind = 'rule' AND quote != '' AND (instr(quote, :words) OR instr(:words, quote))",
            {"turn": source.turn, "words": source.quote},
        )
        return card

    def _standing(self, card: str) -> tuple[bool, bool]:
        """A card that was decided on answers for the rule, and else one that is Suggested."""
        record = self._store.record(card)
        return bool(self._store.status(card)), bool(record and record.tier == "suggested")
