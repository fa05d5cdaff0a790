"""What a tool is made of."""

from collections.abc import Callable
from dataclasses import dataclass

from soul.mcp.caller import Caller
from soul.mcp.schema import Json


@dataclass(frozen=True)
class Tool:
    """The function gives the tool its name, and its docstring is what the model reads."""

    run: Callable[[Caller, Json], Json]
    title: str
    schema: Json
    read_only: bool = False

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def description(self) -> str:
        return " ".join((self.run.__doc__ or "").split())

    def to_json(self) -> Json:
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.schema,
            "annotations": {
                "readOnlyHint": self.read_only,
                "destructiveHint": False,  # Soul keeps a version of every file it changes
                "idempotentHint": True,
                "openWorldHint": False,
            },
        }
