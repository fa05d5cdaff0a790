"""Checks a model's rules against the messages, and makes cards of those that hold."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta

from soul.model.base.arguments import ToolArguments
from soul.model.base.messages import SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import one_line
from soul.model.inbox.candidate import Finding, Source
from soul.model.inbox.inbox import Inbox
from soul.model.inbox.kinds import AgentNote, TypedRule
from soul.model.inbox.sources.turns import source_in
from soul.model.inbox.store.records import CandidateRecord
from soul.model.memory.destinations import ABOUT_YOU, Layer, ProjectMemory
from soul.model.memory.markdown.insertion import clean_line
from soul.model.review.messages import CODE, CUT, Typed
from soul.model.rules.detection.rules import DETECTOR_VERSION
from soul.model.rules.likeness.overlap import terms_of

LONGEST_RULE = 300
SHORTEST_QUOTE = 3  # letters, unless the message has fewer
SURE_SCORE, UNSURE_SCORE = 1.0, 0.4
SHARE_OF_A_GUESS, SHARE_OF_A_WIDER_QUOTE = 0.5, 0.7

_PLAIN_MARKS = str.maketrans("‘’“”", "''\"\"")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Quote(ToolArguments, frozen=True):
    n: Annotated[int, Meta(description="The message's number.")]
    text: Annotated[str, Meta(description="Its exact words.")]


class ProposedRule(ToolArguments, frozen=True):
    rule: Annotated[str, Meta(description="One short line that is clear without context.")]
    quotes: tuple[Quote, ...] = ()
    layer: Layer = "project"
    sure: Annotated[bool, Meta(description="True to suggest it; false for a weak sighting.")] = (
        False
    )
    card: Annotated[str, Meta(description="The card that it says again, if one was listed.")] = ""


class Taken(NamedTuple):
    id: str
    rule: str
    tier: str  # or "accepted" or "dismissed", where the person has decided already


class Refused(NamedTuple):
    rule: str
    reason: str


def check(
    rule: ProposedRule, batch: Mapping[int, Typed], reviewer: str
) -> tuple[list[Finding], list[Refused]]:
    """Check a rule: one finding for each true quote, and a refusal for each fault."""
    try:
        line = _wording(rule)
    except SoulError as error:
        return [], [Refused(rule.rule[:LONGEST_RULE], str(error))]
    sources, refused = [], []
    for quote in rule.quotes:
        try:
            sources.append(_source(quote, batch))
        except SoulError as error:
            refused.append(Refused(line, str(error)))
    kind = TypedRule("standing", reviewer)
    findings = [
        Finding(
            kind,
            line,
            ProjectMemory(s.project) if s.project and rule.layer == "project" else ABOUT_YOU,
            "suggested" if rule.sure else "maybe",
            s,
            SURE_SCORE if rule.sure else UNSURE_SCORE,
        )
        for s in sources
    ]
    return findings, refused


def make_cards(
    inbox: Inbox, rules: Sequence[Sequence[Finding]], named: Sequence[str]
) -> list[Taken]:
    """Store rules as cards. Each takes over the `named` one, or one with its words or meaning."""
    by_wording = [
        card or inbox.collector.known_by_wording(findings[0])
        for findings, card in zip(rules, named, strict=True)
    ]
    claimed = set(filter(None, by_wording))
    taken = []
    for findings, known in zip(rules, by_wording, strict=True):
        candidate = known or _quoting(inbox, findings, claimed)
        candidate = inbox.collector.add(findings[0], candidate)
        for finding in findings[1:]:
            inbox.collector.add(finding, candidate)
        claimed.add(candidate)
        if candidate in named and findings[0].tier == "suggested":
            inbox.store.reword(candidate, findings[0].content, pin=_is_pinned(inbox, candidate))
        taken.append(_grade(inbox, candidate, findings[0]))
    return taken


def _is_pinned(inbox: Inbox, candidate: str) -> bool:
    """Whether a new wording must be pinned to last, as on a note's card."""
    record = inbox.store.record(candidate)
    return bool(record and (record.pinned or isinstance(record.kind, AgentNote)))


def _wording(rule: ProposedRule) -> str:
    if len(rule.rule) > LONGEST_RULE:
        raise SoulError("A memory is one line of at most {limit} characters.", limit=LONGEST_RULE)
    if not rule.quotes:
        raise SoulError("A rule needs a quote.")
    return mask_secrets(one_line(clean_line(_CONTROL.sub(" ", rule.rule))))


def _source(quote: Quote, batch: Mapping[int, Typed]) -> Source:
    # Models tidy case and quotation marks, so the words are taken from the message.
    if quote.n not in batch:
        raise SoulError("This batch has no message {n}.", n=quote.n)
    message, words = batch[quote.n], one_line(quote.text)
    if words not in message.text:
        words = max(words.replace(CODE, CUT).split(CUT), key=len).strip()
    wanted = " ?".join(map(re.escape, words.translate(_PLAIN_MARKS).replace(" ", "")))
    found = re.search(wanted, message.text.translate(_PLAIN_MARKS), re.IGNORECASE)
    if not found:
        raise SoulError("The quote is not in message {n}. Copy its exact words.", n=quote.n)
    words = message.text[found.start() : found.end()]
    if sum(map(str.isalnum, words)) < SHORTEST_QUOTE and words != message.text:
        raise SoulError("The quote from message {n} is too short to show a rule.", n=quote.n)
    return source_in(message.turn, words)


def _quoting(inbox: Inbox, findings: Sequence[Finding], claimed: set[str]) -> str | None:
    sql = (
        "SELECT candidate, quote FROM sources CROSS JOIN candidates ON id = candidate "
        "WHERE turn = ? AND kind = 'rule' AND quote != ''"
    )
    for finding in findings:
        for candidate, quote in inbox.store.database.rows(sql, (finding.source.turn,)):
            record = None if candidate in claimed else inbox.store.record(candidate)
            if record and _is_the_same(finding, record, one_line(quote)):
                return record.id
    return None


def _is_the_same(finding: Finding, card: CandidateRecord, quote: str) -> bool:
    # A wide quote may hold several rules, so overlapping is not enough.
    shorter, longer = sorted((quote, finding.source.quote), key=len)
    if shorter.rstrip(".!。！") not in longer:
        return False
    is_reviewed = isinstance(card.kind, TypedRule) and card.kind.reviewer
    least = SHARE_OF_A_GUESS if longer == quote else SHARE_OF_A_WIDER_QUOTE
    if not is_reviewed and len(shorter) >= least * len(longer):
        return True
    ours, theirs = terms_of(finding.content), terms_of(card.content)
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))


def _grade(inbox: Inbox, candidate: str, finding: Finding) -> Taken:
    # The first sure wording is pinned. The person's decision outranks any verdict.
    store, status = inbox.store, inbox.store.status(candidate)
    stored = store.get(candidate)
    if stored is None or status in ("accepted", "dismissed"):
        return Taken(candidate, finding.content, str(status))
    is_sure = finding.tier == "suggested"
    if isinstance(stored.record.kind, AgentNote):  # which stays the note's card
        return Taken(candidate, stored.record.content, stored.record.tier)
    if not stored.record.pinned:
        is_widespread = len(stored.candidate.said_in) > 1
        store.regrade(candidate, finding, DETECTOR_VERSION)
        store.suggest_destination(candidate, ABOUT_YOU if is_widespread else finding.destination)
        inbox.identities.index(candidate, finding.content)
    store.set_tier(candidate, finding.tier, pin=is_sure)
    tier = stored.record.tier if stored.record.pinned and not is_sure else finding.tier
    return Taken(candidate, finding.content, tier)
