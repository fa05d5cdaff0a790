"""Works off history's queue: looks for candidates in each turn, however often it comes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

from soul.model.history.history import History
from soul.model.history.recent import OWN_AGENT
from soul.model.history.turns import StoredTurn
from soul.model.inbox.candidate import Finding
from soul.model.inbox.kinds import TypedRule
from soul.model.inbox.sources.collector import Collector
from soul.model.inbox.sources.repeats import Repeats
from soul.model.inbox.sources.turns import config_files_in, result_in, rules_in
from soul.model.inbox.store import erasing
from soul.model.inbox.store.candidates import CandidateStore
from soul.model.inbox.store.identity import Identities
from soul.model.projects.projects import Projects
from soul.model.rules.detection.remarks import Remark, remarks_in
from soul.model.rules.detection.rules import DETECTOR_VERSION, find_rules
from soul.model.rules.detection.wording import as_rule_line
from soul.model.rules.likeness.compare import Gist
from soul.model.storage.database.connection import IN_LIST, as_list

TURNS_PER_TRANSACTION = 500
NEWEST_FOR_REPEATS = 2000  # the turns in which a large first scan looks for repeated clauses
REPEATS_PUT_OFF = "repeats put off"
CONFIG_FILES_PER_SESSION, RESULTS_PER_SESSION = 5, 2


class Said(NamedTuple):
    rules: list[Finding]
    remarks: list[Remark]


@dataclass(eq=False)
class Examiner:
    """Looks for rules in queued turns, and only then opens a transaction to store them."""

    _history: History
    _projects: Projects
    _store: CandidateStore
    _identities: Identities
    _collector: Collector
    _gist: Callable[[str], Gist]

    def __post_init__(self) -> None:
        self._database = self._store.database
        self._repeats = Repeats(self._store, self._collector)

    @property
    def is_outdated(self) -> bool:
        """Whether the stored turns were examined by an older detector."""
        return bool(self._database.fact("detector") < DETECTOR_VERSION)

    def queue_outdated(self) -> None:
        if self.is_outdated:
            with self._database.transaction():
                self._history.queue.add_all()
                self._database.set_fact("detector", DETECTOR_VERSION)

    def examine_next(self) -> int:
        """Examine one batch, and count its turns: 0 once the queue is empty."""
        queued = self._history.queue.first(TURNS_PER_TRANSACTION)
        if not queued:
            return 0
        self._identities.bring_up_to_date()
        turns = self._history.stored([item.turn for item in queued if item.fate == "stored"])
        interrupting = self._interrupting(turns)
        is_put_off = self._database.fact(REPEATS_PUT_OFF)
        said = {
            one: Said(
                list(rules_in(turn, after_interruption=one in interrupting)),
                [] if is_put_off else _remarks_of(turn, one in interrupting),
            )
            for one, turn in turns.items()
        }
        for rule in chain.from_iterable(found.rules for found in said.values()):
            self._gist(rule.content)  # into the cache, for the transaction
        with self._database.transaction():
            taken = self._history.queue.take(queued)
            self._withdraw([item.turn for item in taken if item.fate == "removed"])
            erasing.expire_turns(
                self._database, [item.turn for item in taken if item.fate == "expired"]
            )
            stored = [turns[item.turn] for item in taken if item.turn in turns]
            self._database.execute(  # a turn may have been found to be a script's only now
                f"UPDATE sources SET headless = 1 WHERE NOT headless AND turn {IN_LIST}",
                (as_list(turn.id for turn in stored if turn.headless),),
            )
            self._keep_rules(stored, said)
            config_files = partial(config_files_in, projects=self._projects)
            self._offer(stored, "config", CONFIG_FILES_PER_SESSION, config_files)
            self._offer(stored, "result", RESULTS_PER_SESSION, result_in)
        return len(queued)

    def put_off_repeats(self) -> None:
        """Leave repeated clauses to `find_recent_repeats`, if no turn is stored yet."""
        if not self._database.value("SELECT 1 FROM turns LIMIT 1"):
            self._database.set_fact(REPEATS_PUT_OFF, 1)

    def find_recent_repeats(self) -> None:
        """Look for repeated clauses in the newest turns, if that was put off."""
        if not self._database.fact(REPEATS_PUT_OFF):
            return
        sql = "SELECT id FROM turns WHERE agent != ? ORDER BY started DESC LIMIT ?"
        ids = [row[0] for row in self._database.rows(sql, (OWN_AGENT, NEWEST_FOR_REPEATS))][::-1]
        for start in range(0, len(ids), TURNS_PER_TRANSACTION):
            turns = self._history.stored(ids[start : start + TURNS_PER_TRANSACTION])
            interrupting = self._interrupting(turns)
            remarks = {one: _remarks_of(turn, one in interrupting) for one, turn in turns.items()}
            with self._database.transaction():
                for turn in sorted(turns.values(), key=lambda turn: turn.started):
                    if remarks[turn.id] and self._history.catalog.has(turn.id):
                        self._repeats.collect(turn, remarks[turn.id])
        self._database.set_fact(REPEATS_PUT_OFF, 0)

    def _interrupting(self, turns: dict[str, StoredTurn]) -> set[str]:
        """Find the turns that were typed after the person had stopped the one before."""
        before = {
            row[0]: row[1]
            for row in self._database.rows(
                "SELECT later.id, earlier.id FROM turns later CROSS JOIN turns earlier "
                f"USING (session, agent) WHERE later.id {IN_LIST} "
                "AND earlier.number = later.number - 1",
                (as_list(turns),),
            )
        }
        others = self._history.store.readable([t for t in before.values() if t not in turns])
        stopped = {turn for turn, record in others.items() if record.turn.interrupted}
        stopped.update(turn.id for turn in turns.values() if turn.interrupted)
        return {later for later, earlier in before.items() if earlier in stopped}

    def _keep_rules(self, turns: Sequence[StoredTurn], said: dict[str, Said]) -> None:
        self._repeats.remarks.clear([turn.id for turn in turns if not said[turn.id].remarks])
        earlier: dict[str, dict[str, str]] = defaultdict(dict)
        for row in self._database.rows(
            "SELECT turn, candidate, quote FROM sources CROSS JOIN candidates ON id = candidate "
            f"WHERE turn {IN_LIST} AND kind = 'rule' AND agent != ?",
            (as_list(turn.id for turn in turns), OWN_AGENT),
        ):
            earlier[row["turn"]][row["candidate"]] = row["quote"]
        for turn in turns:
            rules, remarks = said[turn.id]
            if rules or remarks or turn.id in earlier:
                kept = self._collect(rules, earlier[turn.id]) | self._repeats.collect(turn, remarks)
                for candidate in earlier[turn.id].keys() - kept:
                    if not self._collector.is_reviewed(turn.id):  # a model may have found it
                        erasing.remove_sighting(self._database, candidate, turn.id, turn.agent)

    def _collect(self, rules: Sequence[Finding], earlier: dict[str, str]) -> set[str]:
        """Store a turn's rules. The same words stay with their candidate, however they are cut.

        `earlier` has the quote that each candidate took from this turn before.
        """
        by_wording = [self._collector.known_by_wording(rule) for rule in rules]
        unclaimed = {known: quote for known, quote in earlier.items() if known not in by_wording}
        kept = set()
        for rule, candidate in zip(rules, by_wording, strict=True):
            if candidate not in earlier and (same := _quoting(rule.source.quote, unclaimed)):
                candidate = same
                del unclaimed[same]
            kept.add(self._collector.add(rule, candidate))
        return kept

    def _offer(
        self,
        turns: Sequence[StoredTurn],
        kind: str,
        most_per_session: int,
        find: Callable[[StoredTurn], Iterable[Finding]],
    ) -> None:
        offered: dict[str, set[str]] = {}
        for turn in turns:
            for finding in (
                find(turn) if len(offered.get(turn.session, ())) < most_per_session else ()
            ):
                if turn.session not in offered:
                    offered[turn.session] = self._from_session(kind, turn.session)
                if len(offered[turn.session]) < most_per_session:
                    offered[turn.session].add(self._collector.add(finding))

    def _from_session(self, kind: str, session: str) -> set[str]:
        sql = (
            "SELECT id FROM sources CROSS JOIN candidates ON id = candidate "
            "WHERE session = ? AND kind = ?"
        )
        return {row[0] for row in self._database.rows(sql, (session, kind))}

    def _withdraw(self, turns: Sequence[str]) -> None:
        """Take removed turns out of their cards, which then quote a turn that remains.

        Where the others have expired and the words were that turn's, the card goes with it.
        """
        for candidate, removed in erasing.remove_turns(self._database, turns).items():
            stored = self._store.get(candidate)
            if stored is None or not isinstance(stored.candidate.kind, TypedRule):
                continue
            if quote := next((s.quote for s in stored.candidate.sources if s.quote), ""):
                wording = _wordings(quote)[0]
                if not stored.record.pinned:
                    self._store.reword(candidate, wording)
                self._identities.index(candidate, wording)
            elif any(stored.candidate.content in _wordings(quote) for quote in removed):
                erasing.remove_candidate(self._database, candidate)


def _remarks_of(turn: StoredTurn, after_interruption: bool) -> list[Remark]:
    """Find a turn's remarks. A script's has none, since what it repeats is no habit."""
    return [] if turn.headless else remarks_in(turn.prompt, after_interruption=after_interruption)


def _quoting(quote: str, quotes: dict[str, str]) -> str | None:
    """The candidate whose quote is this one, or else a part or the whole of it."""
    equal = (candidate for candidate, known in quotes.items() if known == quote)
    overlapping = (c for c, known in quotes.items() if known and (known in quote or quote in known))
    return next(chain(equal, overlapping), None)


def _wordings(quote: str) -> list[str]:
    return [*(rule.text for rule in find_rules(quote)), as_rule_line(quote), quote]
