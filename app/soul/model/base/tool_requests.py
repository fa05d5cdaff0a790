"""Reads what a hook is sent. The quick way through the tool hook and the full one both use this."""

# ruff: noqa: PTH100, PTH111, PTH118 - pathlib is too costly for the quick way

import json
import os
import re
from collections.abc import Callable

PATCH_HEADER = r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)"
PLAIN_PATH = r"(?!(?i:file):)[\w./\\][\w ./\\:@$+=,()\[\]-]*(?<! )"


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
