"""Finds the lasting rules in one prompt."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from soul.model.inbox.detection.grammar import FRAMES, SIGNALS, Cue
from soul.model.inbox.detection.sentences import typed_sentences, without_quotations
from soul.model.inbox.detection.skeleton import pattern, skeleton_of
from soul.model.inbox.detection.wording import clean_line

SUGGESTED = 0.5
MAYBE = 0.15

_KEYWORD = re.compile(r"[记記]住|(?<![a-z])(?:always|never|prefer(?:s|red)?)(?![a-z])", re.I)
_ABOUT_THE_PROJECT = pattern("[HERE WE PATH PRODUCT]")


@dataclass(frozen=True)
class FoundRule:
    text: str
    """The rule as one clean line, in the person's words."""
    quote: str
    """The sentence as it was typed."""
    layer: Literal["system", "project"]
    cue: Cue
    score: float
    suggested: bool
    """False for the Maybe tier."""


def find_rules(prompt: str) -> list[FoundRule]:
    """The rules in a prompt, in the order in which they were typed."""
    found = (_judge(sentence.text) for sentence in typed_sentences(prompt))
    return list({rule.text: rule for rule in found if rule}.values())


def _judge(sentence: str) -> FoundRule | None:
    own_words = without_quotations(sentence)
    marks = skeleton_of(own_words).marks
    frame = next((frame for frame in FRAMES if frame.shape.search(marks)), None)
    odds = frame.weight if frame else -4.0
    odds += sum(s.weight * min(s.most, len(s.shape.findall(marks))) for s in SIGNALS)
    score = 1 / (1 + math.exp(-odds))
    cue: Cue
    if score < SUGGESTED and _KEYWORD.search(own_words):
        cue = "keyword"
    elif frame and score >= MAYBE:
        cue = frame.cue
    else:
        return None
    layer: Literal["system", "project"]
    layer = "project" if _ABOUT_THE_PROJECT.search(marks) else "system"
    return FoundRule(clean_line(sentence), sentence, layer, cue, score, score >= SUGGESTED)
