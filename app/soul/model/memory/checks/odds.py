"""Lines that ask for opposite things."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from soul.model.base.messages import Message
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import shortened
from soul.model.memory.checks.duplicates import statements
from soul.model.memory.checks.problems import OtherLine, Problem
from soul.model.memory.markdown.headings import is_broad
from soul.model.memory.markdown.outline import Item, Outline

# Gives each of the first lines with each of the second that it contradicts.
FindOdds = Callable[[Iterable[Item], Iterable[Item]], Iterable[tuple[Item, Item]]]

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
    for line, other in find(rules, rules):
        first, earlier = line.lines.start, other.lines.start
        if earlier < first and first not in marked and _share_a_scope(outline, first, earlier):
            marked.add(first)
            message = Message("Seems at odds with line {line}.", line=earlier + 1)
            yield _at(outline, line, message, OtherLine(earlier + 1))


def odds_with(
    outline: Outline, broader: Outline, name: Message, file: Path, find: FindOdds
) -> Iterator[Problem]:
    """A line that calls itself an exception, as with "in this project", is one."""
    rules = [rule for rule in _rules(outline) if not OWN_EXCEPTION.search(rule.text)]
    for line, other in dict(find(rules, _rules(broader))).items():
        quote = shortened(mask_secrets(other.text), LONGEST_QUOTE)
        message = Message("Seems at odds with {place}: “{line}”", place=name, line=quote)
        yield _at(outline, line, message, OtherLine(other.lines.start + 1, file))


def _rules(outline: Outline) -> list[Item]:
    items = (found.item for found in statements(outline))
    return [item for item in items if len(item.text) <= LONGEST_RULE][:MOST_RULES]


def _share_a_scope(outline: Outline, one: int, other: int) -> bool:
    """ "Frontend" and "Backend" may well choose differently; "Tools" and "Notes" may not."""
    first, second = outline.heading_over(one), outline.heading_over(other)
    return first == second or any(
        h is None or h.level == 1 or is_broad(h.title) for h in (first, second)
    )


def _at(outline: Outline, item: Item, message: Message, other: OtherLine) -> Problem:
    line = outline.lines[item.lines.start]
    start = max(0, line.find(item.text[:1]))
    return Problem(item.lines.start + 1, start, len(line), "conflict", message, other=other)
