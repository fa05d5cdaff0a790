"""The quick way through the tool hook, for a call that no guard, scoped rule or sandbox concerns.

Loading the model takes several times as long as Python's own start. So the hook first looks for a
clearance that `ClearanceWriter` left on an earlier call. This module imports next to nothing.

A clearance never says which project a folder is, as too much on the disk can change that. It holds
what any guard or sandbox of any project could object to, which rests on Soul's own files alone,
and which files the scoped rules in the folders seen so far are for.
"""

# ruff: noqa: PTH111, PTH116, PTH118, PTH120, PTH123 - pathlib is too costly here

import json
import os
import re
import threading
from binascii import crc32

from soul import __version__
from soul.model.base import tool_requests
from soul.model.base.own_folders import own_folders
from soul.model.base.tool_requests import FileUse

TYPE_CHECKING = False  # as `typing` has it, which is too costly
if TYPE_CHECKING:
    from typing import Any

    Stored = dict[str, Any]  # a `Clearance`

# A clearance holds for requests that agree in these, and in these variables.
REQUEST_KEYS = ("tool_name", "toolName", "cwd", "workspace_roots")
VARIABLES = ("HOME", "XDG_CONFIG_HOME", "CLAUDE_PROJECT_DIR")
AWAITED, GIVEN = "awaited", "given"  # in the data folder
SESSION_KEYS = ("session_id", "sessionId", "conversation_id")
PATIENCE_SECONDS = 0.5  # with a mount that is away

Request = dict[str, object]
Cues = list[list[str]]  # a call is worth a look if it has all the pieces of one list


def is_cleared(agent: str, raw: bytes) -> bool:
    """Whether a stored clearance lets this call pass. False whenever there is any doubt."""
    answers: list[bool] = []

    def look() -> None:
        try:
            answers.append(_is_cleared(agent, tool_requests.parse_request(raw) or {}))
        except Exception:
            answers.append(False)

    thread = threading.Thread(target=look, daemon=True)
    thread.start()
    thread.join(PATIENCE_SECONDS)
    return answers == [True]


def is_awaited(agent: str, raw: bytes) -> bool:
    """Whether the hook before this call has left work for the hook after it."""
    name = awaited_name(agent, tool_requests.parse_request(raw) or {})
    return os.path.exists(f"{own_folders()[1]}/{AWAITED}/{name}")


def awaited_name(agent: str, request: Request) -> str:
    """Name a call by its session, and by its id or else its arguments."""
    call = request.get("tool_use_id") or request.get("tool_input") or request.get("toolArgs")
    return f"{session_name(agent, request)}-{checksum(call)}"


def given_mark(agent: str, request: Request, context: object) -> str:
    """How the path begins of a file that says that a context has had some scoped rule."""
    return f"{own_folders()[1]}/{GIVEN}/{session_name(agent, request)}-{checksum(context)}-"


def session_name(agent: str, request: Request) -> str:
    return checksum(agent, *map(request.get, SESSION_KEYS))


def checksum(*values: object) -> str:
    return f"{crc32(json.dumps(values, sort_keys=True).encode()):08x}"


def is_current(stamps: dict[str, str]) -> bool:
    return stamps_of([*stamps]) == stamps


def stamps_of(paths: list[str]) -> dict[str, str]:
    """Stamp each file, before it is read, so that a later change shows."""
    return {path: _stamp(path) for path in paths}


def situation_of(agent: str, request: Request) -> str:
    given = {key: request[key] for key in REQUEST_KEYS if key in request}
    return json.dumps([__version__, agent, given, *map(os.environ.get, VARIABLES)])


def clearance_file(situation: str) -> str:
    return f"{own_folders()[1]}/clearances/{checksum(situation)}"


def letters_of(text: str) -> str:
    """Reduce text to its letters. Quotes part no word; any other sign becomes a space."""
    return re.sub(r"[\W\d_]+", " ", re.sub("['\"]", "", text.casefold()))


def has_cue(text: str, cues: Cues) -> bool:
    letters = letters_of(f" {text} ")
    if "\\" in text or "$" in text:  # with these, a shell may join or part words anywhere
        letters = letters.replace(" ", "")
        cues = [[piece.replace(" ", "") for piece in pieces] for pieces in cues]
    return any(all(piece in letters for piece in pieces) for pieces in cues)


def _is_cleared(agent: str, request: Request) -> bool:
    situation = situation_of(agent, request)
    with open(clearance_file(situation), "rb") as file:
        clearance = json.load(file)
    if clearance["situation"] != situation or not is_current(clearance["stamps"]):
        return False
    arguments = request[clearance["arguments"]]
    assert isinstance(arguments, dict)
    values = map(arguments.get, clearance["keys"])
    texts = [text for text in values if isinstance(text, str) and text]
    if clearance["kind"] == "command":
        if any(has_cue(text, clearance["cues"]) for text in texts):
            return False
        uses = _shell_uses("".join(texts), arguments, clearance)
    elif clearance["kind"] == "patch":
        uses = tool_requests.patch_writes("".join(texts[:1]))
    elif clearance["kind"] == "write":
        uses = [tool_requests.tool_write(name, arguments) for name in texts]
    else:
        uses = [*map(FileUse, texts)]
    if clearance["kind"] != "command" and not all(tool_requests.is_plain(u.path) for u in uses):
        return False
    start = clearance["folders"][0]
    uses = [use.at(file) for use in uses for file in tool_requests.files_meant(use.path, start)]
    given = (
        given_mark(agent, request, request.get("agent_id") or "")
        if clearance["knows_context"]
        else ""
    )
    if any(
        _may_be_guarded(use, clearance) or _may_have_rules(use, clearance, given) for use in uses
    ):
        return False
    return not clearance["is_fenced"] or _is_within_fence(uses, clearance)


def _shell_uses(command: str, arguments: Request, clearance: "Stored") -> list[FileUse]:
    named = (arguments.get(key) for key in tool_requests.FOLDER_KEYS)
    folder = next((name for name in named if name and isinstance(name, str)), "")
    folder = os.path.join(clearance["folders"][0], os.path.expanduser(folder))
    is_bare = not clearance["writes"] and re.fullmatch(r"[\w -]*", command)
    if is_bare and not any(os.path.exists(os.path.join(folder, w)) for w in command.split()):
        return []
    from soul.model.guards import runs, shell_files  # noqa: PLC0415 - a tenth of the hook's time

    home = os.path.expanduser("~")
    return [*shell_files.on_disk(shell_files.files_used(runs.runs_in(command), folder, home))]


def _may_be_guarded(use: FileUse, clearance: "Stored") -> bool:
    return use.is_write and any(
        adding in use.new and (has_cue(use.path, cues) or (use.removes and os.path.isdir(use.path)))
        for cues, adding in clearance["writes"]
    )


def _may_have_rules(use: FileUse, clearance: "Stored", given: str) -> bool:
    """`given` is how the marks begin of the rules that this context has had, if that is known."""
    top, folder = clearance["top"], use.path
    while top and folder.startswith(os.path.join(top, "")):
        folder = os.path.dirname(folder)
        if seen := clearance["scopes"].get(folder):
            names = (name for name, cues in seen["rules"] if has_cue(use.path[len(folder) :], cues))
            if not (
                all(given and os.path.exists(given + n) for n in names)
                and is_current(seen["stamps"])
            ):
                return True
        elif any(os.path.exists(os.path.join(folder, name)) for name in clearance["rule_names"]):
            return True
    return False


def _is_within_fence(uses: list[FileUse], clearance: "Stored") -> bool:
    files = [os.path.realpath(use.path) for use in uses]
    if not files or (clearance["must_exist"] and not all(map(os.path.exists, files))):
        return False
    return all(_is_at_home(file, clearance["folders"], clearance["references"]) for file in files)


def _is_at_home(file: str, folders: list[str], references: list[str]) -> bool:
    """Whether a file is in the working folders and in no reference, as every sandbox allows.

    A reference counts by its name, since a worktree may have its twin.
    """
    names = {os.path.split(os.path.realpath(folder))[1].casefold() for folder in references}
    return names.isdisjoint(re.split(r"[/\\]", file.casefold())) and all(
        file.startswith(os.path.join(os.path.realpath(folder), "")) for folder in folders
    )


def _stamp(path: str) -> str:
    """Describe a file's state; for a missing one, whether the same folder is still there."""
    try:
        status = os.stat(path)
    except OSError as error:
        folder = os.path.dirname(path)
        return f"{error.errno} in {os.path.isdir(folder) and os.stat(folder)[1:3]}"
    return f"{status[1:3]}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
