"""What the grammar makes of one sentence, taken alone."""

import re
from dataclasses import dataclass

from soul.model.inbox.detection.grammar import FRAMES, SIGNALS, Frame
from soul.model.inbox.detection.sentences import without_quotations
from soul.model.inbox.detection.skeleton import Skeleton, pattern, skeleton_of

UNFRAMED = -3.0

_KEYWORD = re.compile(r"[记記]住|(?<![a-z])(?:always|never|prefer(?:s|red)?)(?![a-z])")
_LASTING = pattern("[HENCE FUTURE LATER ALWAYS NEVER EACH REMEMBER MEMO NORM]")
_NO_SUBJECT = pattern(
    """[BREAK HENCE FUTURE LATER ALWAYS NEVER EACH REMEMBER NOTE MEMO NORM THIS THAT THE TO IN DO
    DONT YOU ME WE I BE SHOULD WANT COULD_YOU QUESTION FOLLOWING ANY ALL HERE PAST QUOTED]*"""
)
_CONDITION = pattern("BREAK [WHEN EACH IN]")
_BAN = pattern("[NEVER DONT] DO THIS? THAT?")
_OF_THE_PROJECT = pattern("[HERE WE OUR LETS PATH STRUCTURE] | THE WORD? [PRODUCT CODE]")
_OF_THE_PERSON = pattern(
    "EVERY_PROJECT | ^ [^HERE]* (CONSENT | REPLY [^BREAK]* LANGUAGE) [^HERE]* $"
)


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
    def sets_a_condition(self) -> bool:
        return bool(_CONDITION.match(self.marks))

    @property
    def about_the_project(self) -> bool:
        return bool(_OF_THE_PROJECT.search(self.marks)) and not _OF_THE_PERSON.search(self.marks)


def read(sentence: str) -> Reading:
    own_words = without_quotations(sentence)
    skeleton = skeleton_of(own_words)
    return Reading(
        skeleton, _strongest_frame(skeleton.marks), bool(_KEYWORD.search(own_words.lower()))
    )


def _strongest_frame(marks: str) -> Frame | None:
    for frame in FRAMES:
        if frame.shape.search(marks):
            return frame
    return None
