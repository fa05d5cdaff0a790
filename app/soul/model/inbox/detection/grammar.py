"""The ways in which people state a rule (frames), and what makes one more or less likely to last.

Patterns are written over the vocabulary's word classes. Weights are log-odds, set by judgement.
"""
# ruff: noqa: E501

import re
from typing import Literal, NamedTuple

from soul.model.inbox.detection.skeleton import pattern

Cue = Literal["standing", "remember", "correction", "preference", "fact", "keyword"]


class Frame(NamedTuple):
    name: str
    cue: Cue
    weight: float
    shape: re.Pattern[str]


class Signal(NamedTuple):
    """Counts once for each match, up to `most` times."""

    name: str
    weight: float
    most: int
    shape: re.Pattern[str]


_ORDER = "(BREAK | COULD_YOU BREAK?)"
_FRAMES: list[tuple[str, Cue, float, str]] = [
    ("from now on", "standing", 1.8, "HENCE"),
    ("always do", "standing", 1.0, f"{_ORDER} [ALWAYS NEVER] ONLY? [ACT PREFER ENSURE REMEMBER CONSENT BE DONT SHOULD IN]"),
    ("always, other verb", "standing", 0.0, f"{_ORDER} [ALWAYS NEVER] [WORD BEHAVE CRAFT TOOL HAN CODE NOW]"),
    ("you must always", "standing", 1.0, "[YOU WE] [SHOULD TO WANT]+ [ALWAYS NEVER] | [YOU WE] [ALWAYS NEVER] [SHOULD WANT] | [ENSURE REMEMBER NOTE] THAT? [YOU WE TO]+ [ALWAYS NEVER]"),
    ("we always", "standing", 0.5, "[WE LETS] WILL? [ALWAYS NEVER] [ACT PREFER]"),
    ("I always", "preference", 0.0, "I [ALWAYS NEVER] [WANT USE WORK PREFER LIKE] | I WANT TO [ALWAYS NEVER]"),
    ("you always", "correction", -0.6, "YOU [ALWAYS NEVER OFTEN]"),
    ("it must always", "standing", -0.3, "SHOULD [ALWAYS NEVER] | [ALWAYS NEVER] SHOULD"),
    ("do it always", "standing", -0.3, "BREAK ACT [^BREAK]* ALWAYS (BREAK | $) | [CRAFT TOOL HAN PATH WHEN] [ALWAYS NEVER] [ACT SHOULD DONT IN]"),
    ("next time", "standing", 0.8, "BREAK [YOU WE]? [FUTURE LATER] BREAK? [^NOW HEDGE WILL I]"),
    ("do it in future", "standing", 0.3, "BREAK [ACT DONT STOP ENSURE REMEMBER] [^BREAK]* FUTURE"),
    ("whenever you", "standing", 0.6, "EACH YOU | BREAK YOU EACH"),
    ("whenever", "standing", -0.6, "EACH [WE ACT CRAFT WORD_ING] | BREAK [ACT DONT ENSURE] [^BREAK]* EACH"),
    ("each time, do", "standing", 0.4, "EACH [^BREAK]* TRADE .* (ALL | SHOULD | NOTE | REQUEST)"),
    ("when you, do", "standing", -0.5, "BREAK WHEN [YOU WORD_ING CRAFT] .* (BREAK [ACT DONT ENSURE] | [USE DONT ENSURE])"),
    ("in general", "standing", -0.4, "BREAK USUALLY BREAK? [ACT DONT STOP I WE] | BREAK [ACT STOP] .* USUALLY"),
    ("ask first", "standing", 0.2, "[DONT NEVER STOP SHOULDNT ONLY] .* CONSENT | BREAK CONSENT | CONSENT .* [DONT STOP SHOULDNT REFUSAL]"),
    ("reply language", "preference", 1.2, "REPLY [TO ME IN ONLY ALWAYS ALL USE SHOULD I]* LANGUAGE | LANGUAGE [HAN I IN]{0,3} REPLY"),
    ("working language", "preference", -0.2, "CRAFT [^BREAK]{0,3} [USE IN] LANGUAGE | USE LANGUAGE [^BREAK]? TRADE"),
    ("all alike", "standing", -0.5, "ALL [USE DONT SHOULD] | BREAK ANY [^BREAK]{1,4} [SHOULD SHOULDNT]"),
    ("no longer", "fact", -0.4, "[WE I BREAK] [DONT NOT] .* ANYMORE | WE ANYMORE"),
    ("request with always", "standing", 0.8, "[ALWAYS OFTEN EACH USUALLY] .* [REQUEST REFUSAL]"),
    ("remember", "remember", 0.7, f"({_ORDER} | YOU SHOULD | YOU TO) YOU? SHOULD? REMEMBER [^WH WHEN] | REMEMBER REQUEST"),
    ("remember, at the end", "remember", -0.3, "[^I DONT TO YOU SHOULD WILL FAULT] REMEMBER"),
    ("note", "remember", -0.9, "BREAK NOTE"),
    ("write it down", "remember", 0.8, "[DO WORK NOTE REMEMBER] [^BREAK]{0,6} MEMO [^BREAK]{0,3} [BREAK THAT TO ALWAYS NEVER] .{3} | MEMO [DO WORK] .{3}"),
    ("the rule is", "standing", 0.0, "BREAK [^BREAK]{0,2} [NORM MEMO] [BE BREAK] .{2}"),
    ("I prefer", "preference", 0.6, "[I WE ME] [ALWAYS USUALLY SHOULD WILL]? PREFER | BREAK PREFER"),
    ("is preferred", "preference", -0.6, "[BE THE] [^BREAK]? PREFER | TRADE [^BREAK]? PREFER"),
    ("I like", "preference", -1.0, "[I WE] [DONT NOT]? LIKE [^THIS THE THAT] | [I WE] DONT WANT [^THIS THE THAT]"),
    ("I want you to", "preference", -1.4, "I DONT? WANT YOU"),
    ("we use", "fact", -0.2, "(WE | HERE BREAK?) [DONT NOT ONLY ALL USUALLY]? [HAN]? USE"),
    ("we do not", "fact", -1.0, "WE [DONT SHOULDNT ONLY] ACT"),
    ("my set-up", "fact", -0.5, "I [DONT NOT ONLY]? [USE IN] BE? TOOL | ME [^BREAK]{1,2} BE TOOL"),
    ("do not", "correction", -1.3, "BREAK YOU? [DONT STOP] [VERB CRAFT TOOL WORD WORD_ING HAN] | YOU SHOULDNT | BREAK NO CRAFT | REFUSAL"),
    ("stop doing", "correction", -0.7, "BREAK STOP [WORD_ING CRAFT USE WORK]"),
    ("this, not that", "correction", -1.4, "BREAK ONLY? USE .{1,8} [NOT DONT NEVER] | TOOL BREAK? NOT TOOL | BREAK ONLY USE | NOT .* REQUEST"),
    ("I told you", "correction", -0.8, "TOLD"),
    ("code should", "correction", -1.5, "CRAFT ALL? [SHOULD SHOULDNT] | [YOU WE] SHOULD USE | BREAK USE TOOL"),
    ("make sure", "correction", -1.9, "BREAK ENSURE"),
]  # fmt: skip

_SIGNALS: list[tuple[str, float, int, str]] = [
    ("about the craft", 0.45, 3, "TRADE"),
    ("about this project", 0.7, 1, "HERE"),
    ("names a norm", 0.4, 1, "[NORM MEMO]"),
    ("general", 0.3, 1, "[ANY ALL USUALLY]"),
    ("contrast", 0.3, 1, "[NOT]"),
    ("consent", 0.4, 1, "CONSENT"),
    ("about the product", -0.55, 3, "[PRODUCT BEHAVE]"),
    ("a fault", -0.5, 2, "FAULT"),
    ("a story", -0.4, 2, "[PAST]"),
    ("points at something", -0.3, 2, "THIS"),
    ("a particular thing", -0.15, 3, "[THE NUMBER]"),
    ("for now", -0.8, 2, "NOW"),
    ("unsure", -0.8, 1, "HEDGE"),
    ("a choice", -1.0, 1, "OPTION"),
    ("a question", -1.2, 1, "^ [^COULD_YOU]* QUESTION $"),
    ("asks", -1.2, 1, "BREAK WH | WH QUESTION? $"),
    ("rambles", -0.6, 1, "^ .{36}"),
]

FRAMES = tuple(
    Frame(name, cue, weight, pattern(source))
    for name, cue, weight, source in sorted(_FRAMES, key=lambda frame: -frame[2])
)
SIGNALS = tuple(Signal(name, weight, most, pattern(at)) for name, weight, most, at in _SIGNALS)
