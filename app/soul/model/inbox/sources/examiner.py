"""Works off history's queue: looks for candidates in each turn, however often it comes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from soul.model.history.recent import OWN_AGENT
from soul.model.history.service import History
from soul.model.history.turns import StoredTurn
from soul.model.inbox.candidate import Finding
from soul.model.inbox.kinds import TypedRule
from soul.model.inbox.sources.collector import Collector
from soul.model.inbox.sources.repeats import Repeats
from soul.model.inbox.sources.turns import config_files_in, result_in, rules_in
from soul.model.inbox.store.erasing import (
    expire_turns,
    remove_candidate,
    remove_sighting,
    remove_turns,
)
from soul.model.inbox.store.identity import Identities
from soul.model.inbox.store.service import CandidateStore
from soul.model.projects.service import Projects
from soul.model.rules.detection.remarks import Remark, remarks_in
from soul.model.rules.detection.rules import DETECTOR_VERSION, find_rules
from soul.model.rules.detection.wording import as_rule_line
from soul.model.rules.likeness.compare import Gist
from soul.model.storage.database.connection import as_list

TURNS_PER_TRANSACTION = 500
CONFIG_FILES_PER_SESSION, RESULTS_PER_SESSION = 5, 2


class Said(NamedTuple):
    rules: list[Finding]
    remarks: list[Remark]


class Examiner:
    """Rules are found before the transaction, which only stores them."""

    def __init__(
        self,
        history: History,
        projects: Projects,
        store: CandidateStore,
        identities: Identities,
        collector: Collector,
        gist: Callable[[str], Gist],
    ) -> None:
        self._history = history
        self._projects = projects
        self._store = store
        self._database = store.database
        self._identities = identities
        self._collector = collector
        self._repeats = Repeats(store, collector)
        self._gist = gist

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
        """One batch. Gives the number of turns, which is 0 once the queue is empty."""
        queued = self._history.queue.first(TURNS_PER_TRANSACTION)
        if not queued:
            return 0
        self._identities.bring_up_to_date()
        turns = self._history.stored([item.turn for item in queued if item.fate == "stored"])
        interrupting = self._interrupting(turns)
        said = {turn.id: _said_in(turn, turn.id in interrupting) for turn in turns.values()}
        for rule in chain.from_iterable(found.rules for found in said.values()):
            self._gist(rule.content)  # into the cache, for the transaction
        with self._database.transaction():
            taken = self._history.queue.take(queued)
            self._withdraw([item.turn for item in taken if item.fate == "removed"])
            expire_turns(self._database, [item.turn for item in taken if item.fate == "expired"])
            stored = [turns[item.turn] for item in taken if item.turn in turns]
            self._database.execute(  # a turn may have been found to be a script's only now
                "UPDATE sources SET headless = 1 "
                "WHERE NOT headless AND turn IN (SELECT value FROM json_each(?))",
                (as_list(turn.id for turn in stored if turn.headless),),
            )
            self._keep_rules(stored, said)
            self._offer(
                stored,
                "config",
                CONFIG_FILES_PER_SESSION,
                partial(config_files_in, projects=self._projects),
            )
            self._offer(stored, "result", RESULTS_PER_SESSION, result_in)
        return len(queued)

    def _interrupting(self, turns: dict[str, StoredTurn]) -> set[str]:
        """Those that were typed after the person had stopped the turn before."""
        before = {
            row[0]: row[1]
            for row in self._database.rows(
                "SELECT later.id, earlier.id FROM turns later CROSS JOIN turns earlier "
                "USING (session, agent) WHERE later.id IN (SELECT value FROM json_each(?)) "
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
            "WHERE turn IN (SELECT value FROM json_each(?)) AND kind = 'rule' AND agent != ?",
            (as_list(turn.id for turn in turns), OWN_AGENT),
        ):
            earlier[row["turn"]][row["candidate"]] = row["quote"]
        for turn in turns:
            rules, remarks = said[turn.id]
            if rules or remarks or turn.id in earlier:
                kept = self._collect(rules, earlier[turn.id]) | self._repeats.collect(turn, remarks)
                for candidate in earlier[turn.id].keys() - kept:
                    if not self._collector.is_reviewed(turn.id):  # a model may have found it
                        remove_sighting(self._database, candidate, turn.id, turn.agent)

    def _collect(self, rules: Sequence[Finding], earlier: dict[str, str]) -> set[str]:
        """`earlier` has the quote that each candidate took from this turn before.

        The same words stay with their candidate, however the detector now cuts or cleans them.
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
        """A card that outlives a removed turn takes its words from one that remains.

        Where the others have expired and the words were that turn's, the card goes with it.
        """
        for candidate, removed in remove_turns(self._database, turns).items():
            stored = self._store.get(candidate)
            if stored is None or not isinstance(stored.candidate.kind, TypedRule):
                continue
            if quote := next((s.quote for s in stored.candidate.sources if s.quote), ""):
                wording = _wordings(quote)[0]
                if not stored.record.pinned:
                    self._store.reword(candidate, wording)
                self._identities.index(candidate, wording)
            elif any(stored.candidate.content in _wordings(quote) for quote in removed):
                remove_candidate(self._database, candidate)


def _said_in(turn: StoredTurn, after_interruption: bool) -> Said:
    """What a script repeats is not the person's habit."""
    typed = "" if turn.headless else turn.prompt
    return Said(
        list(rules_in(turn, after_interruption=after_interruption)),
        remarks_in(typed, after_interruption=after_interruption),
    )


def _quoting(quote: str, quotes: dict[str, str]) -> str | None:
    """The candidate whose quote is this one, or else a part or the whole of it."""
    equal = (candidate for candidate, known in quotes.items() if known == quote)
    overlapping = (c for c, known in quotes.items() if known and (known in quote or quote in known))
    return next(chain(equal, overlapping), None)


def _wordings(quote: str) -> list[str]:
    return [*(rule.text for rule in find_rules(quote)), as_rule_line(quote), quote]
