"""Text-to-text edits of a state file. Comments, order, unknown keys and the body stay."""

import re
from collections.abc import Mapping

from msgspec.structs import asdict

from soul.model.base.messages import SoulError
from soul.model.state.fields import Fields, Value, field_named, validated
from soul.model.state.front_matter import FrontMatter, locate
from soul.model.state.reading import BODY_HEADING, by_field, fields_of, read_entries
from soul.model.state.splicing import new_entry, with_value
from soul.model.state.syntax import Pair, parse

EMPTY_FRONT_MATTER = "---\n---\n"


def read_fields(text: str) -> Fields:
    """Raises for broken front matter, which is how every edit leaves such a file alone."""
    front = locate(text)
    return fields_of(by_field(read_entries(text, front))) if front else Fields()


def set_fields(text: str, changes: Mapping[str, object]) -> str:
    """A free-form file gains front matter above its text."""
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
    """YAML has too many forms to splice them all, so each edit is read back."""

    def others(pairs: list[Pair]) -> list[tuple[str, Value]]:
        return [pair.entry[:2] for pair in pairs if field_named(pair.entry.key) != name]

    front = locate(edited)
    try:
        after = parse(edited, front) if front else []
        return getattr(read_fields(edited), name) == value and others(after) == others(before)
    except SoulError:
        return False
