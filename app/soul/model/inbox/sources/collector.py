"""Turns findings into candidates: one card for each rule, however often it is said."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256

from soul.model.history.turns import StoredTurn
from soul.model.inbox.candidate import Candidate, Finding
from soul.model.inbox.sources import turns as findings
from soul.model.inbox.store import CandidateStore
from soul.model.projects.service import Projects
from soul.model.rules.detection.rules import find_rules
from soul.model.rules.likeness.compare import Gist, same_rule

CONFIG_FILES_PER_SESSION = 5
RESULTS_PER_SESSION = 2
SESSIONS_THAT_LIFT = 2
ID_LENGTH = 10


class Collector:
    def __init__(self, store: CandidateStore, projects: Projects) -> None:
        self._store = store
        self._projects = projects
        self._gist = lru_cache(maxsize=2048)(Gist.of)

    def collect(self, turns: Sequence[StoredTurn]) -> None:
        results: dict[str, int] = {}  # by session, to save asking once for each turn
        for turn in turns:
            for rule in findings.rules_in(turn):
                self.add(rule)
            for config in findings.config_files_in(turn, self._projects):
                if (
                    self._store.count_from_session("config", turn.session)
                    < CONFIG_FILES_PER_SESSION
                ):
                    self.add(config)
            if findings.has_result(turn) and results.get(turn.session, 0) < RESULTS_PER_SESSION:
                results[turn.session] = self._store.count_from_session("result", turn.session)
                if results[turn.session] < RESULTS_PER_SESSION:
                    self.add(findings.result_of(turn))

    def withdraw(self, turn_ids: Sequence[str]) -> None:
        """A card that outlives a forgotten turn takes its words from one that remains."""
        for stored in filter(None, map(self._store.get, self._store.remove_turns(turn_ids))):
            card = stored.candidate
            if card.kind == "rule":
                quote = card.sources[0].quote
                wording = next((rule.text for rule in find_rules(quote)), quote)
                self._store.revise(replace(card, content=wording or card.content))

    def add(self, finding: Finding) -> str:
        """Store a finding, as a new candidate or one more source of an old one. Gives the id."""
        with self._store.database.transaction():
            candidate, terms = self._identify(finding)
            is_new = self._store.create(candidate, finding, terms)
            is_news = self._store.add_source(candidate, finding.source)
            if is_news and not is_new and (stored := self._store.get(candidate)):
                self._store.revise(_said_again(stored.candidate, finding))
        return candidate

    def _identify(self, finding: Finding) -> tuple[str, Sequence[str]]:
        if finding.identity:
            return _short_id(f"{finding.kind}\n{finding.identity}"), ()
        gist = self._gist(finding.content)
        for candidate, content in self._store.lookalikes(gist.lookup_terms).items():
            if same_rule(gist, self._gist(content)):
                return candidate, ()
        return _short_id(gist.key), gist.lookup_terms


def _short_id(identity: str) -> str:
    """Made from the content, so that it is the same on every machine and after every rescan."""
    return sha256(identity.encode(errors="replace")).hexdigest()[:ID_LENGTH]


def _said_again(known: Candidate, finding: Finding) -> Candidate:
    """The person's most convincing wording wins, and recurrence can lift or widen a rule."""
    if finding.kind != "rule":
        return known
    if known.kind != "rule" or finding.score > known.score:
        known = replace(
            known, kind="rule", content=finding.content, cue=finding.cue, score=finding.score
        )
    sessions = {source.session for source in known.sources if source.turn and not source.headless}
    is_lifted = known.cue != "keyword" and len(sessions) >= SESSIONS_THAT_LIFT
    return replace(
        known,
        tier="suggested" if is_lifted or finding.tier == "suggested" else known.tier,
        project=None if len(known.said_in) > 1 else known.project,
    )
