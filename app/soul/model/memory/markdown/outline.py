"""The block structure of a Markdown file: headings, lists, and the parts to keep out of."""

import re
from bisect import bisect, bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from soul.model.base.fences import closes_fence, opening_fence

if TYPE_CHECKING:
    from markdown_it.token import Token

FRONT_MATTER = re.compile(r"\A\s*^(---|\+\+\+)[ \t]*\n(?:.*\n)*?(?:\1|\.\.\.)[ \t]*$", re.MULTILINE)
# Every tool spells its markers differently, but they are comments that say begin or end.
MARKER = re.compile(r"\s*(?:<!--(.*)-->|\[//\]: *# *\((.*)\)|#+ *((?:BEGIN|END|>>>|<<<) .*))\s*")
OPENS = re.compile(r"(?<![a-z])(begin|start)s?(?![a-z])|>>>|开始", re.IGNORECASE)
CLOSES = re.compile(r"(?<![a-z])(end|stop)s?(?![a-z])|^\s*/|<<<|结束", re.IGNORECASE)
TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*)(?: [^<>]*)?>\s*")

BEFORE_A_FENCE = " \t-*+0123456789.)"  # a list's marker
IMPORT_BELOW_TEXT = re.compile(r"(?<=[^\n]\n)@[\w~./-]+\.\w+$", re.MULTILINE)
SENTENCE_END = re.compile(r"[.!?。！？।؟][*_)）\"”」]*$")
LABEL = re.compile(r".*[:：]\W*$|\W*(\*\*|__)[^*_]+\1\W*$")


class Heading(Struct, frozen=True):
    title: str
    level: int
    lines: range
    underlined: bool


class Item(Struct, frozen=True):
    """A list item. Its lines include nested ones, and no blank line after it."""

    lines: range
    text: str
    depth: int


class Outline:
    """A Markdown text's headings, items and paragraphs. Lines are numbered from 0."""

    def __init__(self, text: str) -> None:
        from markdown_it import MarkdownIt  # noqa: PLC0415 - a start and a scan parse nothing

        self.lines = text.removesuffix("\n").split("\n") if text else []
        found = FRONT_MATTER.match(text)
        self.front_matter = range(found[0].count("\n") + 1 if found else 0)
        unread = {*self.front_matter, *_inner_fences(self.lines)}
        body = "\n".join("" if at in unread else line for at, line in enumerate(self.lines))
        body = IMPORT_BELOW_TEXT.sub("***", body)  # or it would pass for the end of that rule
        tokens = MarkdownIt("commonmark").enable("table").disable("inline").parse(body)
        self.code = [_lines(token) for token in tokens if token.type in ("fence", "code_block")]
        self.marked_blocks = list(self._marked_blocks())
        self._fenced_off = lines_in([self.front_matter, *self.code, *self.marked_blocks])
        self.unclosed_from = self._unclosed_from(tokens)
        self.headings = [
            Heading(inline.content, int(token.tag[1]), _lines(token), token.markup in "=-")
            for token, inline in zip(tokens, tokens[1:], strict=False)  # noqa: RUF007
            if token.type == "heading_open" and token.level == 0 and self.is_prose(_lines(token)[0])
        ]
        self.items = [
            Item(self._trimmed(_lines(token)), _first_text(tokens, index), token.level // 2)
            for index, token in enumerate(tokens)
            if token.type == "list_item_open" and self.is_prose(_lines(token)[0])
        ]
        self.paragraphs = [
            Item(_lines(token), _first_text(tokens, index), 0)
            for index, token in enumerate(tokens)
            if token.type == "paragraph_open"
            and not token.level
            and self.is_prose(_lines(token)[0])
        ]

    @cached_property
    def blocks(self) -> list[Item]:
        return sorted(self.items + self.paragraphs, key=_start)

    def is_prose(self, line: int) -> bool:
        """Whether a line is outside front matter, code and other tools' marked blocks."""
        return line not in self._fenced_off

    def body_of(self, heading: Heading) -> range:
        """The lines under a heading, up to the next heading of any level."""
        at = bisect(self.headings, heading.lines.start, key=_start)
        end = self.headings[at].lines.start if at < len(self.headings) else len(self.lines)
        return range(heading.lines.stop, end)

    def own_lines(self, block: Item) -> range:
        """The lines of a block's text, without what is nested in it."""
        said = ""
        for line in block.lines:
            said += " " + " ".join(self.lines[line].split())
            if said.endswith(block.text):
                return range(block.lines.start, line + 1)
        return block.lines

    def items_in(self, lines: range) -> list[Item]:
        first, end = (bisect_left(self.items, n, key=_start) for n in (lines.start, lines.stop))
        return self.items[first:end]

    @cached_property
    def paths(self) -> dict[Heading, list[Heading]]:
        """For each heading, those that it stands under and then itself."""
        paths, path = {}, list[Heading]()
        for heading in self.headings:
            paths[heading] = path = [*(h for h in path if h.level < heading.level), heading]
        return paths

    @cached_property
    def title(self) -> Heading | None:
        """The heading of the first level, if there is only one."""
        top = [heading for heading in self.headings if heading.level == 1]
        return top[0] if len(top) == 1 else None

    def heading_over(self, line: int) -> Heading | None:
        index = bisect(self.headings, line, key=_start)
        return self.headings[index - 1] if index else None

    def lead_ins(self, line: int) -> list[Item]:
        """The blocks whose words the item on `line` continues, outermost first.

        These are its parent items, and a paragraph or item such as "Never:" above its list.
        """
        return self._lead_ins.get(line, [])

    @cached_property
    def _lead_ins(self) -> dict[int, list[Item]]:
        found, items = {}, set(self.items)
        above, parents = list[Item](), list[Item]()
        blocks: list[Heading | Item] = [*self.headings, *self.blocks]
        for block in sorted(blocks, key=_start):
            if isinstance(block, Heading):
                above = []
            elif block not in items:
                above = [block] if _introduces(block.text) else []
            else:
                parents = [parent for parent in parents if block.lines.start in parent.lines]
                found[block.lines.start] = [*above, *parents]
                parents.append(block)
                if not block.depth and len(block.lines) == 1 and block.text.endswith((":", "：")):
                    above = [*(lead for lead in above if lead not in items), block]
        return found

    def _trimmed(self, lines: range) -> range:
        while len(lines) > 1 and not self.lines[lines[-1]].strip():
            lines = lines[:-1]
        return lines

    def _unclosed_from(self, tokens: list["Token"]) -> int:
        """Where a fence or comment opens that would swallow anything added after it."""
        last = next((token for token in reversed(tokens) if token.map), None)
        if last is None:
            return len(self.lines)
        lines = _lines(last)
        open_fence = last.type == "fence" and (
            len(lines) < 2 or not closes_fence(self.lines[lines[-1]].lstrip(" \t>"), last.markup)
        )
        open_comment = last.content.lstrip().startswith("<!--") and "-->" not in last.content
        return lines.start if open_fence or open_comment else len(self.lines)

    def _marked_blocks(self) -> Iterator[range]:
        in_code = lines_in([self.front_matter, *self.code])
        opened: list[int] = []
        named: dict[str, int] = {}
        for number, line in enumerate(self.lines):
            if number in in_code:
                continue
            if tag := TAG.fullmatch(line):
                closes, name = bool(tag[1]), tag[2]
            elif marker := MARKER.fullmatch(line):
                name = "".join(marker.groups("")).strip()
                closes = bool(CLOSES.search(name)) and not OPENS.match(name)
                if OPENS.search(name) and not closes:
                    opened.append(number)
                    continue
            else:
                continue
            if not closes:
                named[name] = number
            elif (start := named.pop(name.lstrip("/ "), None)) is not None:
                yield range(start, number + 1)
            elif opened and not tag:
                yield range(opened.pop(), number + 1)


@lru_cache(maxsize=8)
def outline_of(text: str) -> Outline:
    """Parse a text that several readers ask about, once."""
    return Outline(text)


def is_label(text: str) -> bool:
    """Whether the text ends in a colon or is all bold, as one that introduces others is."""
    return LABEL.match(text) is not None and not _is_sentence(text)


def _introduces(paragraph: str) -> bool:
    """Whether it is a label or an unfinished sentence, and not an import, a link or markup."""
    is_unfinished = not (_is_sentence(paragraph) or paragraph.startswith(tuple("@[!<(_")))
    return is_unfinished or LABEL.match(paragraph) is not None


def _is_sentence(text: str) -> bool:
    return SENTENCE_END.search(text) is not None and not text.endswith(("...", ":"))


def lines_in(blocks: Iterable[range]) -> set[int]:
    """Collect the blocks' line numbers, visiting each once however deep they nest."""
    lines, reached = set[int](), 0
    for block in sorted(blocks, key=lambda block: block.start):
        lines.update(range(max(block.start, reached), block.stop))
        reached = max(reached, block.stop)
    return lines


def _inner_fences(lines: list[str]) -> set[int]:
    """Find the fences of a code block that is shown inside another with the same marks.

    Markdown would end the outer one there, and from then on take code for prose and prose for code.
    If reading them as nested leaves a fence open, they were not meant so.
    """
    inner, marks, depth = set(), "", 0
    for number, line in enumerate(lines):
        if not (fence := opening_fence(line if depth else line.lstrip(BEFORE_A_FENCE))):
            continue
        if not depth:
            marks, depth = fence.marks, 1
        elif closes_fence(line, marks):
            if depth := depth - 1:
                inner.add(number)
        elif fence.marks == marks:  # it names a language, so it closes nothing
            depth += 1
            inner.add(number)
    return set() if depth else inner


def _start(block: Heading | Item) -> int:
    return block.lines.start


def _lines(token: "Token") -> range:
    return range(*token.map or (0, 0))


def _first_text(tokens: list["Token"], index: int) -> str:
    with_text = (t for t in tokens[index : index + 3] if t.type in ("inline", "html_block"))
    inline = next(with_text, None)
    return " ".join(inline.content.split()) if inline else ""
