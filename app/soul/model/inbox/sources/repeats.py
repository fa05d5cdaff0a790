"""Makes a card of a remark once it is said again in another session."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import msgspec

from soul.model.history.turns import StoredTurn
from soul.model.inbox.candidate import Source
from soul.model.inbox.sources.collector import Collector
from soul.model.inbox.sources.turns import repeated_rule, source_in
from soul.model.inbox.store.candidates import CandidateStore
from soul.model.rules.detection.remarks import Remark
from soul.model.rules.likeness.overlap import lookup_keys
from soul.model.rules.recurrence import MOST_COMPARED, Saying, echoes_of, repeated_words
from soul.model.storage.database.connection import IN_LIST, Database, as_list

_decode = msgspec.json.Decoder(Remark).decode
MOST_PER_TURN = 3
# Those before them joined the card when they were said.
MOST_ECHOES = 2


class RemarkStore:
    """The remarks of stored turns. Whatever removes or masks a turn takes them too."""

    def __init__(self, database: Database, folder_of: Callable[[str], Path]) -> None:
        self._folder_of = folder_of
        self._database = database

    def clear(self, turns: Collection[str]) -> None:
        sql = f"DELETE FROM remarks WHERE turn {IN_LIST}"
        self._database.execute(sql, (as_list(turns),))

    def replace(self, turn: str, remarks: Sequence[Remark]) -> None:
        self.clear([turn])
        for remark in remarks:
            serial = self._database.execute(
                "INSERT INTO remarks VALUES (NULL, ?, ?)", (turn, msgspec.json.encode(remark))
            ).lastrowid
            keys = [(key, serial) for key in lookup_keys(remark.terms)]
            self._database.execute_many("INSERT OR IGNORE INTO remark_keys VALUES (?, ?)", keys)

    def near(self, remark: Remark) -> dict[Saying, str]:
        """The latest few that share each key with it, and their turns."""
        rows = self._database.rows(
            "SELECT data, turn, session, started FROM remarks "
            "CROSS JOIN turns ON id = turn WHERE remarks.serial IN ("
            "  SELECT found.remark FROM json_each(?) wanted CROSS JOIN remark_keys found"
            "  ON found.key = wanted.value AND found.remark IN ("
            "    SELECT remark FROM remark_keys WHERE key = wanted.value"
            "    ORDER BY remark DESC LIMIT ?))",
            (msgspec.json.encode(lookup_keys(remark.terms)).decode(), MOST_COMPARED),
        )
        return {Saying(_decode(data), session, at): turn for data, turn, session, at in rows}

    def source(self, turn: str, quote: str) -> Source:
        sql = "SELECT agent, started, session, project FROM turns WHERE id = ?"
        agent, started, session, clone = self._database.rows(sql, (turn,))[0]
        return Source(agent, quote, started, session, turn, clone and self._folder_of(clone))


class Repeats:
    """Finds remarks that were said again, comparing each with a fixed number of others."""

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
        """Put alike remarks on one card. Words that have another card already stay there."""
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
        # A card that was decided on answers for the rule, and else one that is Suggested.
        record = self._store.record(card)
        return bool(self._store.status(card)), bool(record and record.tier == "suggested")
