"""A second opinion on a sentence, from a small linear model. See packaging/train_detection.py."""

import json
import math
from functools import cache
from operator import add

from soul.model.base.locations import resource
from soul.model.rules.detection.skeleton import MARKS, Skeleton

# In log-odds. Rules are far rarer in real prompts than in the training sentences.
RARITY = 1.0

# Features are written in marks while Soul runs, and in names in the file of weights.
_SPELLINGS = MARKS | {"START": "^", "END": "$"}
_NAMES = {mark: name for name, mark in _SPELLINGS.items()}


def features(skeleton: Skeleton) -> set[str]:
    """The words, their classes, each two classes in a row, and how the sentence opens."""
    marks = skeleton.marks
    pairs = map(add, marks, marks[1:] + "$")
    return {*skeleton.words, *marks, *pairs, "^" + marks[1:2], "^" + marks[1:3]}


def name_of(feature: str) -> str:
    is_word = not feature or not set(feature) <= _NAMES.keys()
    return feature if is_word else " ".join(map(_NAMES.__getitem__, feature))


def learnt_odds(skeleton: Skeleton) -> float:
    return math.fsum(filter(None, map(_weights().get, features(skeleton)))) - RARITY


def _feature_named(name: str) -> str:
    return "".join(map(_SPELLINGS.__getitem__, name.split())) if name.isupper() else name


@cache
def _weights() -> dict[str, float]:
    listing = resource("detection_weights.json").read_text("utf-8")
    return {_feature_named(name): weight for name, weight in json.loads(listing).items()}
