"""Text for people, kept as a template and its values so that each front end can word it."""

from typing import Any


class Language:
    """English, in which the templates are written. Other languages override these."""

    def translate(self, template: str, count: int | None) -> str:
        return template

    def number(self, count: int) -> str:
        return str(count)


class Message:
    """An English template, which doubles as its translation key, and the values to fill in."""

    __slots__ = ("template", "values")

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def render(self, language: Language | None = None) -> str:
        language = language or Language()
        values = {
            name: value.render(language) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        count = values.get("count")
        if isinstance(count, int):
            values["count"] = language.number(count)
        template = language.translate(self.template, count if isinstance(count, int) else None)
        return template.format(**values)

    def to_json(self) -> dict[str, Any]:
        values = {name: _as_json(value) for name, value in self.values.items()}
        return {"template": self.template, "values": values}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Message":
        values = {
            name: cls.from_json(value) if isinstance(value, dict) else value
            for name, value in stored["values"].items()
        }
        return cls(stored["template"], **values)

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Message({self.render()!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.render() == other.render()

    def __hash__(self) -> int:
        return hash(self.render())


class Plural(Message):
    """A message whose wording depends on `count`."""

    __slots__ = ()

    def __init__(self, one: str, many: str, /, count: int, **values: object) -> None:
        super().__init__(one if count == 1 else many, count=count, **values)


class SoulError(Exception):
    """A failure that the person can understand and act on."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.message = Message(template, **values)
        super().__init__(str(self.message))


def _as_json(value: object) -> object:
    if isinstance(value, Message):
        return value.to_json()
    return value if type(value) is int else str(value)
