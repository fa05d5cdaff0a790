"""Tools that read memory and propose additions to it."""

from typing import Annotated, Literal

from msgspec import Meta

from soul.mcp.tool import MOST_CHARACTERS, Tool
from soul.model.base.arguments import Json, ToolArguments
from soul.model.base.hidden_text import remove_hidden
from soul.model.caller import Caller
from soul.model.memory.destinations import RULES, Destination, Layer, OnlyMe, destinations_for
from soul.model.storage.files.links import ForeignLinkError

LAYER_NAMES: dict[Destination, str] = {RULES: "rules"}  # where the tool has a name of its own


class ReadArguments(ToolArguments, frozen=True):
    layer: Annotated[
        Literal["system", "rules", "project"] | None, Meta(description="Only this one.")
    ] = None


class Proposing(ToolArguments, frozen=True):
    content: Annotated[str, Meta(description="One sentence that makes sense by itself.")]
    layer: Annotated[
        Layer | None,
        Meta(description="system for every project; project, the default, for this one."),
    ] = None
    reason: Annotated[str, Meta(description="Why it is worth keeping; the user sees this.")] = ""


def read_memory(caller: Caller, arguments: ReadArguments) -> Json:
    """Read the saved memory: About You (layer system), the user's rules, and this project's
    memory file, followed by the user's private notes on the project (onlyMe) if there are any."""
    memory, files = caller.soul.memory, list[Json]()
    root = caller.project.path if arguments.layer == "project" else caller.root
    for destination in destinations_for(root):
        layer, path = LAYER_NAMES.get(destination, destination.layer), memory.file_of(destination)
        if arguments.layer not in (None, layer):
            continue
        try:
            text = (
                memory.read(path) if destination.is_personal else remove_hidden(memory.read(path))
            )
        except ForeignLinkError as error:  # the other layers still arrive
            files.append({"layer": layer, "path": str(path), "text": "", "problem": str(error)})
            continue
        flags = {
            "onlyMe": isinstance(destination, OnlyMe),
            "truncated": len(text) > MOST_CHARACTERS,
        }
        if text or not flags["onlyMe"]:
            file: Json = {"layer": layer, "path": str(path), "text": text[:MOST_CHARACTERS]}
            files.append(file | {name: True for name in flags if flags[name]})
    return {"files": files}


def propose_memory(caller: Caller, arguments: Proposing) -> Json:
    """Suggest one line for the user's memory, such as a lasting preference they stated.
    It waits in Soul's inbox, marked as yours; nothing is saved unless the user accepts it."""
    candidate, destination = caller.propose(arguments.content, arguments.layer, arguments.reason)
    note = "Proposed. The user decides in Soul's inbox."
    return {"id": candidate, "layer": destination.layer, "note": note}


TOOLS = (
    Tool(read_memory, "Read memory", ReadArguments, read_only=True),
    Tool(propose_memory, "Propose a memory", Proposing),
)
