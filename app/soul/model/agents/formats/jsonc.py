"""Reads JSON, JSONC and JSON5, and says where each value lies so that it can be spliced."""

import gc
import json
import re
from typing import Any

from msgspec import Struct

NESTING_LIMIT = 100

# Compiled on first use, since a hook may never need them.
SPACE = r"\s*"
SPACE_AND_COMMENTS = r"(?s)(?:\s+|//[^\n]*|/\*.*?\*/)*+"
JSON5_STRING = r"""(?s)"(?:[^"\\\n]+|\\.)*+"|'(?:[^'\\\n]+|\\.)*+'"""
JSON5_ESCAPE = r"(?s)\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)"
JSON5_NUMBER = r"[+-]?(?:0[xX][0-9a-fA-F]+|Infinity|NaN|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)"
JSON5_NAME = r"(?!\d)[\w$]+"
ESCAPED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "0": "\0", "\n": ""}
CLOSERS = {"{": "}", "[": "]"}


class Dialect(Struct, frozen=True):
    """What an agent's own parser accepts. Editing a file that it rejects would connect nothing."""

    comments: bool = False
    trailing_commas: bool = False
    json5: bool = False


STRICT = Dialect()
COMMENTED = Dialect(comments=True)
JSONC = Dialect(comments=True, trailing_commas=True)
JSON5 = Dialect(comments=True, trailing_commas=True, json5=True)


class Child(Struct, frozen=True):
    """One member of an object or item of an array."""

    key: str | int
    value: Any
    start: int  # of the key, where there is one
    value_start: int
    end: int
    comma: int | None  # the one that follows it


class Container(Struct, frozen=True):
    start: int
    close: int
    children: list[Child]

    def child(self, key: str | int) -> Child | None:
        # Of repeated keys the last one counts, as it does for the agents.
        return next((child for child in reversed(self.children) if child.key == key), None)


class Reader:
    """Parses JSON with comments. Failures are `ValueError`s that name the line."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self._text = text
        self._dialect = dialect
        self._decoder = json.JSONDecoder()
        self.start = self._skip(0)

    @property
    def is_blank(self) -> bool:
        return self.start == len(self._text)

    def load(self) -> dict[str, Any]:
        """The top-level object. A file with no value at all reads as an empty one."""
        if self.is_blank:
            return {}
        value, end = self._value(self.start, 0)
        if self._skip(end) < len(self._text):
            raise self._error("Extra data", self._skip(end))
        if not isinstance(value, dict):
            raise self._error("Expecting an object", self.start)
        if _is_too_deep(value):
            raise self._too_deep(self.start)
        return value

    def container(self, start: int, depth: int = 0) -> Container:
        closer, children = CLOSERS[self._text[start]], list[Child]()
        at = self._skip(start + 1)
        while not self._text.startswith(closer, at):
            if children and children[-1].comma is None:
                raise self._error(f"Expecting ',' or '{closer}'", at)
            key, value_start = self._key(at) if closer == "}" else (len(children), at)
            value, end = self._value(value_start, depth + 1)
            after = self._skip(end)
            comma = after if self._text.startswith(",", after) else None
            children.append(Child(key, value, at, value_start, end, comma))
            at = after if comma is None else self._skip(comma + 1)
        if children and children[-1].comma and not self._dialect.trailing_commas:
            raise self._error("Trailing comma", children[-1].comma)
        return Container(start, at, children)

    def _value(self, at: int, depth: int) -> tuple[Any, int]:
        if depth > NESTING_LIMIT:
            raise self._too_deep(at)
        if self._dialect.json5 and (scalar := self._json5_scalar(at)):
            return scalar
        try:
            # Most of any file is plain JSON, which this reads a hundred times faster.
            return self._decoder.raw_decode(self._text, at)
        except RecursionError:
            raise self._too_deep(at) from None
        except json.JSONDecodeError as error:
            if self._text[at : at + 1] not in CLOSERS:
                raise self._error(error.msg, error.pos) from None
        found = self.container(at, depth)
        members = {child.key: child.value for child in found.children}
        return members if self._text[at] == "{" else list(members.values()), found.close + 1

    def _key(self, at: int) -> tuple[str, int]:
        if self._dialect.json5 and (name := self._match(JSON5_NAME, at)):
            key, end = name[0], name.end()
        elif self._text.startswith(('"', "'"), at):
            key, end = self._value(at, 0)
        else:
            raise self._error("Expecting a key in double quotes", at)
        colon = self._skip(end)
        if not self._text.startswith(":", colon):
            raise self._error("Expecting ':'", colon)
        return key, self._skip(colon + 1)

    def _json5_scalar(self, at: int) -> tuple[Any, int] | None:
        if string := self._match(JSON5_STRING, at):
            units = re.sub(JSON5_ESCAPE, _unescape, string[0][1:-1]).encode(
                "utf-16", "surrogatepass"
            )
            return units.decode("utf-16", "surrogatepass"), string.end()
        if number := self._match(JSON5_NUMBER, at):
            spelling = number[0]
            if "x" in spelling.lower():
                return int(spelling, 16), number.end()
            return (int if spelling.strip("+-").isdigit() else float)(spelling), number.end()
        return None

    def _skip(self, at: int) -> int:
        blank = self._match(SPACE_AND_COMMENTS if self._dialect.comments else SPACE, at)
        return blank.end() if blank else at

    def _match(self, pattern: str, at: int) -> re.Match[str] | None:
        return re.compile(pattern).match(self._text, at)

    def _too_deep(self, at: int) -> ValueError:
        return self._error(f"Nested more than {NESTING_LIMIT} levels deep", at)

    def _error(self, cause: str, at: int) -> ValueError:
        if self._text.startswith(("//", "/*"), at) and not self._dialect.comments:
            cause = "The agent does not accept comments"
        return json.JSONDecodeError(cause, self._text, at)


def dig(value: Any, *keys: str) -> Any:
    """The value under `keys`, or None where the way there is missing or no object."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def listed(value: Any) -> list[Any]:
    """The items of a setting that ought to be an array."""
    return value if isinstance(value, list) else []


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else ESCAPED.get(code, code)


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(NESTING_LIMIT):
        level = gc.get_referents(*level)  # what they all contain; quick even for megabytes
    return any(isinstance(item, dict | list) for item in level)
