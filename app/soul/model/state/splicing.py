"""Writes one YAML value in place of another, keeping its style and the comments around it."""

import re

from soul.model.state.fields import Value
from soul.model.state.syntax import Node, Pair

INDENT = "  "
# Words that other YAML readers would take for something other than text.
RESERVED = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}


def scalar(value: str, style: str = "") -> str:
    """`value` as YAML that every reader takes for a string, in the quotes asked for if it can."""
    if value.isprintable():
        if style == "'":
            return "'" + value.replace("'", "''") + "'"
        is_plain = value[:1].isalpha() and not re.search(r": | #|[: ]$", value)
        if is_plain and style != '"' and value.lower() not in RESERVED:
            return value
    return '"' + "".join(map(_escaped, value)) + '"'


def new_entry(key: str, value: Value) -> str:
    if isinstance(value, str):
        return f"{key}: {scalar(value)}\n"
    items = "".join(f"{INDENT}- {scalar(item)}\n" for item in value)
    return f"{key}:\n{items}" if items else f"{key}: []\n"


def with_value(text: str, pair: Pair, value: Value) -> str:
    """`text` is given back as it is where the key has no colon on its line, as in `? key`."""
    colon = re.compile(" *:").match(text, pair.key.end)
    if colon is None:
        return text
    old, start = pair.value, colon.end()
    end = text.index("\n", max(start, old.end))
    first_end = text.index("\n", start)
    comments = _comments(text, old, start, end)
    beside_key = "".join(comment for at, comment in comments.items() if at < first_end)
    indent = " " * (pair.key.start - text.rfind("\n", 0, pair.key.start) - 1)
    below = {at: comment.strip() for at, comment in comments.items() if at > first_end}
    inline = _inline(value, old)
    if inline is None:
        lines = _list_lines(text, pair, tuple(value), below, indent)
    else:
        lines = [indent + INDENT + comment for comment in below.values()]
    gap = re.split("[^ ]", text[start:first_end], maxsplit=1)[0] if old.text else ""
    head = "" if inline is None else (gap or " ") + inline
    return text[:start] + "\n".join([head + beside_key, *lines]) + text[end:]


def _escaped(character: str) -> str:
    if character in ESCAPES or character.isprintable():
        return ESCAPES.get(character, character)
    code = ord(character)
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def _inline(value: Value, old: Node) -> str | None:
    """The value as it stands beside its key; None for a list with one item a line."""
    if isinstance(value, str):
        return scalar(value, old.style if old.text else "")
    if not value or (old.style == "[" and old.children):
        return "[" + ", ".join(scalar(item, '"') for item in value) + "]"
    return None


def _comments(text: str, value: Node, start: int, end: int) -> dict[int, str]:
    """Each comment by position, with the spaces before it. A # inside a value is none."""
    masked = list(text[start:end])
    for node in value.scalars():
        first = text.index("\n", node.start) + 1 if node.style in ("|", ">") else node.start
        for position in range(max(first, start), node.end):
            masked[position - start] = "x"
    found = re.finditer(r"(?<! ) *#.*", "".join(masked))
    return {start + comment.start(): comment[0] for comment in found}


def _list_lines(
    text: str, pair: Pair, items: tuple[str, ...], comments: dict[int, str], indent: str
) -> list[str]:
    """An item that stays keeps its own lines and the comments above it, wherever it moves."""
    kept: list[tuple[str, str]] = []
    dash, style = f"{indent}{INDENT}- ", ""
    wanted = list(items)
    position = text.index("\n", pair.key.end) + 1
    for child in pair.value.children if pair.value.kind == "list" else ():
        end = text.index("\n", child.end)
        if marker := re.fullmatch(
            " *- +", text[text.rfind("\n", 0, child.start) + 1 : child.start]
        ):
            dash, style = marker[0], child.style
        if child.text in wanted:
            wanted.remove(child.text)
            kept.append((child.text, text[position:end]))
            comments = {at: found for at, found in comments.items() if not position <= at < end}
        position = end + 1
    orphans = [dash.partition("-")[0] + comment for comment in comments.values()]
    lines = []
    for item in items:
        source = next((found for found in kept if found[0] == item), None)
        if source:
            kept.remove(source)
        lines.append(source[1] if source else dash + scalar(item, style))
    return orphans + lines
