"""Finds the words in which a note states its fact, and its reason."""

import re
from typing import NamedTuple

from soul.model.memory.markdown.outline import Item, Outline, is_label

LONGEST_RULE, LONGEST_SENTENCE = 240, 600
# The two parts that follow a note's fact: in bold, or where a sentence begins.
PART = re.compile(
    r"(?:^|(?<=[.!?。])\s*|\s*(?=\*\*))[*_]*(Why|How to apply|原因)[*_]*[:：][*_]*\s*"
)
RULE_LABEL = re.compile(r"^\*\*(?:Rule|Fact)(?:[:：]\*\*|\*\*[:：])\s*")
BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) (?=[^a-z])|(?<=[。！？])")


class Opening(NamedTuple):
    text: str
    rows: range  # which hold it, and perhaps more


def opening_of(outline: Outline) -> Opening | None:
    """Find a topic's opening sentences. None if one line cannot hold what they begin to say."""
    blocks = (b for b in outline.blocks if b.text and not _is_under_a_part(outline, b))
    first = next(blocks, None)
    if first is None or not (fact := RULE_LABEL.sub("", without_links(fact_in(first.text)))):
        return None
    rows, following = outline.own_lines(first), _next_row(outline, first)
    code = next((block for block in outline.code if block.start == following), None)
    if code and not fact.endswith((".", "。")):
        command = outline.lines[code.start + 1].strip() if len(code) == 3 else ""
        return Opening(f"{fact} `{command}`", range(rows.start, code.stop)) if command else None
    items = _list_at(outline, following if is_label(fact) else first.lines.start)
    if is_label(fact) or (items[1:] and not fact.endswith((".", "。"))):
        said = "; ".join(item.text.rstrip(".。") for item in items)
        whole = f"{fact} {said}" if is_label(fact) else said
        if items and len(whole) <= LONGEST_RULE and not any(item.depth for item in items):
            return Opening(whole, range(rows.start, items[-1].lines.stop))
        return None
    sentences = sentences_of(fact)
    end = len(sentences[0])
    for sentence in sentences[1:]:
        if (further := fact.index(sentence, end) + len(sentence)) > LONGEST_RULE:
            break
        end = further
    return Opening(fact[:end], rows) if end <= LONGEST_SENTENCE else None


def fact_in(text: str) -> str:
    return PART.split(text)[0]


def reason_in(text: str) -> str:
    pieces = PART.split(text)
    parts = zip(pieces[1::2], pieces[2::2], strict=True)
    return next((said for name, said in parts if name != "How to apply"), "")


def without_links(text: str) -> str:
    """Write `[[name]]`, by which notes refer to each other, as plain words."""
    return re.sub(r"\[\[([\w.-]+)\]\]", r"\1", text)


def sentences_of(text: str) -> list[str]:
    return list(filter(None, BETWEEN_SENTENCES.split(text)))


def _is_under_a_part(outline: Outline, block: Item) -> bool:
    heading = outline.heading_over(block.lines.start)
    return bool(heading and PART.fullmatch(heading.title.rstrip(":：") + ":"))


def _next_row(outline: Outline, block: Item) -> int:
    rows = range(outline.own_lines(block).stop, len(outline.lines))
    return next((row for row in rows if outline.lines[row].strip()), rows.stop)


def _list_at(outline: Outline, row: int) -> list[Item]:
    """The items of the list that starts on a row."""
    items: list[Item] = []
    for item in outline.items_in(range(row, len(outline.lines))):
        if item.lines.start != row:
            break
        items.append(item)
        row = _next_row(outline, item)
    return items
