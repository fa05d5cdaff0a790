"""Lines that say, word for word, what another line already says."""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from soul.model.base.messages import Message
from soul.model.base.text import estimate_tokens
from soul.model.memory.checks.problems import OtherLine, Problem, line_fix
from soul.model.memory.markdown.headings import setting_of
from soul.model.memory.markdown.outline import Item, Outline

SHORTEST_TOKENS = 2
# Under another heading a short line, a step or a bare name is usually about something else.
SHORTEST_ITEM_ACROSS_SECTIONS = 4
SHORTEST_PARAGRAPH_ACROSS_SECTIONS = 8
LISTED_THING = re.compile(r"\[[ x]\] |`[^`]*`$|\[.*\)$")
LABEL_AND_VALUE = re.compile(r"[^:：]{1,30}[:：] ?(?:[!-~]+(?: \S+)?|\S{1,5})")


class Statement(NamedTuple):
    item: Item
    words: str
    section: int  # the line of the heading or paragraph that introduces it
    stands_alone: bool
    setting: tuple[str, ...]  # the headings and lead-ins that may limit or reverse it


def statements(outline: Outline) -> list[Statement]:
    """Outermost list items and paragraphs. Steps, and lines that introduce others, may repeat."""
    lead_ins = [item for item in outline.paragraphs if item.text.endswith((":", "：", "**"))]
    openers = [heading.lines for heading in outline.headings] + [item.lines for item in lead_ins]
    starts = sorted([-1, *(lines.start for lines in openers)])
    parents = {
        item.lines.start
        for item, after in zip(outline.items, outline.items[1:], strict=False)
        if after.depth > item.depth
    }
    found = []
    for item in sorted(outline.items + outline.paragraphs, key=lambda item: item.lines.start):
        first = item.lines.start
        words = re.sub(r"\*\*|`", "", item.text).casefold().rstrip(".!。！ ")
        size = estimate_tokens(words)
        if item.depth or first in parents or size < SHORTEST_TOKENS or not _is_sentence(words):
            continue
        alone = _stands_alone(outline.lines[first].lstrip(), item, size)
        section = starts[bisect(starts, first) - 1]
        found.append(Statement(item, words, section, alone, setting_of(outline, first)))
    return found


def duplicates(
    outline: Outline, broader: Mapping[str, tuple[Message, OtherLine]]
) -> Iterator[Problem]:
    """`broader` has the words of each statement in the broader layers, and where that is."""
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


def _stands_alone(line: str, item: Item, size: int) -> bool:
    if line[:1].isdigit() or LISTED_THING.match(item.text):
        return False
    is_item = line.startswith(("- ", "* ", "+ "))
    return size >= (
        SHORTEST_ITEM_ACROSS_SECTIONS if is_item else SHORTEST_PARAGRAPH_ACROSS_SECTIONS
    )


def _is_sentence(words: str) -> bool:
    if words[0] in "<|" or words[-1] in ":：" or LABEL_AND_VALUE.fullmatch(words):
        return False
    return re.search(r"\w\W+\w|[^\0-\x7f]{4}", words) is not None


def _is_only_text(outline: Outline, item: Item) -> bool:
    """False for an item that goes on with code or more paragraphs, which removing would lose."""
    source = " ".join(outline.lines[item.lines.start : item.lines.stop])
    return " ".join(source.split()).endswith(item.text)
