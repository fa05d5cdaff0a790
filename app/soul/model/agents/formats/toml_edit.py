"""Changes one table or value in TOML text and leaves the rest as it is."""

import re
from contextlib import suppress
from typing import Any

import tomlkit

from soul.model.agents.formats.jsonc import dig
from soul.model.agents.formats.toml import load_toml


def with_value(text: str, key: str, value: int) -> str:
    """Set a top-level key."""

    if key not in load_toml(text):
        return f"{key} = {value}\n{text}"
    document = tomlkit.parse(text)
    document[key] = value
    return tomlkit.dumps(document)


def with_table(text: str, group: str, name: str, values: dict[str, Any]) -> str:
    """Give `[group.name]` these values. Other keys that the table has are kept."""

    existing = load_toml(text).get(group, {})
    if not isinstance(existing, dict):
        raise ValueError(f"Expecting a table at {group}")
    if name not in existing:
        separator = "\n" if text else ""
        appended = text + separator + tomlkit.dumps({group: {name: values}})
        with suppress(ValueError):  # an inline table cannot be continued under a header
            load_toml(appended)
            return appended
    document: Any = tomlkit.parse(text)
    if name not in existing:
        document[group][name] = tomlkit.inline_table()
    for key, value in values.items():
        if dig(existing, name, key) != value:
            document[group][name][key] = value
    return tomlkit.dumps(document)


def without_table(text: str, group: str, name: str) -> str:
    """By lines where that works: tomlkit would take the comments below the table with it."""

    expected = load_toml(text)
    del expected[group][name]
    header = rf"^\[{re.escape(group)}\.{re.escape(name)}(?:\.[^\]\n]+)?\][^\n]*\n?"
    keys = r"(?:(?:[ \t]*(?:#[^\n]*)?\n)*+[ \t]*[^\s#\[][^\n]*\n?)*+"
    shorter = re.sub(rf"(?:^\n)?{header}{keys}", "", text, flags=re.MULTILINE)
    with suppress(ValueError):
        if {group: {}} | load_toml(shorter) == expected:
            return shorter
    document: Any = tomlkit.parse(text)
    del document[group][name]
    return tomlkit.dumps(document)
