"""A file cut into rules that can be carried to another file, each with what belongs to it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec import Struct

from soul.model.agents.registry import AGENT_IDS
from soul.model.memory.markdown.headings import narrowing_lead_ins
from soul.model.memory.markdown.insertion import heading_named, top_of
from soul.model.memory.markdown.outline import Item, Outline, is_label, lines_in
from soul.model.memory.markdown.placing import LIST_MARKER, set_apart, with_items

SHORTEST_LINE, LONGEST_LINE = 4, 400
# An import, an index entry, a comment, or a template's blank.
NO_RULE = re.compile(r"@\S+$|\[[^]]*\]\([^)]*\.md\)|<!--|[_*]*\(.*\)[_*]*$")
# "Codex global rules" says whose file it is, and "Cursor pagination" what the rules are about.
NAMES_ITS_FILE = re.compile(
    rf"\w+\.md\b|(global )?({'|'.join(AGENT_IDS)})( code| cli)?"
    r"(\W*$|[^A-Za-z]*[^\0-\x7f]|.*\b(config|global|guid|instruction|memory|preference|rule|setting))",
    re.IGNORECASE,
)
LEFT_BEHIND = re.compile(r"\s*(@\S+|<!--.*-->|[-*_]{3,})\s*")


class Passage(Struct, frozen=True):
    """A list item or a paragraph, with its nested items and the code or table that follows it."""

    heading: str  # empty if it stands under none that says something
    markdown: str
    statement: str  # its words, if they are all that it has
    rules: int = 1  # a lead-in brings its whole list
    has_lead_in: bool = False

    @property
    def is_item(self) -> bool:
        return bool(LIST_MARKER.match(self.markdown))


def stands_alone(text: str) -> bool:
    """Whether an item or a paragraph makes sense as one line of memory."""
    return SHORTEST_LINE <= len(text) <= LONGEST_LINE and not (
        NO_RULE.match(text) or is_label(text)
    )


def heading_path(outline: Outline, line: int) -> str:
    """Name a line's heading with those above it: "Testing" may be Go's or Python's."""
    heading = outline.heading_over(line - 1)
    path = outline.paths[heading] if heading else []
    titles = [above.title for above in path if len(path) == 1 or above is not outline.title]
    return ": ".join(title for title in titles if title and not NAMES_ITS_FILE.match(title))


def with_lead_ins(outline: Outline, item: Item) -> str:
    """An item's words, after those of a lead-in such as "Never:" that they continue."""
    leads = (lead.text for lead in narrowing_lead_ins(outline, item.lines.start))
    return " ".join([*filter(is_label, leads), item.text])


def passages_of(text: str) -> Iterator[Passage]:
    """Yield a text's passages, without front matter, imports and other tools' blocks."""
    outline = Outline(text)
    blocks = {b.lines.start: b for b in outline.blocks if not b.depth}
    led = {
        start
        for start in blocks
        if any(not NO_RULE.fullmatch(lead.text) for lead in outline.lead_ins(start))
    }
    skipped = [outline.front_matter, *outline.marked_blocks, *(h.lines for h in outline.headings)]
    edges = {edge for lines in skipped for edge in (lines.start, lines.stop)}
    left_out, items = lines_in(skipped), set(outline.items)
    for start, stop in pairwise(sorted({*edges, *blocks.keys() - led, len(outline.lines)})):
        block = blocks.get(start)
        if start in left_out or (block and NO_RULE.fullmatch(block.text)):
            continue
        kept = [
            number
            for number in range(start, stop)
            if not (outline.is_prose(number) and LEFT_BEHIND.fullmatch(outline.lines[number]))
        ]
        markdown = "\n".join(outline.lines[number] for number in kept).strip("\n").rstrip()
        if markdown:
            words = " ".join(markdown.split()[block in items :])
            statement = words if block and words == block.text else ""
            count = len(led.intersection(kept))
            yield Passage(heading_path(outline, start), markdown, statement, count or 1, count > 0)


def with_passages(text: str, passages: Iterable[Passage]) -> str:
    """Add each passage under its heading, made if need be. No line of `text` changes."""
    sections: dict[str, list[Passage]] = {}
    for passage in passages:
        sections.setdefault(passage.heading, []).append(passage)
    for title, section in sections.items():
        text = with_section(Outline(text), title, section)
    return text


def with_section(
    outline: Outline, title: str, section: list[Passage], *, is_chosen: bool = True
) -> str:
    """Add a section's lines: single items clear of any lead-in, the rest at its end."""
    items, rest = list[Passage](), list[Passage]()
    for passage in section:
        # An item stays below a paragraph of its own file, which may be about it.
        is_free = not rest or rest[-1].has_lead_in
        (items if passage.is_item and is_free and not passage.has_lead_in else rest).append(passage)
    own = heading_named(outline, title, is_chosen=is_chosen) if title else None
    if title and not own:
        level = 1 if sum(heading.level == 1 for heading in outline.headings) > 1 else 2
        added = [f"{'#' * level} {title}", *_joined([*items, *rest])]
        return "\n".join([*set_apart(outline, _end_of(outline, len(outline.lines)), added), ""])
    body = outline.body_of(own) if own else top_of(outline)
    if rest:  # first, since the end moves and the top does not
        lines = set_apart(outline, _end_of(outline, body.stop), _joined(rest))
        text = "\n".join([*lines, ""])
        return with_section(Outline(text), title, items, is_chosen=is_chosen) if items else text
    return "\n".join([*with_items(outline, body, _joined(items)), ""])


def _joined(passages: list[Passage]) -> list[str]:
    text = passages[0].markdown
    for above, passage in pairwise(passages):
        text += ("\n" if above.is_item and passage.is_item else "\n\n") + passage.markdown
    return text.split("\n")


def _end_of(outline: Outline, stop: int) -> int:
    """The line after the last written one before `stop`."""
    end = min(stop, outline.unclosed_from)
    while end and not outline.lines[end - 1].strip():
        end -= 1
    return end
