"""A tool's arguments are one class, which is both the schema that a model sees and the check."""

from typing import Any, TypeVar

import msgspec
from msgspec import Meta, Struct, inspect

from soul.model.base.messages import SoulError
from soul.model.base.records import find_mismatch, without_none

Json = dict[str, Any]
JSON_TYPES: dict[type[inspect.Type], str] = {
    inspect.StrType: "string",
    inspect.LiteralType: "string",
    inspect.IntType: "integer",
    inspect.FloatType: "number",
    inspect.BoolType: "boolean",
    inspect.VarTupleType: "array",
    inspect.StructType: "object",
}
MOST_ITEMS = 100  # in a list of arguments


class ToolArguments(Struct, frozen=True, rename="camel"):
    """A tool's arguments. Describe and limit a field with `Annotated[…, Meta(…)]`."""


Given = TypeVar("Given", bound=ToolArguments)


def schema_of(arguments: type[ToolArguments], *, brief: bool = False) -> Json:
    """The small part of JSON Schema that every agent's model accepts.

    `brief` leaves out limits and defaults, which cost tokens and upset some servers.
    """
    return _schema(inspect.type_info(arguments), brief)


def parse_arguments(arguments: type[Given], value: object, *, lenient: bool = False) -> Given:
    """Check a call's arguments. `lenient` takes "3" for 3 and ignores unknown names."""
    try:
        value = _cleaned(value, inspect.type_info(arguments), lenient)
        return msgspec.convert(value, arguments, strict=not lenient)
    except msgspec.ValidationError as error:
        name, found, expected = find_mismatch(arguments, value, error)
        raise _complaint(name or "arguments", found, expected) from error


def _schema(annotated: inspect.Type, brief: bool) -> Json:
    kind = without_none(annotated)
    schema: Json = {"type": JSON_TYPES[type(kind)]}
    for option in annotated.types if isinstance(annotated, inspect.UnionType) else [annotated]:
        if isinstance(option, inspect.Metadata):
            schema |= option.extra_json_schema or {}
    match kind:
        case inspect.LiteralType(values=values):
            schema["enum"] = list(values)
        case inspect.VarTupleType(item_type=item, max_length=most):
            schema["items"] = _schema(item, brief)
            schema |= {} if brief or most is None else {"maxItems": most}
        case inspect.IntType() | inspect.FloatType() if not brief and kind.le is not None:
            schema |= {"minimum": kind.ge, "maximum": kind.le}
        case inspect.StructType(fields=fields):
            schema["properties"] = {field.encode_name: _property(field, brief) for field in fields}
            if required := [field.encode_name for field in fields if field.required]:
                schema["required"] = required
            schema |= {} if brief else {"additionalProperties": False}
    return schema


def _property(field: inspect.Field, brief: bool) -> Json:
    shows_default = not brief and isinstance(field.default, int | float)
    return _schema(field.type, brief) | ({"default": field.default} if shows_default else {})


def _cleaned(value: object, annotated: inspect.Type, lenient: bool) -> object:
    """Drop null values, which models often send for an argument that is left out."""
    kind = without_none(annotated)
    if isinstance(value, dict) and isinstance(kind, inspect.StructType):
        known = {field.encode_name: field.type for field in kind.fields}
        given = {name for name, item in value.items() if item is not None}
        if (unknown := given - known.keys()) and not lenient:
            raise SoulError(
                "There is no argument {name}. Choose from: {keys}.",
                name=min(unknown)[:100],
                keys=", ".join(known),
            )
        return {name: _cleaned(value[name], known[name], lenient) for name in given - unknown}
    if isinstance(value, list) and isinstance(kind, inspect.VarTupleType):
        return [_cleaned(item, kind.item_type, lenient) for item in value]
    # Half of an emoji is valid in JSON, but not in a file or the database.
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value


def _complaint(name: str, value: object, expected: inspect.Type) -> SoulError:
    match expected, value:
        case _, None:
            return SoulError("{name} is required.", name=name)
        case inspect.LiteralType(values=values), str():
            keys = ", ".join(map(str, values))
            return SoulError("{name} must be one of: {keys}.", name=name, keys=keys)
        case inspect.VarTupleType(max_length=most), list():
            return SoulError("{name} may have {limit} items at most.", name=name, limit=most)
        case inspect.StrType(), "":
            return SoulError("{name} is required.", name=name)
        case inspect.StrType(max_length=most), str():
            return SoulError("{name} may have {limit} characters at most.", name=name, limit=most)
        case (inspect.IntType(ge=low, le=high), int()) | (
            inspect.FloatType(ge=low, le=high),
            int() | float(),
        ) if high is not None and not isinstance(value, bool):
            return SoulError("{name} must be from {low} to {high}.", name=name, low=low, high=high)
    return SoulError("{name} must be of type {type}.", name=name, type=JSON_TYPES[type(expected)])


def list_of(description: str) -> Meta:
    return Meta(description=description, max_length=MOST_ITEMS)
