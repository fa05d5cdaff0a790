"""The ways in which people state a rule (frames), and what makes one more or less likely to last.

Patterns are written over the vocabulary's word classes. Weights are log-odds, set by judgement.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from soul.model.rules.detection.patterns import pattern, triggers

Cue = Literal["standing", "remember", "correction", "preference", "fact", "keyword"]


@dataclass(frozen=True)
class Frame:
    name: str
    cue: Cue
    weight: float
    source: str

    @cached_property
    def shape(self) -> re.Pattern[str]:
        return pattern(self.source)

    @cached_property
    def triggers(self) -> str:
        """The marks of which a sentence needs one to match."""
        return triggers(self.source)


class Signal(NamedTuple):
    """A pattern with a weight, which counts once for each match, up to `most` times."""

    name: str
    weight: float
    most: int
    shape: re.Pattern[str]


def _frames(cue: Cue, *rows: tuple[str, float, str]) -> list[Frame]:
    return [Frame(name, cue, weight, source) for name, weight, source in rows]


_ORDER = "(BREAK | COULD_YOU BREAK?)"
_WE = "([BREAK REMEMBER NOTE THAT HERE] | ^ BREAK THIS) WE"

# fmt: off
_STANDING = _frames(
    "standing",
    ("from now on", 1.6, "HENCE"),
    # After a verb, 以后 and 之后 mean "after", and not "from now on".
    ("later, in every case", 1.4, """[BREAK YOU WE THIS WANT NOTE REMEMBER COULD_YOU] LATER
        ([BREAK DONT STOP NEVER NOTE USE] | [^BREAK]{0,6} [ALL ANY EACH UNIFORMLY])"""),
    ("this, later", 0.5, "[HAN THING FAULT] LATER [ALL DONT STOP UNIFORMLY USE] [^FAULT BEHAVE]*$"),
    ("afterwards, all", 0.5, """BREAK YOU? AFTERWARDS
        (BREAK? [DONT STOP EACH NOTE] | [^BREAK]{0,5} [ALL UNIFORMLY] | [^BREAK]? ANY? REPLY)"""),
    ("not every time", 0.0, "[DONT STOP] [EACH OFTEN]"),
    ("always do", 1.0, f"""{_ORDER} [ALWAYS NEVER] ONLY?
        [ACT PREFER ENSURE REMEMBER CONSENT BE DONT SHOULD SHOULDNT IN ALL]"""),
    ("always, other verb", 0.1,
        f"{_ORDER} [ALWAYS NEVER] [WORD BEHAVE THING HAN CODE NOW NOTE BREAK]"),
    ("you must always", 1.0, """YOU [SHOULD TO WANT]+ [ALWAYS NEVER]
        | YOU [ALWAYS NEVER] SHOULD | [PREFER WANT] THAT? YOU [ALWAYS NEVER]
        | [ENSURE REMEMBER NOTE] THAT? [YOU WE TO]+ [ALWAYS NEVER] [^BEHAVE]"""),
    ("we always", 0.5, f"""({_WE} | LETS) [WILL SHOULD WANT TO]* [ALWAYS NEVER]
            ([ACT PREFER SHOULD IN] | BE TOOL)
        | IN [^BREAK]{{1,2}} BREAK? [WE YOU] [ALWAYS NEVER] [ACT WORD]"""),
    ("it must always", -0.4, "SHOULD [ALWAYS NEVER] | [ALWAYS NEVER] SHOULD"),
    ("code must always", 0.1, "TRADE SHOULD [ALWAYS NEVER]"),
    ("do it always", -0.3, """BREAK ACT .* ALWAYS $ | BREAK DONT .* NEVER $
        | [THING HAN PATH WHEN] [ALWAYS NEVER] [ACT SHOULD DONT IN]"""),
    ("never, anywhere", -0.3, "BREAK [DONT STOP NO USE] .* EVER | SHOULDNT .* EVER"),
    ("next time", 0.8, """BREAK [NOTE YOU WE]? [FUTURE LATER] BREAK?
        [^NOW HEDGE WILL I THIS THE BEHAVE WH] | LATER I REPLY"""),
    ("do it in future", 0.2, "BREAK [ACT DONT STOP ENSURE REMEMBER] [^BREAK REASON]* FUTURE"),
    ("whenever you", 0.6, """EACH YOU . .* ([ACT ENSURE DONT STOP SHOULD] | BREAK WORD)
        | BREAK [ACT DONT ENSURE] .* EACH YOU | BREAK YOU EACH"""),
    ("whenever", -0.6, """EACH [WE ACT CRAFT WORD_ING] | EACH I . [^I]* [REPLY YOU ACT]
        | BREAK EACH [^BREAK]* [WORK YOU]
        | BREAK YOU? [ACT DONT ENSURE SHOULD] [^BREAK]* EACH"""),
    ("each time, do", 0.4, "EACH [^BREAK]* TRADE .* [ALL SHOULD NOTE] [^BREAK]* ACT"),
    ("each time after, do", 0.0, "BREAK EACH [^BREAK]* WHEN [^BREAK]* [WORK REPLY]"),
    ("whatever you do", -0.3, "[ANY EVER] [^BREAK]{0,3} YOU ACT"),
    ("when you, do", -0.7, """BREAK WHEN (YOU [ACT BE DONT] | [WORD_ING CRAFT]) .+
            ([ACT DONT ENSURE] | YOU SHOULD)
        | TRADE [^BREAK]? WHEN [NOTE SHOULD DONT USUALLY]"""),
    ("in general", -0.3, """BREAK I? USUALLY BREAK? [ACT DONT STOP I WE WANT]
        | BREAK [ACT STOP] .* USUALLY"""),
    ("ask first", 0.2, """([DONT NEVER STOP SHOULDNT ONLY] | BREAK NO) .* CONSENT
        | BREAK HAN? CONSENT | CONSENT .* [DONT STOP SHOULDNT REFUSAL]"""),
    ("all alike", -0.5, "ALL [USE DONT SHOULD] | THING [^BREAK]? ALL [DO WORK]"),
    ("all of a kind", -0.1, "BREAK ANY [^BREAK]{0,2} TRADE [^BREAK]{0,2} ALL [ACT SHOULD DONT]"),
    ("is always so", -0.9, "BREAK [THING WORD_S] BE [ALWAYS NEVER]"),
    ("before any", -0.3, "BREAK YOU? SHOULD? [ACT DONT] [^BREAK]* WHEN [^BREAK]? ANY"),
    ("every such thing must", -0.6, "BREAK ANY [^BREAK THIS THE]{1,5} [SHOULD SHOULDNT]"),
    ("such things must", -0.8, """BREAK [^BREAK THE THIS THAT I YOU WE]{0,2} [THING WORD_S]
        [^BREAK THE THIS]{0,2} [SHOULD SHOULDNT]"""),
    ("uniformly", 0.0, "UNIFORMLY"),
    ("request with always", 0.8, """[ALWAYS OFTEN EACH USUALLY] .* [REQUEST REFUSAL]
        | HERE .* (REFUSAL | [TOOL CRAFT] .* REQUEST)"""),
    ("the rule is", -0.2, """
        BREAK [THE OUR WE WORD THING]? NORM (THIS | IN HERE)? (BE | COLON) [^NOT WORD_ED] .
        | BREAK (DO? MEMO | USE? NORM) BREAK .{2} | BREAK WE NORM .{2}
        | OUR NORM TO ACT         | THING WORK? NORM COLON . | DO [^BREAK]* NORM THAT .{3}"""),
)
_REMEMBER = _frames(
    "remember",
    ("remember", 0.6, f"""({_ORDER} | YOU [SHOULD TO]) YOU? SHOULD? REMEMBER ([^WH WHEN] | $)
        | REMEMBER [REQUEST COLON] | [THIS FOLLOWING] YOU? SHOULD? REMEMBER (BREAK | $)"""),
    ("remember, at the end", -0.3, "[^I DONT TO YOU SHOULD WILL FAULT PRODUCT] REMEMBER"),
    ("note our set-up", 0.0, "BREAK NOTE THAT? [I WE HERE] [^BREAK]{0,2} [BE USE]"),
    ("note", -0.9, "BREAK NOTE"),
    ("write it down", 0.8, """[DO WORK NOTE REMEMBER] [^BREAK]{0,6} MEMO [^BREAK]{0,3}
        ([THAT ALWAYS NEVER COLON REASON] | TO [ACT ALWAYS NEVER NOT]) [^COULD_YOU] .
        | BREAK IN? MEMO [^BREAK]{0,2} [DO WORK] [^BREAK]{0,2} COLON ."""),
    ("write this down", 0.0, """BREAK [DO WORK NOTE] [THIS THAT FOLLOWING QUOTED] [TO IN] THE? MEMO
        | [DO WORK] [TO IN]? THE? MEMO COLON? (QUOTED | COLON $) | QUOTED DO MEMO"""),
    ("that is the rule", 0.0, "BREAK THIS BE? [OUR ME I WE] NORM $"),
    ("some rules", -0.5, "NORM [^BREAK]{0,2} COLON $"),
    ("add a rule", -0.2, "DO [^BREAK]{0,2} MEMO [^BREAK] .{4}"),
)
_PREFERENCE = _frames(
    "preference",
    ("reply language", 1.2, """REPLY [TO ME MYSELF IN ONLY ALWAYS ALL USE SHOULD I BREAK]* LANGUAGE
        | LANGUAGE [HAN I ME IN]{0,3} REPLY"""),
    ("only this language", 0.8, """BREAK [ALWAYS UNIFORMLY ALL ANY]* USE LANGUAGE (BREAK | ME | $)
        | BREAK ALWAYS HAN? LANGUAGE | REPLY [^BREAK]{0,3} [USE ANY] LANGUAGE"""),
    ("working language", -0.2,
        "CRAFT [^BREAK]{0,3} [USE IN] LANGUAGE | USE LANGUAGE [^BREAK]? TRADE"),
    ("I always", 0.1, "I [ALWAYS NEVER] [WANT USE WORK PREFER LIKE] | I WANT TO [ALWAYS NEVER]"),
    ("I prefer", 0.6, "[I WE ME] [ALWAYS USUALLY SHOULD]? PREFER | BREAK (IN? HERE)? PREFER"),
    ("I would prefer", -0.7, "(I_WOULD | WE WILL) PREFER"),
    ("is preferred", -0.6, "[BE THE] [^BREAK]? PREFER | TRADE [^BREAK]? PREFER"),
    ("I like", -0.8, "[I WE] [DONT NOT]? LIKE [^THIS THE THAT YOU WH]"),
    ("I do not want", -1.1, "[I WE] DONT WANT [^THIS THE THAT]"),
    ("I want you to", -1.4, "I WANT YOU"),
    ("leave it to me", -0.9, """I ACT [^BREAK]* MYSELF | MYSELF [^BREAK]? WORK
        | TRADE [^BREAK]? MYSELF"""),
    ("not you, but I", -0.3, "DONT [^BREAK]* WORK .* MYSELF | MYSELF .* YOU? DONT [^BREAK]? WORK"),
)
_FACT = _frames(
    "fact",
    ("we use", -0.2, f"""
        ({_WE} | HERE BREAK?) [DONT NOT ONLY ALL USUALLY]? [HAN THING]? [USE STOP]
        | WE DONT TOOL | WE WORK IN TOOL"""),
    ("we do not", -0.8, f"{_WE} [DONT SHOULDNT ONLY] [ACT LIKE WORD]"),
    ("we do", -1.3,
        f"{_WE} (ONLY? ACT | IN TOOL | NO | WANT ANY | LIKE TO)"
        " | BREAK OUR THING"),
    ("in this project", -0.9, "BREAK IN HERE | BREAK HERE [BE BREAK ALWAYS NEVER DONT WE USE]"),
    ("where things go", -1.0,
        "BREAK [^BREAK THE]{0,2} [THING WORD_S] (BE | DO) IN THE? [PATH THING]"),
    ("no longer", -0.4, "[WE I BREAK] [DONT NOT] .* ANYMORE | WE ANYMORE"),
    ("my set-up", -0.4,
        "I [DONT NOT ONLY]? [USE IN] BE? TOOL | [ME I] [^BREAK]{1,2} BE WORD? TOOL"),
    ("not in this project", -0.6, """[NO DONT NEVER ONLY SHOULD ALWAYS] [^BREAK]* HERE
        | HERE .* SHOULD | HERE IN? [DONT STOP UNIFORMLY ALWAYS NEVER]"""),
    ("not allowed there", -0.7, "THING [^BREAK]{0,2} STOP [^BREAK]* TRADE | BREAK STOP IN THING"),
)
_CORRECTION = _frames(
    "correction",
    ("you always", -0.6, "YOU [ALWAYS NEVER OFTEN]"),
    ("do not", -1.3, """[BREAK COULD_YOU] YOU? [DONT STOP] ME? [VERB THING WORD WORD_ING HAN]
        | BREAK NO WORD? THING | REFUSAL"""),
    ("you should not", -0.6, "YOU SHOULDNT"),
    ("we should not", -1.0, "[WE THIS THING] SHOULDNT"),
    ("you should", -1.3, "YOU SHOULD BE? [WORK REPLY STOP CRAFT CONSENT USE]"),
    ("stop doing", -0.6, "[BREAK COULD_YOU] STOP ME? [WORD_ING CRAFT USE WORK]"),
    ("this, not that", -1.4, """BREAK ONLY? USE .{1,8} [NOT DONT NEVER]
        | TOOL BREAK? NOT TOOL | BREAK ONLY USE | NOT .* REQUEST"""),
    ("I told you", -0.7, "TOLD"),
    ("code should", -1.5, """THING ALL? SHOULD | WE SHOULD USE | BREAK USE TOOL
        | ^ BREAK USE NUMBER? CRAFT"""),
    ("make sure", -1.9, "BREAK LETS? ENSURE"),
)
# fmt: on

FRAMES = sorted(
    _STANDING + _REMEMBER + _PREFERENCE + _FACT + _CORRECTION, key=lambda frame: -frame.weight
)
SIGNALS = [
    Signal("about the craft", 0.45, 3, pattern("TRADE")),
    Signal("about this project", 0.7, 1, pattern("[HERE EVERY_PROJECT]")),
    Signal("names a norm", 0.4, 1, pattern("[NORM MEMO]")),
    Signal("general", 0.3, 1, pattern("[ANY EVER ALL USUALLY]")),
    Signal("contrast", 0.3, 1, pattern("NOT")),
    Signal("a kind of thing", 0.3, 1, pattern("[BREAK ACT NO LIKE PREFER WORD_ING WORD] WORD_S")),
    Signal("addresses the agent", 0.3, 1, pattern("(WHEN | EACH | WANT) YOU | YOU SHOULDNT")),
    Signal("consent", 0.4, 1, pattern("CONSENT")),
    Signal("about the product", -0.55, 3, pattern("[PRODUCT BEHAVE]")),
    Signal("a bug report", -1.2, 1, pattern("^ BREAK [THE THIS] [^BREAK]+ AND [ALWAYS NEVER]")),
    Signal("a thing that fails", -0.6, 1, pattern("^ BREAK THE [^BREAK]{1,3} FAULT")),
    Signal("a report of work", -1.0, 1, pattern("^ BREAK WORD_ED")),
    Signal("a recollection", -1.2, 1, pattern("REMEMBER [^BREAK]* [WE YOU] [PAST WH]")),
    Signal("a fault", -0.35, 2, pattern("FAULT")),
    Signal("part of a task", -0.8, 1, pattern("^ BREAK [DO THE] .* BREAK [ALWAYS NEVER]")),
    Signal("a consequence", -1.2, 1, pattern("REASON HENCE | EACH [^BREAK]* WILL | WH .* HENCE")),
    Signal("under a condition", -0.8, 1, pattern("^ BREAK WHEN [THE CODE THIS]")),
    Signal("denies it", -2.0, 1, pattern("[DONT NOT] ALWAYS")),
    Signal("a story", -0.4, 2, pattern("PAST")),
    Signal("points at something", -0.3, 2, pattern("THIS")),
    Signal("a particular thing", -0.15, 3, pattern("[THE NUMBER]")),
    Signal("particular files", -0.5, 1, pattern("PATH .* PATH")),
    Signal("one operation", -0.9, 1, pattern("^ BREAK ME? TAKE [^MEMO NORM REMEMBER LATER]* $")),
    Signal("for now", -0.7, 2, pattern("NOW")),
    Signal("unsure", -0.8, 1, pattern("HEDGE")),
    Signal("a choice", -1.0, 1, pattern("^ [^HENCE FUTURE]* OPTION [^HENCE FUTURE]* $")),
    Signal("a question", -1.2, 1, pattern("^ [^COULD_YOU]* [^COULD_YOU REMEMBER] QUESTION $")),
    Signal("asks", -1.2, 1, pattern("BREAK WH")),
    Signal("an open question", -1.0, 1, pattern("BREAK WH .* QUESTION $")),
    Signal("ends by asking", -1.6, 1, pattern("^ [^TOLD]* WH QUESTION? $")),
    Signal("rambles", -0.35, 3, pattern(".{17}")),
]
