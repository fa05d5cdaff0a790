"""What a tool is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from soul.model.base.arguments import Given, Json, parse_arguments, schema_of
from soul.model.base.secrets import mask_json
from soul.model.base.secrets.evidence import MASK
from soul.model.caller import Caller

MOST_CHARACTERS = 40_000  # of a file in a result
# Arguments that name what is there already, and would no longer match it if they were masked.
LOOKED_UP = frozenset(
    {"path", "folder", "removeReferenceDirs", "quotes", "query", "file", "old", "paths"}
)
MASKED = f"What looked like a secret was replaced with {MASK}. Say where it is kept instead."


@dataclass(frozen=True)
class Tool(Generic[Given]):
    """An MCP tool: a function, whose name and docstring are what the model reads."""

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
        """Run the tool, masking what it may store so that no tool has to think of it."""
        masked = arguments if self.read_only else mask_json(arguments, keeping=LOOKED_UP)
        result = self.run(caller, parse_arguments(self.arguments, masked))
        return result if masked == arguments else result | {"masked": MASKED}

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
