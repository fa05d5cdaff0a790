"""Tools for SESSION_STATE.md."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import asdict

from soul.mcp.tool import MOST_CHARACTERS, Tool
from soul.model.base.arguments import Json, ToolArguments, list_of
from soul.model.caller import Caller
from soul.model.state.discovery import DEFAULT_LIMIT
from soul.model.state.fields import KEYS

Folder = Annotated[str, Meta(description="A subfolder or worktree that has its own state.")]


class StateReading(ToolArguments, frozen=True):
    folder: Folder = "."


class StateWriting(ToolArguments, frozen=True, rename=None):
    """The names are those of the file's fields."""

    project: Annotated[str | None, Meta(description="The project's name.")] = None
    task: Annotated[str | None, Meta(description="What is being worked on.")] = None
    status: Annotated[
        Literal["active", "blocked", "done"] | None, Meta(description="How the task stands.")
    ] = None
    last_action: Annotated[str | None, Meta(description="What was just done.")] = None
    next_steps: Annotated[tuple[str, ...], list_of("The whole list, in order.")] | None = None
    updated: Annotated[str | None, Meta(description="An ISO time, to set instead of now.")] = None
    body: Annotated[
        str | None, Meta(description="Replaces the ## Context section, so read it first.")
    ] = None
    folder: Folder = "."


class Discovering(ToolArguments, frozen=True):
    query: Annotated[str, Meta(description="Use only turns with these words.")] = ""
    limit: Annotated[int, Meta(description="The most turns to use.", ge=1, le=100)] = DEFAULT_LIMIT
    min_score: Annotated[
        float,
        Meta(
            description="Skip turns that score lower. The newest or best match scores up to 1.",
            ge=0,
            le=1,
        ),
    ] = 0
    folder: Folder = "."


def session_state_read(caller: Caller, arguments: StateReading) -> Json:
    """Read the task in progress from SESSION_STATE.md: its fields and body. If stale is true it
    is over 24 hours old; rebuild it with session_state_discover."""
    return _describe(caller, caller.state_file(arguments.folder))


def session_state_write(caller: Caller, arguments: StateWriting) -> Json:
    """Update some fields of SESSION_STATE.md after progress; the rest of the file stays.
    It is created if need be, and updated is stamped for you."""
    given = {key: value for key, value in asdict(arguments).items() if value is not None}
    del given["folder"]
    changes = {key: value for key, value in given.items() if key in KEYS}
    state = caller.write_state(arguments.folder, changes, arguments.body)
    return {"success": True, "fields": list(given), "updated": state.fields.updated}


def session_state_discover(caller: Caller, arguments: Discovering) -> Json:
    """Rebuild the fields of SESSION_STATE.md from this project's recent turns with any agent,
    and write them. Use it when the state is missing or stale."""
    discovery, path = caller.soul.discovery, caller.writable_state_file(arguments.folder)
    notes = caller.catch_up()
    found = discovery.preview(path, arguments.query, arguments.limit, arguments.min_score)
    discovery.apply(found)
    return _describe(caller, path) | {"_meta": found.meta | ({"notes": notes} if notes else {})}


def _describe(caller: Caller, path: Path) -> Json:
    states = caller.soul.states
    return states.for_tool(states.read(path), MOST_CHARACTERS)


TOOLS = (
    Tool(session_state_read, "Read the session state", StateReading, read_only=True),
    Tool(session_state_write, "Update the session state", StateWriting, overwrites=True),
    Tool(session_state_discover, "Rebuild the session state", Discovering, overwrites=True),
)
