"""Regular expressions over skeletons, in which upper-case names stand for word classes."""

import re

from soul.model.base.words import lazy
from soul.model.rules.detection.skeleton import MARKS

GROUPS = {
    "BREAK": ("BREAK", "COLON", "AND"),
    "VERB": ("USE", "REPLY", "WORK", "DO", "BEHAVE"),
    "ACT": ("USE", "REPLY", "WORK", "DO"),
    "THING": ("CRAFT", "STRUCTURE", "TOOL"),
    "TRADE": ("CRAFT", "STRUCTURE", "TOOL", "WORK", "REPLY"),
}
# The classes that most sentences have, commonest first.
_COMMON = "BREAK HAN WORD WORK DO THE IN CRAFT STRUCTURE WORD_S THIS TO BE USE TOOL WHEN SHOULD"
_COMMONNESS = {MARKS[name]: 20 - rank for rank, name in enumerate(_COMMON.split())}

_CLASS = re.compile(r"\[[^]]*]|[A-Z_]+")
_NAME = re.compile(r"[A-Z_]+")
_INNERMOST_GROUP = re.compile(r"\(([^()]*)\)")
_REQUIRED_CLASS = re.compile(r"\[([^]^]+)](?![?*]|\{0)")


def pattern(source: str) -> re.Pattern[str]:
    return lazy(_expanded(source))


def triggers(source: str) -> str:
    """A few marks, as rare as can be, of which every match of the pattern holds at least one."""
    expression = _expanded(source)
    while "(" in expression:
        expression = _INNERMOST_GROUP.sub(lambda group: f"[{_rarest(group[1])}]", expression)
    return _rarest(expression)


def _rarest(alternatives: str) -> str:
    def commonness(marks: str) -> int:
        return sum(_COMMONNESS.get(mark, 1) for mark in marks)

    required = [_REQUIRED_CLASS.findall(alternative) for alternative in alternatives.split("|")]
    return "".join(min(classes, key=commonness) for classes in required) if all(required) else ""


def _expanded(source: str) -> str:
    def expand(match: re.Match[str]) -> str:
        marks = _NAME.sub(lambda name: _marks_of(name[0]), match[0])
        return marks if marks.startswith("[") else f"[{marks}]"

    return "".join(_CLASS.sub(expand, source).split())


def _marks_of(name: str) -> str:
    return "".join(MARKS[member] for member in GROUPS.get(name, (name,)))
