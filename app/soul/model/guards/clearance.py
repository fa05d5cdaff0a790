"""The quick way through the tool hook, for a call that no guard or sandbox can concern.

Loading the model takes several times as long as Python's own start. So the hook first looks for a
clearance that `ClearanceWriter` left on an earlier call. This module imports next to nothing.

A clearance never says which project a folder is, as too much on the disk can change that. It holds
what any guard or sandbox of any project could object to, and rests on Soul's own files alone.
"""

# ruff: noqa: PTH116, PTH118, PTH120, PTH123 - pathlib is too costly here

import json
import os
import re
import threading
from binascii import crc32

from soul import __version__
from soul.model.base.own_folders import own_folders
from soul.model.base.tool_requests import files_meant, is_plain, parse_request, patch_paths

# A clearance holds for requests that agree in these, and in these variables.
REQUEST_KEYS = ("tool_name", "toolName", "cwd", "workspace_roots")
VARIABLES = ("HOME", "XDG_CONFIG_HOME", "CLAUDE_PROJECT_DIR")
PATIENCE_SECONDS = 0.5  # with a mount that is away

Request = dict[str, object]
Cues = list[list[str]]  # a call is worth a look if it has all the pieces of one list


def is_cleared(agent: str, raw: bytes) -> bool:
    """Whether a stored clearance lets this call pass. False whenever there is any doubt."""
    answers: list[bool] = []

    def look() -> None:
        try:
            answers.append(_is_cleared(agent, parse_request(raw) or {}))
        except Exception:
            answers.append(False)

    thread = threading.Thread(target=look, daemon=True)
    thread.start()
    thread.join(PATIENCE_SECONDS)
    return answers == [True]


def stamps_of(paths: list[str]) -> dict[str, str]:
    """Stamp each file, before it is read, so that a later change shows."""
    return {path: _stamp(path) for path in paths}


def situation_of(agent: str, request: Request) -> str:
    given = {key: request[key] for key in REQUEST_KEYS if key in request}
    return json.dumps([__version__, agent, given, *map(os.environ.get, VARIABLES)])


def clearance_file(situation: str) -> str:
    return f"{own_folders()[1]}/clearances/{crc32(situation.encode()):08x}"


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
    if (
        clearance["situation"] != situation
        or stamps_of([*clearance["stamps"]]) != clearance["stamps"]
    ):
        return False
    if not (clearance["cues"] or clearance["is_fenced"]):
        return True
    arguments = request[clearance["arguments"]]
    assert isinstance(arguments, dict)
    texts = [
        text for text in map(arguments.get, clearance["keys"]) if isinstance(text, str) and text
    ]
    if clearance["kind"] == "command":
        return not any(has_cue(text, clearance["cues"]) for text in texts)
    names = texts if clearance["kind"] == "paths" else patch_paths("".join(texts[:1]))
    if not (names and all(map(is_plain, names))):
        return False
    files = [file for name in names for file in files_meant(name, clearance["folders"][0])]
    if any(has_cue(file, clearance["cues"]) for file in files):
        return False
    if not clearance["is_fenced"]:
        return True
    files = [*map(os.path.realpath, files)]
    if clearance["must_exist"] and not all(map(os.path.exists, files)):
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
