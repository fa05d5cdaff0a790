"""Tools that read memory and propose additions to it."""

from soul.mcp.caller import Caller
from soul.mcp.schema import Json, field, record
from soul.mcp.tool import Tool

MOST_CHARACTERS = 40_000


def read_memory(caller: Caller, arguments: Json) -> Json:
    """Read the saved memory: About You (layer system), the user's rules, and this project's
    memory file."""
    memory, wanted = caller.soul.memory, arguments.get("layer")
    paths = {"system": memory.about_you_file, "rules": memory.rules_file}
    if caller.root or wanted == "project":
        paths["project"] = caller.project.memory_file
    files = []
    for layer, path in paths.items():
        if wanted in (None, layer):
            text = caller.soul.storage.files.read(path).text
            cut = {"truncated": True} if len(text) > MOST_CHARACTERS else {}
            files.append({"layer": layer, "path": str(path), "text": text[:MOST_CHARACTERS]} | cut)
    return {"files": files}


def propose_memory(caller: Caller, arguments: Json) -> Json:
    """Suggest one line for the user's memory, such as a lasting preference they stated.
    It waits in Soul's inbox, marked as yours; nothing is saved unless the user accepts it."""
    layer = arguments.get("layer") or ("project" if caller.root else "system")
    candidate = caller.soul.inbox.propose(
        arguments["content"],
        caller.project.path if layer == "project" else None,
        caller.agent,
        reason=arguments.get("reason", ""),
    )
    return {"id": candidate, "layer": layer, "note": "Proposed. The user decides in Soul's inbox."}


TOOLS = (
    Tool(
        read_memory,
        "Read memory",
        record(layer=field("string", "Only this one.", enum=["system", "rules", "project"])),
        read_only=True,
    ),
    Tool(
        propose_memory,
        "Propose a memory",
        record(
            "content",
            content=field("string", "One sentence that makes sense by itself."),
            layer=field(
                "string",
                "system for every project; project, the default, for this one.",
                enum=["system", "project"],
            ),
            reason=field("string", "Why it is worth keeping; the user sees this."),
        ),
    ),
)
