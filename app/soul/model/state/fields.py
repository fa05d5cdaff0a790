"""The fields of a state file, and what may be written to them."""

import re
import time
from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct

from soul.model.base.messages import SoulError

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
DATES = (
    r"(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?)(?: ?日)?",
    WEEKDAY + r"(?P<d>\d\d?)[ -](?P<m>[a-z]{3})[a-z]*[ ,-]+(?P<y>\d{4})",
    WEEKDAY + r"(?P<m>[a-z]{3})[a-z]*\.? (?P<d>\d\d?)(?:st|nd|rd|th)?,? (?P<y>\d{4})",
    r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})",
    # With slashes the day and the month can be told apart only when the day is past 12.
    r"(?P<d>1[3-9]|[23]\d)[/-](?P<m>\d\d?)[/-](?P<y>\d{4})",
    r"(?P<m>\d\d?)[/-](?P<d>1[3-9]|[23]\d)[/-](?P<y>\d{4})",
)
CLOCK = r"(?:t|,? ?(?:at )?)(\d\d?):(\d\d)(:\d\d)?(?:\.\d+)? ?([ap]m)? ?(z|utc|gmt)?([+-][\d:]+)?"
KEYS = ("project", "task", "status", "last_action", "next_steps", "updated")
STATUSES = ("active", "blocked", "done")

Value = str | tuple[str, ...]


def format_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def parse_time(text: str) -> float | None:
    """Seconds since 1970. A time without a zone is local."""
    for spell in (str.strip, _as_iso):
        try:
            return datetime.fromisoformat(spell(text)).timestamp()
        except (ValueError, OverflowError, OSError):
            continue
    return None


def _as_iso(text: str) -> str:
    text = " ".join(text.lower().split())
    date = next(filter(None, (re.match(pattern, text) for pattern in DATES)), None)
    if date is None:
        raise ValueError(text)
    month = int(date["m"]) if date["m"].isdigit() else MONTHS.index(date["m"]) + 1
    return f"{date['y']}-{month:02}-{int(date['d']):02}T{_iso_clock(text[date.end() :] or '0:00')}"


def _iso_clock(text: str) -> str:
    clock = re.fullmatch(CLOCK, text)
    if clock is None:
        raise ValueError(text)
    hours, minutes, seconds, half, utc, offset = clock.groups("")
    hour = int(hours) % 12 + 12 * (half == "pm") if half else int(hours)
    zone = re.sub(r"^([+-])(\d)\b", r"\g<1>0\2", offset) or ("Z" if utc else "")
    return f"{hour:02}:{minutes}{seconds}{zone}"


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
    """Check changes, and give them under the fields' own names. Existing values pass."""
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
