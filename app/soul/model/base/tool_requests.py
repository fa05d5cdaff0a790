"""Reads what a hook is sent. The quick way through the tool hook and the full one both use this."""

# ruff: noqa: PTH100, PTH111, PTH118 - pathlib is too costly for the quick way

import json
import os
import re
from collections.abc import Callable, Iterator

PATCH_HEADER = r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)"
FOLDER_KEYS = ("workdir", "working_directory", "dir_path", "cwd")  # of a shell tool's arguments
PLAIN_PATH = r"(?!(?i:file):)[\w./\\][\w ./\\:@$+=,()\[\]-]*(?<! )"


class FileUse:
    """What a call does with one file. Without a `new` text it only reads."""

    def __init__(
        self, path: str, new: str | None = None, old: str | None = "", *, removes: bool = False
    ) -> None:
        self.removes = removes
        self.path = path
        self.is_write = new is not None
        self.new = new or ""  # the text that it puts in, as far as the call shows it
        self.old = old  # the text that it takes out; None for all that the file holds

    def at(self, path: str) -> "FileUse":
        return FileUse(path, self.new if self.is_write else None, self.old, removes=self.removes)


def parse_request(raw: bytes) -> dict[str, object] | None:
    """Parse a hook's request, whatever byte order marks pipes added. None if no object."""
    try:
        text = raw.decode(json.detect_encoding(raw), "surrogateescape")
        request = json.loads(text.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return request if isinstance(request, dict) else None


def is_plain(path: str) -> bool:
    """Whether every agent takes it as it is written, with nothing to decode, expand or drop."""
    return bool(re.fullmatch(PLAIN_PATH, path))


def files_meant(
    name: str, folder: str, resolve: Callable[[str], str] = os.path.realpath
) -> list[str]:
    """A file under its own name and under those that links give it.

    Tools differ on whether `link/..` follows the link, so both readings count.
    """
    written = os.path.join(folder, os.path.expanduser(name))
    found = [os.path.abspath(written)]
    for path in (found[0], written):
        parent, last = os.path.split(path)
        found += (os.path.abspath(os.path.join(resolve(parent), last)), resolve(path))
    return [*dict.fromkeys(found)]


def patch_paths(patch: str) -> list[str]:
    """Every file that an `apply_patch` text adds, changes, deletes or moves to."""
    return [path.strip() for path in re.findall(PATCH_HEADER, patch)]


def patch_writes(patch: str) -> list[FileUse]:
    """What an `apply_patch` text puts into each file, and takes out."""
    _, *parts = re.split(PATCH_HEADER, patch)
    writes = list(map(diff_write, map(str.strip, parts[::2]), parts[1::2]))
    for write in writes:
        write.old = None if f"Add File: {write.path}" in patch else write.old
    return writes


def diff_write(path: str, diff: str) -> FileUse:
    rows = diff.split("\n")
    new, old = ("\n".join(row[1:] for row in rows if row[:1] == sign) for sign in "+-")
    return FileUse(path, new, old)


def tool_write(path: str, arguments: object) -> FileUse:
    """What a file tool puts into its file, and takes out, by the names of its arguments."""
    texts = [*texts_in(arguments)]
    new = [text for key, text in texts if key.startswith(("new", "content", "file_text"))]
    old = [text for key, text in texts if key.startswith("old")]
    return FileUse(path, "\n".join(new), "\n".join(old) if old else None)


def texts_in(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """Yield each text in a JSON value, with its key."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from texts_in(inner, key)
    elif isinstance(value, list):
        for inner in value:
            yield from texts_in(inner, name)
