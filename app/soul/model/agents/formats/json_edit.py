"""Changes single values in JSON text and leaves comments, order and spacing as they are."""

import json
import re
from functools import cached_property
from typing import Any

from soul.model.agents.formats.jsonc import Child, Container, Dialect, Reader

Keys = tuple[str | int, ...]
USUAL_INDENT = "  "


class JsonText:
    """Edits JSON text in place. Raises `ValueError` if it is broken or has the wrong shape."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self.text = text
        self._dialect = dialect
        self._reader = Reader(text, dialect)
        self._value = self._reader.load()

    def get(self, keys: Keys) -> Any:
        value: Any = self._value
        for position, key in enumerate(keys):
            if value is None:
                break
            if isinstance(key, str) and isinstance(value, dict):
                value = value.get(key)
            elif isinstance(key, int) and isinstance(value, list):
                value = value[key] if key < len(value) else None
            else:
                expected = "an object" if isinstance(key, str) else "a list"
                raise _wrong_shape(keys[:position], expected)
        return value

    def items(self, keys: Keys) -> list[Any]:
        value = self.get(keys)
        if value is not None and not isinstance(value, list):
            raise _wrong_shape(keys, "a list")
        return value or []

    def set(self, keys: Keys, value: Any) -> "JsonText":
        """Set a value, making missing objects and lists. An index past the end appends."""
        if self.get(keys) == value:
            return self
        if self._reader.is_blank:
            lead = self.text if self.text.endswith("\n") or not self.text else f"{self.text}\n"
            return self._with(f"{lead}{{}}\n").set(keys, value)
        *way, key = keys
        if self.get(tuple(way)) is None:
            return self.set(tuple(way), {key: value} if isinstance(key, str) else [value])
        parent = self._container(tuple(way))
        if child := parent.child(key):
            written = self._format(value, self._indent_at(child.start))
            return self._with(self.text[: child.value_start] + written + self.text[child.end :])
        return self._with(self._appended(parent, key, value))

    def append(self, keys: Keys, value: Any) -> "JsonText":
        return self.set((*keys, len(self.items(keys))), value)

    def remove(self, keys: Keys) -> "JsonText":
        """Remove a value, and the objects and lists that it leaves empty and uncommented."""
        if self.get(keys) is None:
            return self
        way, key = keys[:-1], keys[-1]
        edited, left = self, self._container(way)
        while child := left.child(key):  # or else an earlier member of that name would count now
            edited = self._with(edited._without(left, child))
            left = edited._container(way)
            if isinstance(key, int):
                break
        if edited.text[left.start + 1 : left.close].strip():
            return edited
        if way:
            return edited.remove(way)
        return self._with(edited.text[: left.start + 1] + edited.text[left.close :])

    def _with(self, text: str) -> "JsonText":
        return JsonText(text, self._dialect)

    def _container(self, keys: Keys) -> Container:
        found = self._reader.container(self._reader.start)
        for key in keys:
            child = found.child(key)
            assert child is not None
            found = self._reader.container(child.value_start)
        return found

    def _appended(self, parent: Container, key: str | int, value: Any) -> str:
        text, last = self.text, parent.children[-1] if parent.children else None
        label = f"{json.dumps(key, ensure_ascii=False)}: " if isinstance(key, str) else ""
        outer = self._indent_at(parent.start)
        at = len(text[: parent.close].rstrip())  # after any comment on the last child
        is_one_line = "\n" not in text[parent.start : parent.close]
        comma = "," if last and last.comma else ""
        if last and is_one_line:
            addition = f" {label}{json.dumps(value, ensure_ascii=False)}{comma}"
        else:
            indent = self._indent_at(last.start) if last else outer + self._indent_unit
            addition = f"\n{indent}{label}{self._format(value, indent)}{comma}"
            addition += f"\n{outer}" if is_one_line else ""
        if last and not last.comma:
            return f"{text[: last.end]},{text[last.end : at]}{addition}{text[at:]}"
        return text[:at] + addition + text[at:]

    def _without(self, parent: Container, child: Child) -> str:
        head = self.text[: child.start].rstrip(" \t")
        tail = self.text[child.end :]
        if child.comma:
            tail = self.text[child.end : child.comma] + self.text[child.comma + 1 :]
        elif len(parent.children) > 1:
            comma = parent.children[-2].comma or 0
            head = head[:comma] + head[comma + 1 :]
        if head.endswith("\n"):
            own_line = re.match(r"[ \t]*\n", tail)
            tail = (
                tail[own_line.end() :] if own_line else self._indent_at(child.start) + tail.lstrip()
            )
        return head + tail

    def _format(self, value: Any, indent: str) -> str:
        written = json.dumps(value, indent=self._indent_unit, ensure_ascii=False)
        return written.replace("\n", f"\n{indent}")

    def _indent_at(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    @cached_property
    def _indent_unit(self) -> str:
        first = re.search(r"^([ \t]+)[\"'\w]", self.text[self._reader.start :], re.MULTILINE)
        return first[1] if first else USUAL_INDENT


def _wrong_shape(keys: Keys, expected: str) -> ValueError:
    return ValueError(f"Expecting {expected} at {'.'.join(map(str, keys))}")
