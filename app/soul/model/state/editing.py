"""Text-to-text edits of a state file. Comments, order, unknown keys and the body stay."""

import re
from collections.abc import Mapping

from msgspec.structs import asdict

from soul.model.base.messages import SoulError
from soul.model.state.fields import Fields, Value, field_named, validated
from soul.model.state.front_matter import FrontMatter, locate
from soul.model.state.reading import BODY_HEADING, by_field, fields_of, read_entries
from soul.model.state.syntax import Node, Pair, parse

INDENT = "  "
# Words that other YAML readers would take for something other than text.
RESERVED = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}
EMPTY_FRONT_MATTER = "---\n---\n"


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
    """Put a value after its key. A key with no colon on its line, `? key`, is left alone."""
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
    # An item that stays keeps its own lines and the comments above it, wherever it moves.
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


def read_fields(text: str) -> Fields:
    """Read the fields. Raises for broken front matter, so that no edit touches it."""
    front = locate(text)
    return fields_of(by_field(read_entries(text, front))) if front else Fields()


def set_fields(text: str, changes: Mapping[str, object]) -> str:
    """Change fields in place. A free-form file gains front matter above its text."""
    current = read_fields(text)
    for name, value in validated(changes, current).items():
        if value != getattr(current, name):
            text = _set(text, name, value)
    return text


def clear_fields(text: str) -> str:
    return set_fields(
        text, dict.fromkeys(("project", "task", "status", "last_action"), "") | {"next_steps": ()}
    )


def set_body(text: str, body: str) -> str:
    read_fields(text)
    front = locate(text)
    if front is None:
        return body
    head = text[: front.body_start]
    return head + ("\n" if body and not head.endswith("\n") else "") + body


def new_state(project: str) -> str:
    values: dict[str, Value] = asdict(Fields(project, status="active"))
    return f"---\n{''.join(new_entry(*item) for item in values.items())}---\n\n{BODY_HEADING}\n"


def _set(text: str, name: str, value: Value) -> str:
    front = locate(text)
    if front is None:
        return _set(EMPTY_FRONT_MATTER + (f"\n{text}" if text else ""), name, value)
    pairs = parse(text, front)
    pair = next((pair for pair in pairs if field_named(pair.entry.key) == name), None)
    if pair:
        edited = with_value(text, pair, value)
    else:
        edited = _with_new_entry(text, front, pairs, new_entry(name, value))
    if not _changed_only(name, value, pairs, edited):
        raise SoulError(
            "Soul cannot change {key} without rewriting the rest of the front matter. "
            "Edit the file by hand.",
            key=name,
        )
    return edited


def _with_new_entry(text: str, front: FrontMatter, pairs: list[Pair], entry: str) -> str:
    first = pairs[0].key.start if pairs else front.end
    indent = " " * (first - text.rfind("\n", 0, first) - 1)
    return text[: front.end] + re.sub(r"(?m)^(?=.)", indent, entry) + text[front.end :]


def _changed_only(name: str, value: Value, before: list[Pair], edited: str) -> bool:
    # YAML has too many forms to splice them all, so each edit is read back.
    def others(pairs: list[Pair]) -> list[tuple[str, Value]]:
        return [pair.entry[:2] for pair in pairs if field_named(pair.entry.key) != name]

    front = locate(edited)
    try:
        after = parse(edited, front) if front else []
        return getattr(read_fields(edited), name) == value and others(after) == others(before)
    except SoulError:
        return False
