"""The quick way through the tool hook, for a call that no guard or sandbox can concern.

Loading the model takes several times as long as Python's own start. So the hook first looks for a
clearance that `clearing.py` left on an earlier call, and this module imports next to nothing.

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
    """False whenever there is any doubt."""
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
    """Take them before the files are read."""
    return {path: _stamp(path) for path in paths}


def situation_of(agent: str, request: Request) -> str:
    given = {key: request[key] for key in REQUEST_KEYS if key in request}
    return json.dumps([__version__, agent, given, *map(os.environ.get, VARIABLES)])


def clearance_file(situation: str) -> str:
    return f"{own_folders()[1]}/clearances/{crc32(situation.encode()):08x}"


def letters_of(text: str) -> str:
    """Quotes do not part a word in a shell. All else that is no letter becomes one space."""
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
        terms = json.load(file)
    if terms["situation"] != situation or stamps_of([*terms["stamps"]]) != terms["stamps"]:
        return False
    if not (terms["cues"] or terms["is_fenced"]):
        return True
    arguments = request[terms["arguments"]]
    assert isinstance(arguments, dict)
    texts = [text for text in map(arguments.get, terms["keys"]) if isinstance(text, str) and text]
    if terms["kind"] == "command":
        return not any(has_cue(text, terms["cues"]) for text in texts)
    names = texts if terms["kind"] == "paths" else patch_paths("".join(texts[:1]))
    if not (names and all(map(is_plain, names))):
        return False
    files = [file for name in names for file in files_meant(name, terms["folders"][0])]
    if any(has_cue(file, terms["cues"]) for file in files):
        return False
    if not terms["is_fenced"]:
        return True
    files = [*map(os.path.realpath, files)]
    if terms["must_exist"] and not all(map(os.path.exists, files)):
        return False
    return all(_is_at_home(file, terms["folders"], terms["references"]) for file in files)


def _is_at_home(file: str, folders: list[str], references: list[str]) -> bool:
    """Whether every sandbox leaves it alone: it is in the working folders, and in no reference.

    A reference counts by its name, since a worktree may have its twin.
    """
    names = {os.path.split(os.path.realpath(folder))[1].casefold() for folder in references}
    return names.isdisjoint(re.split(r"[/\\]", file.casefold())) and all(
        file.startswith(os.path.join(os.path.realpath(folder), "")) for folder in folders
    )


def _stamp(path: str) -> str:
    """Of a missing file, it tells whether the same folder is still there."""
    try:
        status = os.stat(path)
    except OSError as error:
        folder = os.path.dirname(path)
        return f"{error.errno} in {os.path.isdir(folder) and os.stat(folder)[1:3]}"
    return f"{status[1:3]}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
