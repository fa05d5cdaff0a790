"""Lines that repeat another line word for word, or ask for its opposite."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from soul.model.base.messages import Message
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import estimate_tokens, shortened, wording
from soul.model.memory.checks.problems import OtherLine, Problem, line_fix
from soul.model.memory.markdown.headings import setting_of
from soul.model.memory.markdown.outline import Item, Outline

SHORTEST_TOKENS = 2
# Under another heading a short line, a step or a bare name is usually about something else.
SHORTEST_ITEM_ACROSS_SECTIONS = 4
SHORTEST_PARAGRAPH_ACROSS_SECTIONS = 8
LISTED_THING = re.compile(r"\[[ x]\] |`[^`]*`$|\[.*\)$")
LABEL_AND_VALUE = re.compile(r"[^:：]{1,30}[:：] ?(?:[!-~]+(?: \S+)?|\S{1,5})")


class CheckedRule(NamedTuple):
    line: int  # from 0
    text: str
    setting: tuple[str, ...]


# Gives each of the first rules with each of the second that it contradicts.
FindOdds = Callable[
    [Iterable[CheckedRule], Iterable[CheckedRule]], Iterable[tuple[CheckedRule, CheckedRule]]
]

LONGEST_RULE, LONGEST_QUOTE = 200, 60
MOST_RULES = 1500  # far more than an agent is given
OWN_EXCEPTION = re.compile(
    r"\b(?:here|this (?:project|repo\w*|machine)|my|locally)\b"
    r"|本项目|这个项目|本机|我的|このプロジェクト|自分の",
    re.IGNORECASE,
)


def odds_within(outline: Outline, find: FindOdds) -> Iterator[Problem]:
    # The later line is the one that is marked.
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
    # A line that calls itself an exception, as with "in this project", is one.
    rules = [rule for rule in _rules(outline) if not OWN_EXCEPTION.search(rule.text)]
    for rule, other in dict(find(rules, _rules(broader))).items():
        quote = shortened(mask_secrets(other.text), LONGEST_QUOTE)
        message = Message("Seems at odds with {place}: “{line}”", place=name, line=quote)
        yield _at(outline, rule, message, other, file)


def _rules(outline: Outline) -> list[CheckedRule]:
    rules = (CheckedRule(s.item.lines.start, s.item.text, s.setting) for s in statements(outline))
    return [rule for rule in rules if len(rule.text) <= LONGEST_RULE][:MOST_RULES]


def _at(
    outline: Outline,
    rule: CheckedRule,
    message: Message,
    other: CheckedRule,
    file: Path | None = None,
) -> Problem:
    line = outline.lines[rule.line]
    start, place = max(0, line.find(rule.text[:1])), OtherLine(other.line + 1, file)
    subject = "\n".join(sorted([rule.text, other.text]))
    return Problem(rule.line + 1, start, len(line), "conflict", message, None, place, subject)


class CheckedItem(NamedTuple):
    item: Item
    words: str
    section: int  # the line of the heading or paragraph that introduces it
    stands_alone: bool
    setting: tuple[str, ...]  # the headings and lead-ins that may limit or reverse it


def statements(outline: Outline) -> list[CheckedItem]:
    """List the outermost items and paragraphs, less steps and lead-ins, which may repeat."""
    lead_ins = [item for item in outline.paragraphs if item.text.endswith((":", "：", "**"))]
    openers = [heading.lines for heading in outline.headings] + [item.lines for item in lead_ins]
    starts = sorted([-1, *(lines.start for lines in openers)])
    found = []
    for item in outline.blocks:
        first = item.lines.start
        words = wording(item.text)
        size, is_parent = estimate_tokens(words), outline.items_in(item.lines[1:])
        if item.depth or is_parent or size < SHORTEST_TOKENS or not _is_sentence(words):
            continue
        alone = _stands_alone(outline, item, size)
        section = starts[bisect(starts, first) - 1]
        found.append(CheckedItem(item, words, section, alone, setting_of(outline, first)))
    return found


def duplicates(
    outline: Outline, broader: Mapping[str, tuple[Message, OtherLine]]
) -> Iterator[Problem]:
    """Find the lines that repeat another, or one of the `broader` layers' lines."""
    seen: dict[tuple[object, str], int] = {}
    for item, words, section, stands_alone, setting in statements(outline):
        first = item.lines.start
        earlier = seen.setdefault((setting if stands_alone else section, words), first)
        if earlier != first:
            message = Message("Line {line} says this already.", line=earlier + 1)
            other = OtherLine(earlier + 1)
        elif words in broader and not setting:
            message, other = broader[words]
        else:
            continue
        line = outline.lines[first]
        is_whole = len(item.lines) == 1 or _is_only_text(outline, item)
        fix = line_fix(Message("Remove the duplicate"), outline.lines, item.lines)
        start = max(0, line.find(item.text[:1]))
        offered = fix if is_whole else None
        yield Problem(first + 1, start, len(line), "duplicate", message, offered, other, words)


def _stands_alone(outline: Outline, item: Item, size: int) -> bool:
    if outline.lines[item.lines.start].lstrip()[:1].isdigit() or LISTED_THING.match(item.text):
        return False
    is_item = item in outline.items_in(item.lines[:1])
    return size >= (
        SHORTEST_ITEM_ACROSS_SECTIONS if is_item else SHORTEST_PARAGRAPH_ACROSS_SECTIONS
    )


def _is_sentence(words: str) -> bool:
    if words[0] in "<|" or words[-1] in ":：" or LABEL_AND_VALUE.fullmatch(words):
        return False
    return re.search(r"\w\W+\w|[^\0-\x7f]{4}", words) is not None


def _is_only_text(outline: Outline, item: Item) -> bool:
    """Whether an item is one paragraph, so that removing it loses no code or text."""
    source = " ".join(outline.lines[item.lines.start : item.lines.stop])
    return " ".join(source.split()).endswith(item.text)
