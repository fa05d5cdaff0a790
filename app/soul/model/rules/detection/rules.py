"""Finds the lasting rules in one prompt."""

import math
from dataclasses import dataclass
from typing import Literal

from soul.model.base.secrets import MASK
from soul.model.rules.detection.claims import COLONS, Claim, claims_in
from soul.model.rules.detection.classifier import learnt_odds
from soul.model.rules.detection.grammar import Cue
from soul.model.rules.detection.layers import is_about_the_project
from soul.model.rules.detection.prefilter import may_hold_a_rule
from soul.model.rules.detection.reading import UNFRAMED
from soul.model.rules.detection.wording import as_rule_line

# Raise it when this folder or the weights change what is found: stored turns are then read again.
DETECTOR_VERSION = 2

# All of these are in log-odds, where 0 is the line between Maybe and Suggested.
_MAYBE = -2.1
_MAYBE_A_CORRECTION = -1.6
_MAYBE_WITHOUT_A_FRAME = 0.6
_ANNOUNCED = 0.8
_MOST_LEARNT = 2.0
# Most corrections are meant for one task. The inbox lifts those that recur.
_DOUBT_OF_A_CORRECTION = 0.6
# A long prompt is more often a brief for one task, or somebody else's text.
_DOUBT_PER_CHARACTER = 1 / 2000
_MOST_DOUBT = 0.8

_SHORT_PROMPT = 200
_GRAMMAR_SHARE = 0.7


@dataclass(frozen=True)
class FoundRule:
    text: str
    """The rule as one clean line, in the person's words."""
    quote: str
    """The words as they were typed, on one line."""
    layer: Literal["system", "project"]
    cue: Cue
    score: float
    suggested: bool
    """False for the Maybe tier."""


def find_rules(prompt: str) -> list[FoundRule]:
    """The rules in a prompt, in the order in which they were typed."""
    if not may_hold_a_rule(prompt):
        return []
    doubt = min(max(0, len(prompt) - _SHORT_PROMPT) * _DOUBT_PER_CHARACTER, _MOST_DOUBT)
    best: dict[str, FoundRule] = {}
    for claim in claims_in(prompt):
        rule = _judge(claim, doubt)
        if rule and rule.score >= best.get(rule.text, rule).score:
            best[rule.text] = rule
    return list(best.values())


def _judge(claim: Claim, doubt: float) -> FoundRule | None:
    reading, cue = claim.reading, claim.cue
    learnt = min(learnt_odds(reading.skeleton), _MOST_LEARNT)
    if not cue and not claim.has_keyword and learnt < _MAYBE_WITHOUT_A_FRAME:
        return None
    if claim.announcement:
        # The classifier has not seen the announcement, so it may only speak in favour.
        by_grammar, learnt = reading.odds(at_least=_ANNOUNCED), max(learnt, 0)
    else:
        by_grammar = reading.odds(at_least=UNFRAMED)
    odds = _GRAMMAR_SHARE * by_grammar + (1 - _GRAMMAR_SHARE) * learnt - doubt
    if cue == "correction":
        odds -= _DOUBT_OF_A_CORRECTION
    is_hollow = _is_hollow(claim)
    if is_hollow:
        odds = min(odds, _MAYBE)
    if odds < 0 and claim.has_keyword:
        cue = "keyword"
    elif is_hollow or (odds < 0 and cue and by_grammar < _least_for_a_maybe(cue, learnt)):
        return None
    return FoundRule(
        text=as_rule_line(claim.words),
        quote=claim.quote,
        layer="project" if is_about_the_project(claim) else "system",
        cue=cue or "fact",
        score=1 / (1 + math.exp(-odds)),
        suggested=odds >= 0,
    )


def _is_hollow(claim: Claim) -> bool:
    """Whether its point is missing: "never do that again", "always use the key [redacted]"."""
    only_points = claim.reading.only_points and (claim.setting or claim.reading).only_points
    return only_points or claim.words.endswith(COLONS) or MASK in claim.words


def _least_for_a_maybe(cue: Cue, learnt: float) -> float:
    least = _MAYBE_A_CORRECTION if cue == "correction" else _MAYBE
    return least - max(learnt, 0)
