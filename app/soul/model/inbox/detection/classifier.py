"""A second opinion on a sentence, from a small linear model. See packaging/train_detection.py."""

import json
import math
from functools import cache
from importlib.resources import files
from itertools import pairwise

from soul.model.inbox.detection.skeleton import MARKS, Skeleton

# In log-odds. Rules are far rarer in real prompts than in the training sentences.
RARITY = 1.0

_NAMES = {mark: name for name, mark in MARKS.items()}


def features(skeleton: Skeleton) -> set[str]:
    """The words, their classes, each two classes in a row, and how the sentence opens."""
    classes = [_NAMES[mark] for mark in skeleton.marks]
    return {
        *skeleton.words,
        *classes,
        *map(" ".join, pairwise([*classes, "END"])),
        " ".join(["START", *classes[1:2]]),
        " ".join(["START", *classes[1:3]]),
    }


def learnt_odds(skeleton: Skeleton) -> float:
    weights = _weights()
    return math.fsum(weights[name] for name in weights.keys() & features(skeleton)) - RARITY


@cache
def _weights() -> dict[str, float]:
    listing = files("soul_resources").joinpath("detection_weights.json").read_text("utf-8")
    return dict(json.loads(listing))
