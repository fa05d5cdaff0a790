"""The fields of a state file, and what may be written to them."""

import re
from collections.abc import Mapping

from msgspec import Struct

from soul.model.base.messages import SoulError
from soul.model.state.timestamps import parse_time

KEYS = ("project", "task", "status", "last_action", "next_steps", "updated")
STATUSES = ("active", "blocked", "done")

Value = str | tuple[str, ...]


class Fields(Struct, frozen=True):
    project: str = ""
    task: str = ""
    status: str = ""
    last_action: str = ""
    next_steps: tuple[str, ...] = ()
    updated: str = ""


def field_named(key: str) -> str | None:
    """The field that `key` means, however it is spelt: `Next Steps`, `nextSteps`, `next-steps`."""
    letters = re.sub("[ _-]", "", key.lower())
    return next((name for name in KEYS if name.replace("_", "") == letters), None)


def known_status(status: str) -> str | None:
    return status.lower() if status.lower() in STATUSES else None


def validated(changes: Mapping[str, object], current: Fields) -> dict[str, Value]:
    """`changes` under the fields' own names. A value that the file already has always passes."""
    values: dict[str, Value] = {}
    for key, value in changes.items():
        name = field_named(key)
        if name is None:
            raise SoulError(
                "The state has no field {key}. Choose from: {keys}.", key=key, keys=", ".join(KEYS)
            )
        values[name] = _steps(value) if name == "next_steps" else _text(name, value, current)
    return values


def _steps(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(step, str) for step in value):
        raise SoulError('next_steps must be a list of strings, such as ["A", "B"].')
    return tuple(step for step in value if step.strip())


def _text(name: str, value: object, current: Fields) -> str:
    if not isinstance(value, str):
        raise SoulError("{key} must be a string.", key=name)
    if not value or value == getattr(current, name):
        return value
    if name == "status":
        if status := known_status(value):
            return status
        raise SoulError("status must be active, blocked or done, not “{value}”.", value=value)
    if name == "updated" and parse_time(value) is None:
        raise SoulError(
            "updated must be a time such as 2026-01-31T09:30:00Z, not “{value}”.", value=value
        )
    return value
