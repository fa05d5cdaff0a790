"""Finds a file's front matter, and reads the ordinary kind without loading a YAML parser."""

import re
from typing import NamedTuple

from msgspec import Struct

from soul.model.base.messages import Message, SoulError
from soul.model.state.fields import Value

SIZE_LIMIT = 128 * 1024
NULLS = ("", "~", "null", "Null", "NULL")
KEY_LINE = r"""(?m)^[ \t]*["']?\w[\w .-]*["']?[ \t]*:(?!\S)"""
# A quoted string without escapes, or plain text that YAML has no other way to read.
SIMPLE_SCALAR = r""""([^"\\]*)"|'([^']*)'|(\w(?:[^:#]|:(?=[^ ])|(?<! )#)*)|"""


class Fault(NamedTuple):
    line: int  # from 1
    cause: Message


class BrokenStateError(SoulError):
    def __init__(self, line: int, cause: Message) -> None:
        super().__init__("Line {line} of the state file: {cause}", line=line, cause=cause)
        self.fault = Fault(line, cause)


class FrontMatter(Struct, frozen=True):
    """Where the front matter is: `text[start:end]` is the YAML, in whole lines."""

    start: int
    end: int
    body_start: int


class KeyValue(NamedTuple):
    key: str
    value: Value
    line: int


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def locate(text: str) -> FrontMatter | None:
    """Find the front matter. None for a free-form file, even one that opens with a rule."""
    opening = re.match(r"(?:[ \t]*\n)*---[ \t]*\n", text)
    if opening is None:
        return None
    start = opening.end()
    closing = re.compile(r"(?m)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)").search(text, start)
    if closing is None:
        if re.match(KEY_LINE, text[start : start + SIZE_LIMIT]):
            cause = Message("The front matter is never closed with ---.")
            raise BrokenStateError(line_at(text, start - 1), cause)
        return None
    source = text[start : min(closing.start(), start + SIZE_LIMIT)]
    if _is_prose(source):
        return None
    if closing.start() - start > SIZE_LIMIT:
        cause = Message("The front matter is larger than {limit} KB.", limit=SIZE_LIMIT // 1024)
        raise BrokenStateError(line_at(text, start), cause)
    return FrontMatter(start, closing.start(), closing.end())


def simple_entries(text: str, front: FrontMatter) -> list[KeyValue] | None:
    """Read plain YAML without PyYAML, which the hook must not load. None if not plain."""
    entries: list[KeyValue] = []
    list_indent: str | None = None
    takes_items = False
    lines = text[front.start : front.end].split("\n")
    for number, line in enumerate(lines, line_at(text, front.start)):
        if not line.isprintable():
            return None
        if line.lstrip(" ")[:1] in ("", "#"):
            continue
        found = re.fullmatch(r"(?:(\w{1,99}):|( *)-)(?: +(.*))?", line.rstrip(" "))
        if found is None or (value := _simple_value(found[3] or "")) is None:
            return None
        if found[1]:
            entries.append(KeyValue(found[1], value, number))
            takes_items, list_indent = not found[3], None
        elif takes_items and list_indent in (None, found[2]) and isinstance(value, str):
            entries[-1] = entries[-1]._replace(value=(*entries[-1].value, value))
            list_indent = found[2]
        else:
            return None
    return entries


def _simple_value(source: str) -> Value | None:
    if source == "[]":
        return ()
    found = re.fullmatch(SIMPLE_SCALAR, source)
    return found and ("" if source in NULLS else "".join(found.groups("")))


def _is_prose(source: str) -> bool:
    """Whether the text between two rules is Markdown, with no line like `key: value`."""
    has_text = re.search(r"(?m)^[ \t]*[^#\s]", source)
    return bool(has_text and re.search(r"(?m)^(\n|#+ )", source)) and not re.search(
        KEY_LINE, source
    )
