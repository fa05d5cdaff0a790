"""Tools for SESSION_STATE.md."""

from pathlib import Path

from soul.mcp.caller import Caller
from soul.mcp.schema import Json, array, field, record
from soul.mcp.tool import Tool
from soul.model.base.messages import SoulError
from soul.model.projects.sandbox import Sandbox
from soul.model.state.fields import KEYS, STATUSES

MOST_CHARACTERS = 40_000


def session_state_read(caller: Caller, arguments: Json) -> Json:
    """Read the task in progress from SESSION_STATE.md: its fields and body. If stale is true it
    is over 24 hours old; rebuild it with session_state_discover."""
    return _describe(caller, _file(caller, arguments))


def session_state_write(caller: Caller, arguments: Json) -> Json:
    """Update some fields of SESSION_STATE.md after progress; the rest of the file stays.
    It is created if need be, and updated is stamped for you."""
    changes = {key: value for key, value in arguments.items() if key in KEYS}
    states, path, body = (
        caller.soul.states,
        _writable_file(caller, arguments),
        arguments.get("body"),
    )
    if not changes and body is None:
        raise SoulError("Give at least one field to change.")
    if body is not None and states.read(path).free_form:
        raise SoulError("The file is free-form text, which is never overwritten. Leave out body.")
    state = states.write(
        path, changes, None if body is None else states.body_with_context(path, body)
    )
    written = [key for key in arguments if key != "folder"]
    return {"success": True, "fields": written, "updated": state.fields.updated}


def session_state_discover(caller: Caller, arguments: Json) -> Json:
    """Rebuild the fields of SESSION_STATE.md from this project's recent turns with any agent,
    and write them. Use it when the state is missing or stale."""
    soul, path = caller.soul, _writable_file(caller, arguments)
    notes = caller.catch_up()
    query = arguments.get("query", "")
    found = soul.discovery.preview(path, query, arguments["limit"], arguments["minScore"])
    soul.discovery.apply(found)
    return _describe(caller, path) | {"_meta": found.meta | ({"notes": notes} if notes else {})}


def _sandbox(caller: Caller) -> Sandbox:
    return Sandbox(caller.project, caller.soul.storage.locations.home)


def _file(caller: Caller, arguments: Json) -> Path:
    verdict = _sandbox(caller).decide("read", arguments.get("folder", "."), caller.folder)
    if verdict.place != "project":
        raise SoulError("{path} is not in this project.", path=verdict.path)
    if not verdict.path.is_dir():
        raise SoulError("There is no folder {path}.", path=verdict.path)
    return caller.soul.states.nearest(verdict.path)


def _writable_file(caller: Caller, arguments: Json) -> Path:
    """The file may be a link, and these tools must be no way around the sandbox."""
    path = _file(caller, arguments)
    verdict = _sandbox(caller).decide("write", str(path), caller.folder)
    if caller.project.sandbox and verdict.answer == "deny":
        raise SoulError("{cause}", cause=verdict.reason)
    return path


def _describe(caller: Caller, path: Path) -> Json:
    states = caller.soul.states
    described = states.describe(states.read(path))
    if len(described["body"]) > MOST_CHARACTERS:
        described |= {"body": described["body"][:MOST_CHARACTERS], "truncated": True}
    return described


FOLDER = field("string", "A subfolder or worktree that has its own state.")
TOOLS = (
    Tool(session_state_read, "Read the session state", record(folder=FOLDER), read_only=True),
    Tool(
        session_state_write,
        "Update the session state",
        record(
            project=field("string", "The project's name."),
            task=field("string", "What is being worked on."),
            status=field("string", "How the task stands.", enum=list(STATUSES)),
            last_action=field("string", "What was just done."),
            next_steps=array(field("string"), "The whole list, in order."),
            updated=field("string", "An ISO time, to set instead of now."),
            body=field("string", "Replaces the ## Context section, so read it first."),
            folder=FOLDER,
        ),
    ),
    Tool(
        session_state_discover,
        "Rebuild the session state",
        record(
            query=field("string", "Use only turns with these words."),
            limit=field("integer", "The most turns to use.", minimum=1, maximum=100, default=20),
            minScore=field(
                "number",
                "Skip turns that score lower. The newest or best match scores up to 1.",
                minimum=0,
                maximum=1,
                default=0,
            ),
            folder=FOLDER,
        ),
    ),
)
