"""The small part of JSON Schema that every agent's model accepts, and a check against it."""

from typing import Any

from soul.model.base.messages import SoulError

Json = dict[str, Any]

TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}
MOST_ITEMS = 100


def field(kind: str, description: str = "", **constraints: object) -> Json:
    return {"type": kind, **({"description": description} if description else {}), **constraints}


def array(items: Json, description: str) -> Json:
    return field("array", description, items=items, maxItems=MOST_ITEMS)


def record(*required: str, **properties: Json) -> Json:
    schema = field("object", properties=properties, additionalProperties=False)
    return schema | ({"required": list(required)} if required else {})


def checked(value: Any, schema: Json, name: str) -> Any:
    """`value` with defaults filled in. Null counts as left out, as models often send it."""
    if type(value) not in TYPES[schema["type"]]:
        raise SoulError("{name} must be of type {type}.", name=name, type=schema["type"])
    if isinstance(value, dict):
        return _checked_record(value, schema)
    if isinstance(value, list):
        if len(value) > MOST_ITEMS:
            raise SoulError("{name} may have {limit} items at most.", name=name, limit=MOST_ITEMS)
        return [checked(item, schema["items"], f"{name}[]") for item in value]
    if "enum" in schema and value not in schema["enum"]:
        raise SoulError("{name} must be one of: {keys}.", name=name, keys=", ".join(schema["enum"]))
    if "minimum" in schema and not schema["minimum"] <= value <= schema["maximum"]:
        low, high = schema["minimum"], schema["maximum"]
        raise SoulError("{name} must be from {low} to {high}.", name=name, low=low, high=high)
    # Half of an emoji is valid in JSON, but not in a file or the database.
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value


def _checked_record(value: Json, schema: Json) -> Json:
    properties = schema["properties"]
    given = {key: item for key, item in value.items() if item is not None}
    if unknown := given.keys() - properties:
        raise SoulError(
            "There is no argument {name}. Choose from: {keys}.",
            name=min(unknown)[:100],
            keys=", ".join(properties),
        )
    if missing := set(schema.get("required", ())) - given.keys():
        raise SoulError("{name} is required.", name=min(missing))
    defaults = {key: item["default"] for key, item in properties.items() if "default" in item}
    return defaults | {key: checked(item, properties[key], key) for key, item in given.items()}
