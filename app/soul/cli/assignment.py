"""`set KEY VALUE` on a settings record."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from soul.model.base.messages import SoulError
from soul.model.base.records import AnyRecord, from_json, to_json

SWITCH_WORDS = {"on": "true", "yes": "true", "off": "false", "no": "false"}


def flatten(record: object) -> dict[str, Any]:
    """A record's JSON with dotted keys, such as `reflection.model`."""
    flat: dict[str, Any] = {}
    for key, value in to_json(record).items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": item for inner, item in value.items()}
        else:
            flat[key] = value
    return flat


def setting_named(written: str, keys: Collection[str]) -> str:
    key = re.sub("[_-]([a-z])", lambda found: found[1].upper(), written)
    if key not in keys:
        raise SoulError(
            "There is no setting {key}. Choose from: {keys}.", key=key, keys=", ".join(keys)
        )
    return key


def assign(record: AnyRecord, key: str, text: str, keys: Collection[str]) -> AnyRecord:
    """Set one dotted key. The text is read as JSON, unless the setting is itself text."""
    key = setting_named(key, keys)
    stored = to_json(record)
    group, _, name = key.rpartition(".")
    holder = stored[group] if group else stored
    value: object = text
    if not isinstance(holder[name], str):
        with suppress(ValueError, RecursionError):  # `from_json` then says what was expected
            value = json.loads(SWITCH_WORDS.get(text.lower(), text))
    holder[name] = value
    return from_json(type(record), stored)
