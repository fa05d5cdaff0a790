"""Frozen dataclasses to and from JSON, with camelCase keys.

msgspec would do this, but importing it would take half of the session hook's time.
"""

import re
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from soul.model.base.messages import SoulError

Record = TypeVar("Record")


def camel_case(name: str) -> str:
    return re.sub("[_-]([a-z])", lambda match: match[1].upper(), name)


def to_json(value: Any) -> Any:
    if is_dataclass(value):
        return {camel_case(f.name): to_json(getattr(value, f.name)) for f in fields(value)}
    if isinstance(value, tuple | list):
        return [to_json(item) for item in value]
    return str(value) if isinstance(value, Path) else value


def from_json(kind: type[Record], value: Any, key: str = "") -> Record:
    """Build a `kind`, checking types. Missing keys take defaults and unknown keys are ignored."""
    built: Record = _convert(kind, value, key)
    return built


def _convert(kind: Any, value: Any, key: str) -> Any:
    if is_dataclass(kind) and isinstance(kind, type) and isinstance(value, dict):
        return kind(
            **{
                field.name: _convert(field.type, value.get(name), name)
                for field in fields(kind)
                if (name := camel_case(field.name)) in value or field.default is MISSING
            }
        )
    if get_origin(kind) is tuple and isinstance(value, list):
        return tuple(_convert(get_args(kind)[0], item, key) for item in value)
    if get_origin(kind) is Literal and value in get_args(kind):
        return value
    if kind is Path and isinstance(value, str):
        return Path(value)
    if kind is float and type(value) is int:
        value = float(value)
    if type(value) is kind and not (isinstance(value, int | float) and value < 0):
        return value
    raise SoulError(
        "{key} cannot be {value}; expected {expected}.",
        key=key or "JSON",
        value=repr(value)[:60],
        expected=_describe(kind),
    )


def _describe(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return " | ".join(get_args(kind))
    names = {bool: "true | false", int: "0, 1, 2…", float: "0.0 or more", str: '"…"', Path: '"…"'}
    return names.get(kind, "[…]" if get_origin(kind) is tuple else "{…}")
