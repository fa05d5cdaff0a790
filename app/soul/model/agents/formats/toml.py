"""Reads TOML, and changes one table or value while the rest stays as it is."""

# ruff: noqa: PLC0415 - the hook mostly reads no TOML, and never edits any

import re
from contextlib import suppress
from typing import Any

from soul.model.agents.formats.jsonc import dig


def with_value(text: str, key: str, value: int) -> str:
    import tomlkit

    if key not in load_toml(text):
        return f"{key} = {value}\n{text}"
    document = tomlkit.parse(text)
    document[key] = value
    return tomlkit.dumps(document)


def with_table(text: str, group: str, name: str, values: dict[str, Any]) -> str:
    """Give `[group.name]` these values. Other keys that the table has are kept."""
    import tomlkit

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
    # By lines where that works: tomlkit would take the comments below the table with it.
    import tomlkit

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


def load_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("Nested too deeply") from None
