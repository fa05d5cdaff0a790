"""What a state file says."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from soul.model.base.messages import Message
from soul.model.state import front_matter
from soul.model.state.fields import Fields, field_named, known_status, parse_time
from soul.model.state.front_matter import BrokenStateError, Fault, FrontMatter, KeyValue

BODY_HEADING = "## Context"
STALE_AFTER_SECONDS = 24 * 60 * 60


class State(Struct, frozen=True):
    path: Path
    exists: bool = True
    text: str = ""
    fields: Fields = Fields()
    body: str = ""  # the whole text of a free-form or broken file
    free_form: bool = False
    error: Fault | None = None  # why the fields cannot be read
    problems: tuple[Fault, ...] = ()  # the error, or values that are read but not valid
    changed_at: float = 0.0  # `updated`, or failing that the file's own time

    @property
    def notes(self) -> str:
        """The body, unless it is only the heading that a new file starts with."""
        return "" if self.body.strip() == BODY_HEADING else self.body.strip()

    @property
    def is_empty(self) -> bool:
        """True when there is nothing to tell an agent, as after `clear`."""
        fields = self.fields
        return not any(
            (fields.task, fields.status, fields.last_action, fields.next_steps, self.notes)
        )

    def is_stale(self, now: float) -> bool:
        # A time far in the future is a mistake, and must not keep the state fresh for good.
        return self.exists and abs(now - self.changed_at) > STALE_AFTER_SECONDS


def parse_state(path: Path, text: str, modified: float = 0.0) -> State:
    """Parse a state file. `modified` is the file's own time."""
    try:
        front = front_matter.locate(text)
        if front is None:
            return State(path, True, text, body=text, free_form=text != "", changed_at=modified)
        entries = by_field(read_entries(text, front))
    except BrokenStateError as broken:
        fault = broken.fault
        return State(
            path, True, text, body=text, error=fault, problems=(fault,), changed_at=modified
        )
    fields = fields_of(entries)
    return State(
        path,
        text=text,
        fields=fields,
        body=text[front.body_start :],
        problems=tuple(sorted(_problems(entries), key=lambda fault: fault.line)),
        changed_at=_changed_at(fields.updated, modified),
    )


def read_entries(text: str, front: FrontMatter) -> list[KeyValue]:
    """Read the entries as text, so that `no`, `1.10` and `12:30` stay as written."""
    entries = front_matter.simple_entries(text, front)
    if entries is None:
        from soul.model.state.syntax import parse  # noqa: PLC0415 - see `simple_entries`

        return [pair.entry for pair in parse(text, front)]
    return entries


def by_field(entries: list[KeyValue]) -> dict[str, KeyValue]:
    found: dict[str, KeyValue] = {}
    for entry in entries:
        if name := field_named(entry.key):
            if name in found:
                raise BrokenStateError(entry.line, Message("{key} appears twice.", key=name))
            found[name] = entry
    return found


def fields_of(entries: dict[str, KeyValue]) -> Fields:
    values: dict[str, Any] = {}
    for name, entry in entries.items():
        items = (entry.value,) if isinstance(entry.value, str) else entry.value
        if name == "next_steps":
            values[name] = tuple(step for step in items if step.strip())
        else:
            values[name] = ", ".join(items)
    if status := known_status(values.get("status", "")):
        values["status"] = status
    return Fields(**values)


def _changed_at(updated: str, modified: float) -> float:
    stated = parse_time(updated) if updated else None
    if stated is None:
        return modified
    # A bare date means midnight, but the file's own time knows the hour.
    is_same_day = ":" not in updated and time.localtime(modified)[:3] == time.localtime(stated)[:3]
    return modified if is_same_day else stated


def _problems(entries: dict[str, KeyValue]) -> Iterator[Fault]:
    for name, (_, value, line) in entries.items():
        if not value:
            continue
        if name == "next_steps":
            if isinstance(value, str):
                yield Fault(line, Message("next_steps should be a list."))
        elif not isinstance(value, str):
            yield Fault(line, Message("{key} should be text, not a list.", key=name))
        elif name == "status" and not known_status(value):
            cause = Message("status should be active, blocked or done, not “{value}”.", value=value)
            yield Fault(line, cause)
        elif name == "updated" and parse_time(value) is None:
            cause = Message(
                "updated should be a time such as 2026-01-31T09:30:00Z, not “{value}”.", value=value
            )
            yield Fault(line, cause)
