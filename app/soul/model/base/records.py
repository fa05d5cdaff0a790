"""Records that are kept or sent as JSON, and what to say when the JSON does not fit."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect
from msgspec.structs import replace

from soul.model.base.messages import SoulError

T = TypeVar("T")
AnyRecord = TypeVar("AnyRecord", bound=Struct)
Parsed = tuple[Struct, dict[str, Any]]  # a record, and the JSON object that stands for it
_STEP = r"\.(\w+)|\[(\d+)\]"


class Record(Struct, frozen=True, rename="camel"):
    """A stored value. Missing keys take their defaults, and unknown keys are ignored."""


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


def with_unknown_fields(record: Struct, sources: Iterable[Parsed]) -> Any:
    """Give a record's JSON the fields that Soul did not know in `sources`, at any depth.

    A part that has changed passes its fields to the new part that is most like it.
    """
    written = to_json(record)
    old = [part for source in sources for part in _parts(*source)]
    for part, stored in old:
        if unknown := {k: v for k, v in stored.items() if k not in part.__struct_encode_fields__}:
            kin = [pair for pair in _parts(record, written) if type(pair[0]) is type(part)]
            heirs = [fields for new, fields in kin if new == part] or [
                fields
                for new, fields in kin
                if new is record or all(new != other for other, _ in old)
            ]
            shared = [[k for k, v in fields.items() if stored.get(k) == v] for fields in heirs]
            if any(shared) or any(fields in (written, *written.values()) for fields in heirs):
                heirs[shared.index(max(shared, key=len))].update(unknown)
    return written


def _parts(value: object, stored: Any) -> Iterator[Parsed]:
    """Yield each record within `value`, with its JSON object."""
    if isinstance(value, Struct):
        yield value, stored
        for name, key in zip(value.__struct_fields__, value.__struct_encode_fields__, strict=True):
            yield from _parts(getattr(value, name), stored[key]) if key in stored else ()
    elif isinstance(value, tuple | list):
        for pair in zip(value, stored, strict=False):
            yield from _parts(*pair)
    elif isinstance(value, dict):
        yield from _parts([*value.values()], stored.values())


def with_field(record: AnyRecord, name: str, value: object) -> AnyRecord:
    """A copy with one field changed. A dotted name leads into a nested record."""
    outer, _, inner = name.partition(".")
    changed = with_field(getattr(record, outer), inner, value) if inner else value
    return replace(record, **{outer: changed})


def find_mismatch(
    kind: object, value: Any, error: msgspec.ValidationError
) -> tuple[str, Any, inspect.Type]:
    """Find the key that msgspec complains of, its value or None, and the type expected."""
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
    return key, value, without_none(expected)


def without_none(kind: inspect.Type) -> inspect.Type:
    """What an optional or annotated value is when it is given."""
    match kind:
        case inspect.Metadata(type=inner):
            return without_none(inner)
        case inspect.UnionType(types=types):
            return without_none(next(t for t in types if not isinstance(t, inspect.NoneType)))
    return kind


def decode_path(kind: type, value: Any) -> Path:
    """Decode a `Path`, the one type in records that msgspec does not know."""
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
