"""Finds the lasting rules in one prompt."""

import json
import math
from dataclasses import dataclass, replace
from functools import cache
from operator import add

from soul.model.base.locations import resource
from soul.model.rules.detection.claims import Claim, claims_in
from soul.model.rules.detection.grammar import Cue
from soul.model.rules.detection.layers import Layer, layer_of
from soul.model.rules.detection.patterns import pattern
from soul.model.rules.detection.prefilter import may_hold_a_rule
from soul.model.rules.detection.reading import UNFRAMED, is_brief, pushes_back, size_of
from soul.model.rules.detection.skeleton import MARKS, Skeleton
from soul.model.rules.detection.wording import (
    LONGEST_PLAIN,
    as_rule_line,
    can_stand,
    is_a_fragment,
    lacks_its_point,
)

# In log-odds. Rules are far rarer in real prompts than in the training sentences.
RARITY = 1.0

# Features are written in marks while Soul runs, and in names in the file of weights.
_SPELLINGS = MARKS | {"START": "^", "END": "$"}
_NAMES = {mark: name for name, mark in _SPELLINGS.items()}
# Raise it when this folder or the weights change what is found: stored turns are then read again.
DETECTOR_VERSION = 6

# All of these are in log-odds, where 0 is the line between Maybe and Suggested.
_MAYBE = -1.4
_MAYBE_A_CORRECTION = -2.0
_HOLLOW = -2.1
_ANNOUNCED = 0.8
_MOST_LEARNT = 2.0
# Most corrections are meant for one task. The inbox lifts those that recur.
_DOUBT_OF_A_CORRECTION = 0.6
# A long prompt is more often a brief for one task, or somebody else's text.
_DOUBT_PER_CHARACTER = 1 / 2000
_MOST_DOUBT = 0.8

_SHORT_PROMPT = 200
_MOST_FROM_A_BRIEF = 3
_GRAMMAR_SHARE = 0.7
# Without such a word, a rule is plainly one only if it is about all that the message says.
_LASTING = pattern("[ALWAYS NEVER HENCE FUTURE LATER EACH REMEMBER]")


def features(skeleton: Skeleton) -> set[str]:
    """The words, their classes, each two classes in a row, and how the sentence opens."""
    marks = skeleton.marks
    pairs = map(add, marks, marks[1:] + "$")
    return {*skeleton.words, *marks, *pairs, "^" + marks[1:2], "^" + marks[1:3]}


def name_of(feature: str) -> str:
    is_word = not feature or not set(feature) <= _NAMES.keys()
    return feature if is_word else " ".join(map(_NAMES.__getitem__, feature))


def learnt_odds(skeleton: Skeleton) -> float:
    """Give a second opinion from a small linear model. See packaging/train_detection.py."""
    return math.fsum(filter(None, map(_weights().get, features(skeleton)))) - RARITY


def _feature_named(name: str) -> str:
    return "".join(map(_SPELLINGS.__getitem__, name.split())) if name.isupper() else name


@cache
def _weights() -> dict[str, float]:
    listing = resource("detection_weights.json").read_text("utf-8")
    return {_feature_named(name): weight for name, weight in json.loads(listing).items()}


@dataclass(frozen=True)
class FoundRule:
    text: str
    """The rule as one clean line, in the person's words."""
    quote: str
    """The words as they were typed, on one line."""
    layer: Layer
    cue: Cue
    score: float
    suggested: bool
    """False for the Maybe tier."""


def find_rules(prompt: str, *, after_interruption: bool = False) -> list[FoundRule]:
    """The rules in a prompt, in the order in which they were typed."""
    if not may_hold_a_rule(prompt):
        return []
    doubt = min(max(0, size_of(prompt) - _SHORT_PROMPT) * _DOUBT_PER_CHARACTER, _MOST_DOUBT)
    is_pushback = after_interruption or pushes_back(prompt)
    best: dict[str, FoundRule] = {}
    with_keyword = set()
    for claim in claims_in(prompt):
        rule = _judge(claim, doubt, is_pushback, size_of(prompt) <= LONGEST_PLAIN)
        if rule and rule.score >= best.get(rule.text, rule).score:
            best[rule.text] = rule
            if claim.has_keyword:
                with_keyword.add(rule.text)
    rules = list(best.values())
    return _few_of(rules, with_keyword) if is_brief(prompt) else rules


def _few_of(rules: list[FoundRule], with_keyword: set[str]) -> list[FoundRule]:
    # A brief is full of orders that sound like rules. Only its best few are Suggested.
    chosen = sorted(rules, key=lambda rule: -rule.score)[:_MOST_FROM_A_BRIEF]
    return [
        rule if rule in chosen else replace(rule, suggested=False, score=min(rule.score, 0.49))
        for rule in rules
        if rule.suggested or rule.text in with_keyword
    ]


def _judge(claim: Claim, doubt: float, is_pushback: bool, is_short: bool) -> FoundRule | None:
    reading, cue = claim.reading, claim.cue
    if not cue and not claim.has_keyword:
        return None
    learnt = min(learnt_odds(reading.skeleton), _MOST_LEARNT)
    if claim.announcement:
        # The classifier has not seen the announcement, so it may only speak in favour.
        by_grammar, learnt = reading.odds(at_least=_ANNOUNCED), max(learnt, 0)
    else:
        by_grammar = reading.odds(at_least=UNFRAMED)
    odds = _GRAMMAR_SHARE * by_grammar + (1 - _GRAMMAR_SHARE) * learnt - doubt
    if cue == "correction" and not is_pushback:
        odds -= _DOUBT_OF_A_CORRECTION
    text = as_rule_line(claim.words)
    if is_a_fragment(text):
        text, odds = claim.quote, min(odds, _HOLLOW)
    elif _is_hollow(claim):
        odds = min(odds, _HOLLOW)
    if odds < 0 and claim.has_keyword:
        cue = "keyword"
    elif odds < (_MAYBE_A_CORRECTION if cue == "correction" and not doubt else _MAYBE):
        return None
    marks = reading.marks + (claim.announcement.marks if claim.announcement else "")
    return FoundRule(
        text=text,
        quote=claim.quote,
        layer=layer_of(claim),
        cue=cue or "fact",
        score=1 / (1 + math.exp(-odds)),
        suggested=odds >= 0 and can_stand(text) and (is_short or bool(_LASTING.search(marks))),
    )


def _is_hollow(claim: Claim) -> bool:
    """Whether its point is missing: "never do that again", "always use the key [redacted]"."""
    only_points = claim.reading.only_points and (claim.setting or claim.reading).only_points
    return only_points or lacks_its_point(claim.words)
