"""Front matter as PyYAML sees it: each key and value, and its place in the file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import yaml

from soul.model.base.messages import Message
from soul.model.state import front_matter
from soul.model.state.front_matter import BrokenStateError, FrontMatter, KeyValue

NESTING_LIMIT = 32
ODD_GAP = r"(?m)^(\w+:)[ \t\xa0\u3000]+"
MISTYPED_COLON = r"(?m)^\w+(?:：|:\S)"


@dataclass
class Node:
    """A YAML value. `start` and `end` are positions in the whole file."""

    kind: Literal["scalar", "list", "mapping"]
    start: int
    end: int
    style: str = ""  # the quote, the | or >, or the opening bracket
    text: str = ""  # a scalar's value, or the source of anything else
    children: list["Node"] = field(default_factory=list)

    def scalars(self) -> Iterator["Node"]:
        if self.kind == "scalar":
            yield self
        for child in self.children:
            yield from child.scalars()


class Pair(NamedTuple):
    key: Node
    value: Node
    entry: KeyValue


def parse(text: str, front: FrontMatter) -> list[Pair]:
    root = _tree(text, front)
    if root is None:
        return []
    if root.kind != "mapping":
        cause = Message("The front matter must be lines of the form “key: value”.")
        raise BrokenStateError(front_matter.line_at(text, root.start), cause)
    pairs, line, position = [], 1, 0
    for key, value in zip(root.children[::2], root.children[1::2], strict=True):
        line, position = line + text.count("\n", position, key.start), key.start
        items = tuple(item.text for item in value.children)
        pairs.append(
            Pair(
                key, value, KeyValue(key.text, items if value.kind == "list" else value.text, line)
            )
        )
    return pairs


def _tree(text: str, front: FrontMatter) -> Node | None:
    """Build the YAML tree from events, since PyYAML's composer recurses without limit."""
    documents = Node("list", front.start, front.end)
    opened = [documents]
    for event in _events(text, front):
        start, end = front.start + event.start_mark.index, front.start + event.end_mark.index
        if cause := _refusal(event, len(opened), documents):
            raise BrokenStateError(front_matter.line_at(text, start), cause)
        if isinstance(event, yaml.ScalarEvent):
            end = start + len(text[start:end].rstrip(" \n"))
            opened[-1].children.append(Node("scalar", start, end, event.style or "", _text(event)))
        elif isinstance(event, yaml.CollectionStartEvent):
            style = text[end - 1] if event.flow_style else ""
            is_list = isinstance(event, yaml.SequenceStartEvent)
            opened.append(Node("list" if is_list else "mapping", start, end, style))
        elif isinstance(event, yaml.CollectionEndEvent):
            node = opened.pop()
            # A block ends with its last value, not with the comments that follow.
            node.end = end if node.style or not node.children else node.children[-1].end
            node.text = text[node.start : node.end]
            opened[-1].children.append(node)
    return next(iter(documents.children), None)


def _refusal(event: yaml.Event, depth: int, documents: Node) -> Message | None:
    if isinstance(event, yaml.AliasEvent):
        return Message("YAML aliases are not allowed. Put text that starts with * in quotes.")
    if isinstance(event, yaml.DocumentStartEvent) and documents.children:
        return Message("The front matter holds more than one YAML document.")
    if depth > NESTING_LIMIT:
        return Message("The YAML is nested more than {limit} levels deep.", limit=NESTING_LIMIT)
    return None


def _text(event: yaml.ScalarEvent) -> str:
    if not event.style and event.value in front_matter.NULLS:
        return ""
    # JSON writers escape an emoji as two surrogates, which PyYAML leaves apart.
    value: str = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value


def _events(text: str, front: FrontMatter) -> Iterator[Any]:
    # PyYAML takes only a plain space after a key. Swapping one in keeps every position.
    source = re.sub(ODD_GAP, lambda gap: gap[1].ljust(len(gap[0])), text[front.start : front.end])
    position = 0
    try:
        for event in yaml.parse(source, yaml.BaseLoader):
            position = event.end_mark.index if event.end_mark else position
            yield event
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two: "\U99999999"
        position, cause = _explain(error, position)
        if (mistyped := re.search(MISTYPED_COLON, source)) and mistyped.start() <= position:
            position, cause = mistyped.start(), Message("Put “: ”, with its space, after the key.")
        line = front_matter.line_at(text, min(front.start + position, front.end - 1))
        raise BrokenStateError(line, cause) from error


def _explain(error: Exception, position: int) -> tuple[int, Message]:
    problem = str(error).partition("\n")[0]
    if isinstance(error, yaml.reader.ReaderError):
        position = error.position
    elif isinstance(error, yaml.MarkedYAMLError):
        # An unclosed quote or bracket is noticed far below the line that needs fixing.
        is_unclosed = re.search("quoted scalar|flow (seq|map)|simple key", error.context or "")
        mark = error.context_mark if is_unclosed else error.problem_mark
        position = mark.index if mark else position
        problem = ", ".join(filter(None, (error.context, error.problem)))
    if "mapping values are not allowed" in problem:
        return position, Message("Invalid YAML: put a value that contains “: ” in quotes.")
    return position, Message("Invalid YAML: {problem}.", problem=problem)
