"""What a tool is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from msgspec import Meta

from soul.model.base.arguments import Given, Json, parse_arguments, schema_of
from soul.model.caller import Caller

MOST_ITEMS = 100  # in a list of arguments
MOST_CHARACTERS = 40_000  # of a file in a result


@dataclass(frozen=True)
class Tool(Generic[Given]):
    """The function gives the tool its name, and its docstring is what the model reads."""

    run: Callable[[Caller, Given], Json]
    title: str
    arguments: type[Given]
    read_only: bool = False
    overwrites: bool = False  # one that only adds, some agents run without asking
    is_large: bool = False  # then it comes as text alone, as some clients show both forms

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def description(self) -> str:
        return " ".join((self.run.__doc__ or "").split())

    @property
    def schema(self) -> Json:
        return schema_of(self.arguments)

    def call(self, caller: Caller, arguments: object) -> Json:
        return self.run(caller, parse_arguments(self.arguments, arguments))

    def to_json(self) -> Json:
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.schema,
            "annotations": {
                "readOnlyHint": self.read_only,
                "destructiveHint": self.overwrites,
                "idempotentHint": True,
                "openWorldHint": False,
            },
        }


def list_of(description: str) -> Meta:
    return Meta(description=description, max_length=MOST_ITEMS)
