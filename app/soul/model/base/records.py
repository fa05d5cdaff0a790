"""Records that are kept or sent as JSON, and what to say when the JSON does not fit."""

import re
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct, inspect
from msgspec.structs import replace

from soul.model.base.messages import SoulError

T = TypeVar("T")
AnyRecord = TypeVar("AnyRecord", bound=Struct)
_STEP = r"\.(\w+)|\[(\d+)\]"


class Record(Struct, frozen=True, rename="camel"):
    """Missing keys take their defaults, and unknown keys are ignored."""


class Mismatch(NamedTuple):
    """The place at which a value does not fit its type."""

    key: str
    value: Any
    expected: inspect.Type


def to_json(value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=str)


def from_json(kind: type[T], value: object) -> T:
    try:
        return msgspec.convert(value, kind, dec_hook=decode_path)
    except msgspec.ValidationError as error:
        key, found, expected = find_mismatch(kind, value, error)
        raise SoulError(
            "{key} cannot be {value}; expected {expected}.",
            key=key or "JSON",
            value=repr(found)[:60],
            expected=_example(expected),
        ) from error


def with_field(record: AnyRecord, name: str, value: object) -> AnyRecord:
    """A copy with one field changed. A dotted name leads into a nested record."""
    outer, _, inner = name.partition(".")
    changed = with_field(getattr(record, outer), inner, value) if inner else value
    return replace(record, **{outer: changed})


def find_mismatch(kind: object, value: Any, error: msgspec.ValidationError) -> Mismatch:
    """Follows the path that msgspec names. A missing field counts as None."""
    cause, path = str(error), ""
    if " - at `$" in cause:
        cause, _, path = cause.rpartition(" - at `$")  # the last, as a value may say it too
    steps = re.findall(_STEP, path)
    if missing := re.match(r"Object missing required field `(\w+)`", cause):
        steps.append((missing[1], ""))
    key, expected = "", inspect.type_info(kind)
    for name, index in steps:
        match expected := without_none(expected):
            case inspect.StructType(fields=fields):
                key, value = name, value.get(name)
                expected = next(field.type for field in fields if field.encode_name == name)
            case inspect.CollectionType(item_type=item):
                value, expected = value[int(index)], item
    return Mismatch(key, value, without_none(expected))


def without_none(kind: inspect.Type) -> inspect.Type:
    """What an optional or annotated value is when it is given."""
    match kind:
        case inspect.Metadata(type=inner):
            return without_none(inner)
        case inspect.UnionType(types=types):
            return without_none(next(t for t in types if not isinstance(t, inspect.NoneType)))
    return kind


def decode_path(kind: type, value: Any) -> Path:
    """The one type in records that msgspec does not know. `Path` refuses all but text."""
    return Path(value)


def _example(kind: inspect.Type) -> str:
    match kind:
        case inspect.LiteralType(values=values):
            return " | ".join(map(str, values))
        case inspect.BoolType():
            return "true | false"
        case inspect.IntType():
            return "0, 1, 2…"
        case inspect.FloatType():
            return "0.0 or more"
        case inspect.CollectionType():
            return "[…]"
        case inspect.StructType():
            return "{…}"
    return '"…"'
