"""Turns findings into candidates: one card for each rule, however often it is said.

Nothing here reads all of a candidate's sources, so a rule costs the same each time that it is said.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain

from soul.model.base.text import short_id
from soul.model.history.recent import OWN_AGENT
from soul.model.inbox.candidate import Finding
from soul.model.inbox.kinds import AgentNote, TypedRule
from soul.model.inbox.store.candidates import CandidateStore
from soul.model.inbox.store.identity import Identities, wording_digest
from soul.model.inbox.store.records import CandidateRecord
from soul.model.memory.destinations import ABOUT_YOU
from soul.model.rules.detection.rules import DETECTOR_VERSION
from soul.model.rules.detection.wording import can_stand

SESSIONS = "SELECT {}(session) FROM sources WHERE candidate = :id AND turn != '' AND NOT headless"
NEXT_CLONE = "SELECT min(project) FROM sources WHERE candidate = ? AND project > ?"


class Collector:
    def __init__(
        self, store: CandidateStore, identities: Identities, clock: Callable[[], float]
    ) -> None:
        self._store = store
        self._database = store.database
        self._identities = identities
        self._clock = clock

    def add(self, finding: Finding, candidate: str | None = None) -> str:
        """Store a finding, as a new candidate or one more source of an old one. Gives the id.

        `candidate` is the one that it belongs to, if the caller knows.
        """
        if not (candidate or finding.identity):
            self._identities.bring_up_to_date()
        with self._database.transaction():
            candidate = candidate or self._identify(finding)
            known, source = self._store.record(candidate), self._store.source_record(finding.source)
            if known is None:
                self._create(candidate, finding, source.project)
            elif not finding.identity:
                self._identities.add_digest(candidate, wording_digest(finding.content))
            is_news = self._store.add_source(candidate, source)
            if known and is_news:
                self._store.touch(candidate)
            is_judged = not is_news and self.is_reviewed(finding.source.turn)
            if known and isinstance(finding.kind, TypedRule) and not is_judged:
                self._said_again(known, finding)
        return candidate

    def known_by_wording(self, finding: Finding) -> str | None:
        return self._fitting(finding, self._identities.by_digest(wording_digest(finding.content)))

    def add_note(self, finding: Finding) -> None:
        """Offer an agent's note, on the card of the typed rule that says the same if there is one.

        A model has worded the note, so its words replace the detector's, but not a review's.
        """
        known = self.known_by_wording(finding)
        if known and self._store.status(known) == "dismissed":
            return
        self._identities.bring_up_to_date()
        alike = known or self._fitting(finding, self._identities.by_meaning(finding.content))
        record = self._store.record(alike) if alike else None
        if not (
            record and isinstance(record.kind, TypedRule) and not self._store.status(record.id)
        ):
            self._identities.index(self.add(finding), finding.content)
            return
        self.add(finding, record.id)
        self._store.set_tier(record.id, "suggested")
        if not record.kind.reviewer:
            self._store.regrade(record.id, finding, DETECTOR_VERSION)
            self._store.suggest_destination(record.id, finding.destination)

    def is_reviewed(self, turn: str) -> bool:
        """Whether a model has judged the turn. Its verdict stands against the detector's."""
        return bool(self._database.value("SELECT 1 FROM reviewed_turns WHERE turn = ?", (turn,)))

    def _identify(self, finding: Finding) -> str:
        if finding.identity:
            return short_id(f"{finding.kind.name}\n{finding.identity}")
        alike = partial(self._identities.by_meaning, finding.content)
        if known := self.known_by_wording(finding) or self._fitting(finding, alike()):
            return known
        digest = wording_digest(finding.content)
        if isinstance(finding.kind, TypedRule):
            return digest
        return short_id(f"{digest}\n{finding.destination.key}")  # each place has a card of its own

    def _fitting(self, finding: Finding, alike: Iterable[str]) -> str | None:
        """Choose the card that a finding joins, among the `alike` ones.

        A line that is offered for one project gets a card there, whatever another one has. What the
        person typed joins any card of its rule, and a dismissed rule takes in everything.
        """
        records = list(filter(None, map(self._store.record, alike)))
        dismissed = (r for r in records if self._store.status(r.id) == "dismissed")
        covering = (r for r in records if self._covers(r, finding))
        others = records if isinstance(finding.kind, TypedRule) else []
        return next((record.id for record in chain(dismissed, covering, others)), None)

    def _covers(self, record: CandidateRecord, finding: Finding) -> bool:
        if self._store.places.stored_at(record.destination).covers(finding.destination):
            return True
        sql = "SELECT 1 FROM sources WHERE candidate = ? AND project = ? AND turn = ? LIMIT 1"
        source = self._store.source_record(finding.source)  # its card may have been sent elsewhere
        return bool(self._database.value(sql, (record.id, source.project, source.turn)))

    def _create(self, candidate: str, finding: Finding, clone: str) -> None:
        destination = self._store.places.stored_key(finding.destination, clone)
        self._store.create(
            CandidateRecord(
                *(candidate, finding.content, destination, finding.kind),
                *(finding.score, finding.tier, self._clock(), DETECTOR_VERSION),
                heading=finding.heading,
            )
        )
        if not finding.identity:
            self._identities.index(candidate, finding.content)

    def _said_again(self, known: CandidateRecord, finding: Finding) -> None:
        """Update a card from a new sighting, which may reword, lift or widen it.

        The person's most convincing wording wins. A grade from an older detector gives way to the
        first that this one makes.
        """
        store, kind, tier = self._store, known.kind, known.tier
        destination = stored = store.places.stored_at(known.destination)
        is_outdated = known.detector < DETECTOR_VERSION and self._is_the_detectors_own(known)
        if is_outdated:
            tier, destination = finding.tier, finding.destination
        is_better = not isinstance(kind, TypedRule) or finding.score > known.score
        if (is_outdated or is_better) and not isinstance(kind, AgentNote):
            store.regrade(known.id, finding, DETECTOR_VERSION)
            kind = finding.kind
        is_liftable = tier == "maybe" and kind != TypedRule("keyword") and not finding.is_aside
        is_liftable = is_liftable and can_stand(
            finding.content if kind is finding.kind else known.content
        )
        if finding.tier == "suggested" or (is_liftable and self._has_two_sessions(known.id)):
            tier = "suggested"
        if destination.project and self._has_two_projects(known.id):
            destination = ABOUT_YOU
        if tier != known.tier:
            store.set_tier(known.id, tier)
        if destination != stored:
            store.suggest_destination(known.id, destination)

    def _is_the_detectors_own(self, known: CandidateRecord) -> bool:
        """Whether neither the person, a model nor a file has had a say on the card."""
        sql = "SELECT 1 FROM sources WHERE candidate = ? AND (turn = '' OR agent = ?) LIMIT 1"
        return not (
            known.pinned
            or self._store.status(known.id)
            or self._database.value(sql, (known.id, OWN_AGENT))
        )

    def _has_two_sessions(self, candidate: str) -> bool:
        # The least and the greatest are each one step in an index.
        sql = f"SELECT ({SESSIONS.format('min')}) != ({SESSIONS.format('max')})"
        return bool(self._database.value(sql, {"id": candidate}))

    def _has_two_projects(self, candidate: str) -> bool:
        # Each of its clones is one step in an index.
        projects, clone = set(), ""
        while clone := self._database.value(NEXT_CLONE, (candidate, clone)):
            projects.add(self._store.places.projects.folder_of(clone))
            if len(projects) > 1:
                return True
        return False
