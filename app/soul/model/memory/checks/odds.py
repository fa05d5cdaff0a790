"""Lines that ask for opposite things."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from soul.model.base.messages import Message
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import shortened
from soul.model.memory.checks.duplicates import statements
from soul.model.memory.checks.problems import OtherLine, Problem
from soul.model.memory.markdown.outline import Outline


class Rule(NamedTuple):
    line: int  # from 0
    text: str
    setting: tuple[str, ...]


# Gives each of the first rules with each of the second that it contradicts.
FindOdds = Callable[[Iterable[Rule], Iterable[Rule]], Iterable[tuple[Rule, Rule]]]

LONGEST_RULE, LONGEST_QUOTE = 200, 60
MOST_RULES = 1500  # far more than an agent is given
OWN_EXCEPTION = re.compile(
    r"\b(?:here|this (?:project|repo\w*|machine)|my|locally)\b"
    r"|本项目|这个项目|本机|我的|このプロジェクト|自分の",
    re.IGNORECASE,
)


def odds_within(outline: Outline, find: FindOdds) -> Iterator[Problem]:
    """The later line is the one that is marked."""
    rules = _rules(outline)
    marked = set()
    for rule, other in find(rules, rules):
        if other.line < rule.line and rule not in marked:
            marked.add(rule)
            message = Message("Seems at odds with line {line}.", line=other.line + 1)
            yield _at(outline, rule, message, other)


def odds_with(
    outline: Outline, broader: Outline, name: Message, file: Path, find: FindOdds
) -> Iterator[Problem]:
    """A line that calls itself an exception, as with "in this project", is one."""
    rules = [rule for rule in _rules(outline) if not OWN_EXCEPTION.search(rule.text)]
    for rule, other in dict(find(rules, _rules(broader))).items():
        quote = shortened(mask_secrets(other.text), LONGEST_QUOTE)
        message = Message("Seems at odds with {place}: “{line}”", place=name, line=quote)
        yield _at(outline, rule, message, other, file)


def _rules(outline: Outline) -> list[Rule]:
    rules = (Rule(s.item.lines.start, s.item.text, s.setting) for s in statements(outline))
    return [rule for rule in rules if len(rule.text) <= LONGEST_RULE][:MOST_RULES]


def _at(
    outline: Outline, rule: Rule, message: Message, other: Rule, file: Path | None = None
) -> Problem:
    line = outline.lines[rule.line]
    start, place = max(0, line.find(rule.text[:1])), OtherLine(other.line + 1, file)
    subject = "\n".join(sorted([rule.text, other.text]))
    return Problem(rule.line + 1, start, len(line), "conflict", message, None, place, subject)
