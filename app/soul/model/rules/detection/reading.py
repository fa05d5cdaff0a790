"""What the grammar makes of one sentence, and what its message as a whole says about it."""

import re
from dataclasses import dataclass
from functools import cache

from soul.model.base.words import lazy
from soul.model.rules.detection.grammar import FRAMES, SIGNALS, Frame
from soul.model.rules.detection.patterns import pattern
from soul.model.rules.detection.sentences import without_quotations
from soul.model.rules.detection.skeleton import Skeleton, skeleton_of

BRIEF_SIZE = 1000

_PUSHBACK = lazy(
    r"""\W*(?:(?:no+|nope|wait|stop|wrong|again|ugh|hey|dude)\s*[,.!]|no\ no\b
    |why\ (?:did|are|do|would)\ you|you\ (?:keep|forgot|did\ it\ again)|i\ (?:said|told\ you)
    |不[对對是行][，,。！!\s]|[错錯]了|停[，,。！!\s]|等等|你?(?:怎[么麼]|[为為]什[么麼])又|[谁誰][让讓]你
    |違う|違います|いや[、,]|いいえ|そうじゃな|待って)""",
    re.VERBOSE | re.IGNORECASE,
)
UNFRAMED = -3.0

_KEYWORD = re.compile(
    r"记住|記住|(?:always(?<![a-z]always)|never(?<![a-z]never)|prefer(?<![a-z]prefer)(?:s|red)?)(?![a-z])"
)
_CODE = re.compile(r"`[^`]{1,80}`")
_LASTING = pattern("[HENCE FUTURE LATER ALWAYS NEVER EACH REMEMBER MEMO NORM]")
_NO_SUBJECT = pattern(
    """[BREAK HENCE FUTURE LATER ALWAYS NEVER EACH REMEMBER NOTE MEMO NORM THIS THAT THE TO IN DO
    DONT YOU ME WE OUR I BE SHOULD WANT COULD_YOU QUESTION FOLLOWING ANY ALL HERE PAST QUOTED
    TAKE]*"""
)
_CONDITION = pattern("BREAK [WHEN EACH IN]")
_BAN = pattern("[NEVER DONT] DO THIS? THAT?")
# "Coding rules" are meant for the agent, and "game rules" for the product.
_HEADING = pattern(
    """BREAK ([THIS BE THE FOLLOWING ME WE YOU SHOULD USE IN THING WORK]* | [^BREAK]* [OUR HERE] .?)
    NORM ([^BREAK ALWAYS NEVER WHEN EACH]{0,4} | BREAK REMEMBER) COLON? $"""
)
_KEEPING = pattern("[HENCE FUTURE LATER REMEMBER MEMO]")
_ORDER = pattern("[ALWAYS NEVER DONT EACH] (DO [ANY IN THIS FOLLOWING THE WORD]*)? COLON? $")
_AHEAD = pattern("[FOLLOWING THIS] [WORD_S HAN]? $")
_RULES = pattern("[HENCE FUTURE LATER ALWAYS NEVER EACH REMEMBER PREFER] | WHEN YOU")
_HERE = pattern("HERE")
_TASK = pattern(
    """^ BREAK [COULD_YOU LETS ME]?
    (NOW | TAKE | [DO WORK BEHAVE] [^BREAK]* [THE THIS PRODUCT FAULT])"""
)
_ACT = pattern("[DO WORK BEHAVE TAKE]")
_POINTER = pattern("[THIS THAT]")


def size_of(text: str) -> int:
    """Its length, with a Chinese or Japanese character counting as two."""
    return len(text) if text.isascii() else (len(text) + len(text.encode(errors="replace"))) // 2


def is_brief(prompt: str) -> bool:
    """Whether it is so long that it is likely a plan for one task, or somebody else's text."""
    return size_of(prompt) > BRIEF_SIZE


def pushes_back(prompt: str) -> bool:
    """Whether it opens by refusing what the agent has just done."""
    return bool(_PUSHBACK.match(prompt))


@dataclass(frozen=True, slots=True)
class Reading:
    skeleton: Skeleton
    frame: Frame | None
    """The strongest way of stating a rule that the sentence uses."""
    has_keyword: bool

    @property
    def marks(self) -> str:
        return self.skeleton.marks

    def odds(self, at_least: float = UNFRAMED) -> float:
        """Log-odds that it is a lasting rule; its neighbours may vouch for it with `at_least`."""
        odds = max(self.frame.weight, at_least) if self.frame else at_least
        for _, weight, most, shape in SIGNALS:
            if matches := shape.findall(self.marks):
                odds += weight * min(most, len(matches))
        return odds

    @property
    def only_points(self) -> bool:
        """Whether it announces a rule that stands elsewhere: "remember this", "a few rules:"."""
        return bool(_NO_SUBJECT.fullmatch(self.marks) and _LASTING.search(self.marks))

    @property
    def forbids(self) -> bool:
        return bool(_BAN.search(self.marks))

    @property
    def is_a_task(self) -> bool:
        return bool(_TASK.match(self.marks))

    @property
    def acts(self) -> bool:
        return bool(_ACT.search(self.marks))

    @property
    def bears_on_a_rule(self) -> bool:
        """Whether it may state one, or say where the one after it holds."""
        return bool(
            self.frame or self.has_keyword or self.sets_a_condition or self.names_the_project
        )

    @property
    def refers_back(self) -> bool:
        return bool(_POINTER.search(self.marks))

    @property
    def sets_a_condition(self) -> bool:
        return bool(_CONDITION.match(self.marks))

    @property
    def heads_rules(self) -> bool:
        """Whether each item of a list under it would be a rule by itself."""
        if _ORDER.search(self.marks):
            return False  # the items of "never:" mean the opposite without it
        return bool(
            (self.only_points and _KEEPING.search(self.marks)) or _HEADING.match(self.marks)
        )

    @property
    def points_ahead(self) -> bool:
        return bool(_AHEAD.search(self.marks))

    @property
    def speaks_of_rules(self) -> bool:
        return bool(_RULES.search(self.marks))

    @property
    def names_the_project(self) -> bool:
        return bool(_HERE.search(self.marks))


def read(sentence: str) -> Reading:
    own_words = without_quotations(sentence)
    skeleton = skeleton_of(own_words)
    return Reading(skeleton, _strongest_frame(skeleton.marks), _has_keyword(own_words.lower()))


def _has_keyword(text: str) -> bool:
    return bool(_KEYWORD.search(_CODE.sub("", text) if "`" in text else text))


@cache
def _ranks_triggered_by(mark: str) -> list[int]:
    return [rank for rank, frame in enumerate(FRAMES) if mark in frame.triggers]


def _strongest_frame(marks: str) -> Frame | None:
    for rank in sorted(set().union(*map(_ranks_triggered_by, set(marks)))):
        if FRAMES[rank].shape.search(marks):
            return FRAMES[rank]
    return None
